/* A binding written by hand and tuned: metatables and field names are compared
   by address, and it serves a single Lua state.  It checks types and bounds,
   but neither counts arguments nor keeps errno.  */

#include "subject.h"

#include <lauxlib.h>
#include <stdbool.h>

enum
{
  ARRAY_LENGTH = 16
};

struct class
{
  const void *metatable;
  int ref;
};

static struct class vec2_class, counter_class, array_class;
static const void *x_key, *y_key;

static inline void *
check_object (lua_State *L, int index, const struct class *class)
{
  void *object = lua_touserdata (L, index);
  if (!object || !lua_getmetatable (L, index)
      || lua_topointer (L, -1) != class->metatable)
    luaL_argerror (L, index, "wrong type");
  lua_pop (L, 1);
  return object;
}

static inline void *
new_object (lua_State *L, size_t size, const struct class *class)
{
  void *object = lua_newuserdatauv (L, size, 0);
  lua_rawgeti (L, LUA_REGISTRYINDEX, class->ref);
  lua_setmetatable (L, -2);
  return object;
}

static inline int
check_int (lua_State *L, int index)
{
  return (int)luaL_checkinteger (L, index);
}

static int
bound_add (lua_State *L)
{
  lua_pushinteger (L, add (check_int (L, 1), check_int (L, 2)));
  return 1;
}

static int
bound_mix (lua_State *L)
{
  lua_pushnumber (L, mix (check_int (L, 1), luaL_checknumber (L, 2),
                          (long)luaL_checkinteger (L, 3),
                          (float)luaL_checknumber (L, 4)));
  return 1;
}

static int
bound_first_byte (lua_State *L)
{
  lua_pushinteger (L, first_byte (luaL_checkstring (L, 1)));
  return 1;
}

static int
bound_greeting (lua_State *L)
{
  lua_pushstring (L, greeting ());
  return 1;
}

static int
bound_counter_instance (lua_State *L)
{
  *(counter **)new_object (L, sizeof (counter *), &counter_class)
      = counter_instance ();
  return 1;
}

static int
bound_counter_get (lua_State *L)
{
  lua_pushinteger (
      L, counter_get (*(counter **)check_object (L, 1, &counter_class)));
  return 1;
}

static int
bound_vec2_add (lua_State *L)
{
  const vec2 *a = check_object (L, 1, &vec2_class);
  const vec2 *b = check_object (L, 2, &vec2_class);
  *(vec2 *)new_object (L, sizeof (vec2), &vec2_class) = vec2_add (*a, *b);
  return 1;
}

/* Like the FFIs, it takes a vec2 or a table, positional or named.  */
static inline vec2
check_vec2 (lua_State *L, int index)
{
  if (!lua_istable (L, index))
    return *(vec2 *)check_object (L, index, &vec2_class);
  if (lua_rawgeti (L, index, 1) != LUA_TNIL)
    lua_rawgeti (L, index, 2);
  else
    {
      lua_getfield (L, index, "x");
      lua_getfield (L, index, "y");
    }
  return (vec2){ luaL_checknumber (L, -2), luaL_checknumber (L, -1) };
}

static int
bound_vec2_sum (lua_State *L)
{
  lua_pushnumber (L, vec2_sum (check_vec2 (L, 1)));
  return 1;
}

static int
bound_vec2_dot (lua_State *L)
{
  lua_pushnumber (L, vec2_dot (check_vec2 (L, 1), check_vec2 (L, 2)));
  return 1;
}

static int
bound_vec2_square (lua_State *L)
{
  lua_pushnumber (L, vec2_square (check_object (L, 1, &vec2_class)));
  return 1;
}

static lua_State *caller;
static bool has_failed;

/* An error must not unwind through the library.  */
static int
call_back (int value)
{
  lua_pushvalue (caller, 1);
  lua_pushinteger (caller, value);
  has_failed = lua_pcall (caller, 1, 1, 0) != LUA_OK;
  if (has_failed)
    return 0;
  value = (int)lua_tointeger (caller, -1);
  lua_pop (caller, 1);
  return value;
}

static int
bound_apply (lua_State *L)
{
  luaL_checktype (L, 1, LUA_TFUNCTION);
  caller = L;
  int result = apply (call_back, check_int (L, 2));
  if (has_failed)
    return lua_error (L);
  lua_pushinteger (L, result);
  return 1;
}

