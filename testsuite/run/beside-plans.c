/* A program that links this library, and also runs under the command.  */

#include "witness.h"

static void
subtract_by_own_plan (ffi_type *first, const char *expected_caller)
{
  ffi_cif cif;
  ffi_sarg result;
  long values[] = { 3, 10 };
  ffi_type *types[] = { first, &ffi_type_sint };
  ffi_call_plan *plan = checked_plan (&cif, &ffi_type_sint, 2, types);
  exported_invoke (plan, FFI_FN (subtract), &result,
                   (void *[]){ values, values + 1 });
  CHECK_EQ (result, -7);
  CHECK (lies_in (caller, expected_caller));

  void *code;
  CHECK (ffi_call_plan_closure_alloc (plan, handle_binary, NULL, &code));
  CHECK_EQ (call_binary (FFI_FN (code), 3, 10), -7);
}

static void
its_plans_stay_its_own (void)
{
  subtract_by_own_plan (&ffi_type_sint, "libffi-plan.so");
  call_binary (FFI_FN (subtract), 3, 10);
  CHECK (was_planned ());
}

static void
its_fallback_reaches_libffi (void)
{
  subtract_by_own_plan (&unknown_layout, "libffi.so");
}

static void
its_layouts_are_left_to_libffi (void)
{
  ffi_call_plan_member members[]
      = { { &ffi_type_sint, 0, 1 }, { &ffi_type_float, 0, 1 } };
  ffi_type *types[]
      = { ffi_call_plan_type_alloc (4, 4, members, 2), &ffi_type_sint };
  ffi_cif cif;
  ffi_sarg result;
  long values[] = { 3, 10 };
  ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 2, &ffi_type_sint, types);
  ffi_call (&cif, FFI_FN (subtract), &result,
            (void *[]){ values, values + 1 });
  CHECK_EQ (result, -7);
  CHECK (lies_in (caller, "libffi.so"));
}

int
main (void)
{
  RUN (its_plans_stay_its_own);
  RUN (its_fallback_reaches_libffi);
  RUN (its_layouts_are_left_to_libffi);
  return check_status ();
}
