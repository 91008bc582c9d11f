/* Makes, shares and frees callbacks.  */

#include "callback/callback.h"
#include "call/invoke.h"
#include "callback/gate.h"
#include "convert/initialize.h"

#include <stdlib.h>

/* C may keep a function that is passed inline, so none can be freed.  */
enum
{
  MAX_INLINE_CALLBACKS = 4096
};

/* A reference's slot must never hold nil, or Lua hands it out again.  */
static int
new_ref (lua_State *L)
{
  lua_pushboolean (L, false);
  return luaL_ref (L, LUA_REGISTRYINDEX);
}

static void
set_function (lua_State *L, const struct callback *callback, int index)
{
  lua_pushvalue (L, index);
  lua_rawseti (L, LUA_REGISTRYINDEX, callback->function);
}

static void
clear_ref (lua_State *L, int ref)
{
  lua_pushboolean (L, false);
  lua_rawseti (L, LUA_REGISTRYINDEX, ref);
}

void
callback_keep (lua_State *L, const struct callback *callback, const void *key)
{
  if (lua_rawgeti (L, LUA_REGISTRYINDEX, callback->kept) != LUA_TTABLE)
    {
      lua_pop (L, 1);
      lua_createtable (L, 0, 1);
      lua_pushvalue (L, -1);
      lua_rawseti (L, LUA_REGISTRYINDEX, callback->kept);
    }
  lua_insert (L, -2);
  lua_rawsetp (L, -2, key);
  lua_pop (L, 1);
}

/* Returns the seat of the running thread, at a gate made if need be.  */
static struct seat *
claim (lua_State *L, struct state *state)
{
  state_check_open (L, state);
  if (!state->gate)
    {
      state->anchor = new_ref (L);
      state->gate = process_new_gate (state);
      invoke_admit (L, state);
    }
  struct gate *gate = state->gate;
  struct seat *seat = !gate ? NULL
                      : gate_is_private_to (gate, current_thread ())
                          ? gate->owner
                          : gate_claim (gate);
  if (!seat)
    raise_error (L, "not enough memory");
  return seat;
}

/* The plan is interned, as the closure may outlive the state.  */
static bool
bind_closure (struct callback *callback)
{
  const struct signature *signature = callback->signature;
  const ffi_cif *cif = ffi_call_plan_get_cif (signature->prepared.plan);
  ffi_call_plan *plan = ffi_call_plan_intern (cif->abi, cif->nargs, cif->rtype,
                                              cif->arg_types);
  callback->closure
      = plan ? ffi_call_plan_closure_reserve (&callback->code) : NULL;
  return callback->closure
         && (signature->is_variadic ? ffi_call_plan_closure_bind_var
                                    : ffi_call_plan_closure_bind) (
                callback->closure, plan, callback_dispatch, callback)
                == 0;
}

static struct callback *
allocate (lua_State *L, struct signature *signature, const struct site *site)
{
  const struct shape *result = &signature->result->shape;
  struct callback *callback = calloc (1, sizeof *callback + result->size);
  if (!callback)
    raise_error (L, "not enough memory");
  callback->gate = signature->state->gate;
  callback->signature = signature;
  callback->result_kind = result->kind;
  callback->result_size = result->size;
  callback->takes_numbers = FAST_PATHS && !signature->is_variadic
                            && signature->count <= MAX_NUMBER_ARGUMENTS;
  for (int i = 0; i < signature->count; i++)
    callback->takes_numbers
        &= kind_is_number (signature->parameters[i].type->shape.kind);
  if (!bind_closure (callback))
    {
      int error = errno;
      callback_free_list (callback);
      if (error == ENOTSUP && signature->is_variadic)
        site_fail (L, site,
                   "a callback cannot be variadic on this target, for which "
                   "libffi-plan has no back end");
      site_fail (L, site, "cannot make a callback: %s", strerror (error));
    }
  callback->next = callback->gate->callbacks;
  callback->gate->callbacks = callback;
  return callback;
}

