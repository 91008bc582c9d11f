/* Stops in each callee and handler for debugger.exp to take a backtrace.  */

#include "support/crossing.h"

#include <stdio.h>

static int stops;

__attribute__ ((noinline)) void
stop_here (void *unused)
{
  (void)unused;
  stops++;
}

static void
cross_and_stop (const struct crossing *crossing)
{
  EXPECT (cross (crossing, stop_here, NULL));
}

int
main (void)
{
  for_each_unwindable_crossing (cross_and_stop);
  printf ("stopped %d times\n", stops);
  return 0;
}
