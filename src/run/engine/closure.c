/* Closures.  libffi still allocates and prepares each, so its size, fields and
   writable address are what the program expects.  Its calls are then steered
   to a planned closure, in one of two ways.

   Where the code is the closure's own memory, programs read fields through
   either address.  So both stay, and the word that holds the target of
   libffi's trampoline is changed.

   With libffi's static trampolines the code's address tells nothing, and the
   program gets the planned closure's instead.  Until it has a plan, that one
   jumps to libffi's.  */

#include "plan/intern/table.h"
#include "run/engine/libffi.h"
#include "run/engine/report.h"
#include <errno.h>
#include <string.h>

/* One for each address that ffi_closure_alloc has returned, used again when
   that is.  Only the closure's owner touches it.  */
struct steering
{
  ffi_closure *closure; /* NULL once freed */
  void *static_code;    /* libffi's static trampoline, or NULL */
  ffi_call_plan_closure *planned;
  ffi_call_plan *plan;
  const ffi_call_plan *signature; /* what plan_for gave */
};

static struct table steerings;

static struct key
key_of (const void *closure)
{
  return short_key ((uintptr_t)closure);
}

/* Like libffi, these read the fields at each call: programs change them.  */
static void
enter (ffi_cif *cif, void *rvalue, void **avalue, void *data)
{
  (void)cif;
  const ffi_closure *closure = data;
  closure->fun (closure->cif, rvalue, avalue, closure->user_data);
}

static void
count_and_enter (ffi_cif *cif, void *rvalue, void **avalue, void *data)
{
  const ffi_closure *closure = data;
  count_use (CALLBACK, closure->cif, plan_for (closure->cif),
             (uintptr_t)closure->fun);
  enter (cif, rvalue, avalue, data);
}

static bool
reserve (struct steering *steering)
{
  void *code;
  if (!steering->planned)
    steering->planned = ffi_call_plan_closure_reserve (&code);
  return steering->planned;
}

static void
leave_to_libffi (const struct steering *steering)
{
  if (steering->static_code)
    STORE_RELEASE (steering->planned->entry, steering->static_code);
}

static void
release (struct steering *steering)
{
  ffi_call_plan_closure_free (steering->planned);
  ffi_call_plan_free (steering->plan);
  *steering = (struct steering){ 0 };
}

static void
adopt (ffi_closure *closure, void **code)
{
  struct steering *steering = look_up (&steerings, key_of (closure));
  if (!steering)
    {
      steering
          = ffiplan_draft (&steerings, key_of (closure), sizeof *steering);
      if (!steering)
        return;
      steering = ffiplan_publish (&steerings, steering);
    }
  release (steering);

  bool is_own_code
      = *code == closure
        || (!(((uintptr_t)*code ^ (uintptr_t)closure) % 4096)
            && memcmp (*code, closure->tramp, sizeof (void *)) == 0);
  if (!is_own_code)
    {
      if (!reserve (steering))
        return;
      steering->static_code = *code;
      leave_to_libffi (steering);
      *code = steering->planned->code;
    }
  steering->closure = closure;
}

void *
ffi_closure_alloc (size_t size, void **code)
{
  ffi_closure *closure = libffi.closure_alloc (size, code);
  int error = errno;
  /* Some programs want only executable memory.  */
  if (closure && size >= sizeof *closure)
    adopt (closure, code);
  errno = error;
  return closure;
}

void
ffi_closure_free (void *closure)
{
  struct steering *steering = look_up (&steerings, key_of (closure));
  if (steering)
    release (steering);
  libffi.closure_free (closure);
}

static bool
bind_plan (struct steering *steering, ffi_cif *cif)
{
  const ffi_call_plan *signature = plan_for (cif);
  if (!signature || !reserve (steering))
    return false;

  /* Calls may be under way, and may race only with a bind to their plan.  */
  ffi_call_plan *old = steering->plan;
  ffi_call_plan *plan = signature == steering->signature && old->cif == cif
                            ? old
                            : ffi_call_plan_alloc (cif);
  if (!plan)
    return false;
  ffi_call_plan_closure_bind (steering->planned, plan,
                              is_reporting ? count_and_enter : enter,
                              steering->closure);
  steering->plan = plan;
  steering->signature = signature;
  if (plan != old)
    ffi_call_plan_free (old);
  return true;
}

static bool
steer (struct steering *steering, ffi_cif *cif)
{
  if (steering->static_code)
    return bind_plan (steering, cif);

  /* A trampoline of any other form is left alone.  */
  void **target
      = (void **)(steering->closure->tramp + FFI_TRAMPOLINE_SIZE) - 1;
  if (!segment_holding (&libffi.object, (uintptr_t)*target)
      || !bind_plan (steering, cif))
    return false;
  STORE_RELEASE (*target, steering->planned->code);
  return true;
}

ffi_status
ffi_prep_closure_loc (ffi_closure *closure, ffi_cif *cif, closure_handler *fun,
                      void *user_data, void *codeloc)
{
  struct steering *steering = look_up (&steerings, key_of (closure));
  bool is_adopted = steering && steering->closure;
  if (is_adopted && steering->static_code
      && codeloc == steering->planned->code)
    codeloc = steering->static_code;
  ffi_status status
      = libffi.prep_closure_loc (closure, cif, fun, user_data, codeloc);
  if (status != FFI_OK)
    return status;

  int error = errno;
  if (!is_adopted || !steer (steering, cif))
    {
      if (is_adopted)
        leave_to_libffi (steering);
      count_unplanned_closure ();
    }
  errno = error;
  return FFI_OK;
}

ffi_status
prep_closure_in_place (ffi_closure *closure, ffi_cif *cif,
                       closure_handler *fun, void *user_data)
{
  return ffi_prep_closure_loc (closure, cif, fun, user_data, closure);
}
