/* One metatable for each type, built from the type and its metatype.  */

#ifndef FFIPLAN_LUA_METATABLE_H
#define FFIPLAN_LUA_METATABLE_H

#include "types/ctype.h"

/* The registry reference of TYPE's metatable, or of its twin with __gc.  */
INTERNAL int metatable_ref (lua_State *L, struct ctype *type,
                            bool is_finalizing);

/* Rebuilds the metatables of a record and of pointers to it, once it has
   gained members or a metatype.  */
INTERNAL void metatable_refresh (lua_State *L, struct ctype *plain);

/* Pushes EVENT from the metatype of TYPE, or of what TYPE points to.  Pushes
   nothing and returns false if there is none.  */
INTERNAL bool metatype_get (lua_State *L, const struct ctype *type,
                            const char *event);

/* Gives a plain record the table at INDEX as its metatype.  */
INTERNAL void metatype_set (lua_State *L, struct ctype *plain, int index);

#endif
