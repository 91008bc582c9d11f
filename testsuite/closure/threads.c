/* Closures among threads, signals and forks.  */

#include "adders.h"
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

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
        held[i] = new_adder (plan, (long)base + i);
      for (long i = 0; i < HELD; i++)
        {
          CHECK_EQ (held[i].add (shared.add (0)), (long)base + i + 1);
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

/* The signal often comes while the pool is locked.  */
static void
calling_takes_no_lock (void)
{
  const struct itimerspec often = { { 0, 500000 }, { 0, 500000 } };
  struct sigevent event
      = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1 };
  timer_t timer;
  alarm (30);
  CHECK (signal (SIGUSR1, call_when_interrupted) != SIG_ERR);
  CHECK (timer_create (CLOCK_MONOTONIC, &event, &timer) == 0);
  CHECK (timer_settime (timer, 0, &often, NULL) == 0);
  churn (NULL);
}

static void
allocate_in_child (void)
{
  alarm (30);
  CHECK_EQ (new_adder (plan, 5).add (shared.add (1)), 7);
}

static void
fork_while_another_thread_allocates (void)
{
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
  skip_if_borrowed ();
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

int
main (void)
{
  plan = PLAN (LONG, LONG);
  shared = new_adder (plan, 1);
  RUN (many_threads);
  RUN (calling_takes_no_lock);
  RUN (fork_while_another_thread_allocates);
  RUN (child_never_changes_its_parent);
  RUN (cancellation_leaves_the_pool_unlocked);
  return check_status ();
}
