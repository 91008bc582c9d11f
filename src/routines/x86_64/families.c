/* Which patterns get a routine on x86-64.  Common ops get long runs, and rare
   ones short runs.  ops.h has the order in which a family takes ops.  */

#include "routines/x86_64/x86_64.h"

/* clang-format off */
static const struct line sysv64_lines[] = {
  FAMILY (THUNK, 0, GP64),
  FAMILY (THUNK, 1, ZE56),
  FAMILY (THUNK, 2, ZE24),
  FAMILY (THUNK, 3, ZE8),
  FAMILY (THUNK, 4, SSE32),
  FAMILY (THUNK, 5, ZE32),
  FAMILY (THUNK, 6, ZE32),
  FAMILY (RESULT_THUNK, 1, ZE8),
  FAMILY (RESULT_THUNK, 2, SSE32),
  FAMILY (RESULT_THUNK, 3, SSE64),

  FAMILY (BOTH_BANKS, 2, ZE56),
  FAMILY (BOTH_BANKS, 3, ZE24),
  FAMILY (BOTH_BANKS, 4, SSE32),
  FAMILY (BOTH_BANKS, 5, SSE32),

  STAGE (GP, 0, 1, ZE56, FINAL),
  STAGE (GP, 0, 2, ZE56, LINKED),
  STAGE (GP, 0, 3, ZE32, LINKED),
  STAGE (GP, 0, 4, ZE32, LINKED),
  STAGE (GP, 0, 5, ZE32, FINAL),
  STAGE (GP, 0, 6, SE32, FINAL),
  STAGE (GP, 2, 1, ZE56, LINKED),
  STAGE (GP, 2, 2, ZE24, LINKED),
  STAGE (GP, 2, 3, ZE32, FINAL),
  STAGE (GP, 2, 4, ZE32, FINAL),
  STAGE (GP, 3, 1, ZE56, LINKED),
  STAGE (GP, 4, 1, ZE56, FINAL),
  STAGE (GP, 4, 2, ZE56, FINAL),
  FAMILY (AFTER_RESULT, 1, ZE56),
  FAMILY (AFTER_RESULT, 2, ZE32),
  FAMILY (AFTER_RESULT, 3, ZE32),

  STAGE (FP, 0, 1, SSE128, LINKED),
  STAGE (FP, 0, 2, SSE32, LINKED),
  STAGE (FP, 0, 3, SSE32, LINKED),
  STAGE (FP, 0, 4, SSE32, LINKED),
  STAGE (FP, 0, 5, SSE32, LINKED),
  STAGE (FP, 0, 6, SSE32, LINKED),
  STAGE (FP, 0, 7, SSE64, LINKED),
  STAGE (FP, 0, 8, SSE64, LINKED),
  STAGE (FP, 1, 1, SSE128, LINKED),
  STAGE (FP, 2, 1, SSE128, LINKED),
  STAGE (FP, 3, 1, SSE128, LINKED),
  STAGE (FP, 4, 1, SSE128, LINKED),
  STAGE (FP, 5, 1, SSE128, LINKED),
  STAGE (FP, 6, 1, SSE128, LINKED),
  STAGE (FP, 6, 2, SSE32, LINKED),
  STAGE (FP, 7, 1, SSE128, LINKED),

  FAMILY (STACK, 1, ZE56),
  FAMILY (STACK, 2, ZE8),
  FAMILY (STACK, 3, ZE32),
  FAMILY (STACK, 4, ZE32),
  FAMILY (STACK, 5, SE32),
  FAMILY (STACK, 6, SE32),
  FAMILY (STACK, 8, GP64),
  FAMILY (PUSH_FRAME, 1, ZE8),
  FAMILY (PUSH_FRAME, 2, ZE8),
  FAMILY (PUSH_FRAME, 3, ZE32),
  FAMILY (PUSH_FRAME, 4, ZE32),
  FAMILY (PUSH_FRAME, 5, ZE32),
  FAMILY (PUSH_FRAME, 6, SE32),
};

