/* Pointer arithmetic and comparison.  Where C defines no result, either
   operand's metatype may.  */

#include "data/pointer.h"
#include "convert/convert.h"

/* The operands that are cdata; the others are NULL.  */
struct operands
{
  const struct cdata *a, *b;
};

/* Lua found the metamethod on one operand, so that one is a cdata.  May leave
   values on the stack.  */
HOT_INLINE struct operands
get_operands (lua_State *L)
{
  struct operands both = { lua_touserdata (L, 1), lua_touserdata (L, 2) };
  if (FAST_PATHS && (!both.a || !both.b))
    return both;
  int pushed = lua_getmetatable (L, 1) + lua_getmetatable (L, 2);
  bool are_alike = FAST_PATHS && pushed == 2 && lua_rawequal (L, 3, 4);
  return are_alike ? both
                   : (struct operands){ cdata_test (L, 1), cdata_test (L, 2) };
}

/* CDATA if it is a pointer or an array, or else NULL.  */
static const struct cdata *
if_pointer (const struct cdata *cdata)
{
  return cdata && cdata->type->target ? cdata : NULL;
}

static bool
try_metatypes (lua_State *L, const char *event)
{
  lua_settop (L, 2);
  for (int index = 1; index <= 2; index++)
    {
      const struct cdata *cdata = cdata_test (L, index);
      if (cdata && metatype_get (L, cdata->type, event))
        {
          lua_insert (L, 1);
          lua_call (L, 2, 1);
          return true;
        }
    }
  return false;
}

static int
leave_to_metatypes (lua_State *L, const char *event, const char *action)
{
  if (try_metatypes (L, event))
    return 1;
  const char *left = convert_push_type_text (L, 1);
  raise_error (L, "attempt to %s '%s' and '%s'", action, left,
               convert_push_type_text (L, 2));
}

HOT_INLINE bool
try_advance (lua_State *L, const struct cdata *cdata, int count_index,
             bool is_backward)
{
  const struct cdata *pointer = if_pointer (cdata);
  uint64_t count;
  if (!pointer || !ctype_is_sized (pointer->type->target)
      || !(store_number (L, count_index, KIND_INT64, &count)
           || convert_try_integer (L, count_index, &count)))
    return false;
  struct ctype *element = pointer->type->target;
  cdata_push_pointer (L, ctype_pointer (L, element),
                      pointer_advance (pointer->address, element,
                                       is_backward ? -count : count));
  return true;
}

static int
add (lua_State *L)
{
  struct operands both = get_operands (L);
  if (try_advance (L, both.a, 2, false) || try_advance (L, both.b, 1, false))
    return 1;
  return leave_to_metatypes (L, "__add", "perform arithmetic on");
}

static int
subtract (lua_State *L)
{
  struct operands both = get_operands (L);
  const struct cdata *a = if_pointer (both.a);
  const struct cdata *b = if_pointer (both.b);
  if (!b && try_advance (L, a, 2, true))
    return 1;
  if (!a || !b || !ctype_alike (a->type->target, b->type->target)
      || a->type->target->shape.size == 0)
    return leave_to_metatypes (L, "__sub", "perform arithmetic on");
  ptrdiff_t bytes = (ptrdiff_t)((uintptr_t)a->address - (uintptr_t)b->address);
  lua_pushinteger (L, bytes / (ptrdiff_t)a->type->target->shape.size);
  return 1;
}

static int
equal (lua_State *L)
{
  struct operands both = get_operands (L);
  if ((!if_pointer (both.a) || !if_pointer (both.b))
      && try_metatypes (L, "__eq"))
    return 1;
  lua_pushboolean (L, both.a && both.b && both.a->address == both.b->address);
  return 1;
}

static bool
are_ordered (const struct cdata *a, const struct cdata *b)
{
  const struct ctype *x = a->type->target;
  const struct ctype *y = b->type->target;
  return x->shape.kind == KIND_VOID || y->shape.kind == KIND_VOID
         || ctype_alike (x, y);
}

static int
compare (lua_State *L, const char *event, bool if_equal)
{
  struct operands both = get_operands (L);
  const struct cdata *a = if_pointer (both.a);
  const struct cdata *b = if_pointer (both.b);
  bool is_defined
      = a && b ? are_ordered (a, b) : lua_isnil (L, a ? 2 : 1) && (a || b);
  if (!is_defined)
    return leave_to_metatypes (L, event, "compare");
  uintptr_t x = a ? (uintptr_t)a->address : 0;
  uintptr_t y = b ? (uintptr_t)b->address : 0;
  lua_pushboolean (L, x == y ? if_equal : x < y);
  return 1;
}

static int
less (lua_State *L)
{
  return compare (L, "__lt", false);
}

static int
less_or_equal (lua_State *L)
{
  return compare (L, "__le", true);
}

const luaL_Reg pointer_operations[] = {
  { "__add", add }, { "__sub", subtract },     { "__eq", equal },
  { "__lt", less }, { "__le", less_or_equal }, { NULL, NULL },
};
