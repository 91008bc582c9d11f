/* Usage: exceptions CPATH FIXTURE HEADER
   A C++ function, called through the module, throws.  */

#include <lua.hpp>

#include "host.h"

static int
throwing (int n)
{
  throw n;
}

/* As C++ binding libraries do.  */
static int
catching (lua_State *L)
{
  int thrown = 0;
  try
    {
      lua_call (L, 1, 0);
    }
  catch (int n)
    {
      thrown = n;
    }
  return luaL_error (L, "caught %d", thrown);
}

static void
callback_runs_after_a_throw ()
{
#ifdef __arm__
  skip ("Lua has no unwind tables here");
#endif
  lua_State *L = new_state ();
  lua_register (L, "catching", catching);
  expose (L, "throwing", throwing);
  unary twice
      = address_of (L, "ffi.cast('unary', function(n) return 2 * n end)");
  for (int i = 0; i < 3; i++)
    {
      run (L, "local _, problem = pcall(catching, throwing, 7) "
              "assert(problem:find 'caught 7')");
      CHECK_EQ (twice (i), 2 * i);
      run (L, "assert(lib.apply(math.abs, -2) == 2)");
    }
  lua_close (L);
}

int
main (int argc, char **argv)
{
  CHECK_EQ (argc, 4);
  arguments = argv;
  RUN (callback_runs_after_a_throw);
  return check_status ();
}
