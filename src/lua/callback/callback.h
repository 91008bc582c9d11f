/* Lua functions as C function pointers.  */

#ifndef FFIPLAN_LUA_CALLBACK_H
#define FFIPLAN_LUA_CALLBACK_H

#include "call/signature.h"
#include "convert/convert.h"

/* Up to this many arguments that are numbers go straight to the function.  */
enum
{
  MAX_NUMBER_ARGUMENTS = 8
};

/* Belongs to the gate, and so outlives the state.  Once freed it is kept for
   reuse, so a late call finds nothing dangling.  */
struct callback
{
  struct gate *gate;
  enum kind result_kind;
  size_t result_size;
  atomic_size_t generation; /* counts the times it was freed */
  bool is_live;
  ffi_call_plan_closure *closure;
  void *code;
  struct callback *next;
  char *fallback_text; /* a copy of a string given to onerror */

  /* These need the turn.  */
  struct signature *signature;
  int function;        /* a registry reference */
  int kept;            /* one to the values that C may be pointing into */
  bool takes_numbers;  /* and nothing else */
  bool has_fallback;   /* from onerror */
  bool has_overflowed; /* its last error was a stack overflow */
  size_t failure;      /* the lane.failure under which it last failed */
  uint64_t shares; /* implicit conversions that gave it, less calls of free */
  const void *key; /* lua_topointer of the function, while shared */
  struct callback *next_spare;

  /* What C gets when the function cannot give a result.  Needs the turn or the
     gate's mutex to read, and both to write.  */
  char fallback[];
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

/* Pops a value, and keeps it until CALLBACK is freed or keeps another under
   KEY.  */
INTERNAL void callback_keep (lua_State *L, const struct callback *callback,
                             const void *key);

/* Pushes the method of callbacks that the value at KEY names, if any.  */
INTERNAL bool callback_push_method (lua_State *L, int key);

/* The __close of a function pointer.  */
INTERNAL int callback_close (lua_State *L);

/* ffi.handover.  */
INTERNAL int callback_hand_over (lua_State *L);

/* Leaves every callback of a closing state giving its fallback.  Returns
   whether a thread that has called one is still alive.  */
INTERNAL bool callback_close_all (lua_State *L, struct state *state);

/* For the list of a closed gate.  */
INTERNAL bool callback_any_live (const struct callback *list);
INTERNAL void callback_free_list (struct callback *list);

/* dispatch.c: the handler of every closure.  */
INTERNAL void callback_dispatch (ffi_cif *cif, void *result, void **arguments,
                                 void *callback);

#endif
