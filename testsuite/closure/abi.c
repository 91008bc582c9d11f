/* What a handler receives, and what it may do.  */

#include "signature.h"

#define ARG(c_type, index) (*(c_type *)avalue[index])
#define HANDLER(name)                                                         \
  static void name (__attribute__ ((unused)) ffi_cif *cif, void *rvalue,      \
                    __attribute__ ((unused)) void **avalue,                   \
                    __attribute__ ((unused)) void *user_data)

HANDLER (note_call)
{
  CHECK (rvalue != NULL);
  /* Handlers written for libffi may store a result even for void.  */
  *(ffi_arg *)rvalue = (ffi_arg)-1;
  *(ffi_cif **)user_data = cif;
  CHECK_EQ (errno, ERANGE);
  errno = EDOM;
}

static void
cif_buffer_and_errno (void)
{
  ffi_cif cif;
  ffi_cif *given = NULL;
  void (*fn) (void) = CLOSURE (void (void), checked_plan (&cif, VOID, 0, NULL),
                               note_call, &given);
  errno = ERANGE;
  fn ();
  CHECK (given == &cif && errno == EDOM);
}

HANDLER (write_own_width) { memcpy (rvalue, user_data, cif->rtype->size); }

static void
narrow_results_are_extended (void)
{
  skip_if_fallback ();
#define NARROW(c_type, type, value)                                           \
  {                                                                           \
    ffi_sarg (*fn) (void) = CLOSURE (ffi_sarg (void), PLAN (type),            \
                                     write_own_width, &(c_type){ value });    \
    spoil_stack ();                                                           \
    CHECK_EQ (fn (), value);                                                  \
  }
  NARROW (int8_t, S8, -100)
  NARROW (uint8_t, U8, 200)
  NARROW (int16_t, S16, -30000)
  NARROW (uint16_t, U16, 60000)
  NARROW (int32_t, INT, -2000000000)
  NARROW (uint32_t, U32, 4000000000U)
}

RECORD (big, long a[5];);

HANDLER (sum_and_scribble)
{
  long sum = ARG (long, 0) + (long)ARG (double, 1) + ARG (big, 2).a[4];
  for (unsigned i = 0; i < cif->nargs; i++)
    {
      memset (avalue[i], 0xff, cif->arg_types[i]->size);
      avalue[i] = NULL;
    }
  *(long *)rvalue = sum;
}

static void
handler_may_write_to_its_arguments (void)
{
  long (*fn) (long, double, big) = CLOSURE (
      long (long, double, big),
      PLAN (LONG, LONG, DOUBLE, STRUCT (LONG, LONG, LONG, LONG, LONG)),
      sum_and_scribble, NULL);
  big value = { { [4] = 300 } };
  for (int round = 0; round < 2; round++)
    CHECK_EQ (fn (1, 20, value), 321);
}

/* Joins the longs and doubles as decimal digits.  */
HANDLER (join_digits)
{
  long digits = 0;
  for (unsigned i = 0; i < cif->nargs; i++)
    if (cif->arg_types[i] == LONG)
      digits = 10 * digits + ARG (long, i);
    else if (cif->arg_types[i] == DOUBLE)
      digits = 10 * digits + (long)ARG (double, i);
  *(long *)rvalue = digits;
}

static void
void_takes_no_place (void)
{
  skip_if_fallback ();
  CHECK_EQ (CLOSURE (long (long, double, long),
                     PLAN (LONG, VOID, LONG, VOID, DOUBLE, LONG, VOID),
                     join_digits, NULL) (1, 2, 3),
            123);
  CHECK_EQ (
      CLOSURE (long (long, long, long, long, long, long, long, long, long),
               PLAN (LONG, LONG, LONG, LONG, LONG, LONG, LONG, LONG, LONG,
                     VOID, LONG),
               join_digits, NULL) (1, 2, 3, 4, 5, 6, 7, 8, 9),
      123456789);
}

static void
variadic (void)
{
  ffi_cif *cif = new_cif (TYPES (LONG, LONG, DOUBLE, LONG));
  CHECK_EQ (
      ffi_prep_cif_var (cif, FFI_DEFAULT_ABI, 1, 3, LONG, cif->arg_types),
      FFI_OK);
  CHECK_EQ (CLOSURE (long (long, ...), ffi_call_plan_alloc (cif), join_digits,
                     NULL) (1, 2.0, 3L),
            123);
}

