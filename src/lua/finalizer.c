/* What happens when C data is collected or closed.

   TABLE_FINALIZERS maps the address of a userdata to its finalizer, or to
   false once that is removed or has run.

   A finalizer that might refer to its own object must not keep it alive.  It
   goes in a holder, a weak-keyed table with that one entry, and the map has
   the holder's index in TABLE_HOLDERS.  The collector sweeps such entries back
   and forth until it finds no more that are alive.  In one table, and so in
   hash order, a chain of objects and finalizers would take a sweep for each
   link; in the order of their making it takes one.  */

#include "finalizer.h"
#include "callback/callback.h"

/* The collector cannot see the memory that a finalizer frees, and counts
   objects that await theirs as live, so that each cycle would be longer than
   the last.  Each object is therefore charged as an allocation.  */
enum
{
  CHARGE_KILOBYTES = 1,
  CHARGE_BATCH = 32
};

static void
pace (lua_State *L, struct state *state)
{
  if (++state->finalizers_made % CHARGE_BATCH == 0
      && lua_gc (L, LUA_GCISRUNNING, 0) > 0)
    collector_step (L, CHARGE_BATCH * CHARGE_KILOBYTES);
}

/* Whether the finalizer at index 2 could refer to other Lua values.  */
static bool
may_capture (lua_State *L)
{
  if (!lua_isfunction (L, 2) || !lua_getupvalue (L, 2, 1))
    return false;
  lua_pop (L, 1);
  return !cfunction_test (L, 2);
}

/* Closes the gaps in the holders, which are on top of the stack.  */
static void
compact_holders (lua_State *L, struct state *state)
{
  int holders = lua_gettop (L);
  push_ref (L, state->tables[TABLE_FINALIZERS]);
  lua_Integer count = 0;
  for (lua_Integer i = 1; i <= state->last_holder; i++)
    {
      bool is_holder = lua_rawgeti (L, holders, i) == LUA_TTABLE;
      lua_pushnil (L);
      if (is_holder && lua_next (L, -2))
        {
          lua_pushinteger (L, ++count);
          lua_rawsetp (L, holders + 1, lua_touserdata (L, -3));
          lua_pop (L, 2);
          lua_rawseti (L, holders, count);
        }
      lua_settop (L, holders + 1);
    }
  for (; state->last_holder > count; state->last_holder--)
    {
      lua_pushnil (L);
      lua_rawseti (L, holders, state->last_holder);
    }
  state->holder_gaps = 0;
  lua_pop (L, 1);
}

/* Replaces the holder on top of the stack with its index.  */
static void
add_holder (lua_State *L, struct state *state)
{
  push_ref (L, state->tables[TABLE_HOLDERS]);
  if (state->holder_gaps > state->last_holder / 2)
    compact_holders (L, state);
  lua_insert (L, -2);
  lua_rawseti (L, -2, state->last_holder + 1);
  lua_pop (L, 1);
  lua_pushinteger (L, ++state->last_holder);
}

/* Pushes what TABLE_FINALIZERS holds for the arguments of ffi.gc.  */
static void
push_entry (lua_State *L, struct state *state)
{
  if (lua_isnil (L, 2))
    lua_pushboolean (L, false);
  else if (!may_capture (L))
    lua_pushvalue (L, 2);
  else
    {
      lua_createtable (L, 0, 1);
      push_ref (L, state->tables[TABLE_WEAK_KEYS]);
      lua_setmetatable (L, -2);
      lua_pushvalue (L, 1);
      lua_pushvalue (L, 2);
      lua_rawset (L, -3);
      add_holder (L, state);
    }
}

/* Swaps the entry on top of the stack with that of the value at index 1.  In
   place of an index, the stack gets the finalizer.  */
