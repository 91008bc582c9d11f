/* The two atomic operations that the tables are built from.  */

#ifndef FFIPLAN_INTERN_ATOMIC_H
#define FFIPLAN_INTERN_ATOMIC_H

#include <stdbool.h>

static inline void *
read_published (void *const *slot)
{
  return __atomic_load_n (slot, __ATOMIC_ACQUIRE);
}

/* Stores DESIRED if SLOT still holds EXPECTED.  */
static inline bool
publish_over (void **slot, void *expected, void *desired)
{
  return __atomic_compare_exchange_n (slot, &expected, desired, false,
                                      __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

#endif
