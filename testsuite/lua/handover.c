/* Usage: handover CPATH FIXTURE HEADER
   Callbacks on a host's threads, as states move, idle and close.  */

#include "host.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

struct job
{
  unary function;
  int count, sum;
  atomic_bool has_begun, is_done;
  pthread_t thread;
};

static void *
work (void *data)
{
  struct job *job = data;
  job->has_begun = true;
  for (int i = 0; i < job->count; i++)
    job->sum += job->function (1);
  job->is_done = true;
  return NULL;
}

static void
start (struct job *job, unary function, int count)
{
  *job = (struct job){ .function = function, .count = count };
  CHECK (pthread_create (&job->thread, NULL, work, job) == 0);
  while (!job->has_begun)
    usleep (100);
}

static int
finish (struct job *job)
{
  pthread_join (job->thread, NULL);
  return job->sum;
}

static void
check_waits (const struct job *job)
{
  usleep (50000);
  CHECK (!job->is_done);
}

/* The count is C data, so that a sanitizer sees each access.  */
static unary
new_counter (lua_State *L)
{
  run (L, "count = ffi.new 'int[1]'");
  return address_of (L, "ffi.cast('unary', function(n) "
                        "  count[0] = count[0] + n "
                        "  return lib.add(n, #{ n }) "
                        "end):onerror(-1)");
}

static void
handed_over_state_serves_any_thread (void)
{
  lua_State *L = new_state ();
  unary counter = new_counter (L);
  run (L, "ffi.handover() lib.add(1, 2)");
  struct job jobs[3];
  for (int i = 0; i < 3; i++)
    start (&jobs[i], counter, 500);
  for (int i = 0; i < 500; i++)
    CHECK_EQ (counter (1), 2);
  for (int i = 0; i < 3; i++)
    CHECK_EQ (finish (&jobs[i]), 1000);

  run (L, "ffi.handover(false) assert(count[0] == 2000)");
  start (jobs, counter, 1);
  check_waits (jobs);
  run (L, "repeat lib.add(1, 2) until count[0] == 2001");
  run (L, "ffi.cdef 'int usleep (unsigned);'");
  while (!jobs->is_done)
    run (L, "ffi.C.usleep(100)");
  CHECK_EQ (finish (jobs), 2);
  lua_close (L);
}

/* Each round is a first visit, which races with the owner's short way.  */
static void
first_visit_meets_a_busy_owner (void)
{
  for (int round = 0; round < 40; round++)
    {
      lua_State *L = new_state ();
      run (L, "count = ffi.new 'int[1]' own = 0 "
              "function add(n) count[0] = count[0] + n return n end");
      struct job job = { .function = address_of (L, "ffi.cast('unary', add)"),
                         .count = 20 };
      CHECK (pthread_create (&job.thread, NULL, work, &job) == 0);
      run (L, "repeat own = own + add(1) own = own + lib.apply(add, 1) "
              "until count[0] - own == 20");
      lua_close (L);
      CHECK_EQ (finish (&job), 20);
    }
}

static void
closing_releases_a_waiting_callback (void)
{
  lua_State *L = new_state ();
  unary counter = new_counter (L);
  const char *(*name) (void) = (const char *(*)(void)) (void *)address_of (
      L, "ffi.cast('const char *(*) (void)', error):onerror(('ab'):rep(2))");
  struct job job;
  start (&job, counter, 3);
  check_waits (&job);
  lua_close (L);
  CHECK_EQ (finish (&job), -3);
  CHECK_EQ (counter (1), -1);
  CHECK_STR (name (), "abab");
}

static void
closing_unwinds_a_callback_that_is_inside_c (void)
{
  lua_State *L = new_state ();
  run (L, "ffi.cdef 'int usleep (unsigned);'");
  struct job job;
  start (&job,
         address_of (L, "ffi.cast('unary', function() "
                        "  while true do began = true ffi.C.usleep(1000) end "
                        "end):onerror(-1)"),
         2);
  run (L, "repeat ffi.C.usleep(100) until began");
  lua_close (L);
  CHECK_EQ (finish (&job), -2);
}

