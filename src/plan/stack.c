/* Stack space whose size the signature decides.  */

#include "plan/stack.h"

/* Instrumentation would pad each step.  */
__attribute__ ((noinline, no_sanitize_address)) void
ffiplan_probe_stack (size_t bytes)
{
  for (size_t done = 0; done < bytes; done += PROBE_BYTES)
    {
      volatile char *step = __builtin_alloca (PROBE_BYTES);
      *step = 0;
    }
}

ffi_arg
ffiplan_discard_result (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
                        void **avalue)
{
  const ffi_type *type = plan->cif->rtype;
  size_t alignment = type->alignment > 16 ? type->alignment : 16;
  rvalue = ALIGNED_ALLOCA (round_up (type->size, 16), alignment);
  return plan->entry (plan, fn, rvalue, avalue);
}
