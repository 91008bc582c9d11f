/* The fast paths of calls.  Each passes an argument just as argument_convert
   would, or declines.  */

#ifndef FFIPLAN_LUA_SHORTCUT_H
#define FFIPLAN_LUA_SHORTCUT_H

#include "call/call.h"

/* The address of the argument, if it is a cdata of a type that PARAMETER took
   before, or NULL.  Leaves the metatable on the stack: popping it would only
   cost time.  It must land at index LANDING, which may be -1.  */
HOT_INLINE void *
shortcut_cdata (lua_State *L, int index, const struct parameter *parameter,
                int landing)
{
  struct cdata *cdata = lua_touserdata (L, index);
  if (UNLIKELY (!cdata || !lua_getmetatable (L, index)))
    return NULL;
  const void *metatable = lua_topointer (L, landing);
  /* Only a freed callback has no address.  */
  if (LIKELY (metatable)
      && (LIKELY (metatable == parameter->accepted[0])
          || metatable == parameter->accepted[1])
      && LIKELY (cdata->address))
    return parameter->is_record ? cdata->address : &cdata->address;
  lua_pop (L, 1);
  return NULL;
}

/* The address of the argument, if it meets EXPECTATION, or NULL.  May leave a
   value on the stack.  */
HOT_INLINE void *
shortcut_expected (lua_State *L, int index, const struct parameter *parameter,
                   enum expectation expectation, union value *slot)
{
  if (LIKELY (expectation == EXPECT_INTEGER))
    return store_number (L, index, KIND_INT64, slot) ? slot : NULL;
  if (LIKELY (expectation == EXPECT_DOUBLE))
    return store_number (L, index, KIND_DOUBLE, slot) ? slot : NULL;
  if (expectation == EXPECT_OTHER_NUMBER)
    {
      enum kind kind = parameter->type->shape.kind;
      return (LIKELY (kind == KIND_FLOAT)
                  ? store_kind (L, index, KIND_FLOAT, slot)
                  : store_kind (L, index, kind, slot))
                 ? slot
                 : NULL;
    }
  if (expectation == EXPECT_STRING
      && LIKELY (lua_type (L, index) == LUA_TSTRING))
    {
      slot->pointer = lua_tostring (L, index);
      return slot;
    }
  return shortcut_cdata (L, index, parameter, -1);
}

/* Notes for shortcut_cdata that the value at INDEX has converted to ARGUMENT,
   if that took no more than its address.  */
INTERNAL void shortcut_learn (lua_State *L, int index,
                              struct parameter *parameter,
                              const void *argument);

/* A faster body for FUNCTION, or NULL.  */
INTERNAL lua_CFunction shortcut_select (const struct cfunction *function);

#endif
