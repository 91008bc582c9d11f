/* Leaves Lua for a C function, and comes back.  */

#ifndef FFIPLAN_LUA_INVOKE_H
#define FFIPLAN_LUA_INVOKE_H

#include "state.h"

#include <ffi_plan.h>

/* invoke, for a call that cannot take the short way.  */
INTERNAL bool invoke_carefully (lua_State *L, struct state *state,
                                ffi_call_plan *plan, void *address,
                                void *result, void **arguments);

/* Ends a call that took the short way, but failed or met another thread.  */
INTERNAL bool invoke_finish (lua_State *L, struct state *state, int error);

/* In a state with callbacks, lets CALLER's calls take the short way.  It is
   kept alive meanwhile, since a callback will look at it if one of them is
   left by longjmp.  Needs a free slot, and allocates nothing.  */
INTERNAL void invoke_admit (lua_State *caller, struct state *state);

/* Whether the C call that CALLER is noted as making is still in progress.  One
   that leaves by longjmp leaves its note behind.  */
INTERNAL bool invoke_is_running (lua_State *caller, const struct state *state);

/* Gets the turn back for a call that took the short way and is unwinding.  */
INTERNAL void invoke_abandon (struct state *state);

HOT_INLINE void
invoke_unwind (struct state *const *state)
{
  if (*state)
    invoke_abandon (*state);
}

/* Notes in the lane that L is in C, and goes there.  The note would let other
   threads run beside whatever catches an exception, so that takes it back.  */
HOT_INLINE void
invoke_noted (lua_State *L, struct state *state, ffi_call_plan *plan,
              void *address, void *result, void **arguments)
{
  struct state *unfinished __attribute__ ((cleanup (invoke_unwind), unused))
  = state;
  state->lane.failure = 0;
  atomic_store_explicit (&state->lane.caller, L, memory_order_release);
  ffi_call_plan_invoke (plan, FFI_FN (address), result, arguments);
  unfinished = NULL;
}

/* Makes the call, with errno as Lua last saw or set it.  Returns false if a
   callback failed, and left its error on the stack.  Nothing that outlives the
   call points into this frame.  */
HOT_INLINE bool
invoke (lua_State *L, struct state *state, ffi_call_plan *plan, void *address,
        void *result, void **arguments)
{
  struct lane *lane = &state->lane;
  if (UNLIKELY (!lane_is_mine (lane))
      || UNLIKELY (((uintptr_t)L & lane->caller_mask) != lane->caller_bits))
    return invoke_carefully (L, state, plan, address, result, arguments);
  int *thread_errno = lane->thread_errno;
  *thread_errno = state->saved_errno;
  invoke_noted (L, state, plan, address, result, arguments);
  atomic_store_explicit (&lane->caller, NULL, memory_order_relaxed);
  atomic_signal_fence (memory_order_seq_cst);
  if (UNLIKELY (!lane_is_mine (lane)) || UNLIKELY (lane->failure))
    return invoke_finish (L, state, *thread_errno);
  state->saved_errno = *thread_errno;
  return true;
}

#endif
