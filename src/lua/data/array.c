/* The length of an array, and loops over its elements.  */

#include "data/array.h"

#include <string.h>

size_t
array_reach (const struct cdata *array)
{
  const struct ctype *type = array->type;
  size_t extent = cdata_extent (array);
  size_t size = type->target->shape.size;
  if (extent == UNBOUNDED)
    return UNBOUNDED;
  if (ctype_is_sized (type) && (type->length > 1 || !size))
    return type->length;
  return size ? extent / size : UNBOUNDED;
}

void
array_refuse_ipairs (lua_State *L, const struct cdata *array)
{
  /* The iterator is a C function with no upvalues, which is the cheapest thing
     to ask.  */
  lua_Debug caller;
  if (!lua_getstack (L, 1, &caller) || !lua_getinfo (L, "u", &caller)
      || LIKELY (caller.nups || !caller.isvararg))
    return;
  lua_getinfo (L, "nS", &caller);
  if (strcmp (caller.what, "C") != 0
      || strcmp (caller.namewhat, "for iterator") != 0)
    return;
  luaL_where (L, 2);
  lua_pushfstring (L, "ipairs would skip element 0 of '%s': use %s",
                   ctype_push_text (L, array->type),
                   array->type->shape.kind == KIND_ARRAY ? "pairs"
                                                         : "a numeric for");
  lua_remove (L, -2);
  lua_concat (L, 2);
  lua_error (L);
}

/* The elements that a loop visits.  */
static size_t
check_length (lua_State *L)
{
  const struct cdata *array = cdata_test (L, 1);
  if (!array || array->type->shape.kind != KIND_ARRAY)
    return (size_t)luaL_argerror (L, 1, "array expected");
  const struct ctype *type = array->type;
  size_t length = ctype_is_sized (type) && type->length ? type->length
                                                        : array_reach (array);
  if (length == UNBOUNDED)
    raise_error (L, "cannot loop over '%s', whose length is unknown",
                 ctype_push_text (L, type));
  return length;
}

static int
next_element (lua_State *L)
{
  size_t length = check_length (L);
  lua_Unsigned index = (lua_Unsigned)luaL_checkinteger (L, 2) + 1;
  if (index >= length)
    return 0;
  lua_pushinteger (L, (lua_Integer)index);
  lua_geti (L, 1, (lua_Integer)index);
  return 2;
}

static int
pairs (lua_State *L)
{
  check_length (L);
  /* Its upvalue tells it from the iterator of ipairs.  */
  lua_pushnil (L);
  lua_pushcclosure (L, next_element, 1);
  lua_pushvalue (L, 1);
  lua_pushinteger (L, -1);
  return 3;
}

const luaL_Reg array_metamethods[]
    = { { "__pairs", pairs }, { "__ipairs", pairs }, { NULL, NULL } };
