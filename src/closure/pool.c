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

static ffi_call_plan_closure *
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

ffi_call_plan_closure *
ffi_call_plan_closure_alloc (ffi_call_plan *plan, closure_handler *fun,
                             void *user_data, void **code)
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

void
ffi_call_plan_closure_free (ffi_call_plan_closure *closure)
{
  if (!closure || is_free_closure (closure))
    return;
  ffiplan_closure_unbind (closure);
  closure->is_free = true;

  ffi_call_plan_closure **list
      = is_borrowed_closure (closure) ? &free_borrowed : &free_slots;
  ffiplan_lock_pool ();
  closure->next_free = *list;
  STORE_RELEASE (*list, closure);
  ffiplan_unlock_pool ();
}
