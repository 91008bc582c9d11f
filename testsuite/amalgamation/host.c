/* Loads the two plug-ins that its arguments name, each with a copy of the
   library.  */

#include "check.h"
#include "plugin.h"

#ifdef _WIN32
#include <windows.h>
#define dlopen(path, flags) LoadLibraryA (path)
#define dlsym GetProcAddress
#define dlclose(handle) (!FreeLibrary (handle))
#else
#include <dlfcn.h>
#endif

static const char *paths[2];
static adder *adders[2][PLUGIN_CLOSURES];

/* Globally, as Ruby loads its extensions.  */
static const struct plugin *
load (int which, void **handle)
{
  *handle = dlopen (paths[which], RTLD_NOW | RTLD_GLOBAL);
  CHECK (*handle != NULL);
  const struct plugin *plugin = (const void *)dlsym (*handle, "plugin");
  CHECK (plugin != NULL);
  CHECK_EQ (plugin->is_native (), NATIVE);
  CHECK (plugin->make_adders (adders[which]));
  CHECK (plugin->call_many_ways ());
  return plugin;
}

static void
check_adders (int which)
{
  for (int i = 0; i < PLUGIN_CLOSURES; i += 37)
    CHECK_EQ (adders[which][i](7), i + 7);
}

static void
two_copies (void)
{
  void *handles[2];
  const struct plugin *first = load (0, &handles[0]);
  const struct plugin *second = load (1, &handles[1]);
  CHECK (first->interned_plan () != second->interned_plan ());
  check_adders (0);
  check_adders (1);

  CHECK_EQ (dlclose (handles[0]), 0);
  check_adders (1);
  CHECK (second->call_many_ways ());
  CHECK_EQ (dlclose (handles[1]), 0);
}

static size_t
mapped_bytes (void)
{
  size_t total = 0;
#ifdef _WIN32
  MEMORY_BASIC_INFORMATION region;
  for (char *at = NULL; VirtualQuery (at, &region, sizeof region);
       at += region.RegionSize)
    total += region.State == MEM_FREE ? 0 : region.RegionSize;
#else
  FILE *maps = fopen ("/proc/self/maps", "r");
  CHECK (maps != NULL);
  for (char line[4200], *rest; fgets (line, sizeof line, maps);)
    {
      size_t start = strtoul (line, &rest, 16);
      total += strtoul (rest + 1, NULL, 16) - start;
    }
  fclose (maps);
#endif
  return total;
}

/* Half of the time the closures are still allocated.  */
static size_t
mapped_after_loads (int count)
{
  for (int i = 0; i < count; i++)
    {
      void *handle;
      const struct plugin *plugin = load (0, &handle);
      if (i % 2)
        plugin->free_adders ();
      CHECK_EQ (dlclose (handle), 0);
    }
  return mapped_bytes ();
}

static void
unloading_strands_nothing (void)
{
#if !(defined __GLIBC__ || defined _WIN32) || defined __arm__
  skip ("here a copy cannot tell that it is being unloaded");
#endif
  /* The second plug-in keeps libffi, whose mappings are its own affair.  */
  void *handle;
  load (1, &handle);
  size_t settled = mapped_after_loads (4);
  CHECK_EQ (mapped_after_loads (6), settled);
  CHECK_EQ (dlclose (handle), 0);
}

/* Other threads may still be calling while a process exits.  */
static const struct plugin *outliving;

__attribute__ ((destructor)) static void
use_at_exit (void)
{
  if (!outliving)
    return;
  check_adders (0);
  CHECK (outliving->call_many_ways ());
}

/* Streams are flushed after every destructor has run.  */
#ifdef __GLIBC__
static ssize_t
use_when_flushed (void *cookie, const char *bytes, size_t size)
{
  (void)cookie, (void)bytes;
  use_at_exit ();
  return (ssize_t)size;
}
#endif

static void
exiting_takes_nothing_away (void)
{
  void *handle;
  outliving = load (0, &handle);
#ifdef __GLIBC__
  cookie_io_functions_t functions = { .write = use_when_flushed };
  CHECK (fputc (0, fopencookie (NULL, "w", functions)) == 0);
#endif
}

int
main (int argc, char **argv)
{
  CHECK_EQ (argc, 3);
  paths[0] = argv[1];
  paths[1] = argv[2];
  RUN (two_copies);
  RUN (unloading_strands_nothing);
  RUN (exiting_takes_nothing_away);
  return check_status ();
}
