/* Which patterns get a routine on AArch64.  Common ops get long runs, and rare
   ones short runs.  ops.h has the order in which a family takes ops.  */

#include "routines/aarch64/aarch64.h"

/* clang-format off */
static const struct line aapcs64_lines[] = {
  FAMILY (THUNK, 0, GP64),
  FAMILY (THUNK, 1, ZE56),
  FAMILY (THUNK, 2, ZE8),
  FAMILY (THUNK, 3, SSE32),
  FAMILY (THUNK, 4, SSE32),
  FAMILY (THUNK, 5, ZE32),
  FAMILY (THUNK, 6, ZE32),
  FAMILY (THUNK, 7, SE32),
  FAMILY (THUNK, 8, SE32),

  FAMILY (BOTH_BANKS, 3, SSE32),
  FAMILY (BOTH_BANKS, 4, SSE32),

  STAGE (GP, 0, 1, REF, LINKED),
  STAGE (GP, 0, 2, ZE8, LINKED),
  STAGE (GP, 0, 3, ZE32, LINKED),
  STAGE (GP, 0, 4, ZE32, LINKED),
  STAGE (GP, 1, 1, REF, LINKED),
  STAGE (GP, 2, 1, REF, LINKED),
  STAGE (GP, 2, 2, ZE32, LINKED),
  STAGE (GP, 3, 1, REF, LINKED),
  STAGE (GP, 4, 1, REF, LINKED),
  STAGE (GP, 4, 2, ZE8, LINKED),
  STAGE (GP, 4, 3, ZE32, LINKED),
  STAGE (GP, 4, 4, ZE32, FINAL),
  STAGE (GP, 5, 1, REF, LINKED),
  STAGE (GP, 6, 1, REF, LINKED),
  STAGE (GP, 6, 2, ZE32, FINAL),
  STAGE (GP, 7, 1, REF, FINAL),

  STAGE (FP, 0, 1, SSE128, LINKED),
  STAGE (FP, 0, 2, SSE32, LINKED),
  STAGE (FP, 0, 3, SSE32, LINKED),
  STAGE (FP, 0, 4, SSE32, LINKED),
  STAGE (FP, 0, 6, SSE32, LINKED),
  STAGE (FP, 0, 8, SSE64, LINKED),
  STAGE (FP, 1, 1, SSE128, LINKED),
  STAGE (FP, 2, 1, SSE128, LINKED),
  STAGE (FP, 3, 1, SSE128, LINKED),
  STAGE (FP, 4, 1, SSE128, LINKED),
  STAGE (FP, 5, 1, SSE128, LINKED),
  STAGE (FP, 6, 1, SSE128, LINKED),
  STAGE (FP, 6, 2, SSE32, LINKED),
  STAGE (FP, 7, 1, SSE128, LINKED),

  FAMILY (STACK, 1, REF),
  FAMILY (STACK, 2, ZE32),
  FAMILY (STACK, 3, ZE32),
  FAMILY (STACK, 4, ZE32),
  FAMILY (STACK, 5, SE32),
  FAMILY (STACK, 6, SE32),
  FAMILY (STACK, 8, GP64),
};
/* clang-format on */

static bool
aapcs64_can_move (unsigned op)
{
  return op_bank (op) != BANK_NONE;
}

static bool
aapcs64_can_copy (unsigned size)
{
  return size > 8;
}

/* The second word is a struct's, so it is not signed.  */
static bool
aapcs64_can_return (struct result result)
{
  if (result.first == OP_REF || result.rest == OP_REF)
    return false;
  if (result.rest == OP_NONE)
    return aapcs64_can_move (result.first) || result.first == OP_NONE
           || result.first == OP_RESULT;
  if (op_bank (result.first) == BANK_FP)
    return result.rest == result.first;
  return result.first == OP_GP64 && result.count == 2
         && op_bank (result.rest) == BANK_GP
         && !op_facts (result.rest)->is_signed;
}

static unsigned
arm_alignment_log2 (const struct routine *routine)
{
  (void)routine;
  return 4;
}

static const struct processor aarch64 = {
  .write = { [ROW_GP] = arm_gp_stage,
             [ROW_FP] = arm_fp_stage,
             [ROW_BOTH_BANKS] = arm_gp_stage,
             [ROW_STACK] = arm_stack_stage,
             [ROW_COPY] = arm_copy_stage,
             [ROW_THUNK] = arm_thunk,
             [ROW_FRAME] = arm_frame,
             [ROW_STACK_FRAME] = arm_frame,
             [ROW_DIRECT_ENTRY] = arm_closure_entry,
             [ROW_POINTING_ENTRY] = arm_closure_entry,
             [ROW_GENERAL_ENTRY] = arm_closure_entry,
             [ROW_LOCATOR] = arm_locator,
             [ROW_FOLLOWING_LOCATOR] = arm_locator,
             [ROW_GATHER] = arm_gather },
  .alignment_log2 = arm_alignment_log2,
  .write_trampolines = arm_trampolines,
  .condition = "defined FFIPLAN_AARCH64",
};

/* Apple's variant differs only in its move lists.  */
const struct routine_set aapcs64_set = {
  .abi = "aapcs64",
  .condition = "defined FFIPLAN_AARCH64",
  .processor = &aarch64,
  .lines = aapcs64_lines,
  .line_count = COUNT_OF (aapcs64_lines),
  .gp_registers = 8,
  .fp_registers = 8,
  .linkable_gp_registers = 7,
  .skips_registers = true,
  .can_move = aapcs64_can_move,
  .can_copy = aapcs64_can_copy,
  .can_return = aapcs64_can_return,
};
