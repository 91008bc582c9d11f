/* The library in LD_PRELOAD.  It waits for the program to load libffi, and
   only then loads the engine.

   It defines none of libffi's names, so the loader binds every reference as it
   would have.  It names no C library and no symbol version, so it loads beside
   a glibc of any age.  The loader's audit interface would be the obvious way
   in, but its mere use stops programs that need much static TLS, such as those
   linked with jemalloc.  */

#include "run/interface.h"
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Before glibc 2.34 these are in libdl, which the program may lack.  */
#pragma weak dlerror
#pragma weak dlopen
#pragma weak dlsym

/* Every sanitizer's runtime has this.  */
extern void __sanitizer_set_report_path (const char *) __attribute__ ((weak));

/* Here it lies above libffi in memory, as a rule.  Profilers that read dynamic
   sections take a lower address for an offset.  */
static Elf64_Sym libffi_symbols[MOST_LIBFFI_SYMBOLS];

static bool is_constructed, has_started;

/* What the constructor saw.  */
static struct object program;
static const char *own_file;

static bool
is_libffi (const struct object *object)
{
  /* Not strcmp, whose wrapper may not be ready.  */
  const char *name = soname_of (object), *wanted = LIBFFI_SONAME;
  while (*wanted && *name == *wanted)
    name++, wanted++;
  return *name == *wanted;
}

static void *
open_engine (void)
{
  void *engine = dlopen ("$ORIGIN/" ENGINE_FILE, RTLD_NOW | RTLD_LOCAL);

  /* A wrapper of dlopen has its own $ORIGIN.  One in the program may be that
     of a sanitizer which exports nothing else.  */
  if (engine || *own_file != '/'
      || segment_holding (&program, (uintptr_t)dlopen))
    return engine;
  static char path[PATH_MAX + sizeof ENGINE_FILE];
  size_t folder = (size_t)(strrchr (own_file, '/') + 1 - own_file);
  if (folder > PATH_MAX)
    return NULL;
  memcpy (path, own_file, folder);
  memcpy (path + folder, ENGINE_FILE, sizeof ENGINE_FILE);
  return dlopen (path, RTLD_NOW | RTLD_LOCAL);
}

static void
load_engine (const struct object *libffi)
{
  /* The engine is not instrumented, and keeps pointers where a leak checker
     does not look, so it would draw false reports.  */
  if (!dlopen || __sanitizer_set_report_path)
    return;
  int error = errno;
  void *engine = open_engine ();
  attach_function *attach
      = engine ? (attach_function *)dlsym (engine, "ffiplan_attach") : NULL;
  if (!attach)
    dlerror ();
  else if (libffi)
    attach (libffi, libffi_symbols);
  errno = error;
}

static int
match_libffi (struct dl_phdr_info *info, size_t size, void *found)
{
  (void)size;
  *(struct object *)found = object_from (info);
  return is_libffi (found);
}

/* Loading the engine calls malloc, dlopen and more.  Another library may wrap
   those, and not be ready before its constructor, so this waits for all.  */
static void
start (void)
{
  has_started = true;
  struct object libffi;
  if (dl_iterate_phdr (match_libffi, &libffi))
    {
      load_engine (&libffi);
      return;
    }
  /* A process without libffi has something to report too.  */
  const char *destination = getenv (REPORT_VARIABLE);
  if (destination && *destination)
    load_engine (NULL);
}

static int
count_until_self (struct dl_phdr_info *info, size_t size, void *libraries)
{
  (void)size;
  struct object object = object_from (info);
  if (!program.segments)
    program = object;
  else if (segment_holding (&object, (uintptr_t)&program))
    own_file = info->dlpi_name;
  else if (object.dynamic)
    ++*(unsigned *)libraries;
  return own_file != NULL;
}

/* Only the libraries preloaded ahead of this one are constructed after it.  */
__attribute__ ((constructor)) static void
start_if_last (void)
{
  unsigned libraries_ahead = 0;
  is_constructed = dl_iterate_phdr (count_until_self, &libraries_ahead);
  if (is_constructed && !libraries_ahead)
    start ();
}

/* Every object's _init calls this if it exists, for gprof's sake: after
   relocation, and before any constructor of the object or of its users.  The
   program's call comes after the constructors of its libraries.  */
void __gmon_start__ (void);
void
__gmon_start__ (void)
{
  uintptr_t address = (uintptr_t)__builtin_return_address (0);
  struct object caller;
  if (!has_started && segment_holding (&program, address))
    start ();
  else if (is_constructed && find_object (&caller, address)
           && is_libffi (&caller))
    load_engine (&caller);
}

/* For a child whose ASAN_OPTIONS has been replaced.  */
const char *__asan_default_options (void);
const char *
__asan_default_options (void)
{
  return ASAN_OPTION;
}
