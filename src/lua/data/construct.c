/* Makes C data, for ffi.new and for a call of a type.  */

#include "data/construct.h"
#include "api.h"
#include "convert/initialize.h"
#include "finalizer.h"

size_t
construct_length (lua_State *L, const struct ctype *type, const char *function)
{
  size_t length = api_check_size (L, 2, function);
  if (cdata_size (type, length) == SIZE_MAX)
    site_fail (L, &(struct site){ .function = function, .argument = 2 },
               "size is too large");
  return length;
}

/* A number is boxed only if a variadic call would pass the Lua number as
   something else.  */
static bool
is_lua_value (const struct shape *shape)
{
  if (sizeof (void *) < 8 && kind_is_integer (shape->kind))
    return shape->size == 8;
  return shape->kind == KIND_POINTER
         || (kind_is_number (shape->kind) && shape->kind != KIND_LONG_DOUBLE);
}

int
construct (lua_State *L, struct ctype *type)
{
  const struct shape *shape = &type->shape;
  if (!shape->is_complete)
    site_fail (L, &(struct site){ .function = "new", .argument = 1 },
               "the size of '%s' is unknown", ctype_push_text (L, type));
  struct object object
      = { type, NULL,
          shape->is_variable ? construct_length (L, type, "new") : 0 };
  struct site site = { .function = "new", .argument = 2 + shape->is_variable };
  int count = lua_gettop (L) - site.argument + 1;

  if (is_lua_value (shape))
    {
      union value scalar;
      object.address = memset (&scalar, 0, sizeof scalar);
      initialize_list (L, site.argument, count, &object, &site);
      convert_push (L, type, &scalar);
      return 1;
    }

  size_t size = cdata_size (type, object.length);
  object.address = memset (cdata_alloc (L, type, size), 0, size);
  initialize_list (L, site.argument, count, &object, &site);
  if (type->plain->has_finalizer)
    {
      push_ref (L, metatable_ref (L, type, true));
      lua_setmetatable (L, -2);
      finalizer_adopt (L, type->state);
    }
  else
    cdata_seal (L, type);
  return 1;
}
