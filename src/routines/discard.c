/* Room for a result in memory that the caller does not want.  */

#include "plan/stack.h"

#if FFIPLAN_NATIVE

/* Frames jump here when rvalue is NULL.  */
FFIPLAN_HIDDEN plan_entry ffiplan_call_with_scratch;

/* A size is a multiple of its type's alignment, which has 16 bits.  */
__attribute__ ((used)) ffi_arg
ffiplan_call_with_scratch (ffi_call_plan *plan, void (*fn) (void),
                           void *rvalue, void **avalue)
{
  size_t size = round_up (plan->result_size, 16);
  size_t alignment = (size_t)1 << __builtin_ctzll (size | 1U << 15);
  rvalue = ALIGNED_ALLOCA (size, alignment);
  return plan->entry (plan, fn, rvalue, avalue);
}

#endif
