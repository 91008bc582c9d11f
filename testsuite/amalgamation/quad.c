/* Android's x86-64 ABI, where a long double is an IEEE quad in an SSE
   register.  Built with -mlong-double-128, as is its copy of the library.  */

#include "ffi_plan.h"

struct boxed
{
  long double value;
};

typedef long double mixer (int, long double, struct boxed, double);

static long double
mix (int count, long double unit, struct boxed base, double extra)
{
  return count * unit + base.value + extra;
}

static void
forward (ffi_cif *cif, void *rvalue, void **avalue, void *plan)
{
  (void)cif;
  ffi_call_plan_invoke (plan, FFI_FN (mix), rvalue, avalue);
}

int
main (void)
{
  ffi_type *quad = &ffi_type_longdouble, *members[] = { quad, NULL };
  ffi_type boxed = { 0, 0, FFI_TYPE_STRUCT, members };
  ffi_type *types[] = { &ffi_type_sint, quad, &boxed, &ffi_type_double };
  ffi_call_plan *plan = ffi_call_plan_intern (FFI_DEFAULT_ABI, 4, quad, types);
  void *code;
  if (!plan || !ffi_call_plan_closure_alloc (plan, forward, plan, &code))
    return 2;
  /* The small part is in the low half of the register.  */
  return ((mixer *)code) (3, 1.5L, (struct boxed){ 0x1p-100L }, 2)
         != 6.5L + 0x1p-100L;
}
