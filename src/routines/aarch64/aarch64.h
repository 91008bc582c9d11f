/* What the AArch64 routines share.  None touches x18, which some systems
   reserve.  Jumps go through x16 or x17, which a landing pad for calls
   accepts.  */

#ifndef FFIPLAN_GENERATOR_AARCH64_H
#define FFIPLAN_GENERATOR_AARCH64_H

#include "routines/generator/generator.h"

/* Registers go by number.  */
#define NO_INDEX 32

/* Loads general register TO from BASE + INDEX.  An odd size clobbers BASE.  */
void arm_load_gp (unsigned op, unsigned to, unsigned base, unsigned index);

/* The letter that names a vector register of OP's width.  */
static inline char
vector_width (unsigned op)
{
  return op == OP_SSE32 ? 's' : op == OP_SSE64 ? 'd' : 'q';
}

/* INSTRUCTION is ldr or str, for each piece of a result in vector registers.
 */
void arm_access_vectors (const char *instruction, struct result result,
                         unsigned base);

typedef void writer (const struct routine *routine);
writer arm_gp_stage, arm_fp_stage, arm_stack_stage, arm_copy_stage, arm_thunk,
    arm_frame, arm_closure_entry, arm_locator, arm_gather;
void arm_trampolines (void);

#endif
