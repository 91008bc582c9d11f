/* Closures among threads, signals and forks.  */

#include "adders.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/time.h>

static ffi_call_plan *plan;
static struct adder shared;
static atomic_bool done;

static void
start (pthread_t *thread, void *(*function) (void *), void *argument)
{
  CHECK_EQ (pthread_create (thread, NULL, function, argument), 0);
}

/* A slot given to two threads would add the other's number.  Some closures
   are freed by a thread that did not allocate them.  */
static void *
allocate_call_and_free (void *base)
{
  static _Atomic (ffi_call_plan_closure *) handed_over;
  enum
  {
    HELD = 3000
  };
  struct adder held[HELD];
  for (int round = 0; round < 20; round++)
    {
      for (long i = 0; i < HELD; i++)
        held[i] = new_adder (plan, (long)(intptr_t)base + i);
      for (long i = 0; i < HELD; i++)
        {
          CHECK_EQ (held[i].add (shared.add (0)),
                    (long)(intptr_t)base + i + 1);
          ffi_call_plan_closure_free (
              atomic_exchange (&handed_over, held[i].closure));
        }
    }
  return NULL;
}

static void
many_threads (void)
{
  pthread_t threads[6];
  for (size_t i = 0; i < COUNT_OF (threads); i++)
    start (&threads[i], allocate_call_and_free, (void *)(i << 20));
  for (size_t i = 0; i < COUNT_OF (threads); i++)
    CHECK_EQ (pthread_join (threads[i], NULL), 0);
}

#ifndef _WIN32
/* Spends most of its time with the pool locked.  */
static void *
churn (void *unused)
{
  while (!done)
    ffi_call_plan_closure_free (new_adder (plan, 0).closure);
  return unused;
}

static void
call_when_interrupted (int number)
{
  static long calls;
  calls += shared.add (number) == number + 1;
  done = calls >= 300;
}

static void
interrupt_often (void (*handler) (int))
{
  const struct itimerval often = { { 0, 500 }, { 0, 500 } };
  CHECK (signal (SIGALRM, handler) != SIG_ERR);
  CHECK (setitimer (ITIMER_REAL, &often, NULL) == 0);
}

/* The signal often comes while the pool is locked.  */
static void
calling_takes_no_lock (void)
{
  interrupt_often (call_when_interrupted);
  churn (NULL);
}
#endif

static void
add_a_hundred_more (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  add_user_data (cif, rvalue, avalue, (char *)user_data + 100);
}

static void
rebind_until_done (void)
{
  for (long i = 0; !done; i++)
    CHECK_EQ (
        ffi_call_plan_closure_bind (shared.closure, plan,
                                    i & 1 ? add_user_data : add_a_hundred_more,
                                    i & 2 ? (void *)1 : (void *)2),
        0);
}

/* Either handler, with either datum.  */
static void
call_amid_rebinding (int unused)
{
  (void)unused;
  static long calls;
  long sum = shared.add (10);
  CHECK (sum == 11 || sum == 12 || sum == 111 || sum == 112);
  done = ++calls >= 300;
}

static void *
call_often (void *unused)
{
  while (!done)
    {
      for (int i = 0; i < 2000; i++)
        CHECK (shared.add (0) % 100 <= 2);
      call_amid_rebinding (0);
    }
  return unused;
}

static void
calls_race_with_binds_to_the_same_plan (void)
{
  shared = new_adder (plan = adder_plan (), 1);
  done = false;
  pthread_t thread;
  start (&thread, call_often, NULL);
  rebind_until_done ();
  CHECK_EQ (pthread_join (thread, NULL), 0);
}

#ifndef _WIN32
static void
signals_interrupt_binds_to_the_same_plan (void)
{
  shared = new_adder (plan = adder_plan (), 1);
  interrupt_often (call_amid_rebinding);
  rebind_until_done ();
}
#endif

static atomic_bool has_arrived;

static void
add_when_done (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  has_arrived = true;
  while (!done)
    sched_yield ();
  add_user_data (cif, rvalue, avalue, user_data);
}

static void *
call_once (void *unused)
{
  CHECK_EQ (shared.add (10), 15);
  return unused;
}

static void
call_in_progress_keeps_its_binding (void)
{
  CHECK_EQ (ffi_call_plan_closure_bind (shared.closure, adder_plan (),
                                        add_when_done, (void *)5),
            0);
  done = has_arrived = false;
  pthread_t thread;
  start (&thread, call_once, NULL);
  while (!has_arrived)
    sched_yield ();
  CHECK_EQ (ffi_call_plan_closure_bind (shared.closure,
                                        PLAN (DOUBLE, FLOAT, DOUBLE),
                                        add_a_hundred_more, NULL),
            0);
  done = true;
  CHECK_EQ (pthread_join (thread, NULL), 0);
}

#ifndef _WIN32
static void
allocate_in_child (void)
{
  alarm (30);
  CHECK_EQ (new_adder (plan, 5).add (shared.add (1)), 7);
}

static void
fork_while_another_thread_allocates (void)
{
  plan = adder_plan ();
  pthread_t thread;
  start (&thread, churn, NULL);
  for (int i = 0; i < 100; i++)
    CHECK_EQ (in_child (allocate_in_child), 0);
  done = 1;
  CHECK_EQ (pthread_join (thread, NULL), 0);
}

static struct adder *inherited;

static void
replace_every_closure (void)
{
  check_adders (inherited, MANY);
  free_adders (inherited, MANY);
  for (long i = 0; i < 2 * MANY; i++)
    CHECK_EQ (new_adder (plan, -i).add (0), -i);
}

static void
child_never_changes_its_parent (void)
{
  if (!NATIVE || ONE_TABLE)
    skip ("some closures are libffi's");
  inherited = new_adders (plan, MANY);
  CHECK_EQ (in_child (replace_every_closure), 0);
  check_adders (inherited, MANY);
  new_adders (plan, MANY);
  check_adders (inherited, MANY);
}

/* Growing the pool opens a file, where a thread may be cancelled.  */
static void *
grow_while_cancelled (void *unused)
{
  pthread_cancel (pthread_self ());
  for (long i = 0; i < MANY; i++)
    try_adder (plan, i);
  pthread_testcancel ();
  return unused;
}

static void
cancellation_leaves_the_pool_unlocked (void)
{
  pthread_t thread;
  void *result;
  alarm (30);
  start (&thread, grow_while_cancelled, NULL);
  CHECK_EQ (pthread_join (thread, &result), 0);
  CHECK (result == PTHREAD_CANCELED);
  new_adders (plan, MANY);
}
#endif

int
main (void)
{
  plan = PLAN (LONG, LONG);
  shared = new_adder (plan, 1);
  RUN (many_threads);
  RUN_EACH_KIND (calls_race_with_binds_to_the_same_plan);
  RUN_EACH_KIND (call_in_progress_keeps_its_binding);
#ifndef _WIN32
  use_fallback = 0;
  RUN (calling_takes_no_lock);
  RUN_EACH_KIND (signals_interrupt_binds_to_the_same_plan);
  RUN_EACH_KIND (fork_while_another_thread_allocates);
  RUN (child_never_changes_its_parent);
  RUN (cancellation_leaves_the_pool_unlocked);
#endif
  return check_status ();
}
