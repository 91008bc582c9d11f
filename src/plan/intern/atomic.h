/* The two atomic operations that the tables are built from.  */

#ifndef FFIPLAN_INTERN_ATOMIC_H
#define FFIPLAN_INTERN_ATOMIC_H

#include "os/os.h"

static inline void *
read_published (void *const *slot)
{
  return LOAD_ACQUIRE (*slot);
}

/* Stores DESIRED if SLOT still holds EXPECTED.  */
static inline bool
publish_over (void **slot, void *expected, void *desired)
{
#if defined __GNUC__ || defined __clang__
  return __atomic_compare_exchange_n (slot, &expected, desired, false,
                                      __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
#else
  return _InterlockedCompareExchangePointer (slot, desired, expected)
         == expected;
#endif
}

#endif
