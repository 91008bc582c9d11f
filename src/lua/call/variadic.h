/* Variadic arguments, and a plan for each list of their types.  */

#ifndef FFIPLAN_LUA_VARIADIC_H
#define FFIPLAN_LUA_VARIADIC_H

#include "call/call.h"
#include "call/signature.h"
#include "convert/convert.h"

/* The types that remain after C's default promotions.  */
enum promotion
{
  AS_INT,
  AS_INT64,
  AS_DOUBLE,
  AS_LONG_DOUBLE,
  AS_POINTER,
  PROMOTION_COUNT
};

/* A trie with one level for each variadic argument.  */
struct variadic_node
{
  struct variadic_node *next[PROMOTION_COUNT];
  struct prepared prepared;
};

/* A plan for one call, made when the function's cache is full.  */
struct variadic_overflow
{
  struct prepared prepared;
  ffi_type *types[MAX_ARGUMENTS];
};

/* Converts a variadic argument into SLOT.  */
INTERNAL enum promotion variadic_promote (lua_State *L, int index,
                                          union value *slot,
                                          const struct site *site);

INTERNAL ffi_call_plan *
variadic_make_plan (lua_State *L, struct signature *signature,
                    const uint8_t *promotions, int count,
                    struct variadic_overflow *overflow);

HOT_INLINE bool
has_fraction (double real)
{
  return LIKELY (__builtin_fabs (real) < 0x1p52)
         && (double)(int64_t)real != real;
}

/* The shortcut past variadic_promote.  An integer is asked for first only if
   one has followed NODE before.  */
HOT_INLINE enum promotion
promote (lua_State *L, int index, union value *slot,
         const struct variadic_node *node, const struct cfunction *function,
         int position)
{
  bool has_asked = !node || node->next[AS_INT64];
  if (has_asked && store_number (L, index, KIND_INT64, slot))
    return AS_INT64;
  int lua_kind = FAST_PATHS ? lua_type (L, index) : LUA_TNONE;
  if (LIKELY (lua_kind == LUA_TNUMBER))
    {
      slot->real = lua_tonumber (L, index);
      return has_asked || LIKELY (has_fraction (slot->real))
                     || !store_number (L, index, KIND_INT64, slot)
                 ? AS_DOUBLE
                 : AS_INT64;
    }
  if (lua_kind == LUA_TSTRING)
    {
      slot->pointer = lua_tostring (L, index);
      return AS_POINTER;
    }
  struct site site
      = call_site (function, function->signature->count + position + 1);
  return variadic_promote (L, index, slot, &site);
}

/* Converts the COUNT values from stack index FIRST, and returns the plan for
   the whole call.  OVERFLOW starts with no plan; if it gains one, the caller
   releases it.  */
HOT_INLINE ffi_call_plan *
variadic_pass (lua_State *L, const struct cfunction *function, int first,
               int count, union value *slots, void **arguments,
               struct variadic_overflow *overflow)
{
  struct signature *signature = function->signature;
  const struct variadic_node *node = signature->variadic_root;
  uint8_t promotions[MAX_ARGUMENTS];
  for (int i = 0; i < count; i++)
    {
      enum promotion promotion
          = promote (L, first + i, &slots[i], node, function, i);
      promotions[i] = (uint8_t)promotion;
      arguments[i] = &slots[i];
      node = node ? node->next[promotion] : NULL;
    }

  if (LIKELY (node && node->prepared.plan))
    return node->prepared.plan;
  return variadic_make_plan (L, signature, promotions, count, overflow);
}

#endif