static unary made_counter;

static void *
make_counter (void *L)
{
  made_counter = new_counter (L);
  run (L, "lib.add(1, 2)");
  return NULL;
}

/* The second thread usually gets the first one's stack and identity.  */
static void
dead_thread_has_no_heir (void)
{
  lua_State *L = new_state ();
  pthread_t maker;
  CHECK (pthread_create (&maker, NULL, make_counter, L) == 0);
  pthread_join (maker, NULL);
  struct job job;
  start (&job, made_counter, 1);
  check_waits (&job);
  run (L, "assert(count[0] == 0) ffi.cdef 'int usleep (unsigned);'");
  while (!job.is_done)
    run (L, "ffi.C.usleep(100)");
  CHECK_EQ (finish (&job), 2);
  lua_close (L);
}

static void
long_wait_is_explained_once (void)
{
  lua_State *L = new_state ();
  unary counter = new_counter (L);
  FILE *log = tmpfile ();
  int saved = dup (2);
  dup2 (fileno (log), 2);
  struct job jobs[2];
  start (&jobs[0], counter, 1);
  start (&jobs[1], counter, 1);
  for (int i = 0; i < 300 && lseek (fileno (log), 0, SEEK_END) == 0; i++)
    usleep (100000);
  usleep (100000);
  run (L, "assert(select(2, pcall(ffi.handover)):find 'already waiting')");
  lua_close (L);
  CHECK_EQ (finish (&jobs[0]) + finish (&jobs[1]), -2);
  dup2 (saved, 2);
  close (saved);

  char text[512] = "";
  CHECK (pread (fileno (log), text, sizeof text - 1, 0) > 0);
  CHECK_STR (text, "ffiplan: a callback on another thread is waiting for the "
                   "Lua state's thread to call C through the module; if no "
                   "thread uses the state, call ffi.handover () first\n");
  fclose (log);
}

static lua_State *raising_state;

static int
raise_in_lua (int n)
{
  return luaL_error (raising_state, "left with %d", n);
}

static void
error_from_c_takes_the_turn_back (void)
{
  lua_State *L = raising_state = new_state ();
  unary counter = new_counter (L);
  expose (L, "raise_in_lua", raise_in_lua);
  run (L, "lib.apply_in_thread(math.abs, 1) "
          "assert(select(2, pcall(raise_in_lua, 3)):find 'left with 3')");
  struct job job;
  start (&job, counter, 1);
  check_waits (&job);
  lua_close (L);
  CHECK_EQ (finish (&job), -1);
}

/* Freed closures are handed out again, so their addresses stop growing.  */
static void
closed_states_give_their_callbacks_back (void)
{
  unary seen[200];
  int distinct = 0;
  for (int i = 0; i < 200; i++)
    {
      lua_State *L = prepare (luaL_newstate ());
      run (L, "ffi = require 'ffiplan'");
      unary function = address_of (L, "ffi.cast('int (*) (int)', math.abs)");
      run (L, "ffi.handover()");
      struct job job;
      start (&job, function, 1);
      CHECK_EQ (finish (&job), 1);
      lua_close (L);
      int j = 0;
      while (j < distinct && seen[j] != function)
        j++;
      seen[j] = function;
      distinct += j == distinct;
    }
  CHECK (distinct < 100);
}

int
main (int argc, char **argv)
{
  CHECK_EQ (argc, 4);
  arguments = argv;
  RUN (handed_over_state_serves_any_thread);
  RUN (first_visit_meets_a_busy_owner);
  RUN (closing_releases_a_waiting_callback);
  RUN (closing_unwinds_a_callback_that_is_inside_c);
  RUN (dead_thread_has_no_heir);
  RUN (long_wait_is_explained_once);
  RUN (error_from_c_takes_the_turn_back);
  RUN (closed_states_give_their_callbacks_back);
  return check_status ();
}
