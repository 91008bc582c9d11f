/* A fork or a signal may come while a signature is being added.  */

#include "interned.h"
#include <pthread.h>
#include <sched.h>
#include <sys/time.h>

/* The number being met.  */
static _Atomic unsigned long current = 1;

static void
meet (unsigned long number)
{
  call_numbered (number);
  ffi_call_plan *plan = intern_numbered (number);
  CHECK (plan && plan == intern_numbered (number));
}

static void
meet_current_and_new (void)
{
  alarm (20);
  for (unsigned long i = 0; i < 20; i++)
    meet (current + i);
}

static _Atomic int forks_left = 60;

/* Keeps only a little ahead of the forks, so that the table does not fill.  */
static void *
meet_until_stopped (void *unused)
{
  for (int left; (left = forks_left) > 0;)
    {
      for (int i = 0; i < 500; i++)
        meet (++current);
      while (forks_left == left)
        sched_yield ();
    }
  return unused;
}

static void
children_inherit_whole_tables (void)
{
  pthread_t thread;
  CHECK_EQ (pthread_create (&thread, NULL, meet_until_stopped, NULL), 0);
  for (; forks_left > 0; forks_left--)
    CHECK_EQ (in_child (meet_current_and_new), 0);
  CHECK_EQ (pthread_join (thread, NULL), 0);
}

static volatile sig_atomic_t interruptions;

static void
interrupt (int number)
{
  (void)number;
  int error = errno;
  meet (current);
  meet (10000000 + (unsigned long)interruptions++);
  errno = error;
}

static void
handlers_add_signatures (void)
{
  struct sigaction action = { .sa_handler = interrupt };
  const struct itimerval often = { { 0, 500 }, { 0, 500 } };
  meet (0);
  CHECK_EQ (sigaction (SIGALRM, &action, NULL), 0);
  CHECK_EQ (setitimer (ITIMER_REAL, &often, NULL), 0);
  while (interruptions < 100 && current < 100000)
    meet (++current);
  CHECK (interruptions > 0);
}

int
main (void)
{
  RUN (children_inherit_whole_tables);
  RUN (handlers_add_signatures);
  return check_status ();
}
