/* Runs the header mix between marks, for count.awk to find in qemu's log of
   executed instructions.  */

#include "job.h"

__attribute__ ((noinline)) static void
count_mark (void)
{
  __asm__ volatile("");
}

/* count.awk has the same order.  */
static const enum contestant counted[]
    = { DIRECT,   STUB,     PLAN,          EXPORTED,     FFI_CALL,
        ONE_SHOT, INTERNED, PREP_AND_CALL, PLAN_CLOSURE, LIBFFI_CLOSURE };

/* Out of line, so that only TIMES differs between two runs.  */
__attribute__ ((noinline)) static void
run_between_marks (loop *run, struct job *job, size_t times)
{
  count_mark ();
  run (job, times);
  count_mark ();
}

int
main (void)
{
  const struct set *set = set_named ("headers");
  for (size_t row = 0; row < set->count; row++)
    {
      struct job job;
      prepare_job (&job, &set->rows[row]);
      for (size_t i = 0; i < sizeof counted / sizeof *counted; i++)
        {
          run_between_marks (loop_for (&job, counted[i]), &job, 1);
          run_between_marks (loop_for (&job, counted[i]), &job, 2);
        }
    }
  return 0;
}
