/* The pool of closures.  */

#include "closure/closure.h"
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static pthread_mutex_t pool_mutex = PTHREAD_MUTEX_INITIALIZER;
static ffi_call_plan_closure *free_closures;
static int fork_handler_error;

/* The lock is not held across fork, since the program's own handlers may run
   inside ours and use closures.  A child makes a new lock instead.  That is
   safe because one store publishes each change to the pool.  */
static atomic_uint forks_under_way;
static _Atomic pid_t forking_process;

static void
before_fork (void)
{
  forking_process = getpid ();
  forks_under_way++;
}

static void
in_parent (void)
{
  forks_under_way--;
}

static void
in_child (void)
{
  if (forks_under_way)
    pthread_mutex_init (&pool_mutex, NULL);
  forks_under_way = 0;
}

/* The priority puts this before the constructors of a static program.  */
__attribute__ ((constructor (101))) static void
watch_forks (void)
{
  fork_handler_error = pthread_atfork (before_fork, in_parent, in_child);
}

static void
lock_pool (void)
{
  if (forks_under_way && getpid () != forking_process)
    in_child ();
  pthread_mutex_lock (&pool_mutex);
}

static void
unlock_pool (void)
{
  pthread_mutex_unlock (&pool_mutex);
}

static ffi_call_plan_closure *
take_closure (void)
{
  lock_pool ();
  ffi_call_plan_closure *closure = free_closures;
  if (closure)
    free_closures = closure->next_free;
  else
    closure = ffiplan_closure_fresh ();
  unlock_pool ();
  return closure;
}

ffi_call_plan_closure *
ffi_call_plan_closure_alloc (ffi_call_plan *plan, closure_handler *fun,
                             void *user_data, void **code)
{
  if (code)
    *code = NULL;
  if (!plan || !fun || !code || fork_handler_error)
    {
      errno = fork_handler_error ? fork_handler_error : EINVAL;
      return NULL;
    }
  ffi_call_plan_closure *closure = take_closure ();
  if (!closure)
    return NULL;

  closure->cif = plan->cif;
  closure->fun = fun;
  closure->user_data = user_data;
  if (!ffiplan_closure_arm (closure, plan))
    {
      ffi_call_plan_closure_free (closure);
      errno = ENOTSUP;
      return NULL;
    }
  *code = closure->code;
  return closure;
}

void
ffi_call_plan_closure_free (ffi_call_plan_closure *closure)
{
  if (!closure)
    return;
  ffiplan_closure_disarm (closure);
  closure->user_data = NULL;

  lock_pool ();
  closure->next_free = free_closures;
  __atomic_store_n (&free_closures, closure, __ATOMIC_RELEASE);
  unlock_pool ();
}
