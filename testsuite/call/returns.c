/* Every kind of result: its value, the bytes written, and rvalue NULL.  */

#include "signature.h"
#include <fenv.h>
#include <float.h>

#define X87 (LDBL_MANT_DIG == 64)

RECORD (three_bytes, char a[3];);
RECORD (one_long, int64_t a;);
RECORD (three_ints, int a[3];);
RECORD (two_longs, int64_t a[2];);
RECORD (one_float, float a;);
RECORD (two_floats, float a[2];);
RECORD (three_floats, float a[3];);
RECORD (four_floats, float a[4];);
RECORD (two_doubles, double a[2];);
RECORD (four_doubles, double a[4];);
RECORD (long_then_double, int64_t a; double b;);
RECORD (double_then_long, double a; int64_t b;);
RECORD (ints_then_float, int a[2]; float b;);
RECORD (floats_then_int, float a[2]; int b;);
RECORD (five_ints, int a[5];);
RECORD (one_long_double, long double a;);
RECORD (two_long_doubles, long double a[2];);

/* Name, C type, descriptor and value.  None has padding but the x87's.  */
#define INTEGER_RESULTS(X)                                                    \
  X (s8, int8_t, S8, -100)                                                    \
  X (u8, uint8_t, U8, 200)                                                    \
  X (s16, int16_t, S16, -30000)                                               \
  X (u16, uint16_t, U16, 60000)                                               \
  X (s32, int32_t, INT, -2000000000)                                          \
  X (u32, uint32_t, U32, 4000000000U)                                         \
  X (slong, long, LONG, -2)

#define OTHER_RESULTS(X)                                                      \
  X (u64, uint64_t, U64, 0x8877665544332211U)                                 \
  X (pointer, void *, PTR, &calls)                                            \
  X (f32, float, FLOAT, 1.1F)                                                 \
  X (f64, double, DOUBLE, 2.2)                                                \
  X (c32, float _Complex, &ffi_type_complex_float, 1.5F + 2.5iF)              \
  X (c64, double _Complex, &ffi_type_complex_double, 3.5 + 4.5i)              \
  X (bytes, three_bytes, STRUCT (S8, S8, S8), { 1, 2, 3 })                    \
  X (l, one_long, STRUCT (S64), -1)                                           \
  X (iii, three_ints, STRUCT (INT, INT, INT), { 1, 2, 3 })                    \
  X (ll, two_longs, STRUCT (S64, S64), { -1, -2 })                            \
  X (f, one_float, STRUCT (FLOAT), 1)                                         \
  X (ff, two_floats, STRUCT (FLOAT, FLOAT), { 1, 2 })                         \
  X (fff, three_floats, STRUCT (FLOAT, FLOAT, FLOAT), { 1, 2, 3 })            \
  X (ffff, four_floats, STRUCT (FLOAT, FLOAT, FLOAT, FLOAT), { 1, 2, 3, 4 })  \
  X (dd, two_doubles, STRUCT (DOUBLE, DOUBLE), { 1.1, 2.2 })                  \
  X (dddd, four_doubles, STRUCT (DOUBLE, DOUBLE, DOUBLE, DOUBLE),             \
     { 1.1, 2.2, 3.3, 4.4 })                                                  \
  X (ld, long_then_double, STRUCT (S64, DOUBLE), -1, 2.2)                     \
  X (dl, double_then_long, STRUCT (DOUBLE, S64), 1.1, -2)                     \
  X (iif, ints_then_float, STRUCT (INT, INT, FLOAT), { 1, 2 }, 3)             \
  X (ffi, floats_then_int, STRUCT (FLOAT, FLOAT, INT), { 1, 2 }, 3)           \
  X (memory, five_ints, STRUCT (INT, INT, INT, INT, INT), { 1, 2, 3, 4, 5 })

#define LONG_DOUBLE_RESULTS(X)                                                \
  X (f80, long double, LONG_DOUBLE, 0.33333333333333333333L)                  \
  X (c80, long double _Complex, &ffi_type_complex_longdouble, 0.1L + 0.2iL)   \
  X (xx, two_long_doubles, STRUCT (LONG_DOUBLE, LONG_DOUBLE), { 0.1L, 0.2L })

#define BOXED_RESULTS(X)                                                      \
  X (x, one_long_double, STRUCT (LONG_DOUBLE), 0.14285714285714285714L)       \
  X (nested_x, one_long_double, STRUCT (STRUCT (LONG_DOUBLE)),                \
     0.11111111111111111111L)

static int calls;

#define DEFINE(name, c_type, type, ...)                                       \
  static c_type value_##name = { __VA_ARGS__ };                               \
  static c_type give_##name (void)                                            \
  {                                                                           \
    calls++;                                                                  \
    return value_##name;                                                      \
  }
INTEGER_RESULTS (DEFINE)
OTHER_RESULTS (DEFINE)
LONG_DOUBLE_RESULTS (DEFINE)
BOXED_RESULTS (DEFINE)

enum
{
  FILLER = 0x5a,
  MARGIN = 64
};

/* Calls GIVE, which ignores its arguments, with lists that take different
   routes.  The first WRITTEN of the result's SIZE bytes may change, and must
   match EXPECTED where they are no x87 padding.  */
