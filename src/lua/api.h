/* The functions of the module.  Each has the state as its upvalue.  */

#ifndef FFIPLAN_LUA_API_H
#define FFIPLAN_LUA_API_H

#include "state.h"

/* Each list ends with a null entry.  */
INTERNAL extern const luaL_Reg api_type_functions[];
INTERNAL extern const luaL_Reg api_type_metamethods[];
INTERNAL extern const luaL_Reg api_memory_functions[];
INTERNAL extern const luaL_Reg api_value_functions[];

/* A size or a count, which is neither negative nor over MAX_SIZE.  */
INTERNAL size_t api_check_size (lua_State *L, int index, const char *function);

int luaopen_ffiplan (lua_State *L) __attribute__ ((visibility ("default")));

#endif
