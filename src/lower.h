/* What every back end's lowering does alike: name an op, append a move.  */

#ifndef FFIPLAN_LOWER_H
#define FFIPLAN_LOWER_H

#include "plan/plan.h"

struct lowering
{
  struct move *next;
  unsigned gp_moves;
  unsigned fp_moves;
  size_t stack_bytes;
  size_t stack_alignment;
  bool only_scalars;
};

/* Offsets in the stack area have 32 bits.  */
#define STACK_LIMIT ((size_t)INT32_MAX)

static inline struct lowering
begin_lowering (ffi_call_plan *plan)
{
  return (struct lowering){ .next = plan->moves,
                            .stack_alignment = 16,
                            .only_scalars = true };
}

/* The op that moves an integer, pointer, float or double; else OP_NONE.  */
static inline unsigned
scalar_op (const ffi_type *type)
{
  static const uint8_t ops[] = {
    [FFI_TYPE_VOID] = OP_NONE,       [FFI_TYPE_INT] = OP_SE32,
    [FFI_TYPE_FLOAT] = OP_SSE32,     [FFI_TYPE_DOUBLE] = OP_SSE64,
    [FFI_TYPE_LONGDOUBLE] = OP_NONE, [FFI_TYPE_UINT8] = OP_ZE8,
    [FFI_TYPE_SINT8] = OP_SE8,       [FFI_TYPE_UINT16] = OP_ZE16,
    [FFI_TYPE_SINT16] = OP_SE16,     [FFI_TYPE_UINT32] = OP_ZE32,
    [FFI_TYPE_SINT32] = OP_SE32,     [FFI_TYPE_UINT64] = OP_GP64,
    [FFI_TYPE_SINT64] = OP_GP64,     [FFI_TYPE_STRUCT] = OP_NONE,
    [FFI_TYPE_POINTER] = OP_GP64,
  };
  return type->type < sizeof ops ? ops[type->type] : OP_NONE;
}

/* The op that moves the next word of a value with BYTES left, and reads
   nothing past its end.  */
static inline unsigned
word_op (size_t bytes)
{
  static const uint8_t ops[] = { OP_NONE, OP_ZE8,  OP_ZE16, OP_ZE24,
                                 OP_ZE32, OP_ZE40, OP_ZE48, OP_ZE56 };
  return bytes < 8 ? ops[bytes] : OP_GP64;
}

static inline void
append_move (struct lowering *lowering, unsigned op, unsigned arg,
             size_t offset, unsigned reg)
{
  struct move *move = lowering->next++;
  move->arg = arg;
  move->offset = (uint32_t)offset;
  move->op = (uint8_t)op;
  move->reg = (uint8_t)reg;
}

static inline void
move_to_register (struct lowering *lowering, unsigned op, unsigned arg,
                  size_t offset, unsigned reg)
{
  append_move (lowering, op, arg, offset, reg);
  if (reg < REG_FP)
    lowering->gp_moves++;
  else
    lowering->fp_moves++;
}

/* Takes the next whole words of the stack area, and returns their offset.  */
static inline size_t
reserve_stack (struct lowering *lowering, size_t size, size_t alignment)
{
  size_t offset = lowering->stack_bytes;
  if (alignment > 8)
    offset = round_up (offset, alignment);
  if (alignment > lowering->stack_alignment)
    lowering->stack_alignment = alignment;
  lowering->stack_bytes
      = offset + (size < STACK_LIMIT ? round_up (size, 8) : STACK_LIMIT);
  return offset;
}

/* Integers are extended on the stack as in registers.  */
static inline void
move_to_stack (struct lowering *lowering, const ffi_type *type, unsigned arg,
               size_t alignment)
{
  unsigned op = scalar_op (type);
  if (op >= OP_SSE64)
    op = type->size > 8 ? OP_STACK : word_op (type->size);
  append_move (lowering, op, arg,
               reserve_stack (lowering, type->size, alignment), REG_STACK);
}

static inline bool
end_lowering (const struct lowering *lowering, ffi_call_plan *plan)
{
  size_t bytes = round_up (lowering->stack_bytes, 16);
  bool plain = bytes <= PLAIN_STACK_BYTES && lowering->stack_alignment == 16;
  /* Large copies are faster into whole cache lines.  */
  size_t alignment = round_up (lowering->stack_alignment, 64);

  plan->move_count = (uint32_t)(lowering->next - plan->moves);
  plan->gp_moves = (uint8_t)lowering->gp_moves;
  plan->fp_moves = lowering->fp_moves % BANK_SIZE;
  plan->only_scalars = lowering->only_scalars;
  plan->stack_bytes = (uint32_t)bytes;
  plan->stack_align_log2 = plain ? 0 : (uint8_t)__builtin_ctzl (alignment);
  return bytes < STACK_LIMIT;
}

#endif
