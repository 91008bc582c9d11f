/* Usage: embedding CPATH FIXTURE HEADER
   What only a host program can do to the module.  */

#include "host.h"

#include <pthread.h>

static void
states_share_nothing (void)
{
  lua_State *a = new_state ();
  lua_State *b = new_state ();
  run (a, "ffi.cdef 'typedef char mine;' name = 10 "
          "lib.keep(function(n) return lib.add(name, n) end)");
  run (b, "ffi.cdef 'typedef int mine;' name = 20 "
          "assert(lib.call_kept(1) == 11)");
  lua_close (a);
  run (b, "assert(lib.apply(function(n) return name + n end, 1) == 21)");
  lua_close (b);
}

static void *
work (void *state)
{
  run (state, "for i = 1, 200 do "
              "  local f = ffi.cast('unary', function(n) return i * n end) "
              "  assert(lib.apply_each(f, 100, nil) == i * 5050) f:free() "
              "end");
  return NULL;
}

/* Each state is made on one thread and used on another.  */
static void
states_run_in_parallel (void)
{
  lua_State *states[4];
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    {
      states[i] = new_state ();
      CHECK (pthread_create (&threads[i], NULL, work, states[i]) == 0);
    }
  for (int i = 0; i < 4; i++)
    {
      pthread_join (threads[i], NULL);
      work (states[i]);
      lua_close (states[i]);
    }
}

static void *
make_state (void *unused)
{
  (void)unused;
  return new_state ();
}

static void
host_calls_a_callback (void)
{
  pthread_t maker;
  void *L;
  CHECK (pthread_create (&maker, NULL, make_state, NULL) == 0);
  pthread_join (maker, &L);
  run (L, "errors = 0 ffi.errorhook(function() errors = errors + 1 end)");
  unary function = address_of (L, "ffi.cast('unary', function(n) "
                                  "  return assert(n > 0) and n * 2 "
                                  "end):onerror(-1)");
  for (int i = 0; i < 3; i++)
    {
      CHECK_EQ (function (4), 8);
      CHECK_EQ (function (0), -1);
    }
  CHECK_EQ (lua_gettop (L), 0);
  run (L, "assert(errors == 3 and lib.add(1, 2) == 3)");
  lua_close (L);
}

static lua_State *running;
static unary before_raising;

static int
note_running (lua_State *L)
{
  running = L;
  return 0;
}

static int
raise_in_lua (int n)
{
  before_raising (n);
  return luaL_error (running, "left by longjmp");
}

/* Overwrites the frames of the abandoned call first.  */
static __attribute__ ((noinline)) int
call_from_deep (unary function, int n)
{
  volatile char litter[16384];
  for (size_t i = 0; i < sizeof litter; i++)
    litter[i] = 1;
  return function (n) * litter[0];
}

/* The call that is left is in the main coroutine, then in one that dies, one
   that is collected and one that yields.  */
static void
c_function_raises_an_error (void)
{
  static const char *const ways[]
      = { "assert(not pcall(escape))",
          "kept = coroutine.create(escape) assert(not coroutine.resume(kept))",
          "assert(not pcall(coroutine.wrap(escape))) collect()",
          ("coroutine.wrap(function() pcall(escape) coroutine.yield() end)() "
           "collect()") };
  lua_State *L = new_state ();
  lua_register (L, "note_running", note_running);
  expose (L, "raise_in_lua", raise_in_lua);
  run (L, "ffi.errorhook(function() errors = errors + 1 end) errors = 0 "
          "function collect() for _ = 1, 3 do collectgarbage() end end "
          "function escape() note_running() raise_in_lua(argument) end");
  before_raising = address_of (L, "ffi.cast('unary', function(n) "
                                  "  return assert(n > 0) and lib.add(n, n) "
                                  "end):onerror(-1)");
  for (int round = 0; round < 4; round++)
    {
      lua_pushinteger (L, round % 2);
      lua_setglobal (L, "argument");
      if (round == 2)
        run (L, "assert(lib.apply_in_thread(math.abs, -1) == 1)");
      for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        {
          run (L, ways[i]);
          run (L, "errors = 0");
          CHECK_EQ (call_from_deep (before_raising, 0), -1);
          CHECK_EQ (call_from_deep (before_raising, 4), 8);
          CHECK_EQ (lua_gettop (L), 0);
          run (L, "assert(errors == 1 and lib.apply(math.abs, -2) == 2)");
        }
    }
  lua_close (L);
}

