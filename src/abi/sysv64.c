/* Places arguments and results for System V AMD64.  */

#include "abi/lowering.h"
#include "abi/sysv64-classify.h"

#if FFIPLAN_NATIVE

#define SYSV_GP_REGISTERS 6
#define SYSV_FP_REGISTERS 8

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

/* A value of one word is never padded, which x86-64's stack stages rely on. */
static size_t
stack_alignment (const ffi_type *type)
{
  size_t alignment = passing_alignment (type);
  return type->size > 8 && alignment > 8 ? alignment : 8;
}

/* A value goes in registers if every eightbyte gets one.  Otherwise all of it
   goes on the stack, and later arguments may use the registers left.  */
static bool
lower_by_class (struct lowering *lowering, const ffi_type *type, unsigned arg)
{
  struct classes classes = ffiplan_classify_sysv64 (type);
  if (classes.low == CLASS_UNKNOWN)
    return false;
  lowering->only_scalars = false;

  if (classes.low >= CLASS_X87
      || lowering->gp_taken + count_words (classes, CLASS_INTEGER)
             > SYSV_GP_REGISTERS
      || lowering->fp_taken + count_words (classes, CLASS_SSE)
             > SYSV_FP_REGISTERS)
    {
      move_to_stack (lowering, type, arg, stack_alignment (type));
      return true;
    }

  for (size_t word = 0; word < 2; word++)
    {
      unsigned op = eightbyte_op (classes, word, type->size);
      if (op != OP_NONE)
        move_to_register (lowering, op, arg, 8 * word);
    }
  return true;
}

/* A result of class MEMORY is written through a hidden first argument.  */
static bool
lower_sysv64_result (struct lowering *lowering, const ffi_type *type)
{
  lowering->result_first = scalar_op (type);
  if (lowering->result_first != OP_NONE || type->type == FFI_TYPE_VOID)
    return true;

  struct classes classes = ffiplan_classify_sysv64 (type);
  if (classes.low == CLASS_MEMORY)
    {
      lowering->result_first = OP_RESULT;
      lowering->gp_taken = 1;
      return true;
    }
  lowering->result_first = classes.low == CLASS_X87
                               ? OP_X87
                               : eightbyte_op (classes, 0, type->size);
  lowering->result_rest = classes.high == CLASS_X87
                              ? OP_X87
                              : eightbyte_op (classes, 1, type->size);
  return classes.low != CLASS_UNKNOWN;
}

static bool
lower_sysv64 (const ffi_cif *cif, unsigned fixed,
              struct lowering *restrict lowering)
{
  (void)fixed;
  if (!lower_sysv64_result (lowering, cif->rtype))
    return false;

  ffi_type *const *types = cif->arg_types;
  for (unsigned arg = 0, nargs = cif->nargs; arg < nargs; arg++)
    {
      unsigned op = scalar_op (types[arg]);
      if (op == OP_NONE)
        {
          if (!lower_by_class (lowering, types[arg], arg))
            return false;
        }
      else if (op_bank (op) == BANK_FP
                   ? lowering->fp_taken < SYSV_FP_REGISTERS
                   : lowering->gp_taken < SYSV_GP_REGISTERS)
        move_to_register (lowering, op, arg, 0);
      else
        move_to_stack (lowering, types[arg], arg, 8);
    }
  return true;
}

const struct abi ffiplan_sysv64 = {
  .lower = lower_sysv64,
  SYSV64_ROUTINES,
  .most_moves = 2,
  .largest_scalar = 16,
  .has_variadic_registers = true,
  .vector_op_prefix = "SSE",
  .argument_registers
  = { { "rdi", "rsi", "rdx", "rcx", "r8", "r9" },
      { "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7" } },
  .result_registers = { "rax", "rdx" },
  .result_address = "rdi",
};

#endif
