/* No back end: ffi_call makes every call, and libffi every closure.  */

#ifndef FFIPLAN_BACKEND_H
#define FFIPLAN_BACKEND_H

#include "plan/plan.h"

/* No ABI that libffi serves looks inside a struct larger than this.  */
#define STAND_INS 128

#define VECTOR_OP_PREFIX ""

struct summary
{
  char unused;
};

static inline size_t
most_moves (const ffi_type *type)
{
  (void)type;
  return 0;
}

static inline const char *
argument_register (unsigned reg)
{
  (void)reg;
  return "";
}

static inline const char *
result_register (unsigned op, unsigned index)
{
  return argument_register (op + index);
}

#endif
