/* Pointer arithmetic and comparison.  Where C defines no result, either
   operand's metatype may.  */

#include "pointer.h"
#include "convert.h"

/* A pointer or an array at INDEX, or NULL.  */
static const struct cdata *
test_pointer (lua_State *L, int index)
{
  const struct cdata *cdata = cdata_test (L, index);
  return cdata && cdata->type->target ? cdata : NULL;
}

static bool
try_metatypes (lua_State *L, const char *event)
{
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

static bool
try_advance (lua_State *L, int pointer_index, int count_index,
             bool is_backward)
{
  const struct cdata *pointer = test_pointer (L, pointer_index);
  uint64_t count;
  if (!pointer || !ctype_is_sized (pointer->type->target)
      || !convert_try_integer (L, count_index, &count))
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
  if (try_advance (L, 1, 2, false) || try_advance (L, 2, 1, false))
    return 1;
  return leave_to_metatypes (L, "__add", "perform arithmetic on");
}

static int
subtract (lua_State *L)
{
  if (try_advance (L, 1, 2, true))
    return 1;
  const struct cdata *a = test_pointer (L, 1);
  const struct cdata *b = test_pointer (L, 2);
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
  if ((!test_pointer (L, 1) || !test_pointer (L, 2))
      && try_metatypes (L, "__eq"))
    return 1;
  const struct cdata *a = cdata_test (L, 1);
  const struct cdata *b = cdata_test (L, 2);
  lua_pushboolean (L, a && b && a->address == b->address);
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
  const struct cdata *a = test_pointer (L, 1);
  const struct cdata *b = test_pointer (L, 2);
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
