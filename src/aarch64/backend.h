/* What shared code needs to know of AAPCS64.  */

#ifndef FFIPLAN_BACKEND_H
#define FFIPLAN_BACKEND_H

#include "plan/plan.h"
#include <sys/auxv.h>
#include <sys/mman.h>

#define LARGEST_IN_REGISTERS 64
#define STAND_INS 4
#define MEMORY_ARGUMENTS_ALIGNED false
#define VECTOR_OP_PREFIX "FP"

struct summary
{
  uint8_t base;       /* an enum base */
  uint16_t alignment; /* the largest among the members */
};

static inline size_t
most_moves (const ffi_type *type)
{
  return is_composite (type) ? 4 : 1;
}

/* Indexes the families of entries; common.inc decodes it.  */
static inline unsigned
result_pattern (struct result result)
{
  bool repeats = op_bank (result.first) == REG_FP && result.count > 1;
  return result.first
         + (unsigned)OP_STACK * (repeats ? result.count : result.rest);
}

static inline int
code_protection (void)
{
  return PROT_READ | PROT_EXEC
         | (getauxval (AT_HWCAP2) & HWCAP2_BTI ? PROT_BTI : 0);
}

static inline const char *
argument_register (unsigned reg)
{
  static const char gp[][3]
      = { "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8" };
  static const char fp[][3]
      = { "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7" };
  return reg < REG_FP ? gp[reg] : fp[reg - REG_FP];
}

static inline const char *
result_register (unsigned op, unsigned index)
{
  return argument_register (op_bank (op) + index);
}

#endif
