/* A profiler's signal may land anywhere.  At each instruction of the library,
   the unwind tables must recover the caller's address, stack pointer and
   saved registers, and the frame pointer must lead to the caller's.  */

#include "check.h"
#include "support/crossing.h"
#include "support/library-text.h"
#include "support/stepper.h"

#include <unwind.h>

static const struct crossing *stepped;
static struct step entry; /* the first instruction in the library */
static bool entered;
static int frames_left; /* wrong tables can lead in a circle */

static _Unwind_Reason_Code
compare_with_entry (struct _Unwind_Context *frame, void *verdict)
{
  const char **fault = verdict;
  if (_Unwind_GetIP (frame) != entry.return_address)
    return --frames_left ? _URC_NO_REASON : _URC_END_OF_STACK;

  *fault = NULL;
  if (_Unwind_GetCFA (frame) != entry.caller_sp)
    *fault = "unwinding gives the wrong stack pointer";
  for (int i = 0; i < entry.saved_count; i++)
    if (_Unwind_GetGR (frame, entry.saved[i].dwarf_number)
        != entry.saved[i].value)
      *fault = "unwinding gives a wrong callee-saved register";
  return _URC_END_OF_STACK;
}

static bool
frame_chain_is_whole (const struct step *step)
{
  uintptr_t lowest = step->sp;
  uintptr_t frame = step->frame_pointer;
  while (frame >= lowest && frame < entry.caller_sp)
    {
      lowest = frame + 1;
      frame = *(const uintptr_t *)frame;
    }
  return frame == entry.frame_pointer;
}

static void
check_step (const struct step *step)
{
  if (!in_library_text (step->pc))
    return;
  if (!entered)
    entry = *step;
  entered = true;

  const char *fault = "unwinding does not reach the caller";
  frames_left = 32;
  _Unwind_Backtrace (compare_with_entry, &fault);
  if (!fault && stepped->native && !frame_chain_is_whole (step))
    fault = "the frame pointer chain is broken";
  if (fault)
    step_failed (step->pc, fault);
}

static void
step_across (const struct crossing *crossing)
{
  /* Gets lazy binding out of the way.  */
  expect_right (crossing);

  struct trip trip;
  trip_prepare (&trip, crossing, NULL, NULL);
  stepped = crossing;
  entered = false;
  step_through (trip_run, &trip, check_step);
  EXPECT (trip_was_right (&trip));
  /* A fallback closure may be libffi's code alone.  */
  EXPECT (entered || (!crossing->native && crossing->route == ROUTE_CLOSURE));
}

int
main (void)
{
  locate_library_text ();
  run_on_both_sets (for_each_unwindable_crossing, step_across);
  return check_status ();
}
