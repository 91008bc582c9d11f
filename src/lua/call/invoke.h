/* Leaves Lua for a C function, and comes back.  */

#ifndef FFIPLAN_LUA_INVOKE_H
#define FFIPLAN_LUA_INVOKE_H

#include "state.h"

#include <ffi_plan.h>

/* Makes the call, with errno as Lua last saw or set it.  Returns false if a
   callback failed, and left its error on the stack.  */
HOT_INLINE bool
invoke (lua_State *L, struct state *state, ffi_call_plan *plan, void *address,
        void *result, void **arguments)
{
  if (UNLIKELY (!state_is_on_its_thread (state)))
    state_claim (state);
  struct call_context call = { L, 0, state->call };
  state->call = &call;
  *state->thread_errno = state->saved_errno;
  ffi_call_plan_invoke (plan, FFI_FN (address), result, arguments);
  state->saved_errno = *state->thread_errno;
  state->call = call.outer;
  return call.failure == 0;
}

#endif
