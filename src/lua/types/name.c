/* Identifiers, each stored once with everything declared under it.  */

#include "types/name.h"
#include "types/mirror.h"

#include <string.h>

struct constant
constant_of (const ffi_cdecl_symbol *symbol)
{
  return (struct constant){ mirror_kind (symbol->type),
                            (uint64_t)symbol->integer, symbol->real };
}

void
constant_push (lua_State *L, struct constant value)
{
  if (value.kind == KIND_BOOL)
    lua_pushboolean (L, value.bits != 0);
  else if (kind_is_real (value.kind))
    lua_pushnumber (L, value.real);
  else
    lua_pushinteger (L, (lua_Integer)value.bits);
}

struct name *
name_intern (lua_State *L, struct state *state, const char *text)
{
  luaL_checkstack (L, 4, NULL);
  const char *stored = lua_pushstring (L, text);
  struct name *name = state_get (L, state, TABLE_NAMES, -1);
  if (!name)
    {
      struct name *fresh = state_alloc (L, state, sizeof *fresh);
      /* Allocating can run a finalizer, which may have added the name.  */
      name = state_get (L, state, TABLE_NAMES, -1);
      if (!name)
        {
          name = fresh;
          name->text = stored;
          name->symbols_seen = SIZE_MAX;
          name->key = lua_topointer (L, -1);
          lua_pushvalue (L, -1);
          name->ref = luaL_ref (L, LUA_REGISTRYINDEX);
          state_set (L, state, TABLE_NAMES, -1, name);
        }
    }
  lua_pop (L, 1);
  return name;
}

static void
take_symbol (lua_State *L, struct state *state, struct name *name,
             const ffi_cdecl_symbol *source)
{
  static const enum symbol_kind kinds[]
      = { [FFI_CDECL_IS_FUNCTION] = SYMBOL_FUNCTION,
          [FFI_CDECL_IS_VARIABLE] = SYMBOL_VARIABLE,
          [FFI_CDECL_IS_CONSTANT] = SYMBOL_CONSTANT,
          [FFI_CDECL_IS_TYPEDEF] = SYMBOL_TYPEDEF };
  name->symbol = (struct symbol){ .kind = kinds[source->role],
                                  .type = mirror_of (L, state, source->type),
                                  .label = source->label,
                                  .value = constant_of (source) };
  name->source = source;
}

struct name *
name_find (lua_State *L, struct state *state, int index)
{
  struct scope *scope = state->scope;
  size_t seen = scope->symbols_seen;
  struct name *name = state_get (L, state, TABLE_NAMES, index);
  if (LIKELY (name && name->symbols_seen == seen)
      || lua_type (L, index) != LUA_TSTRING)
    return name;
  state_check_open (L, state);
  size_t length;
  const char *text = lua_tolstring (L, index, &length);
  const ffi_cdecl_symbol *source
      = strlen (text) == length ? ffi_cdecl_get_symbol (scope->library, text)
                                : NULL;
  if (!source)
    return NULL;
  if (!name)
    name = name_intern (L, state, text);
  if (name->source != source)
    take_symbol (L, state, name, source);
  name->symbols_seen = seen;
  return name;
}
