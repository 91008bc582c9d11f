/* The ways into C and back that most calls are spared.  */

#include "call/invoke.h"
#include "call/call.h"
#include "callback/gate.h"

struct call
{
  struct state *state;
  struct seat *seat;
  ffi_call_plan *plan;
  void *address;
  void *result;
  void **arguments;
  bool has_failed;
};

static bool
fail (lua_State *L, const char *message)
{
  lua_pushstring (L, message);
  return false;
}

/* Gets the turn back, and tells how the call went.  */
static bool
come_back (lua_State *L, struct state *state, struct seat *seat, int error)
{
  size_t *failure = gate_leave_c (state->gate, seat);
  state->saved_errno = error;
  if (!failure)
    return fail (L, CLOSED_MESSAGE);
  bool succeeded = !*failure;
  *failure = 0;
  return succeeded;
}

bool
invoke_finish (lua_State *L, struct state *state, int error)
{
  struct gate *gate = state->gate;
  if (gate && !gate_is_private_to (gate, current_thread ()))
    {
      struct seat *seat = gate_claim (gate);
      return seat ? come_back (L, state, seat, error)
                  : fail (L, "not enough memory");
    }
  state->saved_errno = error;
  bool succeeded = !state->lane.failure;
  state->lane.failure = 0;
  return succeeded;
}

void
invoke_abandon (struct state *state)
{
  struct gate *gate = state->gate;
  lane_leave_c (&state->lane);
  struct seat *seat = gate && !gate_is_private_to (gate, current_thread ())
                          ? gate_claim (gate)
                          : NULL;
  if (seat)
    gate_leave_c (gate, seat);
}

void
invoke_admit (lua_State *caller, struct state *state)
{
  if (state->anchored != caller)
    {
      lua_pushthread (caller);
      lua_rawseti (caller, LUA_REGISTRYINDEX, state->anchor);
      state->anchored = caller;
    }
  state->lane.caller_mask = UINTPTR_MAX;
  state->lane.caller_bits = state->lane.needs_fence ? 0 : (uintptr_t)caller;
}

/* The short way, for a state with no gate or a private one.  */
static bool
call_privately (lua_State *L, const struct call *call)
{
  struct state *state = call->state;
  struct lane *lane = &state->lane;
  int *thread_errno = &errno;
  if (state->gate)
    invoke_admit (L, state);
  *thread_errno = state->saved_errno;
  invoke_noted (L, state, call->plan, call->address, call->result,
                call->arguments);
  int error = *thread_errno;
  lane_leave_c (lane);
  return invoke_finish (L, state, error);
}

static int
call_without_turn (lua_State *L)
{
  struct call *call = lua_touserdata (L, 1);
  int error = call->state->saved_errno;
  call->seat = gate_enter_c (call->state->gate, L);
  if (!call->seat)
    raise_error (L, "not enough memory");
  errno = error;
  ffi_call_plan_invoke (call->plan, FFI_FN (call->address), call->result,
                        call->arguments);
  call->has_failed = !come_back (L, call->state, call->seat, errno);
  return call->has_failed;
}

/* Protected, so that Lua code never goes on without the turn, even if the C
   function raises an error.  */
static bool
call_among_threads (lua_State *L, struct call *call)
{
  lua_pushcfunction (L, call_without_turn);
  lua_pushlightuserdata (L, call);
  if (lua_pcall (L, 1, 1, 0) != LUA_OK)
    {
      if (call->seat)
        come_back (L, call->state, call->seat, errno);
      return false;
    }
  lua_pop (L, !call->has_failed);
  /* The lane is out of use, and need not keep a coroutine.  */
  if (!call->seat->depth && L == call->state->main_coroutine)
    invoke_admit (L, call->state);
  return !call->has_failed;
}

bool
invoke_carefully (lua_State *L, struct state *state, ffi_call_plan *plan,
                  void *address, void *result, void **arguments)
{
  struct call call = { state, NULL, plan, address, result, arguments, false };
  struct gate *gate = state->gate;
  if (state->closed)
    return fail (L, CLOSED_MESSAGE);
  if (!gate)
    {
      state->lane.thread_errno = &errno;
      atomic_store (&state->lane.thread, current_thread ());
    }
  else if (!gate_is_private_to (gate, current_thread ()))
    {
      if (!gate->is_shared && !gate_claim (gate))
        return fail (L, "not enough memory");
      if (gate->is_shared)
        return call_among_threads (L, &call);
    }
  return call_privately (L, &call);
}

/* Whether the function on top of the stack is one that makes C calls.  A
   library's has its struct cfunction as its third upvalue.  */
static bool
is_caller (lua_State *L, const struct state *state)
{
  lua_CFunction body = lua_tocfunction (L, -1);
  if (body == call_pointer || body == call_without_turn)
    return true;
  if (!body || !lua_getupvalue (L, -1, 3))
    return false;
  const struct cfunction *function = lua_touserdata (L, -1);
  bool is_ours = function && lua_rawlen (L, -1) == sizeof *function
                 && function->state == state;
  lua_pop (L, 1);
  return is_ours;
}

bool
invoke_is_running (lua_State *caller, const struct state *state)
{
  lua_Debug frame;
  if (lua_status (caller) != LUA_OK || !lua_getstack (caller, 0, &frame)
      || !lua_checkstack (caller, 2))
    return false;
  lua_getinfo (caller, "f", &frame);
  bool is_running = is_caller (caller, state);
  lua_pop (caller, 1);
  return is_running;
}
