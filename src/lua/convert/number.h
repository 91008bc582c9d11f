/* Moves numbers between C memory, at any alignment, and the Lua stack.
   Nothing here allocates or raises an error.  */

#ifndef FFIPLAN_LUA_NUMBER_H
#define FFIPLAN_LUA_NUMBER_H

#include "types/ctype.h"

#include <string.h>

/* A fast path gives what the converter would, or declines and leaves the value
   to it.  The tests also run on a build that has none.  */
#ifdef FFIPLAN_NO_FAST_PATHS
#define FAST_PATHS false
#else
#define FAST_PATHS true
#endif

#define LOAD(type, source)                                                    \
  (*(type *)memcpy (&(type){ 0 }, source, sizeof (type)))
#define STORE(type, destination, value)                                       \
  memcpy (destination, &(type){ (type)(value) }, sizeof (type))

#define INTEGER_KINDS(X)                                                      \
  X (KIND_INT8, int8_t)                                                       \
  X (KIND_UINT8, uint8_t)                                                     \
  X (KIND_INT16, int16_t)                                                     \
  X (KIND_UINT16, uint16_t)                                                   \
  X (KIND_INT32, int32_t)                                                     \
  X (KIND_UINT32, uint32_t) X (KIND_INT64, int64_t) X (KIND_UINT64, uint64_t)
#define REAL_KINDS(X)                                                         \
  X (KIND_FLOAT, float)                                                       \
  X (KIND_DOUBLE, double) X (KIND_LONG_DOUBLE, long double)

/* Room for any number or pointer.  */
union value
{
  lua_Integer integer;
  double real;
  long double extended;
  const void *pointer;
};

/* Returns false, pushing nothing, if KIND is no number.  */
HOT_INLINE bool
push_number (lua_State *L, enum kind kind, const void *source)
{
  /* A branch each for the commonest kinds beats the jump table.  */
  if (LIKELY (kind == KIND_INT32))
    return lua_pushinteger (L, LOAD (int32_t, source)), true;
  if (LIKELY (kind == KIND_DOUBLE))
    return lua_pushnumber (L, LOAD (double, source)), true;
  switch (kind)
    {
#define X(kind, type)                                                         \
  case kind:                                                                  \
    lua_pushinteger (L, (lua_Integer)LOAD (type, source));                    \
    return true;
      INTEGER_KINDS (X)
#undef X
#define X(kind, type)                                                         \
  case kind:                                                                  \
    lua_pushnumber (L, (lua_Number)LOAD (type, source));                      \
    return true;
      REAL_KINDS (X)
#undef X
    case KIND_BOOL:
      lua_pushboolean (L, LOAD (uint8_t, source));
      return true;
    default:
      return false;
    }
}

HOT_INLINE bool
store_kind (lua_State *L, int index, enum kind kind, void *destination)
{
  switch (kind)
    {
#define X(kind, type)                                                         \
  case kind:                                                                  \
    if (UNLIKELY (!lua_isinteger (L, index)))                                 \
      return false;                                                           \
    STORE (type, destination, lua_tointeger (L, index));                      \
    return true;
      INTEGER_KINDS (X)
#undef X
#define X(kind, type)                                                         \
  case kind:                                                                  \
    if (UNLIKELY (lua_type (L, index) != LUA_TNUMBER))                        \
      return false;                                                           \
    STORE (type, destination, lua_tonumber (L, index));                       \
    return true;
      X (KIND_FLOAT, float)
      X (KIND_DOUBLE, double)
#undef X
    case KIND_BOOL:
      if (!lua_isboolean (L, index))
        return false;
      STORE (uint8_t, destination, lua_toboolean (L, index));
      return true;
    default:
      return false;
    }
}

/* The shortcut past convert_number.  Stores the Lua value at INDEX if it is
   the plain match for KIND: an integer for an integer, a number for a float or
   a double, a boolean for a bool.  */
HOT_INLINE bool
store_number (lua_State *L, int index, enum kind kind, void *destination)
{
  if (!FAST_PATHS)
    return false;
  if (LIKELY (kind == KIND_INT32))
    return store_kind (L, index, KIND_INT32, destination);
  if (LIKELY (kind == KIND_DOUBLE))
    return store_kind (L, index, KIND_DOUBLE, destination);
  return store_kind (L, index, kind, destination);
}

/* KIND is an integer, or else this returns false.  */
HOT_INLINE bool
store_integer (enum kind kind, void *destination, uint64_t bits)
{
  if (LIKELY (kind == KIND_INT32))
    return STORE (int32_t, destination, bits), true;
  switch (kind)
    {
#define X(kind, type)                                                         \
  case kind:                                                                  \
    STORE (type, destination, bits);                                          \
    return true;
      INTEGER_KINDS (X)
#undef X
    default:
      return false;
    }
}

/* Like store_number, but one call into Lua shorter, for a value that is known
   to be a Lua number.  It also takes a whole float for an integer.  */
HOT_INLINE bool
store_known_number (lua_State *L, int index, enum kind kind, void *destination)
{
  if (!FAST_PATHS)
    return false;
  if (LIKELY (kind == KIND_DOUBLE))
    return STORE (double, destination, lua_tonumber (L, index)), true;
  if (kind == KIND_FLOAT)
    return STORE (float, destination, lua_tonumber (L, index)), true;
  int is_whole;
  lua_Integer integer = lua_tointegerx (L, index, &is_whole);
  return LIKELY (is_whole)
         && store_integer (kind, destination, (uint64_t)integer);
}

/* KIND is an integer or bool.  */
static inline lua_Integer
load_integer (enum kind kind, const void *source)
{
  switch (kind)
    {
#define X(kind, type)                                                         \
  case kind:                                                                  \
    return (lua_Integer)LOAD (type, source);
      INTEGER_KINDS (X)
#undef X
    default:
      return LOAD (uint8_t, source);
    }
}

#endif
