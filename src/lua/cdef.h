/* The parser as the rest of the module sees it.  */

#ifndef FFIPLAN_LUA_CDEF_H
#define FFIPLAN_LUA_CDEF_H

#include "ctype.h"

/* Adds the keywords and the types that need no declaration.  */
INTERNAL void cdef_predefine (lua_State *L, struct state *state);

/* Both parse the string at INDEX, whose $ signs stand for the PARAMETERS
   values after it.  On an error they declare nothing.  */
INTERNAL void cdef_declare (lua_State *L, struct state *state, int index,
                            int parameters);
INTERNAL struct ctype *cdef_type (lua_State *L, struct state *state, int index,
                                  int parameters);

#endif
