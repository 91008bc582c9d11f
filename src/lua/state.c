/* What the module keeps for each Lua state: memory, tables and resources.  */

#include "state.h"
#include "callback/callback.h"

#include <stdarg.h>
#include <string.h>

enum
{
  BLOCK_SIZE = 4096
};

struct cleanup
{
  struct cleanup *next;
  void (*release) (void *);
  void *object;
};

static int
close_state (lua_State *L)
{
  struct state *state = lua_touserdata (L, 1);
  state->closed = true;
  /* A thread that has called back may be running a library's code.  */
  bool has_threads = callback_close_all (L, state);
  for (int phase = has_threads ? PHASE_LIBRARIES + 1 : 0; phase < PHASE_COUNT;
       phase++)
    for (struct cleanup *c = state->cleanups[phase]; c; c = c->next)
      c->release (c->object);
  return 0;
}

static int
new_table_ref (lua_State *L)
{
  lua_newtable (L);
  return luaL_ref (L, LUA_REGISTRYINDEX);
}

struct state *
state_new (lua_State *L)
{
  struct state *state = lua_newuserdatauv (L, sizeof *state, 1);
  memset (state, 0, sizeof *state);
  lua_rawgeti (L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
  state->main_coroutine = lua_tothread (L, -1);
  lua_pop (L, 1);
  state->helper_coroutine = lua_newthread (L);
  lua_setiuservalue (L, -2, 1);
  state->blocks = new_table_ref (L);
  for (int table = 0; table < TABLE_COUNT; table++)
    state->tables[table] = new_table_ref (L);

  push_ref (L, state->tables[TABLE_WEAK_KEYS]);
  lua_pushliteral (L, "k");
  lua_setfield (L, -2, "__mode");
  lua_pop (L, 1);

  lua_createtable (L, 0, 1);
  lua_pushcfunction (L, close_state);
  lua_setfield (L, -2, "__gc");
  lua_setmetatable (L, -2);
  return state;
}

static void *
new_block (lua_State *L, int anchor, size_t size)
{
  void *block = lua_newuserdatauv (L, size, 0);
  lua_rawsetp (L, anchor, block);
  return block;
}

void *
arena_alloc (lua_State *L, struct arena *arena, int anchor, size_t size)
{
  size = align_up (size ? size : 1, USERDATA_ALIGN);
  if (size > BLOCK_SIZE / 4)
    return memset (new_block (L, anchor, size), 0, size);
  if (size > arena->left)
    {
      arena->next = new_block (L, anchor, BLOCK_SIZE);
      arena->left = BLOCK_SIZE;
    }
  void *memory = arena->next;
  arena->next += size;
  arena->left -= size;
  return memset (memory, 0, size);
}

void *
state_alloc (lua_State *L, struct state *state, size_t size)
{
  luaL_checkstack (L, 2, NULL);
  push_ref (L, state->blocks);
  void *memory = arena_alloc (L, &state->arena, lua_gettop (L), size);
  lua_pop (L, 1);
  return memory;
}

void
state_defer (lua_State *L, struct state *state, enum phase phase,
             void (*release) (void *), void *object)
{
  state_check_open (L, state);
  struct cleanup *cleanup = state_alloc (L, state, sizeof *cleanup);
  *cleanup = (struct cleanup){ state->cleanups[phase], release, object };
  state->cleanups[phase] = cleanup;
}

void
state_check_open (lua_State *L, const struct state *state)
{
  if (state->closed)
    raise_error (L, CLOSED_MESSAGE);
}

void *
state_get (lua_State *L, const struct state *state, enum table table, int key)
{
  push_ref (L, state->tables[table]);
  lua_pushvalue (L, key < 0 ? key - 1 : key);
  lua_rawget (L, -2);
  void *value = lua_touserdata (L, -1);
  lua_pop (L, 2);
  return value;
}

void
state_set (lua_State *L, const struct state *state, enum table table, int key,
           void *value)
{
  push_ref (L, state->tables[table]);
  lua_pushvalue (L, key < 0 ? key - 1 : key);
  if (value)
    lua_pushlightuserdata (L, value);
  else
    lua_pushnil (L);
  lua_rawset (L, -3);
  lua_pop (L, 1);
}

void
raise_error (lua_State *L, const char *format, ...)
{
  luaL_checkstack (L, 3, NULL);
  luaL_where (L, 1);
  va_list arguments;
  va_start (arguments, format);
  lua_pushvfstring (L, format, arguments);
  va_end (arguments);
  lua_concat (L, 2);
  lua_error (L);
  __builtin_unreachable ();
}
