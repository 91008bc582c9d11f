/* Scalar arguments: every type in every register and stack position.  */

#include "signature.h"

enum
{
  PLACES = 12 /* more than any bank has */
};

static long long integers[PLACES];
static double reals[PLACES];

#define TAKE_TWELVE(name, type, into)                                         \
  static void name (type a, type b, type c, type d, type e, type f, type g,   \
                    type h, type i, type j, type k, type l)                   \
  {                                                                           \
    const type all[PLACES] = { a, b, c, d, e, f, g, h, i, j, k, l };          \
    for (int n = 0; n < PLACES; n++)                                          \
      (into)[n] = (__typeof__ (*(into)))all[n];                               \
  }

TAKE_TWELVE (take_s8, int8_t, integers)
TAKE_TWELVE (take_u8, uint8_t, integers)
TAKE_TWELVE (take_s16, int16_t, integers)
TAKE_TWELVE (take_u16, uint16_t, integers)
TAKE_TWELVE (take_s32, int32_t, integers)
TAKE_TWELVE (take_u32, uint32_t, integers)
TAKE_TWELVE (take_s64, int64_t, integers)
TAKE_TWELVE (take_float, float, reals)
TAKE_TWELVE (take_double, double, reals)

static const struct integer
{
  ffi_type *type;
  void (*take) (void);
  long long low, high;
} kinds[] = {
  { S8, FFI_FN (take_s8), INT8_MIN, INT8_MAX },
  { U8, FFI_FN (take_u8), 0, UINT8_MAX },
  { S16, FFI_FN (take_s16), INT16_MIN, INT16_MAX },
  { U16, FFI_FN (take_u16), 0, UINT16_MAX },
  { INT, FFI_FN (take_s32), INT32_MIN, INT32_MAX },
  { U32, FFI_FN (take_u32), 0, UINT32_MAX },
  { S64, FFI_FN (take_s64), INT64_MIN, INT64_MAX },
};

/* The low bytes of VALUE, ending at an unmapped page.  */
static void *
guarded_integer (long long value, size_t size)
{
  size_t skipped = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 8 - size : 0;
  return guarded ((char *)&value + skipped, size);
}

/* Passes COUNT integers to TAKE: a KIND at AT, and OTHERs around it.  */
static void
pass_integers (void (*take) (void), unsigned count, unsigned at,
               const struct integer *kind, const struct integer *other)
{
  ffi_type *types[PLACES];
  void *args[PLACES];
  long long values[PLACES];
  for (unsigned i = 0; i < count; i++)
    {
      const struct integer *its = i == at ? kind : other;
      types[i] = its->type;
      values[i] = (i + count) % 2 ? its->low + i : its->high - i;
      args[i] = guarded_integer (values[i], types[i]->size);
    }
  ffi_cif cif;
  ffi_call_plan *plan = checked_plan (&cif, VOID, count, types);
  CALL (plan, take, NULL, args);
  for (unsigned i = 0; i < count; i++)
    CHECK_EQ (integers[i], values[i]);
  ffi_call_plan_free (plan);
}

static void
integers_arrive (void)
{
  for (const struct integer *kind = kinds; kind < kinds + COUNT_OF (kinds);
       kind++)
    pass_integers (kind->take, PLACES, 0, kind, kind);
}

/* Callers pass an int to a function that takes a long.  */
static void
integers_are_extended (void)
{
  skip_if_fallback ();
  for (const struct integer *kind = kinds; kind < kinds + COUNT_OF (kinds);
       kind++)
    for (unsigned count = 1; count <= PLACES; count++)
      {
#if defined __APPLE__ && defined __aarch64__
        /* Apple's stack arguments take only their own size.  */
        if (count > 8)
          break;
#endif
        pass_integers (FFI_FN (take_s64), count, 0, kind, kind);
        for (unsigned at = 0; at < count; at++)
          pass_integers (FFI_FN (take_s64), count, at, kind,
                         &kinds[COUNT_OF (kinds) - 1]);
      }
}

