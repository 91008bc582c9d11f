/* Converts numbers and pointers between Lua and C.  */

#include "convert/convert.h"
#include "call/signature.h"
#include "callback/callback.h"

/* Pushes the Lua number for a number, a boolean or a boxed number.  */
static bool
push_as_number (lua_State *L, int index)
{
  const struct cdata *box;
  switch (lua_type (L, index))
    {
    case LUA_TNUMBER:
      lua_pushvalue (L, index);
      return true;
    case LUA_TBOOLEAN:
      lua_pushinteger (L, lua_toboolean (L, index));
      return true;
    default:
      box = cdata_test (L, index);
      return box && push_number (L, box->type->shape.kind, box->address);
    }
}

/* Replaces the number on top of the stack with its integer part.  */
static bool
truncate_top (lua_State *L)
{
  uint64_t bits;
  if (lua_isinteger (L, -1))
    return true;
  if (!real_to_bits (lua_tonumber (L, -1), &bits))
    return false;
  lua_pop (L, 1);
  lua_pushinteger (L, (lua_Integer)bits);
  return true;
}

bool
convert_try_integer (lua_State *L, int index, uint64_t *bits)
{
  if (store_number (L, index, KIND_INT64, bits))
    return true;
  int lua_kind = lua_type (L, index);
  if (lua_kind == LUA_TNUMBER)
    return real_to_bits (lua_tonumber (L, index), bits);
  if (lua_kind != LUA_TUSERDATA || !push_as_number (L, index))
    return false;
  bool fits = truncate_top (L);
  *bits = (uint64_t)lua_tointeger (L, -1);
  lua_pop (L, 1);
  return fits;
}

static void
push_enumerator (lua_State *L, int index, const struct ctype *type,
                 const struct site *site)
{
  const struct name *name = name_find (L, type->state, index);
  if (!name || name->symbol.kind != SYMBOL_CONSTANT
      || name->symbol.type != type->plain)
    site_fail (L, site, "'%s' is not a constant of '%s'",
               lua_tostring (L, index), ctype_push_text (L, type));
  lua_pushinteger (L, (lua_Integer)name->symbol.value.bits);
}

static void
convert_number (lua_State *L, int index, const struct ctype *type,
                void *destination, const struct site *site)
{
  enum kind kind = type->shape.kind;
  if (store_number (L, index, kind, destination))
    return;
  if (type->tag == TAG_ENUM && lua_type (L, index) == LUA_TSTRING)
    push_enumerator (L, index, type, site);
  else if (!push_as_number (L, index))
    convert_fail (L, index, type, site);

  if (kind == KIND_BOOL)
    STORE (uint8_t, destination, lua_tonumber (L, -1) != 0);
  else if (kind_is_real (kind) || truncate_top (L))
    store_number (L, -1, kind, destination);
  else
    site_fail (L, site, "%f has no integer representation",
               lua_tonumber (L, -1));
  lua_pop (L, 1);
}

void
convert_bitfield (lua_State *L, int index, const struct field *field,
                  void *base, const struct site *site)
{
  uint64_t whole = 0;
  convert_number (L, index, field->type, &whole, site);
  bitfield_store (field, base,
                  (uint64_t)load_integer (field->type->shape.kind, &whole));
}

bool
convert_try_address (lua_State *L, int index, void **address)
{
  const struct cdata *cdata;
  const struct cfunction *function;
  const luaL_Stream *file;
  int lua_kind = lua_type (L, index);
  if (lua_kind == LUA_TNUMBER)
    return false;
  if (lua_kind == LUA_TNIL)
    *address = NULL;
  else if (lua_kind == LUA_TSTRING)
    *address = (void *)lua_tostring (L, index);
  else if ((cdata = cdata_test (L, index)))
    *address = cdata->address;
  else if ((function = cfunction_test (L, index)))
    *address = function->address;
  else if ((file = luaL_testudata (L, index, LUA_FILEHANDLE)))
    {
      *address = file->f;
      return file->closef != NULL; /* Lua's mark of an open file */
    }
  else if (lua_isuserdata (L, index) && !cdata_type_of (L, index))
    *address = lua_touserdata (L, index);
  else
    return false;
  return true;
}

/* FILE has another tag in each C library, and declarations often make one
   up.  */
static bool
looks_like_file (const struct ctype *type)
{
  const struct name *name
      = type->plain->name ? type->plain->name : type->plain->alias;
  return name && (strstr (name->text, "FILE") || strstr (name->text, "file"));
}

