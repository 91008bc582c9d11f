/* What the module keeps for each Lua state: memory, tables and resources.  */

#ifndef FFIPLAN_LUA_STATE_H
#define FFIPLAN_LUA_STATE_H

#include "versions.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INTERNAL __attribute__ ((visibility ("hidden")))
#define HOT_INLINE static inline __attribute__ ((always_inline))
#define LIKELY(condition) __builtin_expect (!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect (!!(condition), 0)
#define COUNT_OF(array) (sizeof (array) / sizeof *(array))

/* Lua promises no more than this for a userdata.  */
#define USERDATA_ALIGN                                                        \
  _Alignof(union {                                                            \
    lua_Number n;                                                             \
    void *p;                                                                  \
    lua_Integer i;                                                            \
  })

enum kind
{
  KIND_VOID,
  KIND_BOOL,
  KIND_INT8,
  KIND_UINT8,
  KIND_INT16,
  KIND_UINT16,
  KIND_INT32,
  KIND_UINT32,
  KIND_INT64,
  KIND_UINT64,
  KIND_FLOAT,
  KIND_DOUBLE,
  KIND_LONG_DOUBLE,
  KIND_POINTER,
  KIND_ARRAY,
  KIND_RECORD,
  KIND_FUNCTION
};

enum table
{
  TABLE_NAMES,      /* identifier -> struct name */
  TABLE_MIRRORS,    /* ffi_cdecl_type -> struct ctype */
  TABLE_TYPE_TEXTS, /* "int[4]" -> struct ctype */
  TABLE_CALLBACKS,  /* code address -> struct callback */
  TABLE_COROUTINES, /* struct seat -> its coroutine */
  TABLE_LIBRARIES,  /* dlopen handle -> namespace */
  TABLE_FINALIZERS, /* see finalizer.c */
  TABLE_HOLDERS,    /* likewise */
  TABLE_WEAK_KEYS,  /* the metatable of tables with weak keys */
  TABLE_COUNT
};

/* Libraries go first: their destructors may still call a callback.  */
enum phase
{
  PHASE_LIBRARIES,
  PHASE_PLANS,
  PHASE_COUNT
};

/* What a call touches on its way into C and back.  callback/gate.h tells how
   it is shared with other threads.  */
struct lane
{
  void *_Atomic thread; /* whose calls take the short way, if any */
  int *thread_errno;
  /* Which coroutines' do: those whose address has these bits.  */
  uintptr_t caller_mask, caller_bits;
  bool needs_fence;          /* the system cannot force one on the thread */
  lua_State *_Atomic caller; /* NULL while Lua code runs */
  size_t failure; /* nonzero once an error waits on the caller's stack */
};

struct arena
{
  char *next;
  size_t left;
};

struct state
{
  struct lane lane;
  int saved_errno;
  bool closed;
  bool has_error_hook;
  struct gate *gate; /* NULL until the first callback */
  size_t failure_count;
  int inline_callbacks;
  lua_State *anchored; /* the last coroutine admitted to the lane */
  int anchor;          /* a registry reference to it */
  unsigned finalizers_made;
  lua_Integer last_holder, holder_gaps; /* in TABLE_HOLDERS */
  lua_State *main_coroutine;
  lua_State *helper_coroutine; /* makes the others that callbacks run in */
  struct scope *scope;
  struct arena arena;
  struct cleanup *cleanups[PHASE_COUNT];
  struct ctype *scalars[KIND_LONG_DOUBLE + 1];
  struct ctype *void_pointer, *const_void_pointer;
  int tables[TABLE_COUNT];
  int blocks;         /* the table that anchors the arena */
  int type_metatable; /* shared by the results of ffi.typeof */
};

static inline size_t
align_up (size_t size, size_t alignment)
{
  return (size + alignment - 1) & ~(alignment - 1);
}

static inline void *
align_pointer (void *pointer, size_t alignment)
{
  return (char *)pointer + (-(uintptr_t)pointer & (alignment - 1));
}

static inline void
push_ref (lua_State *L, int ref)
{
  lua_rawgeti (L, LUA_REGISTRYINDEX, ref);
}

/* The light userdata that a C closure holds first.  */
static inline void *
first_upvalue (lua_State *L)
{
  return lua_touserdata (L, lua_upvalueindex (1));
}

/* Names the running thread, if possible without a call.  A later thread may
   get the same name, but then also the same errno.  */
HOT_INLINE void *
current_thread (void)
{
#if (defined __x86_64__ || defined __aarch64__) && defined __linux__          \
    && (__GNUC__ >= 11 || __clang_major__ >= 14)
  return __builtin_thread_pointer ();
#else
  return &errno;
#endif
}

HOT_INLINE bool
lane_is_mine (const struct lane *lane)
{
  return atomic_load_explicit (&lane->thread, memory_order_relaxed)
         == current_thread ();
}

/* The caller must then see whether the gate is still private.  */
HOT_INLINE void
lane_leave_c (struct lane *lane)
{
  if (UNLIKELY (lane->needs_fence))
    atomic_store (&lane->caller, NULL);
  else
    atomic_store_explicit (&lane->caller, NULL, memory_order_relaxed);
  atomic_signal_fence (memory_order_seq_cst);
}

/* Pushes a new state, which the caller must anchor.  */
INTERNAL struct state *state_new (lua_State *L);

/* Zeroed memory that lives as long as the table at ANCHOR.  */
INTERNAL void *arena_alloc (lua_State *L, struct arena *arena, int anchor,
                            size_t size);

/* Zeroed memory that outlives every finalizer of the Lua state.  */
INTERNAL void *state_alloc (lua_State *L, struct state *state, size_t size);

/* Calls RELEASE (OBJECT) when the state closes, latest first in each phase. */
INTERNAL void state_defer (lua_State *L, struct state *state, enum phase phase,
                           void (*release) (void *), void *object);

#define CLOSED_MESSAGE "ffiplan has shut down: the Lua state is closing"

/* Raises an error in a finalizer that runs after the state's own.  */
INTERNAL void state_check_open (lua_State *L, const struct state *state);

/* Gets or sets the C pointer that TABLE holds for the key at index KEY.  */
INTERNAL void *state_get (lua_State *L, const struct state *state,
                          enum table table, int key);
INTERNAL void state_set (lua_State *L, const struct state *state,
                         enum table table, int key, void *value);

/* luaL_error, known not to return.  */
INTERNAL _Noreturn void raise_error (lua_State *L, const char *format, ...);

#endif
