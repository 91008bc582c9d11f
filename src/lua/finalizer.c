/* What happens when C data is collected or closed.

   TABLE_FINALIZERS maps the address of a userdata to its finalizer, or to
   false once that is removed or has run.  A finalizer that might refer to its
   own object must not keep it alive, so it is held by a weak-keyed table with
   that one entry.  One such table for all would take the collector a pass over
   it for each link in a chain of objects and finalizers.  */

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

void
finalizer_pace (lua_State *L, struct state *state)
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

/* Pushes what TABLE_FINALIZERS holds for the arguments of ffi.gc.  */
static void
push_entry (lua_State *L, const struct state *state)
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
    }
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
      push_ref (L, state->tables[TABLE_FINALIZERS]);
      push_entry (L, state);
      lua_rawsetp (L, -2, cdata);
      lua_pop (L, 1);
      lua_setmetatable (L, 1);
      finalizer_pace (L, state);
    }
  lua_settop (L, 1);
  return 1;
}

/* Runs the finalizer of the value at index 1, if it still has one.  */
static void
finalize (lua_State *L, bool is_collected)
{
  const struct cdata *cdata = lua_touserdata (L, 1);
  const struct state *state = first_upvalue (L);
  push_ref (L, state->tables[TABLE_FINALIZERS]);
  int entry = lua_rawgetp (L, -1, cdata);
  if (entry != LUA_TNIL || !is_collected)
    {
      if (is_collected)
        lua_pushnil (L);
      else
        lua_pushboolean (L, false);
      lua_rawsetp (L, -3, cdata);
    }
  if (entry == LUA_TTABLE)
    {
      lua_pushvalue (L, 1);
      lua_rawget (L, -2);
    }
  else if (entry == LUA_TNIL)
    metatype_get (L, cdata->type, "__gc");
  if (!lua_toboolean (L, -1))
    return;
  lua_pushvalue (L, 1);
  lua_call (L, 1, 0);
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
