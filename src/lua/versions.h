/* Lua 5.4's API on Lua 5.3, 5.4 and 5.5, as far as the module uses it.  */

#ifndef FFIPLAN_LUA_VERSIONS_H
#define FFIPLAN_LUA_VERSIONS_H

#include <lauxlib.h>
#include <lua.h>
#include <stdint.h>

#if LUA_VERSION_NUM < 503 || LUA_VERSION_NUM > 505                            \
    || LUA_MAXINTEGER != INT64_MAX
#error "ffiplan needs Lua 5.3, 5.4 or 5.5 with 64-bit integers"
#endif

#if LUA_VERSION_NUM == 503

/* Every userdata has one user value, and the module needs no more.  */
#define lua_newuserdatauv(L, size, values) lua_newuserdata (L, size)
#define lua_setiuservalue(L, index, which) lua_setuservalue (L, index)

/* A user value that was never set counts as absent.  */
static inline int
lua_getiuservalue (lua_State *L, int index, int which)
{
  (void)which;
  int type = lua_getuservalue (L, index);
  return type == LUA_TNIL ? LUA_TNONE : type;
}

/* Strings have an identity too.  */
static inline const void *
identity_of (lua_State *L, int index)
{
  const void *object = lua_topointer (L, index);
  return object || lua_type (L, index) != LUA_TSTRING
             ? object
             : lua_tostring (L, index);
}

#define lua_topointer identity_of

static inline int
luaL_typeerror (lua_State *L, int argument, const char *wanted)
{
  const char *got = luaL_getmetafield (L, argument, "__name") == LUA_TSTRING
                        ? lua_tostring (L, -1)
                        : luaL_typename (L, argument);
  return luaL_argerror (
      L, argument, lua_pushfstring (L, "%s expected, got %s", wanted, got));
}

#define luaL_argexpected(L, condition, argument, wanted)                      \
  ((void)((condition) || luaL_typeerror (L, argument, wanted)))

#endif

/* Makes the collector work as if KILOBYTES had just been allocated.  */
static inline void
collector_step (lua_State *L, int kilobytes)
{
#if LUA_VERSION_NUM >= 505
  lua_gc (L, LUA_GCSTEP, (size_t)kilobytes * 1024);
#else
  lua_gc (L, LUA_GCSTEP, kilobytes);
#endif
}

#endif