/* C cannot build a variadic call, so this one is fixed at two numbers.  */
static int
bound_total (lua_State *L)
{
  lua_pushnumber (L, total (check_int (L, 1), luaL_checknumber (L, 2),
                            luaL_checknumber (L, 3)));
  return 1;
}

static int
new_vec2 (lua_State *L)
{
  vec2 v = { luaL_checknumber (L, 1), luaL_checknumber (L, 2) };
  *(vec2 *)new_object (L, sizeof v, &vec2_class) = v;
  return 1;
}

/* Metamethods trust their first argument, as ffiplan's do.  */
static inline double *
find_field (lua_State *L)
{
  vec2 *v = lua_touserdata (L, 1);
  const void *key = lua_topointer (L, 2);
  return key == x_key ? &v->x : key == y_key ? &v->y : NULL;
}

static int
read_vec2 (lua_State *L)
{
  const double *field = find_field (L);
  if (field)
    lua_pushnumber (L, *field);
  else
    lua_rawget (L, lua_upvalueindex (1));
  return 1;
}

static int
write_vec2 (lua_State *L)
{
  double *field = find_field (L);
  if (!field)
    return luaL_argerror (L, 2, "no such field");
  *field = luaL_checknumber (L, 3);
  return 0;
}

static int
new_array (lua_State *L)
{
  int *array = new_object (L, sizeof (int[ARRAY_LENGTH]), &array_class);
  for (int i = 0; i < ARRAY_LENGTH; i++)
    array[i] = 0;
  return 1;
}

static inline int *
find_element (lua_State *L)
{
  lua_Unsigned index = (lua_Unsigned)luaL_checkinteger (L, 2);
  luaL_argcheck (L, index < ARRAY_LENGTH, 2, "out of bounds");
  return (int *)lua_touserdata (L, 1) + index;
}

static int
read_array (lua_State *L)
{
  lua_pushinteger (L, *find_element (L));
  return 1;
}

static int
write_array (lua_State *L)
{
  *find_element (L) = check_int (L, 3);
  return 0;
}

/* Takes the class's __index from the stack.  */
static void
define_class (lua_State *L, struct class *class, lua_CFunction write)
{
  lua_newtable (L);
  lua_insert (L, -2);
  lua_setfield (L, -2, "__index");
  if (write)
    {
      lua_pushcfunction (L, write);
      lua_setfield (L, -2, "__newindex");
    }
  class->metatable = lua_topointer (L, -1);
  class->ref = luaL_ref (L, LUA_REGISTRYINDEX);
}

static void
push_methods (lua_State *L, const char *name, lua_CFunction method)
{
  lua_newtable (L);
  lua_pushcfunction (L, method);
  lua_setfield (L, -2, name);
}

static const void *
intern (lua_State *L, const char *name)
{
  lua_pushstring (L, name);
  const void *key = lua_topointer (L, -1);
  luaL_ref (L, LUA_REGISTRYINDEX);
  return key;
}

int luaopen_binding (lua_State *L);

int
luaopen_binding (lua_State *L)
{
  static const luaL_Reg functions[] = {
    { "add", bound_add },
    { "mix", bound_mix },
    { "first_byte", bound_first_byte },
    { "greeting", bound_greeting },
    { "counter_instance", bound_counter_instance },
    { "counter_get", bound_counter_get },
    { "vec2_add", bound_vec2_add },
    { "vec2_sum", bound_vec2_sum },
    { "vec2_dot", bound_vec2_dot },
    { "vec2_square", bound_vec2_square },
    { "apply", bound_apply },
    { "total", bound_total },
    { "new_vec2", new_vec2 },
    { "new_array", new_array },
    { NULL, NULL },
  };
  x_key = intern (L, "x");
  y_key = intern (L, "y");
  push_methods (L, "square", bound_vec2_square);
  lua_pushcclosure (L, read_vec2, 1);
  define_class (L, &vec2_class, write_vec2);
  push_methods (L, "get", bound_counter_get);
  define_class (L, &counter_class, NULL);
  lua_pushcfunction (L, read_array);
  define_class (L, &array_class, write_array);
  luaL_newlib (L, functions);
  return 1;
}
