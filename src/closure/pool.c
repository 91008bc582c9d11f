/* The pool of closures.  It keeps freed ones, so that calling one traps.  */

#include "closure/closure.h"
#include <errno.h>

/* Kept apart, since slots are faster and can be variadic.  */
static ffi_call_plan_closure *free_slots, *free_borrowed;

static ffi_call_plan_closure *
take_free_closure (ffi_call_plan_closure **list)
{
  ffi_call_plan_closure *closure = *list;
  if (closure)
    {
      STORE_RELEASE (*list, closure->next_free);
      closure->is_free = false;
    }
  return closure;
}

static inline ffi_call_plan_closure *
reserve_slot (void)
{
  if (!FFIPLAN_NATIVE || !ffiplan_lock_pool ())
    return NULL;
  ffi_call_plan_closure *closure = take_free_closure (&free_slots);
  if (!closure)
    closure = ffiplan_fresh_slot ();
  ffiplan_unlock_pool ();
  return closure;
}

ffi_call_plan_closure *
ffiplan_reserve_borrowed (void)
{
  if (!ffiplan_lock_pool ())
    return NULL;
  ffi_call_plan_closure *closure = take_free_closure (&free_borrowed);
  ffiplan_unlock_pool ();
  return closure ? closure : ffiplan_borrow_closure ();
}

ffi_call_plan_closure *
ffi_call_plan_closure_reserve (void **code)
{
  if (!code)
    {
      errno = EINVAL;
      return NULL;
    }
  ffi_call_plan_closure *closure = reserve_slot ();
  if (!closure && !FFIPLAN_COPIES_TABLES)
    closure = ffiplan_reserve_borrowed ();
  if (!closure)
    errno = ENOMEM;
  *code = closure ? closure->code : NULL;
  return closure;
}

__attribute__ ((noinline)) static ffi_call_plan_closure *
reserve_and_bind (ffi_call_plan *plan, closure_handler *fun, void *user_data,
                  void **code)
{
  ffi_call_plan_closure *closure = NULL;
  if (plan && fun)
    closure = ffi_call_plan_closure_reserve (code);
  else
    errno = EINVAL;
  if (closure && !ffi_call_plan_closure_bind (closure, plan, fun, user_data))
    return closure;

  int error = errno;
  ffi_call_plan_closure_free (closure);
  if (code)
    *code = NULL;
  errno = error;
  return NULL;
}

ffi_call_plan_closure *
ffi_call_plan_closure_alloc (ffi_call_plan *plan, closure_handler *fun,
                             void *user_data, void **code)
{
#if FFIPLAN_NATIVE
  /* No call can race with this binding, so it is made in place.  */
  if (plan && fun && code && !is_fallback (plan))
    {
      ffi_call_plan_closure *slot = reserve_slot ();
      if (slot)
        {
          slot->cif = plan->cif;
          slot->fun = fun;
          slot->user_data = user_data;
          *code = slot->code;
          ffiplan_closure_select (slot, plan, false);
          return slot;
        }
      if (FFIPLAN_COPIES_TABLES)
        {
          *code = NULL;
          errno = ENOMEM;
          return NULL;
        }
    }
#endif
  return reserve_and_bind (plan, fun, user_data, code);
}

/* Calls to CLOSURE trap already.  */
static inline void
put_free_closure (ffi_call_plan_closure **list, ffi_call_plan_closure *closure)
{
  closure->fun = NULL;
  closure->user_data = NULL;
  closure->is_free = true;
  ffiplan_lock_pool ();
  closure->next_free = *list;
  STORE_RELEASE (*list, closure);
  ffiplan_unlock_pool ();
}

void
ffiplan_free_borrowed (ffi_call_plan_closure *closure)
{
  ffiplan_prepare_borrowed (closure, NULL);
  put_free_closure (&free_borrowed, closure);
}

void
ffi_call_plan_closure_free (ffi_call_plan_closure *closure)
{
  if (!closure || is_free_closure (closure))
    return;
#if FFIPLAN_NATIVE
  if (!is_borrowed_closure (closure))
    {
      STORE_RELEASE (closure->entry, ffiplan_closure_trap);
      if (delegate_of (closure))
        ffiplan_free_borrowed (closure->delegate);
      put_free_closure (&free_slots, closure);
      return;
    }
#endif
  ffiplan_free_borrowed (closure);
}
