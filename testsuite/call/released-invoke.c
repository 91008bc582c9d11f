/* Programs built against release 1.0 hold its ffi_call_plan_invoke, inlined.
   This is a frozen copy of it: never change it to make a test pass.  */

#include "signature.h"

struct __attribute__ ((__may_alias__)) head_1_0
{
  union
  {
    ffi_arg (*integer) (ffi_call_plan *, void (*) (void), void *, void **);
    double (*real) (ffi_call_plan *, void (*) (void), void *, void **);
  } entry;
  ffi_arg result_mask;
  uint32_t result_form;
};

static void
invoke_1_0 (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
            void **avalue)
{
  const struct head_1_0 *head = (const struct head_1_0 *)plan;
  ffi_arg mask = head->result_mask;
  ffi_arg form = head->result_form;

  __asm__("" : "+r"(rvalue));
  if (__builtin_expect (!(form & (sizeof (float) | sizeof (double))), 1))
    {
      ffi_arg result = head->entry.integer (plan, fn, rvalue, avalue);
      result = ((result & mask) ^ form) - form;
      if (__builtin_expect (mask && rvalue, 1))
        __builtin_memcpy (rvalue, &result, sizeof result);
    }
  else
    {
      double result = head->entry.real (plan, fn, rvalue, avalue);
      if (rvalue && form == sizeof (double))
        __builtin_memcpy (rvalue, &result, sizeof (double));
      else if (rvalue)
        __builtin_memcpy (rvalue, &result, sizeof (float));
    }
}

RECORD (rgb, unsigned char c[3];);
RECORD (mixed, double real; long long whole;);
RECORD (large, long long word[5];);

#define TEN_INTS INT, INT, INT, INT, INT, INT, INT, INT, INT, INT

/* Each type is passed and returned, alone and after arguments that spill.
   STORED is what the caller should find in rvalue.  */
#define CASE(name, c_type, type, stored, ...)                                 \
  static c_type name##_alone (c_type value) { return value; }                 \
  static c_type name##_last (int a, int b, int c, int d, int e, int f, int g, \
                             int h, int i, int j, c_type value)               \
  {                                                                           \
    CHECK_EQ (a + b + c + d + e + f + g + h + i + j, 10);                     \
    return value;                                                             \
  }                                                                           \
  static void name (void)                                                     \
  {                                                                           \
    c_type value = __VA_ARGS__;                                               \
    stored expected = __VA_ARGS__;                                            \
    expect (PLAN (type, type), FFI_FN (name##_alone), &value, 0, &expected,   \
            sizeof expected);                                                 \
    expect (PLAN (type, TEN_INTS, type), FFI_FN (name##_last), &value, 10,    \
            &expected, sizeof expected);                                      \
  }

static void
expect (ffi_call_plan *plan, void (*fn) (void), void *value, unsigned ones,
        const void *expected, size_t size)
{
  int one = 1;
  void *avalue[11];
  for (unsigned i = 0; i < ones; i++)
    avalue[i] = &one;
  avalue[ones] = value;
  void *result = guarded (NULL, size);
  invoke_1_0 (plan, fn, NULL, avalue);
  invoke_1_0 (plan, fn, result, avalue);
  CHECK (!memcmp (result, expected, size));
}

CASE (signed_byte, int8_t, S8, ffi_sarg, -7)
CASE (unsigned_byte, uint8_t, U8, ffi_arg, 249)
CASE (signed_short, int16_t, S16, ffi_sarg, -300)
CASE (unsigned_short, uint16_t, U16, ffi_arg, 65000)
CASE (signed_int, int32_t, INT, ffi_sarg, -70000)
CASE (unsigned_int, uint32_t, U32, ffi_arg, 0xfffffff0)
CASE (long_long, int64_t, S64, int64_t, -0x123456789)
CASE (single, float, FLOAT, float, 1.5F)
CASE (real, double, DOUBLE, double, -2.25)
CASE (odd_struct, rgb, STRUCT (U8, U8, U8), rgb, { { 1, 2, 3 } })
CASE (split_struct, mixed, STRUCT (DOUBLE, S64), mixed, { 0.5, -9 })
CASE (large_struct, large, STRUCT (S64, S64, S64, S64, S64), large,
      { { 1, 2, 3, 4, 5 } })

static void
version_is_the_headers (void)
{
  unsigned long number = ffi_call_plan_version ();
  char text[32];
  snprintf (text, sizeof text, "%lu.%lu.%lu", number / 10000,
            number / 100 % 100, number % 100);
  CHECK_EQ (number, FFI_PLAN_VERSION_NUMBER);
  CHECK_STR (text, FFI_PLAN_VERSION_STRING);
}

int
main (void)
{
  RUN (signed_byte);
  RUN (unsigned_byte);
  RUN (signed_short);
  RUN (unsigned_short);
  RUN (signed_int);
  RUN (unsigned_int);
  RUN (long_long);
  RUN (single);
  RUN (real);
  RUN (odd_struct);
  RUN (split_struct);
  RUN (large_struct);
  RUN (version_is_the_headers);
  return check_status ();
}
