/* Applies CET's rules while single-stepping, since few machines enforce them:
   an indirect branch into the library must land on endbr, and each return
   must go where its call came from.  */

#include "check.h"
#include "support/crossing.h"
#include "support/library-text.h"
#include "support/stepper.h"

enum branch
{
  CALL = 1,
  RETURN = 2,
  TRACKED = 4 /* indirect, and without notrack */
};

static int
classify_branch (const uint8_t *code)
{
  int tracked = TRACKED;
  for (;; code++)
    if (*code == 0x3e)
      tracked = 0;
    else if (*code != 0x66 && *code != 0x67 && *code != 0xf2 && *code != 0xf3
             && !(sizeof (void *) == 8 && (*code & 0xf0) == 0x40))
      break;

  if (*code == 0xe8)
    return CALL;
  if (*code == 0xc3 || *code == 0xc2)
    return RETURN;
  int operation = *code == 0xff ? code[1] >> 3 & 7 : 0;
  return operation == 2 ? CALL | tracked : operation == 4 ? tracked : 0;
}

static uintptr_t previous_pc, shadow_stack[64];
static size_t depth, landings;

static void
check_step (const struct step *step)
{
  uintptr_t from = previous_pc;
  int branch = from ? classify_branch ((uint8_t *)from) : 0;
  previous_pc = step->pc;
  if (branch & CALL)
    {
      EXPECT (depth < COUNT_OF (shadow_stack));
      shadow_stack[depth++] = step->return_address;
    }
  if ((branch & RETURN) && !(depth && shadow_stack[--depth] == step->pc))
    step_failed (from, "a return does not match its call");
  if ((branch & TRACKED) && in_library_text (step->pc))
    {
      const char *endbr
          = sizeof (void *) == 8 ? "\xf3\x0f\x1e\xfa" : "\xf3\x0f\x1e\xfb";
      landings++;
      if (memcmp ((void *)step->pc, endbr, 4) != 0)
        step_failed (step->pc, "no landing pad");
    }
}

static void
step_across (const struct crossing *crossing)
{
  expect_right (crossing);

  struct trip trip;
  trip_prepare (&trip, crossing, NULL, NULL);
  previous_pc = depth = landings = 0;
  step_through (trip_run, &trip, check_step);
  EXPECT (trip_was_right (&trip));
  EXPECT (depth == 0);
  EXPECT (landings > 0 || !crossing->native);
}

int
main (void)
{
  locate_library_text ();
  run_on_both_sets (for_each_crossing, step_across);
  return check_status ();
}
