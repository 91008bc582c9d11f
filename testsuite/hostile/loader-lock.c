/* Growing the closure pool must not need the dynamic loader's lock.  A
   profiler or an unwinder may hold it, and a forked child then never gets it.
 */

#include "check.h"

#include <link.h>
#include <pthread.h>
#include <semaphore.h>

static sem_t lock_is_held;

static int
hold_forever (struct dl_phdr_info *object, size_t size, void *data)
{
  (void)object;
  (void)size;
  (void)data;
  sem_post (&lock_is_held);
  for (;;)
    pause ();
  return 0;
}

static void *
walk_objects (void *unused)
{
  dl_iterate_phdr (hold_forever, unused);
  return NULL;
}

static void
ignore_call (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif;
  (void)rvalue;
  (void)avalue;
  (void)user_data;
}

static void
grow_pool (void)
{
  ffi_cif cif;
  ffi_call_plan *plan = checked_plan (&cif, &ffi_type_void, 0, NULL);
  void *code;
  alarm (10);
  for (int i = 0; i < 10000; i++)
    CHECK (ffi_call_plan_closure_alloc (plan, ignore_call, NULL, &code));
  _exit (0);
}

int
main (void)
{
  pthread_t thread;
  CHECK (sem_init (&lock_is_held, 0, 0) == 0);
  CHECK (pthread_create (&thread, NULL, walk_objects, NULL) == 0);
  CHECK (sem_wait (&lock_is_held) == 0);
  CHECK_EQ (in_child (grow_pool), 0);
  _exit (0);
}