/* Windows needs no home thunks: its callers leave that room already.  */
static const struct line win64_lines[] = {
  FAMILY (THUNK, 0, GP64),
  FAMILY (THUNK, 1, ZE8),
  FAMILY (THUNK, 2, ZE8),
  FAMILY (THUNK, 3, SSE32),
  FAMILY (THUNK, 4, SSE64),
  FAMILY (RESULT_THUNK, 1, SSE32),
  FAMILY (RESULT_THUNK, 2, SSE32),
  FAMILY (RESULT_THUNK, 3, ZE32),

  STAGE (GP, 0, 1, ZE8, FINAL),
  STAGE (GP, 0, 2, ZE8, LINKED),
  STAGE (GP, 0, 3, SSE32, FINAL),
  STAGE (GP, 0, 4, REF, FINAL),
  STAGE (GP, 2, 1, ZE8, FINAL),
  STAGE (GP, 2, 2, ZE8, FINAL),
  FAMILY (AFTER_RESULT, 1, ZE8),
  STAGE (AFTER_RESULT, 0, 2, REF, FINAL),
  STAGE (AFTER_RESULT, 0, 3, REF, FINAL),

  FAMILY (STACK, 1, REF),
  FAMILY (STACK, 2, ZE32),
  FAMILY (STACK, 3, ZE32),
  FAMILY (STACK, 4, ZE32),
  FAMILY (PUSH_FRAME, 1, ZE8),
  FAMILY (PUSH_FRAME, 2, ZE8),
  FAMILY (PUSH_FRAME, 3, ZE32),
  FAMILY (PUSH_FRAME, 4, ZE32),
  FAMILY (PUSH_FRAME, 5, SE32),
  FAMILY (PUSH_FRAME, 6, SE32),

  FAMILY (HOME_THUNK, 0, GP64),
  FAMILY (HOME_THUNK, 1, ZE8),
  FAMILY (HOME_THUNK, 2, ZE8),
  FAMILY (HOME_THUNK, 3, SSE32),
  FAMILY (HOME_THUNK, 4, SSE64),
};
/* clang-format on */

const struct convention sysv64_convention
    = { { &rdi, &rsi, &rdx, &rcx, &r8, &r9 }, 0, true };
const struct convention win64_convention
    = { { &rcx, &rdx, &r8, &r9 }, 32, false };

static bool
sysv64_can_move (unsigned op)
{
  return op_bank (op) != BANK_NONE && op != OP_REF;
}

static bool
sysv64_can_copy (unsigned size)
{
  return size > 8;
}

/* The second eightbyte is a struct's, so it is not signed.  */
static bool
sysv64_can_return (struct result result)
{
  if (result.rest == OP_NONE)
    return sysv64_can_move (result.first) || result.first == OP_NONE
           || result.first == OP_X87 || result.first == OP_RESULT;
  if (result.count != 2)
    return false;
  if (result.rest == OP_X87)
    return result.first == OP_X87;
  return (result.first == OP_GP64 || result.first == OP_SSE64
          || result.first == OP_NONE)
         && sysv64_can_move (result.rest) && op_bytes (result.rest) <= 8
         && !op_facts (result.rest)->is_signed;
}

static bool
is_register_size (unsigned size)
{
  return size == 1 || size == 2 || size == 4 || size == 8;
}

static bool
win64_can_move (unsigned op)
{
  return op_bank (op) != BANK_NONE && is_register_size (op_bytes (op));
}

static bool
win64_can_copy (unsigned size)
{
  return !is_register_size (size);
}

static bool
win64_can_return (struct result result)
{
  return result.rest == OP_NONE && result.first != OP_REF
         && (win64_can_move (result.first) || result.first == OP_NONE
             || result.first == OP_SSE128 || result.first == OP_RESULT);
}