/* Whether the value at INDEX, which has an address but is no cdata, is a
   TARGET.  */
static bool
points_to (lua_State *L, int index, const struct ctype *target)
{
  bool is_void = target->shape.kind == KIND_VOID;
  switch (lua_type (L, index))
    {
    case LUA_TSTRING:
      return target->is_const && (is_void || ctype_is_byte (target));
    case LUA_TFUNCTION:
      return ctype_pointee_converts (cdata_type_of (L, index), target);
    case LUA_TUSERDATA:
      return is_void
             || (looks_like_file (target)
                 && luaL_testudata (L, index, LUA_FILEHANDLE));
    default:
      return true;
    }
}

static bool
needs_callback (lua_State *L, int index, const struct ctype *type)
{
  return ctype_is_function_pointer (type) && lua_isfunction (L, index)
         && !cfunction_test (L, index);
}

void *
convert_cdata (lua_State *L, int index, const struct cdata *cdata,
               const struct ctype *type, const struct site *site)
{
  const struct ctype *pointee = cdata->type->shape.kind == KIND_RECORD
                                    ? cdata->type
                                    : cdata->type->target;
  if (!pointee || !ctype_pointee_converts (pointee, type->target))
    convert_fail (L, index, type, site);
  if (!cdata->address)
    site_fail (L, site, "the callback has been freed");
  return cdata->address;
}

void *
convert_pointer (lua_State *L, int index, const struct ctype *type,
                 const struct site *site)
{
  const struct cdata *cdata = cdata_test (L, index);
  if (cdata)
    return convert_cdata (L, index, cdata, type, site);
  if (needs_callback (L, index, type))
    return callback_shared (L, index, type->target->signature, site);
  void *address;
  if (!convert_try_address (L, index, &address)
      || !points_to (L, index, type->target))
    convert_fail (L, index, type, site);
  return address;
}

void
convert_scalar (lua_State *L, int index, const struct ctype *type,
                void *destination, const struct site *site)
{
  if (type->shape.kind == KIND_POINTER)
    STORE (void *, destination, convert_pointer (L, index, type, site));
  else
    convert_number (L, index, type, destination, site);
}

void
convert_push (lua_State *L, struct ctype *type, void *source, int owner)
{
  if (push_number (L, type->shape.kind, source))
    return;
  if (type->shape.kind == KIND_POINTER)
    cdata_push_pointer (L, type->plain, LOAD (void *, source));
  else if (owner && type->tag != TAG_COMPLEX)
    cdata_push_reference (L, type, source, owner);
  else
    {
      size_t size = type->shape.size;
      memcpy (cdata_alloc (L, type, sizeof (struct cdata), size)->address,
              source, size);
      cdata_seal (L, type);
    }
}

static void *
cast_to_pointer (lua_State *L, int index, const struct ctype *type,
                 const struct site *site)
{
  uint64_t bits;
  void *address;
  const struct cdata *cdata = cdata_test (L, index);
  if (cdata && !kind_is_number (cdata->type->shape.kind))
    return cdata->address;
  if (needs_callback (L, index, type))
    return callback_new (L, index, type->target->signature, site);
  if (convert_try_integer (L, index, &bits))
    return (void *)(uintptr_t)bits;
  if (!convert_try_address (L, index, &address))
    convert_fail (L, index, type, site);
  return address;
}

/* Whether a cast to TYPE takes the address of the value at INDEX.  */
static bool
casts_as_address (lua_State *L, int index, const struct ctype *type)
{
  const struct cdata *cdata = cdata_test (L, index);
  if (kind_is_real (type->shape.kind) || (cdata && !cdata->type->target))
    return false;
  return type->tag != TAG_ENUM || lua_type (L, index) != LUA_TSTRING;
}

void
convert_cast (lua_State *L, int index, struct ctype *type,
              const struct site *site)
{
  if (type->shape.kind == KIND_POINTER)
    {
      cdata_push_pointer (L, type->plain,
                          cast_to_pointer (L, index, type, site));
      return;
    }
  void *address;
  if (casts_as_address (L, index, type)
      && convert_try_address (L, index, &address))
    {
      lua_pushinteger (L, (lua_Integer)(uintptr_t)address);
      index = lua_gettop (L);
    }
  long double number = 0;
  convert_number (L, index, type, &number, site);
  push_number (L, type->shape.kind, &number);
}
