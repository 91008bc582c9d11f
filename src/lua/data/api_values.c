/* The functions on what Lua's own types cannot say.  */

#include "api.h"
#include "call/call.h"

#include <inttypes.h>
#include <stdio.h>

static int
api_iscdata (lua_State *L)
{
  luaL_checkany (L, 1);
  lua_pushboolean (L, cdata_type_of (L, 1) != NULL);
  return 1;
}

static uint64_t
check_uint64 (lua_State *L, const char *function)
{
  const struct state *state = first_upvalue (L);
  uint64_t value;
  convert_number (L, 1, state->scalars[KIND_UINT64], &value,
                  &(struct site){ .function = function, .argument = 1 });
  return value;
}

static int
api_u64tonumber (lua_State *L)
{
  lua_pushnumber (L, (lua_Number)check_uint64 (L, "u64tonumber"));
  return 1;
}

static int
api_u64tostring (lua_State *L)
{
  char text[sizeof "18446744073709551615"];
  (void)snprintf (text, sizeof text, "%" PRIu64,
                  check_uint64 (L, "u64tostring"));
  lua_pushstring (L, text);
  return 1;
}

/* Calls its first upvalue, copies the result, and gives the pointer to its
   second upvalue, if that is not nil.  */
static int
call_for_string (lua_State *L)
{
  lua_pushvalue (L, lua_upvalueindex (1));
  lua_insert (L, 1);
  lua_call (L, lua_gettop (L) - 1, 1);
  const struct cdata *pointer = lua_touserdata (L, 1);
  if (!pointer)
    return 1;
  lua_pushstring (L, pointer->address);
  if (!lua_isnil (L, lua_upvalueindex (2)))
    {
      lua_pushvalue (L, lua_upvalueindex (2));
      lua_pushvalue (L, 1);
      lua_call (L, 1, 0);
    }
  return 1;
}

/* The type of the C function or function pointer at INDEX, or NULL.  */
static const struct ctype *
function_type (lua_State *L, int index)
{
  const struct cfunction *function = cfunction_test (L, index);
  const struct cdata *cdata = cdata_test (L, index);
  if (cdata && ctype_is_function_pointer (cdata->type))
    return cdata->type->target;
  return function ? function->signature->type : NULL;
}

static int
api_stringresult (lua_State *L)
{
  lua_settop (L, 2);
  struct site site = { .function = "stringresult", .argument = 1 };
  const struct ctype *type = function_type (L, 1);
  if (!type)
    site_fail (L, &site, "C function expected, got %s",
               convert_push_type_text (L, 1));
  const struct ctype *result = type->target;
  if (result->shape.kind != KIND_POINTER || !takes_bytes (result->target))
    site_fail (L, &site, "it returns '%s', which is no string",
               ctype_push_text (L, result));
  if (type->returns_string)
    site_fail (L, &site, "it is declared to return a Lua string already");
  luaL_argcheck (
      L, lua_isnil (L, 2) || lua_isfunction (L, 2) || function_type (L, 2), 2,
      "function or nil expected");

  const struct cfunction *function = cfunction_test (L, 1);
  if (FAST_PATHS && function && lua_isnil (L, 2))
    call_push_string_function (L, *function);
  else
    lua_pushcclosure (L, call_for_string, 2);
  return 1;
}

const luaL_Reg api_value_functions[] = {
  { "iscdata", api_iscdata },
  { "u64tonumber", api_u64tonumber },
  { "u64tostring", api_u64tostring },
  { "stringresult", api_stringresult },
  { NULL, NULL },
};
