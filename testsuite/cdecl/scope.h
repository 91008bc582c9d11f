/* Checks on one scope.  Each case has its own, since it runs in a process.  */

#include "check.h"

#include <ffi_plan_cdecl.h>

static inline ffi_cdecl_scope *
the_scope (void)
{
  static ffi_cdecl_scope *scope;
  return scope ? scope : (scope = ffi_cdecl_scope_alloc ());
}

static inline const ffi_cdecl_error *
last_error (void)
{
  return ffi_cdecl_get_error (the_scope ());
}

static inline void
need (bool succeeded, const char *text)
{
  if (!succeeded)
    printf ("%.300s\nline %d: %s\n", text, last_error ()->line,
            last_error ()->cause);
  CHECK (succeeded);
}

static inline void
declare (const char *text)
{
  need (ffi_cdecl_declare (the_scope (), text) == 0, text);
}

static inline void
refuse (const char *text, const char *cause)
{
  need (ffi_cdecl_declare (the_scope (), text) == -1
            && strstr (last_error ()->cause, cause),
        text);
}

static inline const ffi_cdecl_type *
type (const char *text)
{
  const ffi_cdecl_type *found = ffi_cdecl_get_type (the_scope (), text);
  need (found, text);
  return found;
}

static inline const ffi_cdecl_symbol *
symbol (const char *name)
{
  const ffi_cdecl_symbol *found = ffi_cdecl_get_symbol (the_scope (), name);
  need (found, name);
  return found;
}

static inline ffi_cdecl_member
member (const char *text, const char *name)
{
  ffi_cdecl_member found;
  need (!ffi_cdecl_get_member (the_scope (), type (text), name, &found), name);
  return found;
}

static inline const char *
spelled (const char *text)
{
  static char spelling[256];
  return ffi_cdecl_spell (type (text), spelling, sizeof spelling);
}

static inline ffi_call_plan *
plan_of (const char *text)
{
  return ffi_cdecl_get_plan (the_scope (), type (text), FFI_DEFAULT_ABI);
}
