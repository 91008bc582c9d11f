/* What shared code needs to know of System V AMD64.  */

#ifndef FFIPLAN_BACKEND_H
#define FFIPLAN_BACKEND_H

#include "plan/plan.h"
#include <sys/mman.h>

#define LARGEST_IN_REGISTERS 16
#define STAND_INS 16
#define MEMORY_ARGUMENTS_ALIGNED true
#define VECTOR_OP_PREFIX "SSE"

/* The ABI's class for each of a value's two eightbytes.  */
struct classes
{
  uint8_t low;
  uint8_t high;
};

/* A layout's classes at each offset that it can have in an outer value.  */
struct summary
{
  struct classes at[LARGEST_IN_REGISTERS];
};

static inline size_t
most_moves (const ffi_type *type)
{
  return is_composite (type) ? 2 : 1;
}

/* Indexes the families of entries; common.inc decodes it.  */
static inline unsigned
result_pattern (struct result result)
{
  return result.first + (unsigned)OP_STACK * result.rest;
}

static inline int
code_protection (void)
{
  return PROT_READ | PROT_EXEC;
}

static inline const char *
argument_register (unsigned reg)
{
  static const char gp[][4] = { "rdi", "rsi", "rdx", "rcx", "r8", "r9" };
  static const char fp[][5]
      = { "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7" };
  return reg < REG_FP ? gp[reg] : fp[reg - REG_FP];
}

static inline const char *
result_register (unsigned op, unsigned index)
{
  if (op == OP_X87)
    return index ? "st1" : "st0";
  if (op_bank (op) == REG_FP)
    return argument_register (REG_FP + index);
  return index ? "rdx" : "rax";
}

#endif
