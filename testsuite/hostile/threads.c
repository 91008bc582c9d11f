/* Many threads on one plan, one closure and the closure pool.  */

#include "check.h"
#include "support/crossing.h"

#include <pthread.h>

enum
{
  THREADS = 8
};

static pthread_barrier_t together;

static void
run_together (void *(*work) (void *), const struct crossing *crossing)
{
  pthread_t threads[THREADS];
  CHECK (pthread_barrier_init (&together, NULL, THREADS) == 0);
  for (int i = 0; i < THREADS; i++)
    CHECK (pthread_create (&threads[i], NULL, work, (void *)crossing) == 0);
  for (int i = 0; i < THREADS; i++)
    CHECK (pthread_join (threads[i], NULL) == 0);
  pthread_barrier_destroy (&together);
}

static void
wait_for_all (void *unused)
{
  (void)unused;
  pthread_barrier_wait (&together);
}

/* The first trip has every thread inside the callee at once.  */
static void *
use_shared_plan (void *opaque)
{
  const struct crossing *crossing = opaque;
  EXPECT (cross (crossing, wait_for_all, NULL));
  for (int i = 0; i < 10; i++)
    {
      expect_right (crossing);
      EXPECT (ffi_call_plan_describe (crossing->plan, NULL, 0) > 0);
      EXPECT (ffi_call_plan_size (crossing->plan) > 0);
    }
  return NULL;
}

static void
share_plan (const struct crossing *crossing)
{
  run_together (use_shared_plan, crossing);
}

static void
one_plan (void)
{
  for_each_crossing (share_plan);
}

static size_t closures_per_thread;

/* USER_DATA is where the owner keeps the closure: two owners of one slot
   would find it changed.  */
static _Thread_local void *expected_user_data;

static void
owned_handler (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  EXPECT (user_data == expected_user_data);
  trip_handler (cif, rvalue, avalue, NULL);
}

static void *
use_own_closures (void *shared)
{
  struct crossing own = *(const struct crossing *)shared;
  struct
  {
    ffi_call_plan_closure *closure;
    void *code;
  } *held = calloc (closures_per_thread, sizeof *held);
  wait_for_all (NULL);
  own.plan = ffi_call_plan_alloc (own.cif);
  CHECK (held && own.plan);
  for (size_t i = 0; i < closures_per_thread; i++)
    {
      held[i].closure = ffi_call_plan_closure_alloc (own.plan, owned_handler,
                                                     &held[i], &held[i].code);
      EXPECT (held[i].closure);
    }
  wait_for_all (NULL);
  for (size_t i = 0; i < closures_per_thread; i++)
    {
      own.target = FFI_FN (held[i].code);
      expected_user_data = &held[i];
      expect_right (&own);
      ffi_call_plan_closure_free (held[i].closure);
    }
  ffi_call_plan_free (own.plan);
  free (held);
  return NULL;
}

/* The first round is large enough to grow the pool.  */
static void
share_pool (const struct crossing *crossing)
{
  if (crossing->route != ROUTE_CLOSURE)
    return;
  closures_per_thread = closures_per_thread ? 20 : 2000;
  run_together (use_own_closures, crossing);
}

static void
one_pool (void)
{
  for_each_crossing (share_pool);
}

int
main (void)
{
  RUN (one_plan);
  RUN (one_pool);
  return check_status ();
}
