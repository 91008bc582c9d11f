/* A caller that is compiled for other registers than the inline invoke needs
   must get the library's function, and the right result.  */

#include "check.h"

#if defined __x86_64__ && defined __SSE2__
__attribute__ ((target ("arch=nocona")))
#endif
static void
call (ffi_call_plan *plan, void (*fn) (void), void *rvalue, void **avalue)
{
  ffi_call_plan_invoke (plan, fn, rvalue, avalue);
}

int
main (void)
{
  ffi_cif cif;
  ffi_type *types[] = { &ffi_type_pointer, &ffi_type_pointer };
  ffi_call_plan *plan = checked_plan (&cif, &ffi_type_double, 2, types);
  const char *text = "2";
  char **end = NULL;
  uint64_t bits = 0;
  call (plan, FFI_FN (strtod), &bits, (void *[]){ &text, &end });
  CHECK_EQ (bits, 0x4000000000000000);
  ffi_call_plan_free (plan);
  return 0;
}
