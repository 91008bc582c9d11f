/* Lua functions as C function pointers.  */

#ifndef FFIPLAN_LUA_CALLBACK_H
#define FFIPLAN_LUA_CALLBACK_H

#include "call/signature.h"
#include "convert/convert.h"

/* Kept for reuse once freed, so a handler may outlast its callback.  */
struct callback
{
  struct signature *signature;
  int function;      /* a registry reference */
  int result;        /* one to its last result, which C may be pointing into */
  int kept_fallback; /* one to the value given to onerror, likewise */
  bool takes_numbers; /* a few, and nothing else */
  size_t generation;  /* counts the times it was freed */
  size_t failure;     /* the call_context.failure in which it last failed */
  atomic_bool has_complained;
  ffi_call_plan_closure *closure;
  void *code;
  uint64_t shares; /* implicit conversions that gave it, less calls of free */
  const void *key; /* lua_topointer of the function, while shared */
  struct callback *next_spare;
  char fallback[]; /* what C gets when the function cannot give a result */
};

/* Both return the code address for the Lua function at INDEX.  The first
   gives the same one each time.  */
INTERNAL void *callback_shared (lua_State *L, int index,
                                struct signature *signature,
                                const struct site *site);
INTERNAL void *callback_new (lua_State *L, int index,
                             struct signature *signature,
                             const struct site *site);

/* What callback_shared would return, if it last did so for this function.  */
static inline void *
callback_recall (lua_State *L, int index, const struct signature *signature)
{
  struct callback *callback = signature->last_shared;
  if (!callback || !callback->shares
      || callback->key != lua_topointer (L, index))
    return NULL;
  callback->shares++;
  return callback->code;
}

/* Pushes the method of callbacks that the value at KEY names, if any.  */
INTERNAL bool callback_push_method (lua_State *L, int key);

/* The __close of a function pointer.  */
INTERNAL int callback_close (lua_State *L);

/* dispatch.c: the handler of every closure.  */
INTERNAL void callback_dispatch (ffi_cif *cif, void *result, void **arguments,
                                 void *callback);

#endif
