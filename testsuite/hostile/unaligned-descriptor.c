/* A binding may preset a large struct's size and leave its alignment 0. libffi
   accepts that, so nothing here may divide or align by it.  */

#include "check.h"

struct quad
{
  int64_t words[4];
};

static void
last_word (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif;
  (void)user_data;
  *(int64_t *)rvalue = ((struct quad *)avalue[0])->words[3];
}

int
main (void)
{
  ffi_type *elements[] = { &ffi_type_sint64, NULL };
  ffi_type type = { sizeof (struct quad), 0, FFI_TYPE_STRUCT, elements };
  ffi_type *types[] = { &type };
  ffi_cif cif;
  ffi_call_plan *plan = checked_plan (&cif, &ffi_type_sint64, 1, types);
  void *code;
  CHECK (ffi_call_plan_closure_alloc (plan, last_word, NULL, &code));

  struct quad value = { { 1, 2, 3, 4 } };
  CHECK_EQ (((int64_t (*) (struct quad))code) (value), 4);
  int64_t result = 0;
  void *avalue[] = { &value };
  ffi_call_plan_invoke (plan, FFI_FN (code), &result, avalue);
  CHECK_EQ (result, 4);
  return 0;
}
