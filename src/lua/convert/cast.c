/* The conversions that only ffi.cast makes: between any two pointers, and
   between pointers and integers.  */

#include "call/signature.h"
#include "callback/callback.h"
#include "convert/convert.h"

static void *
cast_to_pointer (lua_State *L, int index, const struct ctype *type,
                 const struct site *site)
{
  uint64_t bits;
  void *address;
  const struct cdata *cdata = cdata_peek (L, index);
  if (LIKELY (cdata && !kind_is_number (cdata->type->shape.kind)))
    return cdata->address;
  if (convert_needs_callback (L, index, type))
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
  enum kind kind = type->shape.kind;
  if (LIKELY (kind == KIND_POINTER))
    {
      cdata_push_pointer (L, type->plain,
                          cast_to_pointer (L, index, type, site));
      return;
    }
  union value number;
  if (!store_number (L, index, kind, &number))
    {
      void *address;
      if (casts_as_address (L, index, type)
          && convert_try_address (L, index, &address))
        {
          lua_pushinteger (L, (lua_Integer)(uintptr_t)address);
          index = lua_gettop (L);
        }
      convert_number (L, index, type, &number, site);
    }
  push_number (L, kind, &number);
}
