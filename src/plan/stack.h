/* Stack space whose size the signature decides.  */

#ifndef FFIPLAN_STACK_H
#define FFIPLAN_STACK_H

#include "plan/plan.h"

FFIPLAN_HIDDEN void ffiplan_probe_stack (size_t bytes);

/* Call this before taking BYTES of stack at once, so that a stack that is too
   small faults on its guard page and not beyond.  */
static inline void
probe_stack (size_t bytes)
{
  if (bytes > PROBE_BYTES)
    ffiplan_probe_stack (bytes);
}

static inline void *
align_pointer (char *pointer, size_t alignment)
{
  return pointer + (-(uintptr_t)pointer & (alignment - 1));
}

#define ALIGNED_ALLOCA(bytes, alignment)                                      \
  (probe_stack ((bytes) + (alignment)),                                       \
   align_pointer (__builtin_alloca ((bytes) + (alignment)), alignment))

#endif
