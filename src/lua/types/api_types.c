/* The functions that declare, make and inspect types and their values.  */

#include "api.h"
#include "cdef.h"
#include "convert/convert.h"
#include "data/construct.h"
#include "data/index.h"

/* The type that argument 1 names or has.  Text is parsed once, so even text
   that defines a type does not pile them up in a loop.  */
static struct ctype *
check_type (lua_State *L, const char *function)
{
  if (lua_type (L, 1) != LUA_TSTRING)
    {
      struct ctype *type = cdata_type_of (L, 1);
      if (!type)
        site_fail (L, &(struct site){ .function = function, .argument = 1 },
                   "C type expected, got %s", luaL_typename (L, 1));
      return type;
    }
  struct state *state = first_upvalue (L);
  struct ctype *type = state_get (L, state, TABLE_TYPE_TEXTS, 1);
  if (!type)
    {
      type = cdef_type (L, state, 1, 0);
      state_set (L, state, TABLE_TYPE_TEXTS, 1, type);
    }
  return type;
}

/* Like check_type, but a definition gives a new type each time.  */
static struct ctype *
check_own_type (lua_State *L, const char *function, int parameters)
{
  if (lua_type (L, 1) == LUA_TSTRING
      && (parameters || strchr (lua_tostring (L, 1), '{')))
    return cdef_type (L, first_upvalue (L), 1, parameters);
  return check_type (L, function);
}

static _Noreturn void
reject_type (lua_State *L, const char *function, const char *format,
             const struct ctype *type)
{
  site_fail (L, &(struct site){ .function = function, .argument = 1 }, format,
             ctype_push_text (L, type));
}

static int
api_cdef (lua_State *L)
{
  luaL_checktype (L, 1, LUA_TSTRING);
  cdef_declare (L, first_upvalue (L), 1, lua_gettop (L) - 1);
  return 0;
}

static int
api_typeof (lua_State *L)
{
  cdata_push_type (L, check_own_type (L, "typeof", lua_gettop (L) - 1));
  return 1;
}

static int
api_new (lua_State *L)
{
  return construct (L, check_type (L, "new"));
}

static int
api_cast (lua_State *L)
{
  struct ctype *type = check_type (L, "cast");
  luaL_checkany (L, 2);
  if (!type->shape.is_complete || kind_is_aggregate (type->shape.kind))
    reject_type (L, "cast", "cannot cast to '%s'", type);
  convert_cast (L, 2, type,
                &(struct site){ .function = "cast", .argument = 2 });
  return 1;
}

static int
api_metatype (lua_State *L)
{
  struct ctype *type = check_own_type (L, "metatype", 0);
  luaL_checktype (L, 2, LUA_TTABLE);
  if (type->shape.kind != KIND_RECORD)
    reject_type (L, "metatype", "'%s' is not a struct or a union", type);
  if (type->plain->metatype)
    reject_type (L, "metatype", "'%s' already has a metatype", type);
  metatype_set (L, type->plain, 2);
  cdata_push_type (L, type);
  return 1;
}

static int
api_sizeof (lua_State *L)
{
  const struct ctype *type = check_type (L, "sizeof");
  if (!type->shape.is_complete)
    return lua_pushnil (L), 1;
  size_t size = type->shape.size;
  if (type->shape.is_variable)
    {
      const struct cdata *cdata = cdata_test (L, 1);
      size = cdata ? cdata_extent (cdata)
                   : cdata_size (type, construct_length (L, type, "sizeof"));
    }
  lua_pushinteger (L, (lua_Integer)size);
  return 1;
}

static int
api_alignof (lua_State *L)
{
  lua_pushinteger (L, (lua_Integer)check_type (L, "alignof")->shape.align);
  return 1;
}

/* For a bit-field: the offset of the unit that holds it, then its first bit
   and its width.  */
static int
api_offsetof (lua_State *L)
{
  const struct ctype *type = check_type (L, "offsetof");
  luaL_checktype (L, 2, LUA_TSTRING);
  const struct field *field = record_find (L, type, 2);
  if (!field)
    return lua_pushnil (L), 1;
  size_t unit = field->type->shape.size;
  size_t back = field->is_bitfield ? field->offset % unit : 0;
  if (back * 8 + field->bit + field->width > unit * 8)
    back = 0;
  lua_pushinteger (L, (lua_Integer)(field->offset - back));
  if (!field->is_bitfield)
    return 1;
  lua_pushinteger (L, (lua_Integer)back * 8 + field->bit);
  lua_pushinteger (L, field->width);
  return 3;
}

static bool
has_type (const struct ctype *actual, const struct ctype *wanted)
{
  if (wanted->shape.kind == KIND_RECORD && actual->shape.kind == KIND_POINTER)
    actual = actual->target;
  return actual->shape.kind == wanted->shape.kind
         && ctype_alike (actual, wanted);
}

static int
api_istype (lua_State *L)
{
  const struct ctype *wanted = check_type (L, "istype");
  const struct ctype *actual = cdata_type_of (L, 2);
  if (!actual)
    luaL_checkany (L, 2);
  lua_pushboolean (L, actual && has_type (actual, wanted));
  return 1;
}

const luaL_Reg api_type_functions[] = {
  { "cdef", api_cdef },         { "typeof", api_typeof },
  { "new", api_new },           { "cast", api_cast },
  { "metatype", api_metatype }, { "sizeof", api_sizeof },
  { "alignof", api_alignof },   { "offsetof", api_offsetof },
  { "istype", api_istype },     { NULL, NULL },
};

static struct ctype *
self_type (lua_State *L)
{
  return ((struct cdata *)lua_touserdata (L, 1))->type;
}

static int
type_call (lua_State *L)
{
  struct ctype *type = self_type (L);
  if (!type->plain->has_constructor || !metatype_get (L, type, "__new"))
    return construct (L, type);
  lua_insert (L, 1);
  lua_call (L, lua_gettop (L) - 1, LUA_MULTRET);
  return lua_gettop (L);
}

/* Methods and constants can be reached through the type, as in Point.origin
 * ().  */
static int
type_index (lua_State *L)
{
  const struct ctype *type = self_type (L);
  if (!index_try_metatype (L, type))
    raise_error (L, "'%s' has no method or constant named '%s'",
                 ctype_push_text (L, type), luaL_tolstring (L, 2, NULL));
  return 1;
}

static int
type_tostring (lua_State *L)
{
  lua_pushfstring (L, "ctype<%s>", ctype_push_text (L, self_type (L)));
  return 1;
}

const luaL_Reg api_type_metamethods[] = {
  { "__call", type_call },
  { "__index", type_index },
  { "__tostring", type_tostring },
  { NULL, NULL },
};
