/* Runs a callback when C calls it.

   No error may unwind through the C function that did: it would leave locks
   held and memory allocated.  So the Lua function runs protected.  If it
   fails, C gets the callback's fallback result, now and for the rest of that
   C call, and the error is raised when the C call returns.  Other callbacks
   still run meanwhile, since C may need them to clean up.  */

#include "callback/callback.h"
#include "convert/initialize.h"

#include <errno.h>
#include <stdio.h>

struct request
{
  struct callback *callback;
  void *result;
  void **arguments;
};

/* Converts the value on top of the stack.  The request is at index 1.  */
static int
take_result (lua_State *L)
{
  const struct request *request = lua_touserdata (L, 1);
  const struct callback *callback = request->callback;
  const struct signature *signature = callback->signature;
  if (signature->result->shape.kind == KIND_VOID
      || store_number (L, -1, signature->result->shape.kind, request->result))
    return 0;
  initialize (L, lua_gettop (L), signature->result, request->result,
              &(struct site){ .anonymous = signature->type });
  if (callback->result && callback->closure)
    lua_rawseti (L, LUA_REGISTRYINDEX, callback->result);
  return 0;
}

/* Allocating an argument can fail too, so all of this is protected.  */
static int
run_any (lua_State *L)
{
  const struct request *request = lua_touserdata (L, 1);
  const struct signature *signature = request->callback->signature;
  if (signature->count > LUA_MINSTACK / 2)
    luaL_checkstack (L, signature->count + LUA_MINSTACK, NULL);
  push_ref (L, request->callback->function);
  for (int i = 0; i < signature->count; i++)
    convert_push (L, signature->parameters[i].type, request->arguments[i]);
  lua_call (L, signature->count, 1);
  return take_result (L);
}

/* Returns false, with the error on the stack, if the callback fails.  */
HOT_INLINE bool
run (lua_State *L, struct request *request)
{
  const struct signature *signature = request->callback->signature;
  if (UNLIKELY (!request->callback->takes_numbers))
    {
      lua_pushcfunction (L, run_any);
      lua_pushlightuserdata (L, request);
      return lua_pcall (L, 1, 0, 0) == LUA_OK;
    }

  enum kind kind = signature->result->shape.kind;
  push_ref (L, request->callback->function);
  for (int i = 0; i < signature->count; i++)
    push_number (L, signature->parameters[i].type->shape.kind,
                 request->arguments[i]);
  if (UNLIKELY (lua_pcall (L, signature->count, kind != KIND_VOID, 0)
                != LUA_OK))
    return false;
  if (UNLIKELY (kind == KIND_VOID))
    return true;
  if (LIKELY (store_number (L, -1, kind, request->result)))
    {
      lua_pop (L, 1);
      return true;
    }
  lua_pushcfunction (L, take_result);
  lua_pushlightuserdata (L, request);
  lua_rotate (L, -3, 2);
  return lua_pcall (L, 2, 0, 0) == LUA_OK;
}

/* For failures that no Lua code is waiting to hear of.  */
static void
complain (const char *problem, const char *detail)
{
  int saved = errno;
  fprintf (stderr, "ffiplan: %s%s\n", problem, detail);
  errno = saved;
}

/* Disposes of the error on top of the stack.  The first in a C call stays
   there, for that call to raise.  */
static void
note_failure (lua_State *L, struct state *state)
{
  struct call_context *call = state->call;
  if (!call)
    complain ("error in a callback outside any call from Lua: ",
              lua_type (L, -1) == LUA_TSTRING ? lua_tostring (L, -1)
                                              : luaL_typename (L, -1));
  if (call && !call->failure)
    call->failure = ++state->failure_count;
  else
    lua_pop (L, 1);
}

HOT_INLINE bool
try_run (struct request *request)
{
  struct callback *callback = request->callback;
  struct state *state = callback->signature->state;
  if (UNLIKELY (!state_is_on_its_thread (state)))
    {
      if (!atomic_exchange (&callback->has_complained, true))
        complain ("a callback was not run: ",
                  "it was called from a thread other than its Lua state's");
      return false;
    }
  struct call_context *call = state->call;
  if (UNLIKELY (state->closed
                || (call && UNLIKELY (call->failure)
                    && call->failure == callback->failure)))
    return false;
  lua_State *L = LIKELY (call) ? call->caller : state->spare_coroutine;
  if (UNLIKELY (!call) && !lua_checkstack (L, LUA_MINSTACK))
    {
      complain ("a callback was not run: ", "stack overflow");
      return false;
    }

  size_t generation = callback->generation;
  state->call = NULL;
  state->saved_errno = *state->thread_errno;
  bool succeeded = run (L, request);
  state->call = call;
  *state->thread_errno = state->saved_errno;
  if (LIKELY (succeeded))
    return true;
  note_failure (L, state);
  if (call && callback->generation == generation)
    callback->failure = call->failure;
  return false;
}

void
callback_dispatch (ffi_cif *cif, void *result, void **arguments,
                   void *callback)
{
  (void)cif;
  struct request request = { callback, result, arguments };
  const struct shape *shape = &request.callback->signature->result->shape;
  if (UNLIKELY (!try_run (&request)) && shape->size)
    memcpy (result, request.callback->fallback, shape->size);
  /* libffi asks for a narrow integer to be extended to an ffi_arg.  */
  if (LIKELY (shape->kind == KIND_INT32))
    STORE (ffi_arg, result, LOAD (int32_t, result));
  else if (shape->size < sizeof (ffi_arg)
           && (kind_is_integer (shape->kind) || shape->kind == KIND_BOOL))
    STORE (ffi_arg, result, load_integer (shape->kind, result));
}
