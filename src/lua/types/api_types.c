/* The functions that declare, make and inspect types and their values.  */

#include "api.h"
#include "convert/convert.h"
#include "data/construct.h"
#include "data/index.h"
#include "types/cdef.h"
#include "types/mirror.h"

enum
{
  MAX_TEXTS = 100000
};

HOT_INLINE struct recent_type *
recent_slot (const struct state *state, const void *key, uint64_t more)
{
  uint64_t hash = ((uintptr_t)key + more * 31) * 0x9e3779b97f4a7c15U;
  return &state->scope->recent[(hash >> 32) % RECENT_TYPES];
}

/* Notes in SLOT what argument 1, a text or a type's object, gave.  */
static struct ctype *
remember (lua_State *L, const struct state *state, struct recent_type *slot,
          struct recent_type outcome)
{
  if (!FAST_PATHS || !outcome.key)
    return outcome.type;
  push_ref (L, state->scope->recent_keys);
  lua_pushvalue (L, 1);
  lua_rawseti (L, -2, slot - state->scope->recent + 1);
  lua_pop (L, 1);
  *slot = outcome;
  return outcome.type;
}

/* Text is parsed once, so even text that defines a type does not pile them up
   in a loop.  */
static struct ctype *
type_of_text (lua_State *L, struct state *state)
{
  struct ctype *type = state_get (L, state, TABLE_TYPE_TEXTS, 1);
  if (type)
    return type;
  type = cdef_type (L, state, 1, 0);
  if (state->scope->text_count++ == MAX_TEXTS)
    cdef_forget_texts (L, state);
  state_set (L, state, TABLE_TYPE_TEXTS, 1, type);
  return type;
}

static struct ctype *
find_type (lua_State *L, const char *function)
{
  struct state *state = first_upvalue (L);
  bool is_text = lua_type (L, 1) == LUA_TSTRING;
  struct ctype *type
      = is_text ? type_of_text (L, state) : cdata_type_of (L, 1);
  if (!type)
    site_fail (L, &(struct site){ .function = function, .argument = 1 },
               "C type expected, got %s", luaL_typename (L, 1));
  if (!is_text && (!lua_touserdata (L, 1) || cdata_test (L, 1)))
    return type;
  const void *key = lua_topointer (L, 1);
  return remember (L, state, recent_slot (state, key, 0),
                   (struct recent_type){ .key = key, .type = type });
}

/* The type that argument 1 names or has.  */
HOT_INLINE struct ctype *
check_type (lua_State *L, const char *function)
{
  const void *key = lua_topointer (L, 1);
  const struct recent_type *slot = recent_slot (first_upvalue (L), key, 0);
  return LIKELY (slot->key == key && key && !slot->count)
             ? slot->type
             : find_type (L, function);
}

/* The type that the text in argument 1 names, with the COUNT arguments after
   it for its $ signs.  */
static struct ctype *
instantiate (lua_State *L, int count)
{
  struct state *state = first_upvalue (L);
  struct recent_type wanted = { .key = lua_topointer (L, 1), .count = count };
  uint64_t hash = 0;
  if (count > RECENT_ARGUMENTS)
    return cdef_type (L, state, 1, count);
  for (int i = 0; i < count; i++)
    {
      if (lua_isinteger (L, i + 2))
        wanted.arguments[i].integer = lua_tointeger (L, i + 2);
      else if (!(wanted.arguments[i].type = cdata_type_of (L, i + 2)))
        return cdef_type (L, state, 1, count);
      hash = hash * 31 + (uintptr_t)wanted.arguments[i].type
             + (uint64_t)wanted.arguments[i].integer;
    }
  struct recent_type *slot = recent_slot (state, wanted.key, hash);
  bool is_same = wanted.key && slot->key == wanted.key && slot->count == count;
  for (int i = 0; i < count; i++)
    is_same &= slot->arguments[i].type == wanted.arguments[i].type
               && slot->arguments[i].integer == wanted.arguments[i].integer;
  if (is_same)
    return slot->type;
  wanted.type = cdef_type (L, state, 1, count);
  return remember (L, state, slot, wanted);
}

/* Like check_type, but a definition gives a new type each time.  */
static struct ctype *
check_own_type (lua_State *L, const char *function, int parameters)
{
  if (lua_type (L, 1) != LUA_TSTRING)
    return check_type (L, function);
  if (strchr (lua_tostring (L, 1), '{'))
    return cdef_type (L, first_upvalue (L), 1, parameters);
  return parameters ? instantiate (L, parameters) : check_type (L, function);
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
  if (FAST_PATHS && LIKELY (type->shape.kind == KIND_POINTER))
    {
      /* Data that cast to this type before has the same metatable.  */
      const struct cdata *cdata = lua_touserdata (L, 2);
      if (cdata && lua_getmetatable (L, 2))
        {
          const void *metatable = lua_topointer (L, -1);
          if (LIKELY (metatable == type->cast_from))
            {
              cdata_push_pointer (L, type->plain, cdata->address);
              return 1;
            }
          if (pop_mark (L) == &cdata_mark
              && !kind_is_number (cdata->type->shape.kind))
            type->cast_from = metatable;
        }
    }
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

/* The numbers that ffi.new and ffi.cast give are Lua's own.  */
static bool
is_plain_value_of (lua_State *L, int index, const struct ctype *type)
{
  switch (type->shape.kind)
    {
    case KIND_INT64:
    case KIND_UINT64:
      return lua_isinteger (L, index);
    case KIND_DOUBLE:
      return lua_type (L, index) == LUA_TNUMBER && !lua_isinteger (L, index);
    case KIND_FLOAT:
      return lua_type (L, index) == LUA_TNUMBER && !lua_isinteger (L, index)
             && lua_tonumber (L, index) == (float)lua_tonumber (L, index);
    case KIND_BOOL:
      return lua_isboolean (L, index);
    default:
      {
        uint64_t bits = (uint64_t)lua_tointeger (L, index);
        return kind_is_integer (type->shape.kind) && type->shape.is_complete
               && lua_isinteger (L, index)
               && bits
                      == extend_bits (bits, (unsigned)type->shape.size * 8,
                                      kind_is_signed (type->shape.kind));
      }
    }
}

static __attribute__ ((noinline)) bool
is_of_type (lua_State *L, const struct ctype *wanted)
{
  const struct ctype *actual = cdata_type_of (L, 2);
  if (actual)
    return has_type (actual, wanted);
  luaL_checkany (L, 2);
  return is_plain_value_of (L, 2, wanted);
}

static int
api_istype (lua_State *L)
{
  const struct ctype *wanted = check_type (L, "istype");
  const struct cdata *cdata;
  bool has_metatable = FAST_PATHS && lua_getmetatable (L, 2);
  if (LIKELY (has_metatable
              && lua_topointer (L, -1) == wanted->metatable_address))
    lua_pushboolean (L, true);
  else if (has_metatable && push_mark (L) == &cdata_mark
           && (cdata = lua_touserdata (L, 2)))
    lua_pushboolean (L, has_type (cdata->type, wanted));
  else
    lua_pushboolean (L, is_of_type (L, wanted));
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
