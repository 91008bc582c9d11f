/* What the library needs of a system: pages, locks, copies of the table of
   trampolines, and notice of being unloaded.  */

#ifndef FFIPLAN_OS_H
#define FFIPLAN_OS_H

#include "plan/plan.h"
#include "target.h"

/* Zeroed and writable, or NULL.  Both are safe in a signal handler.  */
FFIPLAN_HIDDEN void *ffiplan_map_pages (size_t bytes);
FFIPLAN_HIDDEN void ffiplan_unmap_pages (void *pages, size_t bytes);

/* A forked child finds this lock free, so one store must publish each change
   that it guards.  False if the lock could not be made at load.  */
FFIPLAN_HIDDEN bool ffiplan_lock_pool (void);
FFIPLAN_HIDDEN void ffiplan_unlock_pool (void);

/* Keeps a fork from happening while libffi holds a lock of its own.  */
FFIPLAN_HIDDEN void ffiplan_hold_forks (void);
FFIPLAN_HIDDEN void ffiplan_allow_forks (void);

/* For pointers that are read without a lock.  */
#if defined __GNUC__ || defined __clang__
#define STORE_RELEASE(place, value)                                           \
  __atomic_store_n (&(place), value, __ATOMIC_RELEASE)
#define LOAD_ACQUIRE(place) __atomic_load_n (&(place), __ATOMIC_ACQUIRE)
#else
#define STORE_RELEASE(place, value)                                           \
  _InterlockedExchangePointer ((void *volatile *)&(place), (void *)(value))
#define LOAD_ACQUIRE(place) (place)
#endif

enum unload_hook
{
  UNLOAD_INTERNED,
  UNLOAD_TABLES,
  UNLOAD_BORROWED,
  UNLOAD_HOOKS
};

/* Has RELEASE called if this copy of the library is unloaded, but not at exit,
   when other threads may still be running.  Safe in a signal handler.  */
FFIPLAN_HIDDEN void ffiplan_at_unload (enum unload_hook hook,
                                       void (*release) (void));

/* The tests define FFIPLAN_ONE_TABLE on Linux too.  */
#if FFIPLAN_NATIVE && !defined __APPLE__ && !defined FFIPLAN_ONE_TABLE
#define FFIPLAN_COPIES_TABLES 1
#else
#define FFIPLAN_COPIES_TABLES 0
#endif

#if FFIPLAN_NATIVE

/* Each has room for one more: the trampolines' shared code, and in a copy the
   link to the copy before.  */
#define TABLE_CODE_BYTES (((size_t)TRAMPOLINE_COUNT + 1) * TRAMPOLINE_BYTES)
#define TABLE_DATA_BYTES (((size_t)TRAMPOLINE_COUNT + 1) * CLOSURE_BYTES)

#pragma GCC visibility push(hidden)
extern char ffiplan_trampolines[];
extern char ffiplan_first_closures[];
#pragma GCC visibility pop

/* Each trampoline holds this distance, fixed at link time.  */
static inline size_t
distance_to_closures (void)
{
  return (uintptr_t)ffiplan_first_closures - (uintptr_t)ffiplan_trampolines;
}

#endif

#if FFIPLAN_COPIES_TABLES
/* Maps ffiplan_trampolines again, never writable, with TABLE_DATA_BYTES of
   private, writable zeros at that distance.  Returns the copy, or NULL.  The
   pool is locked.  */
FFIPLAN_HIDDEN char *ffiplan_copy_table (void);
FFIPLAN_HIDDEN void ffiplan_unmap_table (char *copy);
#endif

#endif
