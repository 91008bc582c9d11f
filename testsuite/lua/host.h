/* What the programs that embed Lua share.  Their arguments are the module's
   path, the fixture library and its header.  */

#ifndef HOST_H
#define HOST_H

#include "check.h"

#include <lauxlib.h>
#include <lualib.h>

static char **arguments;

static inline void
run (lua_State *L, const char *code)
{
  if (luaL_dostring (L, code))
    check_failed (__FILE__, __LINE__, lua_tostring (L, -1));
}

static inline lua_State *
prepare (lua_State *L)
{
  luaL_openlibs (L);
  static const char *const names[] = { "cpath", "fixture", "header" };
  for (int i = 0; i < 3; i++)
    {
      lua_pushstring (L, arguments[i + 1]);
      lua_setglobal (L, names[i]);
    }
  run (L, "package.cpath = cpath "
          "local file = io.open(header) header = file:read 'a' file:close()");
  return L;
}

#define LOAD_FIXTURE                                                          \
  "ffi = require 'ffiplan' ffi.cdef(header) lib = ffi.load(fixture) "

static inline lua_State *
new_state (void)
{
  lua_State *L = prepare (luaL_newstate ());
  run (L, LOAD_FIXTURE);
  return L;
}

typedef int (*unary) (int);

/* The function pointer that the Lua expression CALLBACK gives.  */
static inline unary
address_of (lua_State *L, const char *callback)
{
  run (L, lua_pushfstring (L, "return ffi.cast('intptr_t', %s)", callback));
  unary function = (unary)(intptr_t)lua_tointeger (L, -1);
  lua_pop (L, 2);
  return function;
}

/* Gives Lua the global function pointer NAME.  */
static inline void
expose (lua_State *L, const char *name, unary function)
{
  lua_pushlightuserdata (L, (void *)function);
  lua_setglobal (L, name);
  run (L, lua_pushfstring (L, "%s = ffi.cast('unary', %s)", name, name));
  lua_pop (L, 1);
}

#endif
