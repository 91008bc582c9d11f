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
#include <stdlib.h>
#include <string.h>

/* Before glibc 2.34 these are in libdl, which the program may lack.  */
#pragma weak dlerror
#pragma weak dlopen
#pragma weak dlsym

/* Here it lies above libffi in memory, as a rule.  Profilers that read dynamic
   sections take a lower address for an offset.  */
static Elf64_Sym libffi_symbols[MOST_LIBFFI_SYMBOLS];

static void
load_engine (const struct object *libffi)
{
  if (!dlopen)
    return;
  int error = errno;
  /* This fails through a sanitizer's dlopen, whose $ORIGIN is its own.  Just
     as well: the engine is not instrumented, and would draw false reports.  */
  void *engine = dlopen ("$ORIGIN/" ENGINE_FILE, RTLD_NOW | RTLD_LOCAL);
  attach_function *attach
      = engine ? (attach_function *)dlsym (engine, "ffiplan_attach") : NULL;
  if (!attach)
    dlerror ();
  else if (libffi)
    attach (libffi, libffi_symbols);
  errno = error;
}

/* Every object's _init calls this if it exists, for gprof's sake: after
   relocation, and before any constructor of the object or of its users.  */
void __gmon_start__ (void);
void
__gmon_start__ (void)
{
  struct object caller;
  if (find_object (&caller, (uintptr_t)__builtin_return_address (0))
      && strcmp (soname_of (&caller), LIBFFI_SONAME) == 0)
    load_engine (&caller);
}

/* For a child whose ASAN_OPTIONS has been replaced.  */
const char *__asan_default_options (void);
const char *
__asan_default_options (void)
{
  return ASAN_OPTION;
}

/* A process without libffi has something to report too.  */
__attribute__ ((constructor)) static void
load_engine_to_report (void)
{
  const char *destination = getenv (REPORT_VARIABLE);
  if (destination && *destination)
    load_engine (NULL);
}
