/* Pointer arithmetic and comparison.  */

#ifndef FFIPLAN_LUA_POINTER_H
#define FFIPLAN_LUA_POINTER_H

#include "types/ctype.h"

/* The metamethods, ending with a null entry.  */
INTERNAL extern const luaL_Reg pointer_operations[];

/* ADDRESS moved by COUNT elements.  Unlike in C, it may wrap around.  */
static inline void *
pointer_advance (void *address, const struct ctype *element, uint64_t count)
{
  return (void *)((uintptr_t)address + (uintptr_t)count * element->shape.size);
}

#endif