RECORD (boxed, long double a;);

static void
long_double_results (void)
{
  skip_if_fallback ();
  long double third = 1 / 3.0L;
  long double _Complex both = 0.1L + 0.2iL;
  /* More calls than the x87 has registers.  */
  for (int round = 0; round < 10; round++)
    {
      CHECK (CLOSURE (long double (void), PLAN (LONG_DOUBLE), write_own_width,
                      &third) ()
             == third);
      CHECK (CLOSURE (boxed (void), PLAN (STRUCT (LONG_DOUBLE)),
                      write_own_width, &third) ()
                 .a
             == third);
      CHECK (CLOSURE (long double _Complex(void),
                      PLAN (&ffi_type_complex_longdouble), write_own_width,
                      &both) ()
             == both);
    }
}

#if NATIVE
typedef struct __attribute__ ((aligned (16)))
{
  long a;
} padded;
typedef struct __attribute__ ((aligned (16)))
{
  long a, b;
} full;
typedef struct __attribute__ ((aligned (32)))
{
  double a, b, c, d;
} four_doubles;

/* Every argument starts with its index, as a long.  */
HANDLER (check_alignment)
{
  for (unsigned i = 0; i < cif->nargs; i++)
    {
      CHECK (is_aligned (avalue[i], cif->arg_types[i]->alignment));
      CHECK_EQ (ARG (long, i), i);
    }
  CHECK (is_aligned (rvalue, cif->rtype->alignment));
  memset (rvalue, 0, cif->rtype->size);
}

static void
call_aligned (void)
{
  ffi_type *p = PRESET (padded, LONG);
  ffi_type *f = PRESET (full, LONG, LONG);
  ffi_type *d = PRESET (four_doubles, DOUBLE, DOUBLE, DOUBLE, DOUBLE);
  CLOSURE (void (padded, long), PLAN (VOID, p, LONG), check_alignment, NULL)
  ((padded){ 0 }, 1);
  CLOSURE (__int128_t (long, __int128_t), UNPREPARED_PLAN (S128, LONG, S128),
           check_alignment, NULL)
  (0, 1);
  CLOSURE (full (long, full, padded, long, full, long, full),
           PLAN (f, LONG, f, p, LONG, f, LONG, f), check_alignment, NULL)
  (0, (full){ 1, 0 }, (padded){ 2 }, 3, (full){ 4, 0 }, 5, (full){ 6, 0 });
  CLOSURE (void (four_doubles, long), PLAN (VOID, d, LONG), check_alignment,
           NULL)
  ((four_doubles){ 0, 0, 0, 0 }, 1);
}
#else
#define call_aligned skip_if_fallback
#endif

/* A padding word also takes no register on x86-64.  */
static void
arguments_are_aligned (void)
{
  at_every_depth (call_aligned);
}

static void
other_abis_use_libffi (void)
{
#ifdef __x86_64__
  typedef __attribute__ ((ms_abi)) long windows (long, double, long, long,
                                                 long);
  const ffi_abi abis[] = { FFI_WIN64, FFI_GNUW64 };
  for (size_t i = 0; i < COUNT_OF (abis); i++)
    {
      ffi_call_plan *plan
          = plan_for (abis[i], TYPES (LONG, LONG, DOUBLE, LONG, LONG, LONG));
      windows *fn = checked_closure (plan, join_digits, NULL);
      CHECK_EQ (fn (1, 2, 3, 4, 5), 12345);
    }
#else
  skip ("only x86-64 has a second ABI to call from");
#endif
}

static void
unknown_layout_uses_libffi (void)
{
  ffi_call_plan *plan = PLAN (LONG, LONG, UNKNOWN_WORD (int), DOUBLE, LONG);
  CHECK (falls_back (plan));
  CHECK_EQ (CLOSURE (long (long, int, double, long), plan, join_digits,
                     NULL) (1, 9, 2, 3),
            123);
}

int
main (void)
{
  RUN (cif_buffer_and_errno);
  RUN (narrow_results_are_extended);
  RUN (handler_may_write_to_its_arguments);
  RUN (void_takes_no_place);
  RUN (variadic);
  RUN (long_double_results);
  RUN (arguments_are_aligned);
  RUN (other_abis_use_libffi);
  RUN (unknown_layout_uses_libffi);
  return check_status ();
}
