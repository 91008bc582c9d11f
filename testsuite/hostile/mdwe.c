/* Everything works where memory may never become executable.  */

#include "check.h"
#include "support/crossing.h"

#include <sys/prctl.h>

#ifndef PR_SET_MDWE
#define PR_SET_MDWE 65
#define PR_MDWE_REFUSE_EXEC_GAIN 1
#endif

static void
expect_no_writable_code (void)
{
  FILE *maps = fopen ("/proc/self/maps", "r");
  CHECK (maps);
  char mode[5];
  int executable = 0;
  while (fscanf (maps, "%*s %4s%*[^\n]", mode) == 1)
    if (mode[2] == 'x')
      {
        CHECK_STR (mode + 1, "-xp");
        executable++;
      }
  CHECK (executable > 0);
  fclose (maps);
}

/* Holds on to closures, so that the crossings move through many tables.  */
static void
cross_and_grow (const struct crossing *crossing)
{
  if (NATIVE && !crossing->native)
    return;
  expect_right (crossing);
  void *code;
  for (int i = 0; i < 300; i++)
    EXPECT (ffi_call_plan_closure_alloc (crossing->plan, trip_handler, NULL,
                                         &code));
}

static void
works_under_mdwe (void)
{
  if (prctl (PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0)
    skip ("this kernel or emulator has no PR_SET_MDWE");
  CHECK (mmap (NULL, 1, PROT_READ | PROT_WRITE | PROT_EXEC,
               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
         == MAP_FAILED);
  for_each_crossing (expect_right);
  for_each_crossing (cross_and_grow);
}

static void
maps_no_writable_code (void)
{
  if (!NATIVE)
    skip ("fallback closures live in libffi's pages");
  for_each_crossing (cross_and_grow);
  expect_no_writable_code ();
}

int
main (void)
{
  RUN (works_under_mdwe);
  RUN (maps_no_writable_code);
  return check_status ();
}