/* A routine that crosses a line of the cache costs a cycle more to fetch.  */
static unsigned
x86_alignment_log2 (const struct routine *routine)
{
  switch (routine->line->kind)
    {
    case ROW_THUNK:
      return routine->line->length <= 3 ? 5 : 6;
    case ROW_HOME_THUNK:
    case ROW_DIRECT_ENTRY:
    case ROW_POINTING_ENTRY:
    case ROW_GENERAL_ENTRY:
    case ROW_LOCATOR:
    case ROW_PUSH_FRAME:
    case ROW_COPY_FRAME:
      return 6;
    case ROW_FRAME:
    case ROW_STACK_FRAME:
      return 5;
    default:
      return 4;
    }
}

static const struct processor x86_64 = {
  .write = { [ROW_GP] = x86_gp_stage,
             [ROW_FP] = x86_fp_stage,
             [ROW_AFTER_RESULT] = x86_gp_stage,
             [ROW_RESULT_ALONE] = x86_result_alone,
             [ROW_BOTH_BANKS] = x86_gp_stage,
             [ROW_STACK] = x86_stack_stage,
             [ROW_COPY] = x86_copy_stage,
             [ROW_THUNK] = x86_thunk,
             [ROW_RESULT_THUNK] = x86_thunk,
             [ROW_HOME_THUNK] = x86_thunk,
             [ROW_FRAME] = x86_frame,
             [ROW_STACK_FRAME] = x86_frame,
             [ROW_PUSH_FRAME] = x86_opening_frame,
             [ROW_COPY_FRAME] = x86_opening_frame,
             [ROW_DIRECT_ENTRY] = x86_closure_entry,
             [ROW_POINTING_ENTRY] = x86_closure_entry,
             [ROW_GENERAL_ENTRY] = x86_closure_entry,
             [ROW_LOCATOR] = x86_locator,
             [ROW_FOLLOWING_LOCATOR] = x86_locator,
             [ROW_GATHER] = x86_gather },
  .alignment_log2 = x86_alignment_log2,
  .write_trampolines = x86_trampolines,
  .condition = "defined FFIPLAN_X86_64",
};

/* Handing over takes %r8 and %r9, the last two registers of both ABIs.  */
const struct routine_set sysv64_set = {
  .abi = "sysv64",
  .condition = "defined FFIPLAN_X86_64 && !defined _WIN32",
  .processor = &x86_64,
  .details = &(struct conventions){ &sysv64_convention, &sysv64_convention },
  .lines = sysv64_lines,
  .line_count = COUNT_OF (sysv64_lines),
  .gp_registers = 6,
  .fp_registers = 8,
  .linkable_gp_registers = 4,
  .result_takes_register = true,
  .most_joins = 4,
  .has_grains = true,
  .can_move = sysv64_can_move,
  .can_copy = sysv64_can_copy,
  .can_return = sysv64_can_return,
};

#define WIN64_SET                                                             \
  .abi = "win64", .processor = &x86_64, .lines = win64_lines,                 \
  .gp_registers = 4, .fp_registers = 4, .linkable_gp_registers = 2,           \
  .is_positional = true, .result_takes_register = true, .has_grains = true,   \
  .can_move = win64_can_move, .can_copy = win64_can_copy,                     \
  .can_return = win64_can_return

const struct routine_set win64_set = {
  WIN64_SET,
  .condition = "defined FFIPLAN_X86_64 && !defined _WIN32",
  .details = &(struct conventions){ &sysv64_convention, &win64_convention },
  .line_count = COUNT_OF (win64_lines),
  .always_needs_stack = true,
};

const struct routine_set win64_on_windows_set = {
  WIN64_SET,
  .condition = "defined FFIPLAN_X86_64 && defined _WIN32",
  .details = &(struct conventions){ &win64_convention, &win64_convention },
  .line_count = COUNT_OF (win64_lines),
};
