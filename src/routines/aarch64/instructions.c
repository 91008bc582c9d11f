/* Ops as AArch64 instructions.  */

#include "routines/aarch64/aarch64.h"

/* Two overlapping loads, so that nothing past the value is read.  */
static void
load_odd_size (unsigned bytes, unsigned to, unsigned base)
{
  unsigned high = bytes == 3 ? 2 : bytes - 4;
  emit ("%s w%u,[x%u]", bytes == 3 ? "ldrh" : "ldr", to, base);
  emit ("%s w%u,[x%u,%u]", bytes == 3 ? "ldrb" : "ldur", base, base, high);
  emit ("orr x%u,x%u,x%u,lsl %u", to, to, base, 8 * high);
}

void
arm_load_gp (unsigned op, unsigned to, unsigned base, unsigned index)
{
  static const char *const signed_loads[]
      = { [1] = "ldrsb x", [2] = "ldrsh x", [4] = "ldrsw x", [8] = NULL };
  static const char *const unsigned_loads[]
      = { [1] = "ldrb w", [2] = "ldrh w", [4] = "ldr w", [8] = "ldr x" };
  const char *load
      = (op_facts (op)->is_signed ? signed_loads
                                  : unsigned_loads)[op_bytes (op)];
  if (load && index != NO_INDEX)
    emit ("%s%u,[x%u,x%u]", load, to, base, index);
  else if (load)
    emit ("%s%u,[x%u]", load, to, base);
  else
    {
      if (index != NO_INDEX)
        emit ("add x%u,x%u,x%u", base, base, index);
      load_odd_size (op_bytes (op), to, base);
    }
}

void
arm_access_vectors (const char *instruction, struct result result,
                    unsigned base)
{
  for (unsigned piece = 0; piece < result.count; piece++)
    emit ("%s %c%u,[x%u,%u]", instruction, vector_width (result.first), piece,
          base, piece * op_bytes (result.first));
}
