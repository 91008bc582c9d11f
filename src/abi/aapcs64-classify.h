/* The kinds of value that AAPCS64 tells apart.  */

#ifndef FFIPLAN_AAPCS64_CLASSIFY_H
#define FFIPLAN_AAPCS64_CLASSIFY_H

#include "plan/layout.h"

/* What a value is made of.  From FLOAT to VECTOR16, it is made of that alone,
   with no padding.  */
enum base
{
  BASE_NOTHING,
  BASE_FLOAT,
  BASE_DOUBLE,
  BASE_VECTOR8,
  BASE_QUAD,
  BASE_VECTOR16,
  BASE_OTHER,
  BASE_UNKNOWN /* the descriptor does not tell */
};

static inline bool
is_homogeneous (enum base base)
{
  return base >= BASE_FLOAT && base <= BASE_VECTOR16;
}

static inline unsigned
base_op (enum base base)
{
  return base == BASE_FLOAT ? OP_SSE32
         : base < BASE_QUAD ? OP_SSE64
                            : OP_SSE128;
}

/* Homogeneous only if the value takes at most four vector registers.  */
FFIPLAN_HIDDEN enum base ffiplan_classify_aapcs64 (const ffi_type *type);

/* The alignment that places a value: for a struct, that of its members.  */
FFIPLAN_HIDDEN size_t ffiplan_natural_alignment (const ffi_type *type);

/* As ffiplan_summarize_sysv64.  */
FFIPLAN_HIDDEN bool
ffiplan_summarize_aapcs64 (struct layout *layout,
                           const ffi_call_plan_member *members, size_t count,
                           ffi_type **stand_ins);

#endif
