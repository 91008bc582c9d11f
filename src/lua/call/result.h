/* Where the result of a call goes, and how it comes back to Lua.  */

#ifndef FFIPLAN_LUA_RESULT_H
#define FFIPLAN_LUA_RESULT_H

#include "call/call.h"

/* SCALAR, or for a struct the inside of a userdata that this pushes.  */
HOT_INLINE void *
result_place (lua_State *L, const struct cfunction *function,
              union value *scalar)
{
  struct ctype *type = function->result;
  if (LIKELY (type->shape.kind != KIND_RECORD))
    return scalar;
  return cdata_alloc (L, type, type->shape.size);
}

/* libffi widens a narrow integer to an ffi_arg, though not on every target by
   its own sign.  Only the low bits count.  */
HOT_INLINE lua_Integer
result_integer (const struct shape *shape, const union value *scalar)
{
  if (shape->size == sizeof (int64_t))
    return scalar->integer;
  return (lua_Integer)extend_bits (LOAD (ffi_arg, scalar),
                                   (unsigned)shape->size * CHAR_BIT,
                                   kind_is_signed (shape->kind));
}

/* NULL gives nil.  */
HOT_INLINE int
result_push_string (lua_State *L, const union value *scalar)
{
  lua_pushstring (L, scalar->pointer);
  return 1;
}

/* Pushes the result of FUNCTION, and returns how many values that is.  */
HOT_INLINE int
result_push (lua_State *L, const struct cfunction *function,
             const union value *scalar)
{
  struct ctype *type = function->result;
  enum kind kind = type->shape.kind;
  if (LIKELY (kind == KIND_INT32))
    lua_pushinteger (L, (int32_t)LOAD (ffi_arg, scalar));
  else if (LIKELY (kind == KIND_DOUBLE))
    lua_pushnumber (L, scalar->real);
  else if (function->returns_string)
    return result_push_string (L, scalar);
  else if (kind == KIND_VOID)
    return 0;
  else if (kind == KIND_POINTER)
    cdata_push_pointer (L, type, (void *)scalar->pointer);
  else if (kind_is_integer (kind))
    lua_pushinteger (L, result_integer (&type->shape, scalar));
  else if (kind == KIND_RECORD)
    cdata_seal (L, type);
  else if (kind == KIND_BOOL)
    lua_pushboolean (L, (uint8_t)LOAD (ffi_arg, scalar));
  else
    convert_push (L, type, scalar);
  return 1;
}

#endif
