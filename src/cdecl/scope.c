/* A scope: its memory, and going back to an earlier state.  */

#include "scope.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Bytes as they were.  */
struct change
{
  const struct change *older;
  void *address;
  size_t size;
  char bytes[];
};

struct resource
{
  struct resource *older;
  void (*release) (void *);
  void *object;
};

void
scope_abort (ffi_cdecl_scope *scope, int code)
{
  scope->error_code = code;
  longjmp (scope->failure, 1);
}

void
scope_fail (ffi_cdecl_scope *scope, int code, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (scope->cause, sizeof scope->cause, format, arguments);
  va_end (arguments);
  scope->error = (ffi_cdecl_error){ NULL, 0, scope->cause };
  scope_abort (scope, code);
}

void
scope_out_of_memory (ffi_cdecl_scope *scope)
{
  scope_fail (scope, ENOMEM, "not enough memory");
}

void
scope_need_text (ffi_cdecl_scope *scope, const char *text, const char *what)
{
  if (!text)
    scope_fail (scope, EINVAL, "the %s is NULL", what);
}

void
scope_grow (ffi_cdecl_scope *scope, struct arena *arena, size_t size)
{
  size_t limit = (size_t)MAX_SCOPE_MIB << 20;
  if (size > limit || arena->total > limit - size)
    scope_fail (scope, ENOMEM,
                "the declarations and types take over %d MiB: reuse types "
                "rather than make new ones",
                MAX_SCOPE_MIB);
  if (!arena_grow (arena, size))
    scope_out_of_memory (scope);
}

void
scope_save (ffi_cdecl_scope *scope, void *address, size_t size)
{
  struct change *change
      = scope_alloc (scope, &scope->journal, sizeof *change + size);
  *change = (struct change){ scope->changes, address, size };
  memcpy (change->bytes, address, size);
  scope->changes = change;
}

void **
scope_own (ffi_cdecl_scope *scope, void (*release) (void *))
{
  struct resource *resource = scope_keep (scope, sizeof *resource);
  *resource = (struct resource){ scope->resources, release, NULL };
  scope->resources = resource;
  return &resource->object;
}

static void
release_resources (ffi_cdecl_scope *scope, const struct resource *kept)
{
  for (; scope->resources != kept; scope->resources = scope->resources->older)
    scope->resources->release (scope->resources->object);
}

struct checkpoint
scope_checkpoint (ffi_cdecl_scope *scope)
{
  return (struct checkpoint){ scope->kept,         scope->scratch,
                              scope->names.count,  scope->types.count,
                              scope->symbol_count, scope->changes,
                              scope->resources };
}

void
scope_go_back (ffi_cdecl_scope *scope, const struct checkpoint *checkpoint)
{
  for (; scope->changes != checkpoint->changes;
       scope->changes = scope->changes->older)
    memcpy (scope->changes->address, scope->changes->bytes,
            scope->changes->size);
  release_resources (scope, checkpoint->resources);
  table_truncate (&scope->names, checkpoint->names);
  table_truncate (&scope->types, checkpoint->types);
  scope->symbol_count = checkpoint->symbols;
  arena_release (&scope->kept, checkpoint->kept);
}

static bool
attempt (ffi_cdecl_scope *scope, void (*body) (ffi_cdecl_scope *, void *),
         void *data)
{
  if (setjmp (scope->failure))
    return false;
  body (scope, data);
  return true;
}

bool
scope_transact (ffi_cdecl_scope *scope,
                void (*body) (ffi_cdecl_scope *, void *), void *data)
{
  if (!scope)
    {
      errno = EINVAL;
      return false;
    }
  struct checkpoint start = scope_checkpoint (scope);
  struct arena journal = scope->journal;
  scope->old_names = start.names;
  bool succeeded = attempt (scope, body, data);
  if (!succeeded)
    scope_go_back (scope, &start);
  scope->changes = NULL;
  arena_release (&scope->scratch, start.scratch);
  arena_release (&scope->journal, journal);
  if (!succeeded)
    errno = scope->error_code;
  return succeeded;
}

static void
fill_new_scope (ffi_cdecl_scope *scope, void *unused)
{
  (void)unused;
  predefine (scope);
}

ffi_cdecl_scope *
ffi_cdecl_scope_alloc (void)
{
  ffi_cdecl_scope *scope = calloc (1, sizeof *scope);
  if (!scope)
    return NULL;
  scope->error.cause = scope->cause;
  /* The first blocks stay, so that small requests allocate nothing.  */
  if (table_init (&scope->names) && table_init (&scope->types)
      && arena_grow (&scope->scratch, 0) && arena_grow (&scope->journal, 0)
      && scope_transact (scope, fill_new_scope, NULL))
    return scope;
  ffi_cdecl_scope_free (scope);
  errno = ENOMEM;
  return NULL;
}

void
ffi_cdecl_scope_free (ffi_cdecl_scope *scope)
{
  if (!scope)
    return;
  const struct arena empty = { NULL, NULL, 0, 0 };
  release_resources (scope, NULL);
  arena_release (&scope->kept, empty);
  arena_release (&scope->scratch, empty);
  arena_release (&scope->journal, empty);
  free (scope->names.buckets);
  free (scope->types.buckets);
  free (scope->symbols);
  free (scope);
}

const ffi_cdecl_error *
ffi_cdecl_get_error (const ffi_cdecl_scope *scope)
{
  static const ffi_cdecl_error no_scope = { NULL, 0, "the scope is NULL" };
  return scope ? &scope->error : &no_scope;
}
