/* Closures borrowed from libffi.  The pool keeps freed ones, so that calling
   one traps.  */

#include "closure.h"
#include <errno.h>
#include <stdlib.h>

static ffi_cif trap_cif;

ffi_call_plan_closure *
ffiplan_closure_fresh (void)
{
  if (!trap_cif.rtype)
    ffi_prep_cif (&trap_cif, FFI_DEFAULT_ABI, 0, &ffi_type_void, NULL);

  ffi_call_plan_closure *closure = malloc (sizeof *closure);
  if (closure)
    {
      closure->borrowed
          = ffi_closure_alloc (sizeof (ffi_closure), &closure->code);
      if (closure->borrowed)
        return closure;
    }
  free (closure);
  errno = ENOMEM;
  return NULL;
}

bool
ffiplan_closure_arm (ffi_call_plan_closure *closure, const ffi_call_plan *plan)
{
  ffi_status status
      = ffi_prep_closure_loc (closure->borrowed, plan->cif, closure->fun,
                              closure->user_data, closure->code);
  return status == FFI_OK;
}

static void
trap (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif, (void)rvalue, (void)avalue, (void)user_data;
  __builtin_trap ();
}

void
ffiplan_closure_disarm (ffi_call_plan_closure *closure)
{
  ffi_prep_closure_loc (closure->borrowed, &trap_cif, trap, NULL,
                        closure->code);
}