static void
expect_result (ffi_type *type, void (*give) (void), const void *expected,
               size_t size, size_t written, int padded)
{
  ffi_call_plan *plans[] = {
    PLAN (type),
    PLAN (type, PTR, PTR),
    PLAN (type, INT, DOUBLE),
    PLAN (type, U8, LONG_DOUBLE),
    PLAN (type, INT, INT, INT, INT, INT, INT, INT, INT, INT),
  };
  long double zero = 0;
  void *z = &zero;
  for (size_t i = 0; i < COUNT_OF (plans); i++)
    {
      unsigned char *start = guarded (NULL, MARGIN + size);
      unsigned char *result = start + MARGIN;
      memset (start, FILLER, MARGIN + size);
      calls = 0;
      CALL (plans[i], give, result, ARGS (z, z, z, z, z, z, z, z, z));
      for (size_t at = 0; at < MARGIN + size; at++)
        if (at < MARGIN || at >= MARGIN + written)
          CHECK_EQ (start[at], FILLER);
      for (size_t at = 0; at < written; at++)
        if (!padded || at % sizeof (long double) < 10)
          CHECK_EQ (result[at], ((const unsigned char *)expected)[at]);
      CHECK_EQ (calls, 1);

      /* More calls than the x87 has registers.  */
      feclearexcept (FE_INVALID);
      for (int n = 0; n < 10; n++)
        CALL (plans[i], give, NULL, ARGS (z, z, z, z, z, z, z, z, z));
      CHECK_EQ (calls, 11);
      volatile long double two = 2;
      CHECK (two * two == 4 && !fetestexcept (FE_INVALID));
    }
}

static void
give_nothing (void)
{
  calls++;
}

static void
nothing (void)
{
  expect_result (VOID, give_nothing, "", 16, 0, 0);
}

static void
integers_fill_an_ffi_arg (void)
{
#define EXTENDED(name, c_type, type, value)                                   \
  expect_result (type, FFI_FN (give_##name), &(ffi_arg){ (ffi_arg)(value) },  \
                 sizeof (ffi_arg), sizeof (ffi_arg), 0);
  INTEGER_RESULTS (EXTENDED)
}

static void
others_fill_their_size (void)
{
#define EXACT(name, c_type, type, ...)                                        \
  expect_result (type, FFI_FN (give_##name), &value_##name, sizeof (c_type),  \
                 sizeof (c_type), 0);
  OTHER_RESULTS (EXACT)
}

static void
long_double_leaves_its_padding (void)
{
#ifdef _WIN64
  size_t written = sizeof (long double); /* by the callee itself */
#else
  size_t written = X87 ? 10 : sizeof (long double);
#endif
  expect_result (LONG_DOUBLE, FFI_FN (give_f80), &value_f80,
                 sizeof (long double), written, X87);
}

static void
aggregates_of_long_double (void)
{
#define PADDED(name, c_type, type, ...)                                       \
  expect_result (type, FFI_FN (give_##name), &value_##name, sizeof (c_type),  \
                 sizeof (c_type), X87);
  LONG_DOUBLE_RESULTS (PADDED)
}

/* In st0 on x86-64.  */
static void
struct_of_one_long_double (void)
{
  skip_if_fallback ();
  BOXED_RESULTS (PADDED)
}

/* A callee need not clear the bits above a narrow result.  */
static void
upper_bits_are_ignored (void)
{
  skip_if_fallback ();
  const struct
  {
    ffi_type *type;
    ffi_arg expected;
  } cases[] = { { S8, 0x11 },    { U8, 0x11 },        { S16, 0x2211 },
                { U16, 0x2211 }, { INT, 0x44332211 }, { U32, 0x44332211 } };
  for (size_t i = 0; i < COUNT_OF (cases); i++)
    expect_result (cases[i].type, FFI_FN (give_u64), &cases[i].expected,
                   sizeof (ffi_arg), sizeof (ffi_arg), 0);
}

#define SUBTRACT(name, c_type)                                                \
  static c_type name (c_type a, c_type b) { return a - b; }
SUBTRACT (subtract_int, int)
SUBTRACT (subtract_long, long)
SUBTRACT (subtract_float, float)
SUBTRACT (subtract_double, double)
SUBTRACT (subtract_long_double, long double)

static void
rvalue_may_alias_an_argument (void)
{
#define ALIAS(function, c_type, result_type, type)                            \
  for (int at = 0; at < 2; at++)                                              \
    {                                                                         \
      union                                                                   \
      {                                                                       \
        c_type in;                                                            \
        result_type out;                                                      \
      } both[] = { { 3 }, { 10 } };                                           \
      CALL (PLAN (type, type, type), function, &both[at],                     \
            ARGS (&both[0], &both[1]));                                       \
      CHECK (both[at].out == -7);                                             \
    }
  ALIAS (subtract_int, int, ffi_sarg, INT)
  ALIAS (subtract_long, long, ffi_sarg, LONG)
  ALIAS (subtract_float, float, float, FLOAT)
  ALIAS (subtract_double, double, double, DOUBLE)
  ALIAS (subtract_long_double, long double, long double, LONG_DOUBLE)
}

int
main (void)
{
  RUN_BOTH (nothing);
  RUN_BOTH (integers_fill_an_ffi_arg);
  RUN_BOTH (others_fill_their_size);
  RUN_BOTH (long_double_leaves_its_padding);
  RUN_BOTH (aggregates_of_long_double);
  RUN_BOTH (struct_of_one_long_double);
  RUN_BOTH (upper_bits_are_ignored);
  RUN_BOTH (rvalue_may_alias_an_argument);
  return check_status ();
}
