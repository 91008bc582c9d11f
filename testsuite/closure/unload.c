/* dlclose releases what a plug-in's copy of the library took, and exit does
   not.  The argument is plug-in.c; the program is linked with another.  */

#include "check.h"
#include <dlfcn.h>

void use_plug_in (void);

static const char *path;

/* Without the C library's heap, which does not always shrink.  */
static size_t
mapped_bytes (void)
{
  FILE *maps = fopen ("/proc/self/maps", "r");
  CHECK (maps != NULL);
  size_t bytes = 0;
  char line[4200];
  while (fgets (line, sizeof line, maps))
    if (!strstr (line, "[heap]") && !strstr (line, "[stack]"))
      {
        char *dash;
        size_t start = strtoul (line, &dash, 16);
        bytes += strtoul (dash + 1, NULL, 16) - start;
      }
  CHECK (fclose (maps) == 0);
  return bytes;
}

static void (*use) (void);

static void *
fill (void *plug_in)
{
  CHECK (plug_in != NULL);
  ((void (*) (void))dlsym (plug_in, "fill_plug_in")) ();
  use = (void (*) (void))dlsym (plug_in, "use_plug_in");
  use ();
  return plug_in;
}

static void
load_and_unload (void)
{
  CHECK_EQ (dlclose (fill (dlopen (path, RTLD_NOW))), 0);
  CHECK (!dlopen (path, RTLD_NOW | RTLD_NOLOAD));
}

static void
do_nothing (void)
{
}

static void
dlclose_strands_nothing (void)
{
#ifndef __GLIBC__
  skip ("only glibc's dlclose is known to unload");
#elif defined __arm__ || defined __riscv
  skip ("a backtrace cannot cross the loader here");
#endif
  /* The first rounds load the unwinder, and grow the heaps.  */
  for (int i = 0; i < 3; i++)
    load_and_unload ();
  size_t before = mapped_bytes ();
  for (int i = 0; i < 5; i++)
    load_and_unload ();
  CHECK_EQ (mapped_bytes (), before);

  /* Its fork handlers are gone too.  */
  CHECK_EQ (in_child (do_nothing), 0);
  use_plug_in ();
}

/* Streams are flushed after every destructor, so this stands for a thread that
   is still running then.  */
static ssize_t
use_at_the_very_end (void *cookie, const char *bytes, size_t size)
{
  (void)cookie, (void)bytes, (void)size;
  use ();
  _exit (0);
}

static void
exit_and_use (void)
{
  FILE *last = fopencookie (
      NULL, "w", (cookie_io_functions_t){ .write = use_at_the_very_end });
  CHECK (last && fputc ('x', last) == 'x');
  exit (1);
}

static void
exit_spares_a_plug_in (void)
{
  fill (dlopen (path, RTLD_NOW));
  exit_and_use ();
}

/* Its atexit handlers run after its destructors, as at dlclose.  */
static void
exit_spares_a_library_loaded_before_main (void)
{
  use = use_plug_in;
  exit_and_use ();
}

/* Its atexit handlers belong to another C library.  */
static void
exit_spares_a_plug_in_in_another_namespace (void)
{
#ifdef __GLIBC__
  fill (dlmopen (LM_ID_NEWLM, path, RTLD_NOW));
  exit_and_use ();
#else
  skip ("there is no dlmopen");
#endif
}

int
main (int argc, char **argv)
{
  CHECK_EQ (argc, 2);
  path = argv[1];
  RUN (dlclose_strands_nothing);
  RUN (exit_spares_a_plug_in);
  RUN (exit_spares_a_library_loaded_before_main);
  RUN (exit_spares_a_plug_in_in_another_namespace);
  return check_status ();
}
