/* Converts Lua values to C's numbers.  */

#include "convert/convert.h"

/* A number on its way, with none of its precision lost.  */
struct number
{
  bool is_real;
  lua_Integer integer;
  long double real;
};

static struct number
load_number (enum kind kind, const void *source)
{
  switch (kind)
    {
#define X(kind, type)                                                         \
  case kind:                                                                  \
    return (struct number){ .is_real = true, .real = LOAD (type, source) };
      REAL_KINDS (X)
#undef X
    default:
      return (struct number){ .integer = load_integer (kind, source) };
    }
}

/* For a Lua number or a boxed one.  */
static bool
read_number (lua_State *L, int index, struct number *number)
{
  const struct cdata *box;
  if (lua_isinteger (L, index))
    *number = (struct number){ .integer = lua_tointeger (L, index) };
  else if (lua_type (L, index) == LUA_TNUMBER)
    *number
        = (struct number){ .is_real = true, .real = lua_tonumber (L, index) };
  else if ((box = cdata_test (L, index))
           && kind_is_number (box->type->shape.kind))
    *number = load_number (box->type->shape.kind, box->address);
  else
    return false;
  return true;
}

/* Truncates toward zero.  False if no 64-bit integer holds the result.  */
static bool
to_bits (const struct number *number, uint64_t *bits)
{
  long double real = number->real;
  if (!number->is_real)
    *bits = (uint64_t)number->integer;
  else if (real >= -0x1p63L && real < 0x1p63L)
    *bits = (uint64_t)(int64_t)real;
  else if (real >= 0x1p63L && real < 0x1p64L)
    *bits = (uint64_t)real;
  else
    return false;
  return true;
}

/* An integer becomes a float by way of a double, as it would in Lua.  */
static void
store_real (enum kind kind, void *destination, const struct number *number)
{
  long double real = number->is_real            ? number->real
                     : kind == KIND_LONG_DOUBLE ? (long double)number->integer
                                                : (double)number->integer;
  switch (kind)
    {
#define X(kind, type)                                                         \
  case kind:                                                                  \
    STORE (type, destination, real);                                          \
    break;
      REAL_KINDS (X)
#undef X
    default:
      break;
    }
}

bool
convert_try_integer (lua_State *L, int index, uint64_t *bits)
{
  struct number number;
  return (lua_type (L, index) == LUA_TNUMBER
          && store_known_number (L, index, KIND_INT64, bits))
         || (read_number (L, index, &number) && to_bits (&number, bits));
}

void
convert_real (enum kind from, const void *source, enum kind to,
              void *destination)
{
  struct number number = load_number (from, source);
  store_real (to, destination, &number);
}

static lua_Integer
enumerator (lua_State *L, int index, const struct ctype *type,
            const struct site *site)
{
  const struct name *name = name_find (L, type->state, index);
  if (!name || name->symbol.kind != SYMBOL_CONSTANT
      || name->symbol.type != type->plain)
    site_fail (L, site, "'%s' is not a constant of '%s'",
               lua_tostring (L, index), ctype_push_text (L, type));
  return (lua_Integer)name->symbol.value.bits;
}

void
convert_number (lua_State *L, int index, const struct ctype *type,
                void *destination, const struct site *site)
{
  enum kind kind = type->shape.kind;
  int lua_kind = lua_type (L, index);
  if (lua_kind == LUA_TNUMBER
      && store_known_number (L, index, kind, destination))
    return;
  if (!kind_is_number (kind))
    convert_fail (L, index, type, site);

  struct number number = { 0 };
  if (lua_kind == LUA_TBOOLEAN)
    number.integer = lua_toboolean (L, index);
  else if (lua_kind == LUA_TSTRING && type->tag == TAG_ENUM)
    number.integer = enumerator (L, index, type, site);
  else if (!read_number (L, index, &number))
    convert_fail (L, index, type, site);

  uint64_t bits;
  if (kind == KIND_BOOL)
    STORE (uint8_t, destination,
           number.is_real ? number.real != 0 : number.integer != 0);
  else if (kind_is_real (kind))
    store_real (kind, destination, &number);
  else if (to_bits (&number, &bits))
    store_integer (kind, destination, bits);
  else
    site_fail (L, site, "%f has no integer representation",
               (lua_Number)number.real);
}

void
convert_bitfield (lua_State *L, int index, const struct field *field,
                  void *base, const struct site *site)
{
  union value whole = { 0 };
  convert_number (L, index, field->type, &whole, site);
  bitfield_store (field, base,
                  (uint64_t)load_integer (field->type->shape.kind, &whole));
}