static char notes[256];

static int
note (lua_State *L)
{
  strncat (notes, luaL_checkstring (L, 1), sizeof notes - strlen (notes) - 1);
  return 0;
}

/* A finalizer that is older than the module runs after the module's own.  */
static void
finalizers_at_close (void)
{
  lua_State *L = prepare (luaL_newstate ());
  lua_register (L, "note", note);
  run (L, "older = setmetatable({}, { __gc = function() "
          "  note(select(2, pcall(lib.add, 1, 2))) "
          "  note(' ' .. ffi.new('vec2', 1, 2).y) end }) " LOAD_FIXTURE
          "newer = ffi.gc(lib.counter_new(1), function(c) "
          "  note(lib.apply(math.abs, -lib.counter_next(c)) .. ' ') "
          "  lib.counter_free(c) end) "
          "lib.add(1, 2) ffi.typeof 'vec2'");
  lua_close (L);
  CHECK_STR (notes, "2 ffiplan has shut down: the Lua state is closing 2.0");
}

static long allocations_left = -1;

static void *
scarce_alloc (void *data, void *block, size_t old_size, size_t size)
{
  (void)data;
  if (size == 0)
    {
      free (block);
      return NULL;
    }
  if ((!block || size > old_size) && allocations_left >= 0
      && (allocations_left == 0 || --allocations_left == 0))
    return NULL;
  return realloc (block, size);
}

/* Fails each allocation in turn.  The state must work afterwards.  */
static void
memory_runs_out (void)
{
  static const char workload[]
      = "if not pcall(ffi.typeof, 'struct last') then ffi.cdef [[ "
        "  struct first { int one; }; enum { ONE = 1, TWO }; "
        "  struct last { int three; }; "
        "]] end "
        "assert(ffi.sizeof 'struct last' == 4 and lib.ONE == 1) "
        "local T = ffi.typeof 'struct { int a : 3; vec2 v[2]; unary f; }' "
        "assert(T { f = math.abs }.f(-1) == 1) "
        "assert(lib.apply_vec2(function(v) return v end, { 1, 2 }).y == 2) "
        "assert(lib.sum_variadic('id', 1, 2.0) == 3) "
        "assert(lib.apply_each(function(n) return #{ n } end, 3, nil) == 3)";
  int status = LUA_ERRMEM;
  long limit = 0;
  for (; status != LUA_OK; limit++)
    {
      lua_State *L = luaL_newstate ();
      lua_setallocf (L, scarce_alloc, NULL);
      prepare (L);
      run (L, LOAD_FIXTURE "ffi.errorhook(function() end)");
      CHECK (luaL_loadstring (L, workload) == LUA_OK);
      allocations_left = limit;
      status = lua_pcall (L, 0, 0, 0);
      allocations_left = -1;
      if (status != LUA_OK)
        CHECK_STR (lua_tostring (L, -1), "not enough memory");
      run (L, workload);
      run (L, "assert(lib.counters_alive() == 0)");
      lua_close (L);
    }
  CHECK (limit > 20);
}

int
main (int argc, char **argv)
{
  CHECK_EQ (argc, 4);
  arguments = argv;
  RUN (states_share_nothing);
  RUN (states_run_in_parallel);
  RUN (host_calls_a_callback);
  RUN (c_function_raises_an_error);
  RUN (finalizers_at_close);
  RUN (memory_runs_out);
  return check_status ();
}
