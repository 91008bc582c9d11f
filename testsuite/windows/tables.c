/* Any number of closures, with no writable code.  Given an argument, the
   program first has its own file replaced, as an upgrade would.  */

#ifdef _WIN64
#include <windows.h>
#undef COUNT_OF
#undef VOID

#include "../closure/adders.h"

static size_t
writable_code_bytes (void)
{
  size_t total = 0;
  MEMORY_BASIC_INFORMATION region;
  for (char *at = NULL; VirtualQuery (at, &region, sizeof region);
       at += region.RegionSize)
    if (region.State == MEM_COMMIT
        && region.Protect & (PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY))
      total += region.RegionSize;
  return total;
}

static void
replace_own_file (void)
{
  char path[1024];
  char renamed[sizeof path + 4];
  CHECK (GetModuleFileNameA (NULL, path, sizeof path));
  snprintf (renamed, sizeof renamed, "%s.old", path);
  CHECK (MoveFileExA (path, renamed, MOVEFILE_REPLACE_EXISTING));
  FILE *other = fopen (path, "w");
  CHECK (other && fputs ("another file", other) >= 0 && fclose (other) == 0);
}

int
main (int argc, char **argv)
{
  (void)argv;
  if (argc > 1)
    replace_own_file ();
  size_t before = writable_code_bytes ();
  const long count = 10 * MANY;
  struct adder *adders = new_adders (adder_plan (), count);
  for (long i = 0; i < count; i++)
    CHECK_EQ (adders[i].add (7), i + 7);
  CHECK_EQ (writable_code_bytes (), before);

  MEMORY_BASIC_INFORMATION last;
  CHECK (VirtualQuery ((void *)adders[count - 1].add, &last, sizeof last));
  CHECK (last.Type == MEM_IMAGE && last.Protect == PAGE_EXECUTE_READ);
  return 0;
}
#endif
