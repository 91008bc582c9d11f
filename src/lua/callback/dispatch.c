/* Runs a callback when C calls it.

   No error may unwind through the C function that did: it would leave locks
   held and memory allocated.  So the Lua function runs protected.  If it
   fails, the error is reported at once and C gets the callback's fallback.
   The first error of a C call waits on its caller's stack, to be raised when
   that call returns.  */

#include "call/invoke.h"
#include "callback/callback.h"
#include "callback/gate.h"
#include "callback/report.h"
#include "callback/varargs.h"
#include "convert/initialize.h"

struct request
{
  struct callback *callback;
  void *result;
  void **arguments;
  struct visit visit;
  struct varargs *varargs;
};

/* Converts the value on top of the stack.  The request is at index 1.  */
static int
take_result (lua_State *L)
{
  const struct request *request = lua_touserdata (L, 1);
  const struct callback *callback = request->callback;
  const struct signature *signature = callback->signature;
  if (callback->result_kind == KIND_VOID
      || store_number (L, -1, callback->result_kind, request->result))
    return 0;
  int index = lua_gettop (L);
  initialize (L, index, signature->result, request->result,
              &(struct site){ .anonymous = signature->type,
                              .callback = callback->function });
  /* Each thread may still be using its own last result.  */
  if (callback->kept && !lua_isnil (L, index))
    {
      lua_settop (L, index);
      callback_keep (L, callback, request->visit.seat);
    }
  return 0;
}

/* Allocating an argument can fail too, so all of this is protected.  */
static int
run_any (lua_State *L)
{
  struct request *request = lua_touserdata (L, 1);
  const struct signature *signature = request->callback->signature;
  int count = signature->count;
  if (count > LUA_MINSTACK / 2)
    luaL_checkstack (L, count + LUA_MINSTACK, NULL);
  if (lua_rawgeti (L, LUA_REGISTRYINDEX, request->callback->function)
      != LUA_TFUNCTION)
    raise_error (L, "C called a callback that has been freed");
  for (int i = 0; i < count; i++)
    convert_push (L, signature->parameters[i].type, request->arguments[i]);
  if (UNLIKELY (signature->is_variadic))
    {
      /* A second copy, under the function, keeps it until it has expired.  */
      request->varargs = varargs_push (L, request->arguments[count++]);
      lua_pushvalue (L, -1);
      lua_insert (L, 2);
    }
  lua_call (L, count, 1);
  return take_result (L);
}

/* Pushes one value, which is the error if it returns false.  The function on
   top of the stack is the message handler, if IS_TRACED.  */
HOT_INLINE bool
run (lua_State *L, struct request *request, bool is_traced)
{
  const struct callback *callback = request->callback;
  const struct signature *signature = callback->signature;
  if (UNLIKELY (!callback->takes_numbers || !callback->is_live))
    {
      lua_pushcfunction (L, run_any);
      lua_pushlightuserdata (L, request);
      request->varargs = NULL;
      bool succeeded = lua_pcall (L, 1, 1, is_traced ? -3 : 0) == LUA_OK;
      if (UNLIKELY (request->varargs))
        varargs_expire (request->varargs);
      return succeeded;
    }

  int count = signature->count;
  push_ref (L, callback->function);
  for (int i = 0; i < count; i++)
    push_number (L, signature->parameters[i].type->shape.kind,
                 request->arguments[i]);
  if (UNLIKELY (lua_pcall (L, count, 1, is_traced ? -count - 2 : 0) != LUA_OK))
    return false;
  if (LIKELY (store_number (L, -1, callback->result_kind, request->result))
      || callback->result_kind == KIND_VOID)
    return true;
  lua_pushcfunction (L, take_result);
  lua_pushlightuserdata (L, request);
  lua_rotate (L, -3, 2);
  return lua_pcall (L, 2, 1, is_traced ? -4 : 0) == LUA_OK;
}

static int
make_coroutine (lua_State *L)
{
  const struct state *state = lua_touserdata (L, 1);
  struct seat *seat = lua_touserdata (L, 2);
  push_ref (L, state->tables[TABLE_COROUTINES]);
  lua_State *coroutine = lua_newthread (L);
  lua_rawsetp (L, -2, seat);
  seat->coroutine = coroutine;
  return 0;
}

/* The coroutine for a callback that no call from Lua is waiting for.  Each
   thread has one, since their callbacks do not nest.  */
static __attribute__ ((noinline)) lua_State *
own_coroutine (struct state *state, struct seat *seat)
{
  if (seat->coroutine)
    return seat->coroutine;
  /* A finalizer could call C, and let another thread at the helper.  */
  lua_State *L = state->helper_coroutine;
  bool is_collecting = lua_gc (L, LUA_GCISRUNNING, 0) > 0;
  if (is_collecting)
    lua_gc (L, LUA_GCSTOP, 0);
  lua_pushcfunction (L, make_coroutine);
  lua_pushlightuserdata (L, state);
  lua_pushlightuserdata (L, seat);
  lua_pcall (L, 2, 0, 0);
  lua_settop (L, 0);
  if (is_collecting)
    lua_gc (L, LUA_GCRESTART, 0);
  return seat->coroutine;
}

/* The coroutine in whose C call an error would be raised, or NULL.  */
static lua_State *
find_call (const struct request *request, size_t **failure)
{
  struct gate *gate = request->callback->gate;
  lua_State *caller = gate_find_call (gate, &request->visit, failure);
  return caller && invoke_is_running (caller, gate->state) ? caller : NULL;
}

