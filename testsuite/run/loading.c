/* A program without libffi loads and unloads it in every way, under the
   command.  Its arguments are plugin.c bound lazily, bound at once and linked
   to a libffi of another soname, and then a copy of libffi.  */

#include "check.h"
#include <dlfcn.h>

#define ENGINE "ffi-plan-engine.so"

static const char *lazy, *eager, *wheel, *twin;

static void *
load_served_by (const char *plugin, int flags, const char *file)
{
  void *handle = dlopen (plugin, RTLD_LAZY | flags);
  CHECK (handle);
  CHECK (!dlerror ());
  CHECK (((int (*) (const char *))dlsym (handle, "is_served_by")) (file));
  return handle;
}

static int
is_loaded (const char *soname)
{
  void *handle = dlopen (soname, RTLD_LAZY | RTLD_NOLOAD);
  return handle && dlclose (handle) == 0;
}

static int
is_redirected (void *libffi)
{
  Dl_info info;
  CHECK (libffi && dladdr (dlsym (libffi, "ffi_call"), &info));
  return strstr (info.dli_fname, ENGINE) != NULL;
}

static void
nothing_is_loaded_or_defined_unasked (void)
{
  CHECK (is_loaded ("ffi-plan-preload.so"));
  CHECK (!is_loaded ("libffi.so.8") && !is_loaded (ENGINE));
  load_served_by (lazy, RTLD_LOCAL, ENGINE);
  CHECK (!dlsym (RTLD_DEFAULT, "ffi_call"));
}

static void
every_scope_is_reached_and_unloads (void)
{
  const int scopes[] = { RTLD_LOCAL, RTLD_GLOBAL, RTLD_DEEPBIND };
  for (size_t i = 0; i < 2 * COUNT_OF (scopes); i++)
    {
      void *first
          = load_served_by (i % 2 ? eager : lazy, scopes[i / 2], ENGINE);
      void *next
          = load_served_by (i % 2 ? lazy : eager, scopes[i / 2], ENGINE);
      dlclose (first);
      dlclose (next);
      CHECK (!is_loaded ("libffi.so.8"));
    }
}

static void
dlsym_is_reached (void)
{
  void *libffi = dlopen (twin, RTLD_NOW);
  CHECK (is_redirected (libffi));
  CHECK (dlvsym (libffi, "ffi_call", "LIBFFI_BASE_8.0")
         == dlsym (libffi, "ffi_call"));
  CHECK (!dlvsym (libffi, "ffi_call", "LIBFFI_BASE_7.0"));
}

static void
another_soname_is_left_alone (void)
{
  dlclose (load_served_by (wheel, RTLD_LOCAL, "libwhl.so.8"));
  CHECK (!is_loaded ("libffi.so.8"));
  load_served_by (lazy, RTLD_LOCAL, ENGINE);
  load_served_by (wheel, RTLD_LOCAL, "libwhl.so.8");
}

/* As without the command, the first in the global scope serves all.  */
static void
another_soname_keeps_its_precedence (void)
{
  load_served_by (wheel, RTLD_GLOBAL, "libwhl.so.8");
  load_served_by (lazy, RTLD_LOCAL, "libwhl.so.8");
}

static void
a_second_copy_waits_for_its_turn (void)
{
  void *plugin = load_served_by (lazy, RTLD_LOCAL, ENGINE);
  void *second = dlopen (twin, RTLD_NOW);
  CHECK (!is_redirected (second));
  dlclose (second);
  dlclose (plugin);
  CHECK (is_redirected (dlopen (twin, RTLD_NOW)));
  load_served_by (eager, RTLD_LOCAL, ENGINE);
}

int
main (int argc, char **argv)
{
  CHECK_EQ (argc, 5);
  lazy = argv[1], eager = argv[2], wheel = argv[3], twin = argv[4];
  RUN (nothing_is_loaded_or_defined_unasked);
  RUN (every_scope_is_reached_and_unloads);
  RUN (dlsym_is_reached);
  RUN (another_soname_is_left_alone);
  RUN (another_soname_keeps_its_precedence);
  RUN (a_second_copy_waits_for_its_turn);
  return check_status ();
}
