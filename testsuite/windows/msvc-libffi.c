/* A libffi that MSVC built loses a double result with FFI_GNUW64, which is
   mingw's default.  No route through this library may.  */

#include "signature.h"

#ifdef _WIN64
static double
scale (int factor, double value)
{
  return factor * value;
}

static void
handle (ffi_cif *cif, void *rvalue, void **avalue, void *expected_cif)
{
  CHECK (cif == expected_cif);
  *(double *)rvalue = scale (*(int *)avalue[0], *(double *)avalue[1]);
}

static void
expect_double_result (ffi_call_plan *plan)
{
  CHECK (plan != NULL);
  ffi_cif *cif = ffi_call_plan_get_cif (plan);
  void **avalue = ARGS (&(int){ 3 }, &(double){ 1.5 });
  double results[2] = { 0, 0 };
  CALL (plan, scale, &results[0], avalue);
  ffi_call_plan_call (cif, FFI_FN (scale), &results[1], avalue);
  CHECK (results[0] == 4.5 && results[1] == 4.5);
  CALL (plan, scale, NULL, avalue);
  ffi_call_plan_call (cif, FFI_FN (scale), NULL, avalue);
  CHECK (CLOSURE (scale, plan, handle, cif) (3, 1.5) == 4.5);
}

static void
either_abi_returns_a_double (void)
{
  ffi_type *firsts[] = { INT, UNKNOWN_WORD (int) };
  for (ffi_abi abi = FFI_WIN64; abi <= FFI_GNUW64; abi++)
    for (size_t i = 0; i < COUNT_OF (firsts); i++)
      {
        ffi_call_plan *plan
            = plan_for (abi, TYPES (DOUBLE, firsts[i], DOUBLE));
        CHECK_EQ (falls_back (plan), i || !NATIVE);
        expect_double_result (plan);
        expect_double_result (
            ffi_call_plan_intern (abi, 2, DOUBLE, TYPES (firsts[i], DOUBLE)));
      }
}

int
main (void)
{
  RUN_BOTH (either_abi_returns_a_double);
  return check_status ();
}
#endif
