/* Reads and writes fields and elements.  */

#ifndef FFIPLAN_LUA_INDEX_H
#define FFIPLAN_LUA_INDEX_H

#include "types/ctype.h"

/* TYPE's __index.  If HAS_METHODS, it needs their table as an upvalue.  */
INTERNAL lua_CFunction index_reader (const struct ctype *type,
                                     bool has_methods);

/* TYPE's __newindex.  */
INTERNAL lua_CFunction index_writer (const struct ctype *type);

/* Pushes what the __index of TYPE's metatype gives for the object and the key
   that are alone on the stack.  Returns false if it has nothing.  */
INTERNAL bool index_try_metatype (lua_State *L, const struct ctype *type);

#endif
