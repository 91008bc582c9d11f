/* Binding a closure to a plan and a handler.

   Binding again to the same plan stores only what the closure already holds,
   but for the handler and its data.  So calls may race with that.  */

#include "closure/closure.h"
#include "plan/fallback.h"
#include <errno.h>

void
ffiplan_call_handler (ffi_cif *cif, void *rvalue, void **avalue, void *data)
{
  /* The handler may free the closure.  */
  const ffi_call_plan_closure *closure = data;
  closure_handler *fun = LOAD_ACQUIRE (closure->fun);
  struct extension extension = extension_of (cif->rtype);
  fun (FFIPLAN_MENDS_CIFS ? closure->cif : cif, rvalue, avalue,
       LOAD_ACQUIRE (closure->user_data));

  /* It may have stored just the integer.  In the other byte order, that could
     not be told from an ffi_arg.  */
  if (extension.mask)
    extend_in_place (rvalue, extension);
}

static void
set_handler (ffi_call_plan_closure *closure, ffi_cif *cif,
             closure_handler *fun, void *user_data)
{
  STORE_RELEASE (closure->cif, cif);
  STORE_RELEASE (closure->user_data, user_data);
  STORE_RELEASE (closure->fun, fun);
}

/* These return 0, or an errno with nothing changed.  */

static int
bind_borrowed (ffi_call_plan_closure *closure, ffi_cif *cif,
               closure_handler *fun, void *user_data)
{
  if (!ffiplan_prepare_borrowed (closure, cif))
    return ENOTSUP;
  set_handler (closure, cif, fun, user_data);
  return 0;
}

#if FFIPLAN_NATIVE

#if FFIPLAN_USES_GO_CLOSURES
HOLD_OFFSET (ffi_go_closure, cif, offsetof (ffi_call_plan_closure, cif));
HOLD_OFFSET (ffi_go_closure, fun,
             offsetof (ffi_call_plan_closure, go_handler));
#endif

static int
bind_slot (ffi_call_plan_closure *slot, const ffi_call_plan *plan,
           closure_handler *fun, void *user_data, bool is_variadic)
{
  ffi_call_plan_closure *old_delegate = delegate_of (slot);
  ffi_call_plan_closure next = { .cif = plan->cif };
  if (!is_fallback (plan))
    ffiplan_closure_select (&next, plan, is_variadic);
#if FFIPLAN_USES_GO_CLOSURES
  else if (!needs_mending (plan->cif))
    {
      /* libffi hands a Go closure's handler the closure itself.  */
      ffi_go_closure go;
      if (ffi_prep_go_closure (&go, plan->cif, ffiplan_call_handler) != FFI_OK)
        return ENOTSUP;
      next.go_handler = go.fun;
      next.go_entry = go.tramp;
      next.entry = ffiplan_closure_go;
    }
#endif
  else
    {
      next.delegate
          = old_delegate ? old_delegate : ffiplan_reserve_borrowed ();
      if (!next.delegate)
        return ENOMEM;
      if (bind_borrowed (next.delegate, plan->cif, fun, user_data))
        {
          if (!old_delegate)
            ffiplan_free_borrowed (next.delegate);
          return ENOTSUP;
        }
      next.locator = slot;
      next.entry = next.delegate->code;
      old_delegate = NULL;
    }

  if (memcmp (slot->words, next.words, sizeof next.words) != 0)
    memcpy (slot->words, next.words, sizeof next.words);
  STORE_RELEASE (slot->locator, next.locator);
  set_handler (slot, plan->cif, fun, user_data);
  STORE_RELEASE (slot->entry, next.entry);
  if (old_delegate)
    ffiplan_free_borrowed (old_delegate);
  return 0;
}

#endif

static int
bind_closure (ffi_call_plan_closure *closure, const ffi_call_plan *plan,
              closure_handler *fun, void *user_data, bool is_variadic)
{
  int error;
  if (!closure || !plan || !fun || is_free_closure (closure))
    error = EINVAL;
  else if (is_variadic
           && (is_fallback (plan) || is_borrowed_closure (closure)))
    error = ENOTSUP;
#if FFIPLAN_NATIVE
  else if (!is_borrowed_closure (closure))
    error = bind_slot (closure, plan, fun, user_data, is_variadic);
#endif
  else
    error = bind_borrowed (closure, plan->cif, fun, user_data);

  if (!error)
    return 0;
  errno = error;
  return -1;
}

int
ffi_call_plan_closure_bind (ffi_call_plan_closure *closure,
                            ffi_call_plan *plan, closure_handler *fun,
                            void *user_data)
{
  return bind_closure (closure, plan, fun, user_data, false);
}

int
ffi_call_plan_closure_bind_var (ffi_call_plan_closure *closure,
                                ffi_call_plan *plan, closure_handler *fun,
                                void *user_data)
{
  return bind_closure (closure, plan, fun, user_data, true);
}

void *
ffi_call_plan_closure_get_user_data (const ffi_call_plan_closure *closure)
{
  return closure ? LOAD_ACQUIRE (closure->user_data) : NULL;
}
