/* Makes the errors of callbacks known.  */

#include "callback/report.h"

#include <pthread.h>
#include <stdio.h>

/* Keys in the registry.  */
static const char hook_key = 1, traceback_key = 2;

void
report_line (const char *problem, const char *detail)
{
  int cancellation;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancellation);
  (void)fprintf (stderr, "ffiplan: %s%s\n", problem, detail);
  pthread_setcancelstate (cancellation, &cancellation);
}

int
report_trace (lua_State *L)
{
  luaL_traceback (L, L, NULL, 1);
  lua_rawsetp (L, LUA_REGISTRYINDEX, &traceback_key);
  return 1;
}

/* Lua calls no message handler when memory runs out.  */
static void
take_traceback (lua_State *L)
{
  if (lua_rawgetp (L, LUA_REGISTRYINDEX, &traceback_key) == LUA_TNIL)
    {
      lua_pop (L, 1);
      luaL_traceback (L, L, NULL, 1);
      return;
    }
  lua_pushnil (L);
  lua_rawsetp (L, LUA_REGISTRYINDEX, &traceback_key);
}

static int
deliver (lua_State *L)
{
  take_traceback (L);
  if (lua_rawgetp (L, LUA_REGISTRYINDEX, &hook_key) != LUA_TNIL)
    {
      lua_pushvalue (L, 1);
      lua_pushvalue (L, 2);
      if (lua_pcall (L, 2, 0, 0) == LUA_OK)
        return 0;
      report_line ("error in the error hook: ", luaL_tolstring (L, -1, NULL));
    }
  const char *text = luaL_tolstring (L, 1, NULL);
  report_line ("error in a callback: ",
               lua_pushfstring (L, "%s\n%s", text, lua_tostring (L, 2)));
  return 0;
}

void
report_error (lua_State *L)
{
  lua_pushcfunction (L, deliver);
  lua_pushvalue (L, -2);
  if (lua_pcall (L, 1, 0, 0) == LUA_OK)
    return;
  lua_pop (L, 1);
  report_line ("error in a callback: ", lua_type (L, -1) == LUA_TSTRING
                                            ? lua_tostring (L, -1)
                                            : luaL_typename (L, -1));
}

int
report_set_hook (lua_State *L)
{
  struct state *state = first_upvalue (L);
  luaL_argexpected (L, lua_isnil (L, 1) || lua_isfunction (L, 1), 1,
                    "function or nil");
  lua_rawgetp (L, LUA_REGISTRYINDEX, &hook_key);
  lua_pushvalue (L, 1);
  lua_rawsetp (L, LUA_REGISTRYINDEX, &hook_key);
  state->has_error_hook = !lua_isnil (L, 1);
  return 1;
}
