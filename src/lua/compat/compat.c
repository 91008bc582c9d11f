/* Gives a Lua state LuaJIT's module names and globals.  */

#include "compat/compat.h"
#include "api.h"
#include "convert/convert.h"

/* The stack of luaopen_ffiplan_compat.  */
enum
{
  FFI = 1,
  LOADED,
  GLOBALS
};

static int
compat_type (lua_State *L)
{
  int lua_kind = lua_type (L, 1);
  luaL_argcheck (L, lua_kind != LUA_TNONE, 1, "value expected");
  bool is_cdata = (lua_kind == LUA_TUSERDATA || lua_kind == LUA_TFUNCTION)
                  && cdata_type_of (L, 1);
  lua_pushstring (L, is_cdata ? "cdata" : lua_typename (L, lua_kind));
  return 1;
}

/* Calls the function that the running one replaces.  */
static int
call_original (lua_State *L, int results)
{
  lua_pushvalue (L, lua_upvalueindex (1));
  lua_insert (L, 1);
  lua_call (L, lua_gettop (L) - 1, results);
  return results;
}

static int
compat_ipairs (lua_State *L)
{
  luaL_checkany (L, 1);
  const struct cdata *cdata = cdata_test (L, 1);
  if (!cdata
      || (!metatype_get (L, cdata->type, "__ipairs")
          && luaL_getmetafield (L, 1, "__ipairs") == LUA_TNIL))
    return call_original (L, 3);
  lua_pushvalue (L, 1);
  lua_call (L, 1, 3);
  return 3;
}

/* Opens the few numbers that ffi.new boxes, and gives the real part of a
   complex one.  Programs use a type's number to compare it and as a key.  */
static int
compat_tonumber (lua_State *L)
{
  luaL_checkany (L, 1);
  if (lua_gettop (L) == 1 && lua_type (L, 1) == LUA_TNUMBER)
    return 1;
  const struct ctype *type
      = lua_isuserdata (L, 1) ? cdata_type_of (L, 1) : NULL;
  if (!type)
    return call_original (L, 1);
  const struct cdata *box = cdata_test (L, 1);
  if (!box)
    lua_pushinteger (L, type->object);
  else if (!push_number (L,
                         type->tag == TAG_COMPLEX
                             ? type->shape.record->fields->number
                             : type->shape.kind,
                         box->address))
    lua_pushnil (L);
  return 1;
}

static int
table_new (lua_State *L)
{
  lua_Integer sizes[] = { luaL_checkinteger (L, 1), luaL_checkinteger (L, 2) };
  for (int i = 0; i < 2; i++)
    luaL_argcheck (L, sizes[i] >= 0 && sizes[i] <= INT_MAX, i + 1,
                   "size is out of range");
  lua_createtable (L, (int)sizes[0], (int)sizes[1]);
  return 1;
}

static int
table_clear (lua_State *L)
{
  luaL_checktype (L, 1, LUA_TTABLE);
  for (lua_pushnil (L); lua_next (L, 1); lua_rawset (L, 1))
    {
      lua_copy (L, -2, -1);
      lua_pushnil (L);
    }
  return 0;
}

static int
do_nothing (lua_State *L)
{
  (void)L;
  return 0;
}

static int
jit_status (lua_State *L)
{
  lua_pushboolean (L, false);
  return 1;
}

/* Lets require find the value on top of the stack, and leaves it there.  */
static void
provide (lua_State *L, const char *name)
{
  lua_pushvalue (L, -1);
  lua_setfield (L, LOADED, name);
}

static void
push_jit (lua_State *L)
{
  static const luaL_Reg functions[]
      = { { "on", do_nothing },     { "off", do_nothing },
          { "flush", do_nothing },  { "attach", do_nothing },
          { "status", jit_status }, { NULL, NULL } };
  lua_newtable (L);
  luaL_setfuncs (L, functions, 0);
  lua_getfield (L, FFI, "os");
  lua_setfield (L, -2, "os");
  lua_getfield (L, FFI, "arch");
  lua_setfield (L, -2, "arch");
  /* Programs test these to learn which FFI they have.  */
  lua_pushliteral (L, "LuaJIT 2.1.0 (ffiplan on " LUA_VERSION ")");
  lua_setfield (L, -2, "version");
  lua_pushinteger (L, 20100);
  lua_setfield (L, -2, "version_num");

  lua_newtable (L);
  lua_pushcfunction (L, do_nothing);
  lua_setfield (L, -2, "start");
  provide (L, "jit.opt");
  lua_setfield (L, -2, "opt");
}

/* Pops a value into the global NAME.  Raw, as a strict mode may guard it.  */
static void
set_global (lua_State *L, const char *name)
{
  lua_pushstring (L, name);
  lua_insert (L, -2);
  lua_rawset (L, GLOBALS);
}

static void
push_global (lua_State *L, const char *name)
{
  lua_pushstring (L, name);
  lua_rawget (L, GLOBALS);
}

static void
wrap_global (lua_State *L, const char *name, lua_CFunction function)
{
  push_global (L, name);
  lua_pushcclosure (L, function, 1);
  set_global (L, name);
}

static void
extend_table_library (lua_State *L)
{
  static const luaL_Reg functions[]
      = { { "new", table_new }, { "clear", table_clear } };
  if (lua_getfield (L, LOADED, "table") == LUA_TTABLE)
    {
      for (size_t i = 0; i < COUNT_OF (functions); i++)
        {
          const char *name
              = lua_pushfstring (L, "table.%s", functions[i].name);
          lua_pushcfunction (L, functions[i].func);
          provide (L, name);
          lua_setfield (L, -3, functions[i].name);
          lua_pop (L, 1);
        }
      lua_getfield (L, -1, "unpack");
      set_global (L, "unpack");
    }
  lua_pop (L, 1);
}

int
luaopen_ffiplan_compat (lua_State *L)
{
  lua_settop (L, 0);
  luaL_requiref (L, "ffiplan", luaopen_ffiplan, false);
  luaL_getsubtable (L, LUA_REGISTRYINDEX, "_LOADED");
  lua_pushglobaltable (L);

  compat_push_bit (L);
  provide (L, "bit");
  set_global (L, "bit");
  push_jit (L);
  provide (L, "jit");
  set_global (L, "jit");
  extend_table_library (L);
  lua_pushcfunction (L, compat_type);
  set_global (L, "type");
  wrap_global (L, "ipairs", compat_ipairs);
  wrap_global (L, "tonumber", compat_tonumber);
  push_global (L, "load");
  set_global (L, "loadstring");

  lua_pushvalue (L, FFI);
  provide (L, "ffi");
  return 1;
}