static void
type_int_is_an_int (void)
{
  skip_if_fallback ();
  ffi_type type = { sizeof (int), _Alignof(int), FFI_TYPE_INT, NULL };
  ffi_type *t = &type;
  void *v = guarded_integer (-7, sizeof (int));
  /* ffi_prep_cif aborts on it as an argument.  */
  CALL (UNPREPARED_PLAN (VOID, t, t, t, t, t, t, t, t, t, t, t, t), take_s32,
        NULL, ARGS (v, v, v, v, v, v, v, v, v, v, v, v));
  for (unsigned i = 0; i < PLACES; i++)
    CHECK_EQ (integers[i], -7);

  ffi_sarg result;
  CALL (PLAN (&type, PTR), atoi, &result, ARGS (&(const char *){ "-7" }));
  CHECK_EQ (result, -7);
}

static void
types_may_be_copies (void)
{
  for (size_t i = 0; i < COUNT_OF (kinds); i++)
    {
      ffi_type type = *kinds[i].type;
      struct integer copy = kinds[i];
      copy.type = &type;
      pass_integers (copy.take, PLACES, 0, &copy, &copy);
    }
}

static void
reals_arrive (void)
{
  for (unsigned count = NATIVE ? 1 : PLACES; count <= PLACES; count++)
    for (int wide = 0; wide < 2; wide++)
      {
        ffi_type copy = wide ? *DOUBLE : *FLOAT;
        ffi_type *types[PLACES];
        void *args[PLACES];
        for (unsigned i = 0; i < count; i++)
          {
            double value = count + i / 16.0;
            types[i] = &copy;
            args[i] = wide
                          ? guarded (&value, sizeof value)
                          : guarded (&(float){ (float)value }, sizeof (float));
          }
        ffi_cif cif;
        CALL (checked_plan (&cif, VOID, count, types),
              (wide ? FFI_FN (take_double) : FFI_FN (take_float)), NULL, args);
        for (unsigned i = 0; i < count; i++)
          CHECK (reals[i] == count + i / 16.0);
      }
}

static long double
wide_reals (int a, long double b, float _Complex c, double _Complex d,
            long double _Complex e, int f)
{
  CHECK (a == 1 && c == 3 + 4i && d == 5 + 6i && e == 7 + 8i && f == 9);
  return b;
}

static void
long_double_and_complex (void)
{
  int a = 1;
  int f = 9;
  long double b = 1 / 3.0L;
  float _Complex c = 3 + 4i;
  double _Complex d = 5 + 6i;
  long double _Complex e = 7 + 8i;
  long double result;
  CALL (PLAN (LONG_DOUBLE, INT, LONG_DOUBLE, &ffi_type_complex_float,
              &ffi_type_complex_double, &ffi_type_complex_longdouble, INT),
        wide_reals, &result,
        ARGS (&a, guarded (&b, sizeof b), guarded (&c, sizeof c),
              guarded (&d, sizeof d), guarded (&e, sizeof e), &f));
  CHECK (result == b);
}

/* Its entry in avalue is not even followed.  */
static void
void_takes_no_place (void)
{
  skip_if_fallback ();
  for (unsigned at = 0; at <= PLACES; at++)
    {
      ffi_type *types[PLACES + 1];
      void *args[PLACES + 1];
      for (unsigned i = 0; i <= PLACES; i++)
        {
          types[i] = i == at ? VOID : S64;
          args[i] = i == at ? NULL : guarded_integer (i - (i > at), 8);
        }
      ffi_cif cif;
      memset (integers, -1, sizeof integers);
      CALL (checked_plan (&cif, VOID, PLACES + 1, types), take_s64, NULL,
            args);
      for (unsigned i = 0; i < PLACES; i++)
        CHECK_EQ (integers[i], i);
    }
}

int
main (void)
{
  RUN_BOTH (integers_arrive);
  RUN_BOTH (integers_are_extended);
  RUN_BOTH (type_int_is_an_int);
  RUN_BOTH (types_may_be_copies);
  RUN_BOTH (reals_arrive);
  RUN_BOTH (long_double_and_complex);
  RUN_BOTH (void_takes_no_place);
  return check_status ();
}
