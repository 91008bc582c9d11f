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
