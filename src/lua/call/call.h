/* Calls C functions.  */

#ifndef FFIPLAN_LUA_CALL_H
#define FFIPLAN_LUA_CALL_H

#include "data/cdata.h"

/* A call leaves at most one value on the Lua stack for each fixed argument,
   and a callback pushes one for each of its own.  With up to this many of
   both, the room that Lua gives every C function is enough.  */
enum
{
  MAX_UNCHECKED_ARGUMENTS = 6
};

/* Room for any scalar argument or result.  */
union value
{
  lua_Integer integer;
  double real;
  long double extended;
  const void *pointer;
};

/* Pushes a Lua function that calls FUNCTION.  */
INTERNAL void call_push_function (lua_State *L, struct cfunction function);

/* The __call of a function pointer.  */
INTERNAL int call_pointer (lua_State *L);

#endif