static void
swap_entry (lua_State *L, struct state *state)
{
  const void *key = lua_touserdata (L, 1);
  int entry = lua_gettop (L);
  push_ref (L, state->tables[TABLE_FINALIZERS]);
  int old = lua_rawgetp (L, -1, key);
  if (old != LUA_TNIL || !lua_isnil (L, entry))
    {
      lua_pushvalue (L, entry);
      lua_rawsetp (L, -3, key);
    }
  if (old == LUA_TNUMBER)
    {
      lua_Integer index = lua_tointeger (L, -1);
      push_ref (L, state->tables[TABLE_HOLDERS]);
      if (lua_rawgeti (L, -1, index) == LUA_TTABLE)
        {
          lua_pushvalue (L, 1);
          lua_rawget (L, -2);
        }
      if (lua_isfunction (L, -1))
        {
          lua_pushboolean (L, false);
          lua_rawseti (L, -4, index);
          state->holder_gaps++;
        }
    }
  lua_copy (L, -1, entry);
  lua_settop (L, entry);
}

/* Lets nil through, so that ffi.gc (C.malloc (n), C.free) can be checked
   afterwards.  */
int
finalizer_set (lua_State *L)
{
  const struct cdata *cdata = cdata_test (L, 1);
  const struct cdata *callable = cdata_test (L, 2);
  luaL_argexpected (L, cdata || lua_isnil (L, 1), 1, "cdata");
  luaL_argexpected (
      L,
      lua_isnil (L, 2) || lua_isfunction (L, 2)
          || (callable && ctype_is_function_pointer (callable->type)),
      2, "function or nil");
  if (cdata)
    {
      /* __gc slows an object down, so only those that need it get a
         metatable that has it.  They keep it, as a variable may yet close
         them.  */
      struct state *state = first_upvalue (L);
      push_ref (L, metatable_ref (L, cdata->type, true));
      push_entry (L, state);
      swap_entry (L, state);
      lua_pop (L, 1);
      lua_setmetatable (L, 1);
      pace (L, state);
    }
  lua_settop (L, 1);
  return 1;
}

/* Lua skips a finalizer when its stack or memory runs out, which leaves an
   entry for the next object at that address.  */
void
finalizer_adopt (lua_State *L, struct state *state)
{
  push_ref (L, state->tables[TABLE_FINALIZERS]);
  const void *key = lua_touserdata (L, -2);
  if (UNLIKELY (lua_rawgetp (L, -1, key) != LUA_TNIL))
    {
      lua_pushnil (L);
      lua_rawsetp (L, -3, key);
    }
  lua_pop (L, 2);
  pace (L, state);
}

/* Runs the finalizer of the value at index 1, if it still has one.  */
static void
finalize (lua_State *L, bool is_collected)
{
  const struct cdata *cdata = lua_touserdata (L, 1);
  if (is_collected)
    lua_pushnil (L);
  else
    lua_pushboolean (L, false);
  struct state *state = first_upvalue (L);
  swap_entry (L, state);
  if (lua_isnil (L, -1))
    metatype_get (L, cdata->type, "__gc");
  if (!lua_toboolean (L, -1))
    return;
  /* This may be happening between a call and its ffi.errno.  */
  int error = state->saved_errno;
  lua_pushvalue (L, 1);
  int status = lua_pcall (L, 1, 0, 0);
  state->saved_errno = error;
  if (status != LUA_OK)
    lua_error (L);
}

static int
collect (lua_State *L)
{
  finalize (L, true);
  return 0;
}

static int
close_finalized (lua_State *L)
{
  finalize (L, false);
  return callback_close (L);
}

static void
set_event (lua_State *L, const struct ctype *type, const char *event,
           lua_CFunction function)
{
  lua_pushlightuserdata (L, type->state);
  lua_pushcclosure (L, function, 1);
  lua_setfield (L, -2, event);
}

void
finalizer_add_events (lua_State *L, const struct ctype *type,
                      bool is_finalizing)
{
  if (is_finalizing)
    {
      set_event (L, type, "__gc", collect);
      set_event (L, type, "__close", close_finalized);
    }
  else if (ctype_is_function_pointer (type))
    set_event (L, type, "__close", callback_close);
}
