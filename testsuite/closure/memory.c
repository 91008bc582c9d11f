/* What the pool maps, and what happens when it can map no more.  */

#include "adders.h"
#include <sys/prctl.h>

/* From Linux 6.3.  */
#ifndef PR_SET_MDWE
#define PR_SET_MDWE 65
#define PR_MDWE_REFUSE_EXEC_GAIN 1
#endif

struct usage
{
  size_t mappings, mapped, resident;
};

/* Also checks that nothing executable is writable or shared.  */
static struct usage
measure (void)
{
  struct usage usage = { 0, 0, 0 };
  char line[4200];
  FILE *maps = fopen ("/proc/self/maps", "r");
  CHECK (maps != NULL);
  while (fgets (line, sizeof line, maps))
    {
      char *rest;
      size_t start = strtoul (line, &rest, 16);
      size_t end = strtoul (rest + 1, &rest, 16);
      const char *mode = rest + 1;
      if (mode[2] == 'x' && (mode[1] == 'w' || mode[3] == 's'))
        check_failed (__FILE__, __LINE__, line);
      usage.mappings++;
      usage.mapped += end - start;
    }
  CHECK (fclose (maps) == 0 && usage.mappings > 0);

  FILE *statm = fopen ("/proc/self/statm", "r");
  CHECK (statm && fgets (line, sizeof line, statm) && fclose (statm) == 0);
  usage.resident
      = strtoul (strchr (line, ' '), NULL, 10) * (size_t)getpagesize ();
  return usage;
}

static void
a_million (void)
{
  skip_if_borrowed ();
  const size_t count = 1000000;
  ffi_call_plan *plan = PLAN (LONG, LONG);
  struct adder *adders = guarded (NULL, count * sizeof *adders);
  memset (adders, 1, count * sizeof *adders);

  struct usage before = measure ();
  fill_adders (adders, plan, (long)count);
  struct usage after = measure ();
  size_t mapped = after.mapped - before.mapped;
  size_t resident = after.resident - before.resident;
  size_t mappings = after.mappings - before.mappings;
  printf ("each: %zu bytes mapped, %zu resident; %zu mappings\n",
          mapped / count, resident / count, mappings);
  CHECK (mapped <= 96 * count);
  /* An emulator's own memory would be counted.  */
  CHECK (EMULATED || resident <= 96 * count);
  /* Far below the usual vm.max_map_count, 65530.  */
  CHECK (mappings < 5000);
}

static void
a_million_under_mdwe (void)
{
  if (EMULATED)
    skip ("the emulator must generate code");
  if (prctl (PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0)
    skip ("the kernel is older than PR_SET_MDWE");
  a_million ();
}

static void
fallback_plans_map_no_writable_code (void)
{
  skip_if_borrowed ();
  ffi_call_plan *plan = PLAN (LONG, PRESET (long, LONG, S8));
  CHECK (falls_back (plan));
  new_adders (plan, MANY);
  measure ();
}

static void
set_limit (int resource, rlim_t limit)
{
  struct rlimit limits;
  CHECK (getrlimit (resource, &limits) == 0);
  limits.rlim_cur = limit < limits.rlim_max ? limit : limits.rlim_max;
  CHECK (setrlimit (resource, &limits) == 0);
}

static void
exhaustion (void)
{
  skip_if_borrowed ();
  if (EMULATED)
    skip ("the emulator ignores RLIMIT_AS");
  const long most = 1000000;
  ffi_call_plan *plan = PLAN (LONG, LONG);
  struct adder *adders = guarded (NULL, (size_t)most * sizeof *adders);
  set_limit (RLIMIT_AS, measure ().mapped + (4 << 20));
  long count = 0;
  errno = 0;
  while ((adders[count] = try_adder (plan, count)).closure)
    CHECK (++count < most);
  CHECK_EQ (errno, ENOMEM);
  CHECK (count > MANY);
  check_adders (adders, count);

  /* Failing leaks nothing, and a freed slot still serves.  */
  struct usage before = measure ();
  for (int i = 0; i < 100; i++)
    CHECK (!try_adder (plan, 0).closure);
  CHECK_EQ (measure ().mapped, before.mapped);
  ffi_call_plan_closure_free (adders[5].closure);
  adders[5] = new_adder (plan, 5);

  set_limit (RLIMIT_AS, RLIM_INFINITY);
  new_adders (plan, MANY);
  check_adders (adders, count);
}

static void
no_descriptor_to_spare (void)
{
  skip_if_borrowed ();
  set_limit (RLIMIT_NOFILE, 0);
  new_adders (PLAN (LONG, LONG), MANY);
}

int
main (void)
{
  RUN (a_million);
  RUN (a_million_under_mdwe);
  RUN (fallback_plans_map_no_writable_code);
  RUN (exhaustion);
  RUN (no_descriptor_to_spare);
  return check_status ();
}
