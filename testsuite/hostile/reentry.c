/* One plan entered again: by its callee, and by a signal handler.  */

#include "check.h"
#include "support/crossing.h"

#include <sys/time.h>

static int levels_left;

static void
descend (void *crossing)
{
  if (--levels_left > 0)
    EXPECT (cross (crossing, descend, crossing));
}

static void
expect_recursion (const struct crossing *crossing)
{
  levels_left = 30;
  descend ((void *)crossing);
  EXPECT (levels_left == 0);
}

static void
recursion (void)
{
  for_each_crossing (expect_recursion);
}

static const struct crossing *volatile interrupted;
static volatile sig_atomic_t interruptions;

static void
cross_in_handler (int number)
{
  (void)number;
  expect_right (interrupted);
  interruptions++;
}

static void
catch_alarms (int flags)
{
  struct sigaction action = { .sa_handler = cross_in_handler };
  action.sa_flags = flags;
  CHECK (sigaction (SIGALRM, &action, NULL) == 0);
}

static void
raise_alarm (void *unused)
{
  (void)unused;
  raise (SIGALRM);
}

static void
expect_signal_in_callee (const struct crossing *crossing)
{
  interrupted = crossing;
  interruptions = 0;
  EXPECT (cross (crossing, raise_alarm, NULL));
  EXPECT (interruptions == 1);
}

static void
signal_on_alternate_stack (void)
{
  char *end;
  stack_t stack = { .ss_size = 1 << 18 };
  stack.ss_sp = guarded_pages (stack.ss_size, &end);
  CHECK (sigaltstack (&stack, NULL) == 0);
  catch_alarms (SA_ONSTACK);
  for_each_crossing (expect_signal_in_callee);
}

/* Would deadlock if a call took a lock that allocation holds.  */
static void
expect_signals_anywhere (const struct crossing *crossing)
{
  const struct itimerval once = { .it_value.tv_usec = 50 };
  interrupted = crossing;
  for (int i = 0; i < 20; i++)
    {
      interruptions = 0;
      CHECK (setitimer (ITIMER_REAL, &once, NULL) == 0);
      while (!interruptions)
        {
          void *code;
          ffi_call_plan *plan = ffi_call_plan_alloc (crossing->cif);
          ffi_call_plan_closure_free (
              ffi_call_plan_closure_alloc (plan, trip_handler, NULL, &code));
          ffi_call_plan_free (plan);
          expect_right (crossing);
        }
    }
}

static void
signals_during_calls_and_allocation (void)
{
  catch_alarms (0);
  for_each_crossing (expect_signals_anywhere);
}

int
main (void)
{
  RUN (recursion);
  RUN (signal_on_alternate_stack);
  RUN (signals_during_calls_and_allocation);
  return check_status ();
}
