/* Places arguments and results for System V AMD64.  */

#include "lower.h"
#include "classify.h"

#define GP_REGISTERS 6
#define SSE_REGISTERS 8

/* The op for one eightbyte of a value that travels in registers.  */
static unsigned
eightbyte_op (struct classes classes, size_t word, size_t size)
{
  size_t bytes = size - 8 * word;
  uint8_t class = word ? classes.high : classes.low;
  if (class == CLASS_INTEGER)
    return word_op (bytes);
  if (class != CLASS_SSE)
    return OP_NONE;
  if (classes.high == CLASS_SSEUP)
    return OP_SSE128;
  return bytes < 8 ? OP_SSE32 : OP_SSE64;
}

static unsigned
count_words (struct classes classes, enum word_class class)
{
  return (unsigned)(classes.low == class) + (classes.high == class);
}

/* No register is ever skipped, so a bank's moves count its registers.  */
static inline void
move_to_next_register (struct lowering *lowering, unsigned op, unsigned arg,
                       size_t offset)
{
  move_to_register (lowering, op, arg, offset,
                    op_bank (op) == REG_FP ? REG_FP + lowering->fp_moves
                                           : REG_GP + lowering->gp_moves);
}

/* A value goes in registers if every eightbyte gets one.  Otherwise all of it
   goes on the stack, and later arguments may use the registers left.  */
static bool
lower_by_class (struct lowering *lowering, const ffi_type *type, unsigned arg)
{
  struct classes classes = ffiplan_classify (type);
  if (classes.low == CLASS_UNKNOWN)
    return false;
  lowering->only_scalars = false;

  if (classes.low >= CLASS_X87
      || lowering->gp_moves + count_words (classes, CLASS_INTEGER)
             > GP_REGISTERS
      || lowering->fp_moves + count_words (classes, CLASS_SSE) > SSE_REGISTERS)
    {
      move_to_stack (lowering, type, arg, type->alignment);
      return true;
    }

  for (size_t word = 0; word < 2; word++)
    {
      unsigned op = eightbyte_op (classes, word, type->size);
      if (op != OP_NONE)
        move_to_next_register (lowering, op, arg, 8 * word);
    }
  return true;
}

/* A result of class MEMORY is written through a hidden first argument.  */
static bool
lower_result (struct lowering *lowering, const ffi_type *type,
              struct result *result)
{
  unsigned first = scalar_op (type);
  unsigned rest = OP_NONE;
  if (first == OP_NONE && type->type != FFI_TYPE_VOID)
    {
      struct classes classes = ffiplan_classify (type);
      if (classes.low == CLASS_UNKNOWN)
        return false;
      if (classes.low == CLASS_MEMORY)
        {
          move_to_next_register (lowering, OP_RESULT, 0, 0);
          *result = (struct result){ OP_RESULT, OP_NONE, 0 };
          return true;
        }
      first = classes.low == CLASS_X87 ? OP_X87
                                       : eightbyte_op (classes, 0, type->size);
      rest = classes.high == CLASS_X87 ? OP_X87
                                       : eightbyte_op (classes, 1, type->size);
    }
  *result = (struct result){ (uint8_t)first, (uint8_t)rest,
                             rest != OP_NONE ? 2 : first != OP_NONE };
  return true;
}

bool
ffiplan_lower (ffi_call_plan *plan)
{
  const ffi_cif *cif = plan->cif;
  struct lowering lowering = begin_lowering (plan);
  if (cif->abi != FFI_UNIX64
      || !lower_result (&lowering, cif->rtype, &plan->result))
    return false;

  ffi_type *const *types = cif->arg_types;
  for (unsigned arg = 0, nargs = cif->nargs; arg < nargs; arg++)
    {
      unsigned op = scalar_op (types[arg]);
      if (op == OP_NONE)
        {
          if (!lower_by_class (&lowering, types[arg], arg))
            return false;
        }
      else if (op_bank (op) == REG_FP ? lowering.fp_moves < SSE_REGISTERS
                                      : lowering.gp_moves < GP_REGISTERS)
        move_to_next_register (&lowering, op, arg, 0);
      else
        move_to_stack (&lowering, types[arg], arg, 8);
    }
  return end_lowering (&lowering, plan);
}
