/* Converts Lua values to pointers.  */

#include "call/signature.h"
#include "callback/callback.h"
#include "callback/varargs.h"
#include "convert/convert.h"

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
  else if (lua_isuserdata (L, index) && !cdata_type_of (L, index)
           && !varargs_test (L, index))
    *address = lua_touserdata (L, index);
  else
    return false;
  return true;
}

/* Whatever is declared as FILE, or a struct with the tag that a C library
   gives it.  */
static bool
is_file (lua_State *L, const struct ctype *type)
{
  static const char *const tags[] = { "FILE", "_IO_FILE", "__sFILE" };
  type = type->plain;
  const char *tag = type->state->closed ? NULL : type->source->tag;
  for (size_t i = 0; tag && i < COUNT_OF (tags); i++)
    if (strcmp (tag, tags[i]) == 0)
      return true;
  lua_pushliteral (L, "FILE");
  const struct name *name = name_find (L, type->state, -1);
  lua_pop (L, 1);
  return name && name->symbol.kind == SYMBOL_TYPEDEF
         && name->symbol.type->plain == type;
}

/* Whether the value at INDEX, which has an address but is no cdata, is a
   TARGET.  */
static bool
points_to (lua_State *L, int index, const struct ctype *target)
{
  switch (lua_type (L, index))
    {
    case LUA_TSTRING:
      return takes_string (target);
    case LUA_TFUNCTION:
      return ctype_pointee_converts (cdata_type_of (L, index), target);
    case LUA_TUSERDATA:
      return target->shape.kind == KIND_VOID
             || (luaL_testudata (L, index, LUA_FILEHANDLE)
                 && is_file (L, target));
    default: /* nil, or a light userdata, which is Lua's void * */
      return true;
    }
}

bool
convert_needs_callback (lua_State *L, int index, const struct ctype *type)
{
  return ctype_is_function_pointer (type) && lua_isfunction (L, index)
         && !cfunction_test (L, index);
}

bool
convert_try_pointer (lua_State *L, int index, const struct ctype *type,
                     void **address, const struct site *site)
{
  const struct cdata *cdata = cdata_test (L, index);
  if (cdata)
    {
      const struct ctype *pointee = cdata->type->shape.kind == KIND_RECORD
                                        ? cdata->type
                                        : cdata->type->target;
      if (!pointee || !ctype_pointee_converts (pointee, type->target))
        return false;
      if (!cdata->address)
        site_fail (L, site, "the callback has been freed");
      *address = cdata->address;
      return true;
    }
  if (convert_needs_callback (L, index, type))
    {
      *address = callback_shared (L, index, type->target->signature, site);
      return true;
    }
  if (varargs_try_pass (L, index, type, address, site))
    return true;
  return convert_try_address (L, index, address)
         && points_to (L, index, type->target);
}

void *
convert_pointer (lua_State *L, int index, const struct ctype *type,
                 const struct site *site)
{
  void *address;
  if (!convert_try_pointer (L, index, type, &address, site))
    convert_fail (L, index, type, site);
  return address;
}
