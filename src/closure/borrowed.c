/* Closures borrowed from libffi.  The pool keeps freed ones, so that calling
   one traps.  */

#include "closure/closure.h"
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

static ffi_cif trap_cif;

/* Keeps a fork from happening while libffi's allocator holds its own lock.  */
static pthread_mutex_t libffi_mutex = PTHREAD_MUTEX_INITIALIZER;

static void
lock_libffi (void)
{
  pthread_mutex_lock (&libffi_mutex);
}

static void
unlock_libffi (void)
{
  pthread_mutex_unlock (&libffi_mutex);
}

__attribute__ ((constructor (101))) static void
prepare (void)
{
  ffi_prep_cif (&trap_cif, FFI_DEFAULT_ABI, 0, &ffi_type_void, NULL);
  pthread_atfork (lock_libffi, unlock_libffi, unlock_libffi);
}

ffi_call_plan_closure *
ffiplan_closure_fresh (void)
{
  ffi_call_plan_closure *closure = malloc (sizeof *closure);
  if (closure)
    {
      lock_libffi ();
      closure->borrowed
          = ffi_closure_alloc (sizeof (ffi_closure), &closure->code);
      unlock_libffi ();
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
