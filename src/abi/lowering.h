/* What every ABI's lowering does alike: name an op, append a move.  */

#ifndef FFIPLAN_LOWERING_H
#define FFIPLAN_LOWERING_H

#include "abi/abi.h"

/* Places and sizes have 32 bits.  */
#define STACK_LIMIT ((size_t)INT32_MAX)

/* The op that moves an integer, pointer, float or double; else OP_NONE.  */
static inline unsigned
scalar_op (const ffi_type *type)
{
  static const uint8_t ops[] = {
    [FFI_TYPE_INT] = OP_SE32,     [FFI_TYPE_FLOAT] = OP_SSE32,
    [FFI_TYPE_DOUBLE] = OP_SSE64, [FFI_TYPE_UINT8] = OP_ZE8,
    [FFI_TYPE_SINT8] = OP_SE8,    [FFI_TYPE_UINT16] = OP_ZE16,
    [FFI_TYPE_SINT16] = OP_SE16,  [FFI_TYPE_UINT32] = OP_ZE32,
    [FFI_TYPE_SINT32] = OP_SE32,  [FFI_TYPE_UINT64] = OP_GP64,
    [FFI_TYPE_SINT64] = OP_GP64,  [FFI_TYPE_POINTER] = OP_GP64,
  };
  _Static_assert(OP_NONE == 0, "the gaps above must mean no op");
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

/* In passing a number or a vector, compilers ignore the alignment that a
   typedef gives it.  */
static inline size_t
passing_alignment (const ffi_type *type)
{
  if (type->type == FFI_TYPE_STRUCT)
    return type->alignment;
  size_t part = type->type == FFI_TYPE_COMPLEX ? type->size / 2 : type->size;
  return part < 16 ? part : 16;
}

static inline void
append_move (struct lowering *lowering, unsigned op, unsigned arg,
             size_t offset, size_t size, size_t to)
{
  /* Each is in range, so this spares masking them to their fields.  */
  if (op >= OP_COUNT || arg > MOST_PLANNED_ARGUMENTS)
    __builtin_unreachable ();
  *lowering->next++ = (struct move){ .to = (uint32_t)to,
                                     .size = (uint32_t)size,
                                     .arg = arg & ARG_MASK,
                                     .op = op & OP_MASK,
                                     .offset = (uint8_t)offset };
}

/* Takes the next register of OP's bank.  */
static inline void
move_to_register (struct lowering *lowering, unsigned op, unsigned arg,
                  size_t offset)
{
  unsigned to;
  if (op_bank (op) == BANK_FP)
    {
      to = PLACE_FP + 8 * lowering->fp_taken++;
      lowering->fp_moves++;
    }
  else
    {
      to = PLACE_GP + 8 * lowering->gp_taken++;
      lowering->gp_moves++;
    }
  append_move (lowering, op, arg, offset, op_bytes (op), to);
}

/* Takes the next SIZE bytes of the stack area, and returns their place.  */
static inline size_t
reserve_stack (struct lowering *lowering, size_t size, size_t alignment)
{
  size_t offset = round_up (lowering->stack_bytes, alignment);
  if (alignment > lowering->stack_alignment)
    lowering->stack_alignment = alignment;
  lowering->stack_bytes = offset + (size < STACK_LIMIT ? size : STACK_LIMIT);
  return PLACE_STACK + offset;
}

/* A value of up to 8 bytes is stored as a whole word, an integer extended as
   in a register.  */
static inline void
move_to_stack (struct lowering *lowering, const ffi_type *type, unsigned arg,
               size_t alignment)
{
  unsigned op = scalar_op (type);
  size_t size = op == OP_NONE ? type->size : op_bytes (op);
  if (op_bank (op) != BANK_GP)
    op = size > 8 ? OP_STACK : word_op (size);
  append_move (lowering, op, arg, 0, size,
               reserve_stack (lowering, size, alignment));
}

/* Passes the address of a copy, which place_copies makes.  */
static inline void
pass_by_address (struct lowering *lowering, unsigned arg, bool in_register)
{
  lowering->has_copies = true;
  if (in_register)
    move_to_register (lowering, OP_REF, arg, 0);
  else
    append_move (lowering, OP_REF, arg, 0, 0, reserve_stack (lowering, 8, 8));
}

/* The copies lie above the stack arguments, so they are placed last.  */
static inline void
place_copies (struct lowering *lowering, const ffi_cif *cif,
              size_t least_alignment)
{
  const struct move *end = lowering->next;
  for (struct move *move = lowering->moves; move < end; move++)
    if (move->op == OP_REF)
      {
        const ffi_type *type = cif->arg_types[move->arg];
        move->copy = (uint32_t)reserve_stack (
            lowering, type->size, alignment_of (type, least_alignment));
        append_move (lowering, OP_COPY, move->arg, 0, type->size, move->copy);
      }
}

#endif
