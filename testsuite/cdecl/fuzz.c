/* A libFuzzer target: parses its input as declarations and as a type, then
   uses all that comes of it.  */

#include <ffi_plan_cdecl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
require (bool condition, const char *promise)
{
  if (condition)
    return;
  fprintf (stderr, "broken: %s\n", promise);
  abort ();
}

static void
use (ffi_cdecl_scope *scope, const ffi_cdecl_type *type)
{
  if (!type)
    return;
  char text[64];
  ffi_cdecl_member member;
  ffi_cdecl_spell (type, text, sizeof text);
  ffi_cdecl_get_member (scope, type, "a", &member);
  ffi_cdecl_get_plan (scope, type, FFI_DEFAULT_ABI);
  const ffi_type *descriptor = ffi_cdecl_get_ffi_type (scope, type);
  require (!descriptor || !type->size || descriptor->size == type->size,
           "a descriptor has its type's size");
  for (size_t i = 0; type->members && type->is_complete && i < type->count;
       i++)
    require (type->members[i].offset <= type->size, "members lie inside");
  const ffi_cdecl_argument twice[] = { { .type = type }, { .type = type } };
  ffi_cdecl_get_plan (scope,
                      ffi_cdecl_get_type_with (scope, "$ ($)", twice, 2),
                      FFI_DEFAULT_ABI);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  char *text = strndup ((const char *)data, size);
  ffi_cdecl_scope *scope = ffi_cdecl_scope_alloc ();
  ffi_cdecl_declare (scope, "struct s; typedef const struct s c; int f ();");
  size_t before, after;
  ffi_cdecl_list_symbols (scope, &before);
  bool has_failed = ffi_cdecl_declare (scope, text);
  ffi_cdecl_list_symbols (scope, &after);
  require (!has_failed
               || (after == before && *ffi_cdecl_get_error (scope)->cause
                   && !ffi_cdecl_get_symbol (scope, "c")->type->is_complete),
           "a failure has a cause and changes nothing");
  ffi_cdecl_declare (scope, text);
  use (scope, ffi_cdecl_get_type (scope, text));
  use (scope, ffi_cdecl_get_type_with (scope, text, NULL, 0));
  for (size_t i = 0; i < after; i++)
    use (scope, ffi_cdecl_list_symbols (scope, &before)[i]->type);
  ffi_cdecl_scope_free (scope);
  free (text);
  return 0;
}
