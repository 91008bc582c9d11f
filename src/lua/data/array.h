/* The length of an array, and loops over its elements.  */

#ifndef FFIPLAN_LUA_ARRAY_H
#define FFIPLAN_LUA_ARRAY_H

#include "data/cdata.h"

/* How many elements of an array or a pointer may be indexed, or UNBOUNDED.  */
INTERNAL size_t array_reach (const struct cdata *array);

/* For the __index that is reading element 1 of ARRAY, which may be a pointer.
   Raises an error if Lua's ipairs is asking, since it has skipped element 0.
 */
INTERNAL void array_refuse_ipairs (lua_State *L, const struct cdata *array);

/* __pairs and __ipairs, ending with a null entry.  */
INTERNAL extern const luaL_Reg array_metamethods[];

#endif
