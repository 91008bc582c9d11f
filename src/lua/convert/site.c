/* Errors that say which function, argument and field they concern.  */

#include "convert/convert.h"

#include <stdarg.h>

const char *
site_push_function (lua_State *L, const struct site *site)
{
  return site->function ? lua_pushstring (L, site->function)
                        : ctype_push_text (L, site->anonymous);
}

/* A callback that has returned is in no traceback, so its error says where it
   is defined.  */
static const char *
push_origin (lua_State *L, const struct site *site)
{
  lua_Debug source;
  if (!site->callback
      || lua_rawgeti (L, LUA_REGISTRYINDEX, site->callback) != LUA_TFUNCTION
      || !lua_getinfo (L, ">S", &source) || source.linedefined <= 0)
    return "";
  return lua_pushfstring (L, "%s:%d: ", source.short_src, source.linedefined);
}

void
site_fail (lua_State *L, const struct site *site, const char *format, ...)
{
  luaL_checkstack (L, LUA_MINSTACK, NULL);
  va_list arguments;
  va_start (arguments, format);
  const char *cause = lua_pushvfstring (L, format, arguments);
  va_end (arguments);
  if (site->field)
    cause = lua_pushfstring (L, "field '%s': %s", site->field, cause);
  if (!site->function && !site->anonymous)
    raise_error (L, "%s", cause);
  const char *function = site_push_function (L, site);
  if (site->argument)
    raise_error (L, "bad argument #%d to '%s' (%s)", site->argument, function,
                 cause);
  raise_error (L, "%sbad result of '%s' (%s)", push_origin (L, site), function,
               cause);
}

const char *
convert_push_type_text (lua_State *L, int index)
{
  luaL_checkstack (L, LUA_MINSTACK, NULL);
  const struct ctype *type = cdata_type_of (L, index);
  if (!type)
    return lua_type (L, index) == LUA_TUSERDATA
                   && luaL_getmetafield (L, index, "__name") == LUA_TSTRING
               ? lua_tostring (L, -1)
               : lua_pushstring (L, luaL_typename (L, index));
  bool is_type = lua_isuserdata (L, index) && !cdata_test (L, index);
  const char *text = ctype_push_text (L, type);
  return is_type ? lua_pushfstring (L, "ctype<%s>", text) : text;
}

/* What the two types alone do not tell of a failed conversion.  */
static const char *
advice (lua_State *L, int index, const struct ctype *type)
{
  if (type->shape.kind != KIND_POINTER || ctype_is_function_pointer (type))
    return "";
  if (lua_istable (L, index))
    return ": use ffi.new to make what it points to";
  if (lua_type (L, index) == LUA_TSTRING && takes_bytes (type->target))
    return ": C may write to it; copy it with ffi.new, or else cast it";
  const luaL_Stream *file = luaL_testudata (L, index, LUA_FILEHANDLE);
  return file && !file->closef ? ": the file is closed" : "";
}

void
convert_fail (lua_State *L, int index, const struct ctype *type,
              const struct site *site)
{
  const char *from = convert_push_type_text (L, index);
  site_fail (L, site, "cannot convert '%s' to '%s'%s", from,
             ctype_push_text (L, type), advice (L, index, type));
}
