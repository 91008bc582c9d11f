/* C++ exceptions through calls and closures, which SEH alone carries.  */

#include "check.h"
#include <vector>

static void
throw_from_callee ()
{
  throw 42;
}

static void
throw_from_handler (ffi_cif *, void *, void **, void *)
{
  throw 42;
}

/* The values are in registers that the unwinder must restore.  */
static void
expect_caught (ffi_call_plan *plan, void (*fn) (), void **avalue)
{
  static volatile int whole_source = 7;
  static volatile double real_source = 0.5;
  static char result[8192];
  int whole = whole_source;
  double real = real_source;
  for (void *rvalue : { static_cast<void *> (result), (void *)nullptr })
    {
      int caught = 0;
      try
        {
          ffi_call_plan_invoke (plan, fn, rvalue, avalue);
        }
      catch (int thrown)
        {
          caught = thrown;
        }
      CHECK (caught == 42 && whole == 7 && real == 0.5);
    }
}

static void
through_each_kind_of_frame ()
{
  static char zeros[8192];
  ffi_type *bytes[] = { &ffi_type_uint8, nullptr };
  ffi_type pair = { 8, 4, FFI_TYPE_STRUCT, bytes };
  ffi_type small = { 24, 8, FFI_TYPE_STRUCT, bytes };
  ffi_type large = { sizeof zeros, 8, FFI_TYPE_STRUCT, bytes };
  ffi_type *types[] = {
    &ffi_type_pointer, &ffi_type_sint8, &ffi_type_double, &pair, &small, &large
  };
  for (ffi_type *result : types)
    for (ffi_type *type : types)
      for (unsigned count : { 0, 1, 4, 5, 9, 20 })
        {
          std::vector<ffi_type *> arguments (count, type);
          std::vector<void *> avalue (count, zeros);
          ffi_cif cif;
          ffi_call_plan *plan
              = checked_plan (&cif, result, count, arguments.data ());
          expect_caught (plan, throw_from_callee, avalue.data ());

          void *code;
          ffi_call_plan_closure *closure = ffi_call_plan_closure_alloc (
              plan, throw_from_handler, nullptr, &code);
          CHECK (closure != nullptr);
          expect_caught (plan, FFI_FN (code), avalue.data ());
          ffi_call_plan_closure_free (closure);
          ffi_call_plan_free (plan);
        }
}

int
main ()
{
  if (!NATIVE)
    skip ("no back end: the frames are libffi's");
  RUN (through_each_kind_of_frame);
  return check_status ();
}
