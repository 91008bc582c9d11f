/* Converts the fixed arguments of a call, in two steps, so that the caller can
   find room on its own stack for a copy.  */

#ifndef FFIPLAN_LUA_ARGUMENT_H
#define FFIPLAN_LUA_ARGUMENT_H

#include "convert/initialize.h"

/* What must be built for an argument, and last until the call returns.  */
struct copy
{
  const struct ctype *type; /* NULL if nothing */
  size_t count;
  size_t room; /* in bytes, at any alignment */
};

/* What a table stands for as an argument of TYPE, or NULL.  A copy serves for
   a pointer only if C promises not to write to it.  */
HOT_INLINE const struct ctype *
argument_table_type (const struct ctype *type)
{
  if (type->shape.kind != KIND_POINTER)
    return type->shape.kind == KIND_RECORD ? type : NULL;
  type = type->target;
  return type->is_const && ctype_is_sized (type)
                 && (kind_is_aggregate (type->shape.kind)
                     || kind_is_number (type->shape.kind))
             ? type
             : NULL;
}

/* The copy that the value at INDEX needs to be a TYPE.  */
INTERNAL struct copy argument_measure (lua_State *L, int index,
                                       const struct ctype *type,
                                       const struct site *site);

/* Returns the address of the argument, which may be SLOT.  If a COPY is needed
   and ROOM is NULL, leaves a userdata for it on the stack.  */
INTERNAL void *argument_convert (lua_State *L, int index,
                                 const struct ctype *type,
                                 const struct copy *copy, void *room,
                                 union value *slot, const struct site *site);

#endif