/* Whether the callback has failed in this C call already.  */
static __attribute__ ((noinline)) bool
has_failed (const struct request *request)
{
  size_t *failure;
  if (!find_call (request, &failure) || *failure != request->callback->failure)
    request->callback->failure = 0;
  return request->callback->failure;
}

/* Pops the error.  */
static __attribute__ ((noinline)) void
note_failure (lua_State *L, const struct request *request)
{
  size_t *failure;
  lua_State *caller = find_call (request, &failure);
  request->callback->has_overflowed
      = lua_type (L, -1) == LUA_TSTRING
        && strstr (lua_tostring (L, -1), "stack overflow");
  if (caller && !*failure)
    {
      *failure = ++request->callback->gate->state->failure_count;
      lua_xmove (L, caller, 1);
    }
  else
    lua_pop (L, 1);
  if (caller)
    request->callback->failure = *failure;
}

/* Runs the callback with the turn held.  FAILURE belongs to this thread's C
   call, and the calls that the callback makes reuse it.  */
HOT_INLINE bool
serve (struct request *request, struct state *state, size_t *failure,
       int *error)
{
  lua_State *caller = request->visit.caller;
  lua_State *L = LIKELY (caller == state->main_coroutine)
                         || (caller && lua_status (caller) == LUA_OK)
                     ? caller
                     : own_coroutine (state, request->visit.seat);
  if (UNLIKELY (!L || !lua_checkstack (L, MAX_NUMBER_ARGUMENTS + 6)))
    {
      report_line ("a callback was not run: ", "no room for its stack");
      return false;
    }
  bool is_reported = true;
  if (UNLIKELY (request->callback->failure) && has_failed (request))
    {
      /* Runaway recursion, tried again at each level, would never end.  */
      if (request->callback->has_overflowed)
        return false;
      is_reported = state->has_error_hook;
    }
  size_t earlier = *failure;
  state->saved_errno = *error;
  lua_pushcfunction (L, report_trace);
  bool succeeded = run (L, request, is_reported);
  *error = state->saved_errno;
  if (UNLIKELY (!succeeded) && is_reported && !state->closed)
    report_error (L);
  *failure = earlier;
  if (LIKELY (succeeded))
    lua_pop (L, 2);
  else
    {
      lua_remove (L, -2);
      note_failure (L, request);
    }
  return succeeded;
}

static __attribute__ ((noinline)) void
give_fallback (const struct callback *callback, void *result)
{
  pthread_mutex_lock (&callback->gate->mutex);
  if (callback->result_size)
    memcpy (result, callback->fallback, callback->result_size);
  pthread_mutex_unlock (&callback->gate->mutex);
}

static __attribute__ ((noinline)) void
visit_shared (struct request *request)
{
  struct callback *callback = request->callback;
  struct gate *gate = callback->gate;
  int error = errno;
  size_t generation = callback->generation;
  if (!gate_begin_visit (gate, &request->visit))
    give_fallback (callback, request->result);
  else
    {
      if (callback->generation != generation)
        {
          report_line ("a callback was not run: ",
                       "it was freed while it waited for its turn");
          if (callback->result_size)
            memset (request->result, 0, callback->result_size);
        }
      else if (!serve (request, gate->state, request->visit.failure, &error))
        give_fallback (callback, request->result);
      gate_end_visit (gate, &request->visit);
    }
  errno = error;
}

/* Returns false, having done nothing, unless the gate is this thread's alone.
 */
HOT_INLINE bool
visit_privately (struct request *request)
{
  struct gate *gate = request->callback->gate;
  if (UNLIKELY (!gate_is_private_to (gate, current_thread ())))
    return false;
  struct state *state = gate->state;
  struct lane *lane = &state->lane;
  struct seat *seat = gate->owner;
  lua_State *caller
      = atomic_load_explicit (&lane->caller, memory_order_relaxed);
  lane_leave_c (lane);
  if (UNLIKELY (!gate_is_private_to (gate, current_thread ())))
    {
      atomic_store (&lane->caller, caller);
      return false;
    }

  request->visit = (struct visit){ seat, caller, &lane->failure, !caller };
  int *thread_errno = lane->thread_errno;
  int error = *thread_errno;
  seat->depth++;
  if (UNLIKELY (!serve (request, state, &lane->failure, &error)))
    give_fallback (request->callback, request->result);
  if (UNLIKELY (caller != state->anchored) && caller
      && lua_checkstack (caller, 1))
    invoke_admit (caller, state);
  if (LIKELY (gate_is_private_to (gate, current_thread ())))
    {
      seat->depth--;
      atomic_store_explicit (&lane->caller, caller, memory_order_release);
    }
  else
    gate_end_visit (gate, &request->visit);
  *thread_errno = error;
  return true;
}

void
callback_dispatch (ffi_cif *cif, void *result, void **arguments,
                   void *callback)
{
  (void)cif;
  struct request request;
  request.callback = callback;
  request.result = result;
  request.arguments = arguments;
  enum kind kind = request.callback->result_kind;
  size_t size = request.callback->result_size;
  if (UNLIKELY (!visit_privately (&request)))
    visit_shared (&request);
  /* libffi asks for a narrow integer to be extended to an ffi_arg.  */
  if (LIKELY (kind == KIND_INT32))
    STORE (ffi_arg, result, LOAD (int32_t, result));
  else if (size < sizeof (ffi_arg)
           && (kind_is_integer (kind) || kind == KIND_BOOL))
    STORE (ffi_arg, result, load_integer (kind, result));
}
