/* Makes, shares and frees callbacks.  */

#include "callback/callback.h"
#include "call/call.h"
#include "convert/initialize.h"

#include <errno.h>

static void
release (void *object)
{
  struct callback *callback = object;
  ffi_call_plan_closure_free (callback->closure);
  callback->closure = NULL;
}

static int
new_ref (lua_State *L)
{
  lua_pushboolean (L, false);
  return luaL_ref (L, LUA_REGISTRYINDEX);
}

static void
set_ref (lua_State *L, int ref, int index)
{
  if (index)
    lua_pushvalue (L, index);
  else
    lua_pushboolean (L, false);
  lua_rawseti (L, LUA_REGISTRYINDEX, ref);
}

static void
add_spare (struct callback *callback)
{
  callback->next_spare = callback->signature->spare_callbacks;
  callback->signature->spare_callbacks = callback;
}

static struct callback *
allocate (lua_State *L, struct signature *signature)
{
  struct callback *callback = state_alloc (
      L, signature->state, sizeof *callback + signature->result->shape.size);
  callback->signature = signature;
  callback->function = new_ref (L);
  if (signature->result->shape.kind >= KIND_POINTER)
    {
      callback->result = new_ref (L);
      callback->kept_fallback = new_ref (L);
    }
  callback->takes_numbers = signature->count <= MAX_UNCHECKED_ARGUMENTS;
  for (int i = 0; i < signature->count; i++)
    callback->takes_numbers
        &= kind_is_number (signature->parameters[i].type->shape.kind);
  state_defer (L, signature->state, PHASE_PLANS, release, callback);
  return callback;
}

static void
register_code (lua_State *L, const struct callback *callback,
               struct callback *value)
{
  lua_pushlightuserdata (L, callback->code);
  state_set (L, callback->signature->state, TABLE_CALLBACKS, -1, value);
  lua_pop (L, 1);
}

static struct callback *
create (lua_State *L, int index, struct signature *signature,
        const struct site *site)
{
  luaL_checkstack (L, LUA_MINSTACK, NULL);
  if (signature->is_variadic)
    site_fail (L, site, "a callback cannot be variadic");
  signature_prepare (L, signature,
                     &(struct site){ .anonymous = signature->type });
  state_claim (signature->state);
  if (!signature->spare_callbacks)
    add_spare (allocate (L, signature));

  struct callback *callback = signature->spare_callbacks;
  callback->closure = ffi_call_plan_closure_alloc (
      signature->prepared.plan, callback_dispatch, callback, &callback->code);
  if (!callback->closure)
    site_fail (L, site, "cannot make a callback: %s", strerror (errno));
  signature->spare_callbacks = callback->next_spare;
  memset (callback->fallback, 0, signature->result->shape.size);
  callback->failure = 0;
  atomic_store (&callback->has_complained, false);
  set_ref (L, callback->function, index);
  register_code (L, callback, callback);
  return callback;
}

void *
callback_new (lua_State *L, int index, struct signature *signature,
              const struct site *site)
{
  return create (L, index, signature, site)->code;
}

/* C may keep the pointer for ever, so only an explicit free ends it.  */
void *
callback_shared (lua_State *L, int index, struct signature *signature,
                 const struct site *site)
{
  if (!signature->shared_callbacks)
    {
      lua_newtable (L);
      signature->shared_callbacks = luaL_ref (L, LUA_REGISTRYINDEX);
    }
  push_ref (L, signature->shared_callbacks);
  lua_pushvalue (L, index);
  lua_rawget (L, -2);
  struct callback *callback = lua_touserdata (L, -1);
  if (!callback)
    {
      callback = create (L, index, signature, site);
      lua_pushvalue (L, index);
      lua_pushlightuserdata (L, callback);
      lua_rawset (L, -4);
    }
  lua_pop (L, 2);
  callback->shares++;
  callback->key = lua_topointer (L, index);
  signature->last_shared = callback;
  return callback->code;
}

static struct callback *
check_callback (lua_State *L)
{
  const struct cdata *cdata = cdata_test (L, 1);
  struct callback *callback = NULL;
  if (cdata && ctype_is_function_pointer (cdata->type))
    {
      state_check_open (L, cdata->type->state);
      lua_pushlightuserdata (L, cdata->address);
      callback = state_get (L, cdata->type->state, TABLE_CALLBACKS, -1);
      lua_pop (L, 1);
    }
  if (!callback)
    raise_error (L, "bad callback: it has been freed, or was not made from a "
                    "Lua function");
  return callback;
}

/* Makes sure that changing the callback reaches no other user of it.  */
static void
unshare (lua_State *L, struct callback *callback)
{
  if (callback->shares > 1)
    raise_error (L, "bad callback: it is shared by every use of its function; "
                    "make your own with ffi.cast");
  if (callback->shares == 0)
    return;
  callback->shares = 0;
  push_ref (L, callback->signature->shared_callbacks);
  push_ref (L, callback->function);
  lua_pushnil (L);
  lua_rawset (L, -3);
  lua_pop (L, 1);
}

static int
method_free (lua_State *L)
{
  struct callback *callback = check_callback (L);
  ((struct cdata *)lua_touserdata (L, 1))->address = NULL;
  if (callback->shares > 1)
    {
      callback->shares--;
      return 0;
    }
  unshare (L, callback);
  register_code (L, callback, NULL);
  set_ref (L, callback->function, 0);
  if (callback->result)
    {
      set_ref (L, callback->result, 0);
      set_ref (L, callback->kept_fallback, 0);
    }
  release (callback);
  callback->generation++;
  add_spare (callback);
  return 0;
}

int
callback_close (lua_State *L)
{
  return ((struct cdata *)lua_touserdata (L, 1))->address ? method_free (L)
                                                          : 0;
}

static int
method_set (lua_State *L)
{
  luaL_checktype (L, 2, LUA_TFUNCTION);
  struct callback *callback = check_callback (L);
  unshare (L, callback);
  set_ref (L, callback->function, 2);
  return 0;
}

static int
method_onerror (lua_State *L)
{
  luaL_checkany (L, 2);
  struct callback *callback = check_callback (L);
  unshare (L, callback);
  assign (L, 2, callback->signature->result, callback->fallback,
          &(struct site){ .function = "onerror", .argument = 1 });
  if (callback->kept_fallback)
    set_ref (L, callback->kept_fallback, 2);
  lua_settop (L, 1);
  return 1;
}

bool
callback_push_method (lua_State *L, int key)
{
  static const luaL_Reg methods[] = { { "free", method_free },
                                      { "set", method_set },
                                      { "onerror", method_onerror } };
  for (size_t i = 0;
       lua_type (L, key) == LUA_TSTRING && i < COUNT_OF (methods); i++)
    if (strcmp (lua_tostring (L, key), methods[i].name) == 0)
      {
        lua_pushcfunction (L, methods[i].func);
        return true;
      }
  return false;
}
