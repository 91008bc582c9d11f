/* Threads that meet each signature for the first time, all at once.  */

#include "interned.h"
#include <pthread.h>

enum
{
  THREADS = 4,
  SIGNATURES = 12000
};

static ffi_call_plan *plans[THREADS][SIGNATURES];

/* Whoever falls behind finds the work done, and so catches up.  */
static void *
meet_signatures (void *own_plans)
{
  for (unsigned long number = 0; number < SIGNATURES; number++)
    {
      call_numbered (number);
      ((ffi_call_plan **)own_plans)[number] = intern_numbered (number);
    }
  return NULL;
}

int
main (void)
{
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    CHECK_EQ (pthread_create (&threads[i], NULL, meet_signatures, plans[i]),
              0);
  for (int i = 0; i < THREADS; i++)
    CHECK_EQ (pthread_join (threads[i], NULL), 0);

  for (unsigned long number = 0; number < SIGNATURES; number++)
    {
      ffi_call_plan *plan = intern_numbered (number);
      for (int i = 0; i < THREADS; i++)
        CHECK (plan && plans[i][number] == plan);
    }
  return 0;
}
