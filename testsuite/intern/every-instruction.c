/* A signal handler adds signatures between the instructions of a signature's
   first use.  That loses, on purpose, the races that threads seldom do.  */

#include "../hostile/support/stepper.h"
#include "interned.h"
#include <stdbool.h>

struct use
{
  unsigned long number;
  ffi_call_plan *plan;
};

static void
use_signature (void *data)
{
  struct use *use = data;
  int error = errno;
  call_numbered (use->number);
  use->plan = intern_numbered (use->number);
  CHECK (use->plan != NULL);
  errno = error;
}

static void
check_unharmed (struct use use)
{
  ffi_call_plan *earlier = use.plan;
  use_signature (&use);
  CHECK (use.plan == earlier);
}

static struct use rival;
static long steps_left;

static void
use_the_same (const struct step *step)
{
  (void)step;
  if (steps_left-- == 0)
    use_signature (&rival);
}

/* A step is slow, and the window between a miss and its record is wide.  */
static void
the_same_signature_gives_the_same_plan (void)
{
  for (long step = 0; steps_left <= 0; step += 499)
    {
      struct use own = rival = (struct use){ 4 * (unsigned long)step, NULL };
      steps_left = step + 1;
      step_through (use_signature, &own, use_the_same);
      CHECK (steps_left >= 0 || own.plan == rival.plan);
      check_unharmed (own);
    }
  CHECK (rival.number > 4000);
}

static struct use others[1 << 15];
static size_t other_count;

/* Only once at each address, or a retry would never win.  */
static void
use_another (const struct step *step)
{
  static bool visited[COUNT_OF (others)];
  if (visited[step->pc % COUNT_OF (visited)])
    return;
  visited[step->pc % COUNT_OF (visited)] = true;
  others[other_count].number = 1 + other_count;
  use_signature (&others[other_count++]);
}

static void
other_signatures_get_other_memory (void)
{
  struct use own = { 0, NULL };
  step_through (use_signature, &own, use_another);
  CHECK (other_count > 500);
  check_unharmed (own);
  for (size_t i = 0; i < other_count; i++)
    check_unharmed (others[i]);
}

int
main (void)
{
  RUN (the_same_signature_gives_the_same_plan);
  RUN (other_signatures_get_other_memory);
  return check_status ();
}
