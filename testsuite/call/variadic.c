/* Variadic calls.  */

#include "signature.h"

/* Formats up to twelve pairs of an int and a double.  */
static void
format_pairs (int prepare_as_variadic)
{
  enum
  {
    FIXED = 3,
    MOST = 12
  };
  for (unsigned pairs = 0; pairs <= MOST; pairs++)
    {
      char text[256];
      char expected[256] = "";
      char format[128] = "";
      int ints[MOST];
      double reals[MOST];
      ffi_type *types[FIXED + 2 * MOST]
          = { PTR, sizeof (size_t) == 8 ? U64 : U32, PTR };
      void *args[FIXED + 2 * MOST]
          = { &(char *){ text }, &(size_t){ sizeof text },
              &(char *){ format } };
      size_t length = 0;
      for (size_t i = 0; i < pairs; i++)
        {
          ints[i] = -(int)i;
          reals[i] = (double)i + 0.5;
          types[FIXED + 2 * i] = INT;
          types[FIXED + 2 * i + 1] = DOUBLE;
          args[FIXED + 2 * i] = &ints[i];
          args[FIXED + 2 * i + 1] = &reals[i];
          memcpy (format + 6 * i, "%d %g ", 7);
          length += (size_t)snprintf (expected + length, 16, "%d %g ", ints[i],
                                      reals[i]);
        }
      ffi_cif cif;
      unsigned count = FIXED + 2 * pairs;
      CHECK_EQ (prepare_as_variadic
                    ? ffi_prep_cif_var (&cif, FFI_DEFAULT_ABI, FIXED, count,
                                        INT, types)
                    : ffi_prep_cif (&cif, FFI_DEFAULT_ABI, count, INT, types),
                FFI_OK);
      ffi_call_plan *plan = ffi_call_plan_alloc (&cif);
      CHECK (plan && falls_back (plan) == !NATIVE);
      ffi_sarg result;
      CALL (plan, snprintf, &result, args);
      CHECK_STR (text, expected);
      CHECK_EQ (result, length);
      ffi_call_plan_free (plan);
    }
}

static void
prepared_as_variadic (void)
{
  format_pairs (1);
}

/* As cffi does.  */
static void
prepared_as_fixed (void)
{
#if !(defined __x86_64__ || defined __i386__ || defined __s390__              \
      || (defined __aarch64__ && !defined __APPLE__))
  skip ("this ABI passes variadic arguments unlike fixed ones");
#endif
  format_pairs (0);
}

#if defined __x86_64__ && !defined _WIN32 && NATIVE
long vector_count (void) __asm__("vector_count");
__asm__(".text\n"
        "vector_count: endbr64; movzbl %al, %eax; ret");

static long
al_for (unsigned count, ffi_type **types)
{
  static long double zeros[2];
  void *args[20];
  for (size_t i = 0; i < COUNT_OF (args); i++)
    args[i] = zeros;
  ffi_cif cif;
  long result;
  ffi_call_plan *plan = checked_plan (&cif, LONG, count, types);
  CALL (plan, vector_count, &result, args);
  ffi_call_plan_free (plan);
  return result;
}

static void
al_counts_vector_registers (void)
{
  ffi_type *integers[] = { PTR, INT, U8 };
  ffi_type *reals[] = { DOUBLE, FLOAT };
  ffi_type *types[20];
  for (size_t kind = 0; kind < 6; kind++)
    for (unsigned first = 0; first <= 8; first++)
      for (unsigned rest = 0; rest <= 10; rest++)
        {
          for (unsigned i = 0; i < first + rest; i++)
            types[i] = i < first ? integers[kind / 2] : reals[kind % 2];
          CHECK_EQ (al_for (first + rest, types), rest < 8 ? rest : 8);
        }

  ffi_type *pair = STRUCT (DOUBLE, DOUBLE);
  CHECK_EQ (al_for (1, TYPES (LONG_DOUBLE)), 0);
  CHECK_EQ (al_for (1, TYPES (STRUCT (FLOAT, FLOAT))), 1);
  CHECK_EQ (al_for (2, TYPES (STRUCT (LONG, DOUBLE), pair)), 3);
  CHECK_EQ (al_for (5, TYPES (DOUBLE, pair, pair, pair, pair)), 7);
}
#else
static void
al_counts_vector_registers (void)
{
  skip ("only for the System V back end");
}
#endif

int
main (void)
{
  RUN_BOTH (prepared_as_variadic);
  RUN_BOTH (prepared_as_fixed);
  RUN_BOTH (al_counts_vector_registers);
  return check_status ();
}
