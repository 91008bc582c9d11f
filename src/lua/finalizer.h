/* What happens when C data is collected or closed.  */

#ifndef FFIPLAN_LUA_FINALIZER_H
#define FFIPLAN_LUA_FINALIZER_H

#include "state.h"

struct ctype;

/* ffi.gc.  */
INTERNAL int finalizer_set (lua_State *L);

/* Gives the metatable on top of the stack the __gc and __close that TYPE's
   values need.  */
INTERNAL void finalizer_add_events (lua_State *L, const struct ctype *type,
                                    bool is_finalizing);

/* For a new value, on top of the stack, whose metatype has __gc.  May collect.
 */
INTERNAL void finalizer_adopt (lua_State *L, struct state *state);

#endif
