/* Makes C data, for ffi.new and for a call of a type.  */

#ifndef FFIPLAN_LUA_CONSTRUCT_H
#define FFIPLAN_LUA_CONSTRUCT_H

#include "data/cdata.h"

/* Pushes a TYPE made from the arguments after the first, and returns 1.  */
INTERNAL int construct (lua_State *L, struct ctype *type);

/* The length in argument 2 of FUNCTION, for a type that ends in T[?].  */
INTERNAL size_t construct_length (lua_State *L, const struct ctype *type,
                                  const char *function);

#endif
