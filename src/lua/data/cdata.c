/* The Lua values that stand for C data, C types and C functions.  */

#include "data/cdata.h"
#include "call/signature.h"
#include "types/record.h"

const char cdata_mark = 1, ctype_mark = 2, cfunction_mark = 3;

void
cdata_push_reference (lua_State *L, struct ctype *type, void *address,
                      size_t extent, int owner)
{
  /* Only the record that holds a T[?] knows its length.  */
  if (type->shape.is_variable)
    type = ctype_open_array (L, type->target);
  struct bounded_cdata *cdata = lua_newuserdatauv (L, sizeof *cdata, 1);
  *cdata = (struct bounded_cdata){ { type, address }, extent };
  lua_pushvalue (L, owner);
  lua_setiuservalue (L, -2, 1);
  cdata_seal (L, type);
}

void
cdata_push_type (lua_State *L, struct ctype *type)
{
  if (!type->object)
    {
      struct cdata *object = lua_newuserdatauv (L, sizeof *object, 0);
      *object = (struct cdata){ type, NULL };
      push_ref (L, type->state->type_metatable);
      lua_setmetatable (L, -2);
      type->object = luaL_ref (L, LUA_REGISTRYINDEX);
    }
  push_ref (L, type->object);
}

/* The mark that the userdata at INDEX bears, which may be none of ours.  */
HOT_INLINE const void *
mark_of (lua_State *L, int index)
{
  return lua_getmetatable (L, index) ? pop_mark (L) : NULL;
}

struct cdata *
cdata_test (lua_State *L, int index)
{
  struct cdata *cdata = lua_touserdata (L, index);
  return cdata && mark_of (L, index) == &cdata_mark ? cdata : NULL;
}

struct cfunction *
cfunction_test (lua_State *L, int index)
{
  if (!lua_iscfunction (L, index) || !lua_getupvalue (L, index, 2))
    return NULL;
  bool is_marked = lua_touserdata (L, -1) == &cfunction_mark;
  lua_pop (L, 1);
  if (!is_marked)
    return NULL;
  lua_getupvalue (L, index, 1);
  struct cfunction *function = lua_touserdata (L, -1);
  lua_pop (L, 1);
  return function;
}

struct ctype *
cdata_type_of (lua_State *L, int index)
{
  const struct cdata *cdata = lua_touserdata (L, index);
  if (cdata)
    {
      const void *mark = mark_of (L, index);
      return mark == &cdata_mark || mark == &ctype_mark ? cdata->type : NULL;
    }
  const struct cfunction *function = cfunction_test (L, index);
  return function ? function->signature->type : NULL;
}

size_t
cdata_size (const struct ctype *type, size_t length)
{
  size_t fixed = type->shape.size;
  if (!type->shape.is_variable)
    return fixed;
  const struct ctype *array
      = type->shape.kind == KIND_ARRAY ? type : record_tail (type)->type;
  size_t element = array->target->shape.size;
  return element && length > (MAX_SIZE - fixed) / element
             ? SIZE_MAX
             : fixed + length * element;
}
