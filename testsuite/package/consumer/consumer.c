/* An outside program: calls a function and a closure through one plan.  */

#include <ffi_plan.h>
#include <stdlib.h>

static void
negate (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif;
  (void)user_data;
  *(long *)rvalue = -*(long *)avalue[0];
}

int
main (void)
{
  ffi_cif cif;
  ffi_type *types[] = { &ffi_type_slong };
  if (ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 1, &ffi_type_slong, types)
      != FFI_OK)
    return 1;
  ffi_call_plan *plan = ffi_call_plan_alloc (&cif);
  if (!plan)
    return 1;

  long argument = -42, result = 0;
  void *avalue[] = { &argument };
  ffi_call_plan_invoke (plan, FFI_FN (labs), &result, avalue);

  void *code;
  ffi_call_plan_closure *closure
      = ffi_call_plan_closure_alloc (plan, negate, NULL, &code);
  int right = result == 42 && closure && ((long (*) (long))code) (7) == -7;
  ffi_call_plan_closure_free (closure);
  ffi_call_plan_free (plan);
  return !right;
}