static void
add_spare (struct callback *callback)
{
  callback->next_spare = callback->signature->spare_callbacks;
  callback->signature->spare_callbacks = callback;
}

/* Gives a new callback what it needs of Lua.  May be repeated, if memory runs
   out.  */
static void
equip (lua_State *L, struct callback *callback)
{
  if (callback->function)
    return;
  lua_pushlightuserdata (L, callback->code);
  state_set (L, callback->signature->state, TABLE_CALLBACKS, -1, callback);
  lua_pop (L, 1);
  if (callback->result_kind >= KIND_POINTER && !callback->kept)
    callback->kept = new_ref (L);
  callback->function = new_ref (L);
}

static struct callback *
create (lua_State *L, int index, struct signature *signature,
        const struct site *site)
{
  luaL_checkstack (L, LUA_MINSTACK, NULL);
  signature_prepare (L, signature,
                     &(struct site){ .anonymous = signature->type });
  claim (L, signature->state);
  /* No finalizer can run from here on.  */
  if (!signature->spare_callbacks)
    add_spare (allocate (L, signature, site));
  struct callback *callback = signature->spare_callbacks;
  equip (L, callback);
  signature->spare_callbacks = callback->next_spare;
  callback->failure = 0;
  callback->is_live = true;
  set_function (L, callback, index);
  return callback;
}

void *
callback_new (lua_State *L, int index, struct signature *signature,
              const struct site *site)
{
  return create (L, index, signature, site)->code;
}

static _Noreturn void
refuse_inline (lua_State *L, int index, const struct site *site)
{
  lua_Debug source;
  luaL_checkstack (L, LUA_MINSTACK, NULL);
  lua_pushvalue (L, index);
  lua_getinfo (L, ">S", &source);
  site_fail (L, site,
             "too many callbacks: the function at %s:%d is beyond the limit "
             "of %d that are passed inline, as these are never freed; define "
             "it once outside the loop, or make it with ffi.cast and free it",
             source.short_src, source.linedefined, MAX_INLINE_CALLBACKS);
}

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
      if (signature->state->inline_callbacks >= MAX_INLINE_CALLBACKS)
        refuse_inline (L, index, site);
      callback = create (L, index, signature, site);
      lua_pushvalue (L, index);
      lua_pushlightuserdata (L, callback);
      lua_rawset (L, -4);
      signature->state->inline_callbacks++;
    }
  lua_pop (L, 2);
  callback->shares++;
  callback->key = lua_topointer (L, index);
  signature->last_shared = callback;
  return callback->code;
}

/* The live callback that argument 1 points to, or NULL.  */
static struct callback *
test_callback (lua_State *L)
{
  const struct cdata *cdata = cdata_test (L, 1);
  if (!cdata || !ctype_is_function_pointer (cdata->type))
    return NULL;
  state_check_open (L, cdata->type->state);
  lua_pushlightuserdata (L, cdata->address);
  struct callback *callback
      = state_get (L, cdata->type->state, TABLE_CALLBACKS, -1);
  lua_pop (L, 1);
  return callback && callback->is_live ? callback : NULL;
}

static struct callback *
check_callback (lua_State *L)
{
  struct callback *callback = test_callback (L);
  if (!callback)
    raise_error (L, "bad callback: it has been freed, or was not made from a "
                    "Lua function");
  return callback;
}

/* Makes sure that changing the callback reaches no other user of it.  */
static void
make_private (lua_State *L, struct callback *callback)
{
  if (callback->shares > 1)
    raise_error (L, "bad callback: it is shared by every use of its function; "
                    "make your own with ffi.cast");
  if (callback->shares == 0)
    return;
  callback->shares = 0;
  callback->signature->state->inline_callbacks--;
  push_ref (L, callback->signature->shared_callbacks);
  push_ref (L, callback->function);
  lua_pushnil (L);
  lua_rawset (L, -3);
  lua_pop (L, 1);
}

