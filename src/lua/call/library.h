/* Namespaces: ffi.C, and what ffi.load returns.  */

#ifndef FFIPLAN_LUA_LIBRARY_H
#define FFIPLAN_LUA_LIBRARY_H

#include "state.h"

INTERNAL void library_push_default (lua_State *L, struct state *state);

/* ffi.load, with the state as its upvalue.  */
INTERNAL int library_load (lua_State *L);

#endif
