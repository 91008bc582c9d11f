/* Hands text and types to the declarations library, and raises its errors.  */

#include "types/cdef.h"
#include "call/signature.h"
#include "convert/convert.h"
#include "types/mirror.h"

#include <string.h>

enum
{
  MAX_QUOTED = 48
};

static void
release (void *scope)
{
  ffi_cdecl_scope **library = &((struct scope *)scope)->library;
  ffi_cdecl_scope_free (*library);
  *library = NULL;
}

static ffi_cdecl_scope *
library_of (lua_State *L, const struct state *state)
{
  state_check_open (L, state);
  return state->scope->library;
}

/* Raises ERROR, in TEXT if that is a type name.  */
static _Noreturn void
reject (lua_State *L, const char *text, const ffi_cdecl_error *error)
{
  /* A finalizer could replace the library's copy while the message is made. */
  char cause[1024], file[256];
  int line = error->line;
  (void)snprintf (cause, sizeof cause, "%s", error->cause);
  (void)snprintf (file, sizeof file, "%s", error->file ? error->file : "");
  if (text)
    {
      size_t length = strlen (text);
      raise_error (
          L, "bad C type '%s%s': %s",
          lua_pushlstring (L, text, length < MAX_QUOTED ? length : MAX_QUOTED),
          length > MAX_QUOTED ? "..." : "", cause);
    }
  if (*file)
    raise_error (L, "cdef: %s:%d: %s", file, line, cause);
  if (line)
    raise_error (L, "cdef: line %d: %s", line, cause);
  raise_error (L, "cdef: %s", cause);
}

/* The library would take a zero byte for the end.  */
static const char *
check_text (lua_State *L, int index, bool is_type)
{
  size_t length;
  const char *text = lua_tolstring (L, index, &length);
  if (strlen (text) == length)
    return text;
  ffi_cdecl_error error
      = { NULL, 1, "binary or UTF-16 text: save it as UTF-8" };
  for (const char *c = text; *c; c++)
    error.line += *c == '\n' && error.line < INT_MAX;
  reject (L, is_type ? text : NULL, &error);
}

/* What the COUNT values after INDEX stand for.  May push a value.  */
static const ffi_cdecl_argument *
check_arguments (lua_State *L, int index, int count)
{
  ffi_cdecl_argument *arguments
      = count ? lua_newuserdatauv (L, (size_t)count * sizeof *arguments, 0)
              : NULL;
  for (int i = 0; i < count; i++)
    {
      const struct ctype *type = cdata_type_of (L, ++index);
      int is_valid = 1;
      arguments[i]
          = (ffi_cdecl_argument){ .type = type ? type->source : NULL };
      if (lua_type (L, index) == LUA_TSTRING)
        arguments[i].name = check_text (L, index, false);
      else if (!type)
        arguments[i].integer = lua_tointegerx (L, index, &is_valid);
      if (!is_valid)
        raise_error (L, "'$' needs a C type, an integer or a name, got %s",
                     luaL_typename (L, index));
    }
  return arguments;
}

void
cdef_forget_texts (lua_State *L, struct state *state)
{
  lua_newtable (L);
  lua_rawseti (L, LUA_REGISTRYINDEX, state->tables[TABLE_TYPE_TEXTS]);
  memset (state->scope->recent, 0, sizeof state->scope->recent);
  state->scope->text_count = 0;
}

/* Brings the mirrors up to date with what has been declared.  */
static void
catch_up (lua_State *L, struct state *state)
{
  struct scope *scope = state->scope;
  for (;;)
    {
      size_t count, next = scope->symbols_seen;
      const ffi_cdecl_symbol *const *symbols
          = ffi_cdecl_list_symbols (scope->library, &count);
      if (next == count)
        return;
      const ffi_cdecl_symbol *symbol = symbols[next];
      if (symbol->role == FFI_CDECL_IS_TAG)
        mirror_update (L, state, symbol->type);
      /* The one predefined type that a header may replace.  */
      else if (symbol->role == FFI_CDECL_IS_TYPEDEF
               && strcmp (symbol->name, "bool") == 0)
        cdef_forget_texts (L, state);
      if (scope->symbols_seen == next)
        scope->symbols_seen++;
    }
}

void
cdef_declare (lua_State *L, struct state *state, int index, int parameters)
{
  ffi_cdecl_scope *library = library_of (L, state);
  const char *text = check_text (L, index, false);
  const ffi_cdecl_argument *arguments = check_arguments (L, index, parameters);
  if (ffi_cdecl_declare_with (library, text, arguments, (size_t)parameters))
    reject (L, NULL, ffi_cdecl_get_error (library));
  lua_pop (L, parameters != 0);
  catch_up (L, state);
}

static struct ctype *
type_named (lua_State *L, struct state *state, const char *text,
            const ffi_cdecl_argument *arguments, int count)
{
  ffi_cdecl_scope *library = library_of (L, state);
  const ffi_cdecl_type *source
      = ffi_cdecl_get_type_with (library, text, arguments, (size_t)count);
  if (!source)
    reject (L, text, ffi_cdecl_get_error (library));
  catch_up (L, state);
  return mirror_of (L, state, source);
}

struct ctype *
cdef_type (lua_State *L, struct state *state, int index, int parameters)
{
  const char *text = check_text (L, index, true);
  struct ctype *type = type_named (
      L, state, text, check_arguments (L, index, parameters), parameters);
  lua_pop (L, parameters != 0);
  return type;
}

struct ctype *
ctype_derive (lua_State *L, const struct ctype *type, const char *text,
              struct ctype **kept)
{
  return *kept = type_named (L, type->state, text,
                             &(ffi_cdecl_argument){ .type = type->source }, 1);
}

const char *
ctype_push_text (lua_State *L, const struct ctype *type)
{
  char text[256] = "C type";
  if (type->state->scope->library)
    ffi_cdecl_spell (type->source, text, sizeof text);
  luaL_checkstack (L, 1, NULL);
  return lua_pushstring (L, text);
}

ffi_type *
descriptor_of (lua_State *L, const struct ctype *type, const struct site *site)
{
  ffi_cdecl_scope *library = library_of (L, type->state);
  ffi_type *descriptor = ffi_cdecl_get_ffi_type (library, type->source);
  if (!descriptor)
    site_fail (L, site, "%s",
               lua_pushstring (L, ffi_cdecl_get_error (library)->cause));
  return descriptor;
}

void
cdef_predefine (lua_State *L, struct state *state)
{
  static const char *const scalars[]
      = { "void",     "bool",    "int8_t",     "uint8_t", "int16_t",
          "uint16_t", "int32_t", "uint32_t",   "int64_t", "uint64_t",
          "float",    "double",  "long double" };
  struct scope *scope = state->scope = state_alloc (L, state, sizeof *scope);
  lua_createtable (L, RECENT_TYPES, 0);
  scope->recent_keys = luaL_ref (L, LUA_REGISTRYINDEX);
  state_defer (L, state, PHASE_PLANS, release, scope);
  scope->library = ffi_cdecl_scope_alloc ();
  if (!scope->library)
    raise_error (L, "not enough memory");
  for (size_t i = 0; i < COUNT_OF (scalars); i++)
    {
      struct ctype *type = type_named (L, state, scalars[i], NULL, 0);
      state->scalars[type->shape.kind] = type;
    }
  state->void_pointer = type_named (L, state, "void *", NULL, 0);
  state->const_void_pointer = type_named (L, state, "const void *", NULL, 0);
}