/* VALUE is NULL for zero.  */
static void
set_fallback (struct callback *callback, const void *value)
{
  pthread_mutex_lock (&callback->gate->mutex);
  if (value)
    memcpy (callback->fallback, value, callback->result_size);
  else
    memset (callback->fallback, 0, callback->result_size);
  callback->has_fallback = value != NULL;
  pthread_mutex_unlock (&callback->gate->mutex);
}

/* CALLBACK is argument 1.  */
static void
release (lua_State *L, struct callback *callback)
{
  ((struct cdata *)lua_touserdata (L, 1))->address = NULL;
  if (callback->shares > 1)
    {
      callback->shares--;
      return;
    }
  make_private (L, callback);
  clear_ref (L, callback->function);
  if (callback->kept)
    clear_ref (L, callback->kept);
  if (callback->has_fallback)
    set_fallback (callback, NULL);
  callback->is_live = false;
  callback->generation++;
  add_spare (callback);
}

static int
method_free (lua_State *L)
{
  release (L, check_callback (L));
  return 0;
}

int
callback_close (lua_State *L)
{
  struct callback *callback = test_callback (L);
  if (callback)
    release (L, callback);
  return 0;
}

static int
method_set (lua_State *L)
{
  luaL_checktype (L, 2, LUA_TFUNCTION);
  struct callback *callback = check_callback (L);
  make_private (L, callback);
  set_function (L, callback, 2);
  return 0;
}

static int
method_onerror (lua_State *L)
{
  luaL_checkany (L, 2);
  struct callback *callback = check_callback (L);
  make_private (L, callback);
  struct ctype *type = callback->signature->result;
  void *value = cdata_alloc (L, type->state->void_pointer, type->shape.size);
  assign (L, 2, type, value,
          &(struct site){ .function = "onerror", .argument = 1 });
  if (callback->kept)
    {
      lua_pushvalue (L, 2);
      callback_keep (L, callback, callback->fallback);
    }
  set_fallback (callback, value);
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

int
callback_hand_over (lua_State *L)
{
  struct state *state = first_upvalue (L);
  bool is_handed_over = lua_isnone (L, 1) || lua_toboolean (L, 1);
  struct seat *seat = claim (L, state);
  const char *problem = gate_hand_over (state->gate, seat, is_handed_over);
  if (problem)
    raise_error (L, "cannot hand the state over: %s", problem);
  return 0;
}

/* A fallback that points into the state becomes a copy if that is a string,
   and otherwise NULL.  */
static void
detach_fallback (lua_State *L, struct callback *callback)
{
  int top = lua_gettop (L);
  push_ref (L, callback->kept);
  int lua_kind = lua_rawgetp (L, -1, callback->fallback);
  const struct cdata *cdata = cdata_test (L, top + 2);
  if (lua_kind == LUA_TSTRING)
    {
      size_t size;
      const char *text = lua_tolstring (L, -1, &size);
      callback->fallback_text = malloc (size + 1);
      if (callback->fallback_text)
        memcpy (callback->fallback_text, text, size + 1);
      set_fallback (callback, &callback->fallback_text);
    }
  else if (lua_kind == LUA_TUSERDATA
           && !(cdata && cdata->type->shape.kind == KIND_POINTER))
    set_fallback (callback, NULL);
  lua_settop (L, top);
}

bool
callback_close_all (lua_State *L, struct state *state)
{
  struct gate *gate = state->gate;
  atomic_store (&state->lane.thread, NULL);
  if (!gate)
    return false;
  for (struct callback *c = gate->callbacks; c; c = c->next)
    if (c->has_fallback && c->result_kind == KIND_POINTER)
      detach_fallback (L, c);
  bool has_visitors = gate_close (gate);
  state->gate = NULL;
  process_retire_gate (gate);
  return has_visitors;
}

bool
callback_any_live (const struct callback *list)
{
  while (list && !list->is_live)
    list = list->next;
  return list != NULL;
}

void
callback_free_list (struct callback *list)
{
  while (list)
    {
      struct callback *callback = list;
      list = callback->next;
      ffi_call_plan_closure_free (callback->closure);
      free (callback->fallback_text);
      free (callback);
    }
}
