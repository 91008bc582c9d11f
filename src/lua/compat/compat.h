/* ffiplan.compat: what else of LuaJIT its FFI code takes for granted.  */

#ifndef FFIPLAN_LUA_COMPAT_H
#define FFIPLAN_LUA_COMPAT_H

#include "state.h"

/* Pushes LuaJIT's bit library.  */
INTERNAL void compat_push_bit (lua_State *L);

/* Lua finds this in ffiplan's own file.  */
int luaopen_ffiplan_compat (lua_State *L)
    __attribute__ ((visibility ("default")));

#endif
