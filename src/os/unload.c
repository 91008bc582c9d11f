/* Telling dlclose from exit, which run the same destructors.  In doubt,
   nothing is released.  */

#ifndef _WIN32

#include "os/os.h"
#include <stdlib.h>

#ifdef __GLIBC__

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <string.h>

/* Before glibc 2.34 this is in libdl, without which nothing is unloaded.  */
#pragma weak dladdr
#pragma weak _DYNAMIC

static void (*unload_hooks[UNLOAD_HOOKS]) (void);
static bool atexit_handler_ran, is_surely_exiting;

void
ffiplan_at_unload (enum unload_hook hook, void (*release) (void))
{
  STORE_RELEASE (unload_hooks[hook], release);
}

/* False in a program, and in a library linked with -z nodelete.  */
static bool
can_be_unloaded (void)
{
  if (!_DYNAMIC || !dladdr)
    return false;
  for (const ElfW (Dyn) *entry = _DYNAMIC; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_DEBUG
        || (entry->d_tag == DT_FLAGS_1 && entry->d_un.d_val & DF_1_NODELETE))
      return false;
  return true;
}

static void
note_atexit (void)
{
  atexit_handler_ran = true;
}

__attribute__ ((constructor (101))) static void
watch_exit (void)
{
  if (can_be_unloaded ())
    (void)atexit (note_atexit);
}

/* dlclose runs a library's atexit handlers after this.  So does exit, if the
   library was loaded before main or into a namespace of its own.  */
__attribute__ ((destructor)) static void
note_destructors (void)
{
  is_surely_exiting = atexit_handler_ran;
}

static bool
is_inside_dlclose (void)
{
  void *frames[16];
  int count = backtrace (frames, sizeof frames / sizeof *frames);
  for (int i = 0; i < count; i++)
    {
      Dl_info found;
      if (dladdr (frames[i], &found) && found.dli_sname
          && strcmp (found.dli_sname, "dlclose") == 0)
        return true;
    }
  return false;
}

/* The priority puts this after the plug-in's own destructors.  */
__attribute__ ((destructor (101))) static void
run_unload_hooks (void)
{
  if (is_surely_exiting || !can_be_unloaded ())
    return;
  for (unsigned i = 0; i < UNLOAD_HOOKS; i++)
    {
      void (*release) (void) = LOAD_ACQUIRE (unload_hooks[i]);
      if (release && is_inside_dlclose ())
        release ();
    }
}

#else

/* musl never unloads.  The other systems' loaders have not been tried.  */
void
ffiplan_at_unload (enum unload_hook hook, void (*release) (void))
{
  (void)hook, (void)release;
}

#endif
#endif
