/* Usage: exceptions CPATH FIXTURE HEADER
   A C++ function, called through the module, throws.  */

#include <lua.hpp>

#include "host.h"

#include <atomic>
#include <pthread.h>
#include <unistd.h>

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

static lua_State *
state_that_catches (unary function)
{
#ifdef __arm__
  skip ("Lua has no unwind tables here");
#endif
  lua_State *L = new_state ();
  lua_register (L, "catching", catching);
  expose (L, "throwing", function);
  return L;
}

static void
callback_runs_after_a_throw ()
{
  lua_State *L = state_that_catches (throwing);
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

static unary visitor;
static pthread_t visiting_thread;
static std::atomic<int> visit_result;

static void *
visit (void *)
{
  visit_result = visitor (4);
  return nullptr;
}

static int
throwing_after_a_visit (int n)
{
  pthread_create (&visiting_thread, nullptr, visit, nullptr);
  pthread_join (visiting_thread, nullptr);
  throw n;
}

static void
check_turn_comes_back (unary function, const char *code)
{
  lua_State *L = state_that_catches (function);
  visitor = address_of (L, "ffi.cast('unary', function(n) return 2 * n end)");
  run (L, "function try() "
          "  assert(select(2, pcall(catching, throwing, 7)):find 'caught 7') "
          "end");
  run (L, code);
  visit_result = 0;
  CHECK_EQ (pthread_create (&visiting_thread, nullptr, visit, nullptr), 0);
  usleep (50000);
  CHECK_EQ (visit_result.load (), 0);
  run (L, "ffi.cdef 'int usleep (unsigned);'");
  while (!visit_result)
    run (L, "ffi.C.usleep(1000)");
  pthread_join (visiting_thread, nullptr);
  CHECK_EQ (visit_result.load (), 8);
  lua_close (L);
}

/* A coroutine's first call takes another way into C than its later ones.  */
static void
throw_takes_the_turn_back ()
{
  check_turn_comes_back (throwing, "coroutine.wrap(try)()");
  check_turn_comes_back (throwing, "lib.add(1, 2) try()");
  check_turn_comes_back (throwing_after_a_visit, "try()");
}

int
main (int argc, char **argv)
{
  CHECK_EQ (argc, 4);
  arguments = argv;
  RUN (callback_runs_after_a_throw);
  RUN (throw_takes_the_turn_back);
  return check_status ();
}
