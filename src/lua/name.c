/* Identifiers, each stored once with everything declared under it.  */

#include "name.h"
#include "ctype.h"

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
name_intern (lua_State *L, struct state *state, const char *text,
             size_t length)
{
  const char *stored = lua_pushlstring (L, text, length);
  struct name *name = name_find (L, state, -1);
  if (!name)
    {
      struct name *fresh = state_alloc (L, state, sizeof *fresh);
      /* Allocating can run a finalizer, which may have added the name.  */
      name = name_find (L, state, -1);
      if (!name)
        {
          name = fresh;
          name->text = stored;
          name->key = lua_topointer (L, -1);
          lua_pushvalue (L, -1);
          name->ref = luaL_ref (L, LUA_REGISTRYINDEX);
          state_set (L, state, TABLE_NAMES, -1, name);
        }
    }
  lua_pop (L, 1);
  return name;
}
