/* Hands text and types to the declarations library, and raises its errors.  */

#ifndef FFIPLAN_LUA_CDEF_H
#define FFIPLAN_LUA_CDEF_H

#include "types/ctype.h"

/* Makes the state's scope, and the types that the module itself needs.  */
INTERNAL void cdef_predefine (lua_State *L, struct state *state);

/* Both parse the string at INDEX, whose $ signs stand for the PARAMETERS
   values after it.  On an error they declare nothing.  */
INTERNAL void cdef_declare (lua_State *L, struct state *state, int index,
                            int parameters);
INTERNAL struct ctype *cdef_type (lua_State *L, struct state *state, int index,
                                  int parameters);

/* Empties the caches of the types that texts name.  */
INTERNAL void cdef_forget_texts (lua_State *L, struct state *state);

#endif
