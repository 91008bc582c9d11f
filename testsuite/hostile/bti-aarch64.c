/* Runs the library with branch target identification enforced on its pages.
   The loader would do so only if the C library's start files were marked.  */

#include "check.h"
#include "support/crossing.h"
#include "support/library-text.h"

#include <sys/auxv.h>

static void
enforce (bool on)
{
  if (!(getauxval (AT_HWCAP2) & HWCAP2_BTI))
    skip ("this processor has no BTI");
  CHECK (protect_range (library_text_start, library_text_end,
                        PROT_READ | PROT_EXEC | (on ? PROT_BTI : 0)));
}

static void
branch_past_a_pad (void)
{
  enforce (true);
  void (*volatile function) (void)
      = (void (*) (void)) ((uintptr_t)ffi_call_plan_free + 4);
  function ();
}

static void
enforcement_works (void)
{
  enforce (false);
  int status = in_child (branch_past_a_pad);
  CHECK (WIFSIGNALED (status) && WTERMSIG (status) == SIGILL);
}

/* qemu looks at the guard only when it translates, so no routine may have
   run before.  The start files' exit code has no pads.  */
static void
cross_guarded (const struct crossing *crossing)
{
  enforce (true);
  expect_right (crossing);
  enforce (false);
}

int
main (void)
{
  locate_library_text ();
  RUN (enforcement_works);
  run_on_both_sets (for_each_crossing, cross_guarded);
  return check_status ();
}
