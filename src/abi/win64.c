/* Places arguments and results for Microsoft x64.

     double (int, struct { long long a, b; }, float, char, short)

     SE32   avalue[0] -> rcx
     COPY   avalue[1] -> stack+48, 16 bytes
     REF    stack+48 -> rdx
     SSE32  avalue[2] -> xmm2
     SE8    avalue[3] -> r9
     STACK  avalue[4] -> stack+32, 2 bytes

   A variadic callee reads floats from the general registers, and a cif does
   not say whether it is one.  So the routines also put the float in r8.  */

#include "abi/lowering.h"

#if FFIPLAN_NATIVE

#define WIN64_POSITIONS 4
#define WIN64_HOME_BYTES (8 * WIN64_POSITIONS)

/* Where a vector over 16 bytes goes depends on the callee's compiler flags,
   and compilers disagree on an empty struct.  */
static bool
is_known_to_win64 (const ffi_type *type)
{
  if (type->type == FFI_TYPE_STRUCT)
    return type->size;
  return type->type < TYPE_VECTOR
         || (type->type == TYPE_VECTOR && type->size && type->size <= 16);
}

/* Only the size counts, so a struct's elements are never read.  */
static unsigned
win64_op (const ffi_type *type)
{
  unsigned op = scalar_op (type);
  size_t size = type->size;
  if (op != OP_NONE || type->type == FFI_TYPE_VOID)
    return op;
  if (type->type == TYPE_LONGDOUBLE && size == 8)
    return OP_SSE64;
  return size == 1 || size == 2 || size == 4 || size == 8 ? word_op (size)
                                                          : OP_REF;
}

/* What would be passed by address is returned through a hidden first argument,
   except for 16-byte integers and vectors.  */
static unsigned
win64_result_op (const ffi_type *type)
{
  unsigned op = win64_op (type);
  if (op != OP_REF)
    return op;
  return type->type >= TYPE_UINT128 && type->size == 16 ? OP_SSE128
                                                        : OP_RESULT;
}

static void
lower_win64_argument (struct lowering *lowering, const ffi_type *type,
                      unsigned arg)
{
  unsigned op = win64_op (type);
  unsigned position = lowering->gp_taken;
  if (scalar_op (type) == OP_NONE)
    lowering->only_scalars = false;
  if (op == OP_NONE)
    return;

  if (op == OP_REF)
    pass_by_address (lowering, arg, position < WIN64_POSITIONS);
  else if (position == WIN64_POSITIONS)
    move_to_stack (lowering, type, arg, 8);
  else
    {
      if (op_bank (op) == BANK_FP)
        lowering->fp_taken = lowering->gp_taken++;
      move_to_register (lowering, op, arg, 0);
    }
}

static bool
lower_win64 (const ffi_cif *cif, unsigned fixed,
             struct lowering *restrict lowering)
{
  (void)fixed;
  if (!is_known_to_win64 (cif->rtype))
    return false;
  lowering->stack_bytes = (size_t)WIN64_HOME_BYTES;
  lowering->result_first = win64_result_op (cif->rtype);
  lowering->gp_taken = lowering->result_first == OP_RESULT;

  for (unsigned arg = 0; arg < cif->nargs; arg++)
    {
      if (!is_known_to_win64 (cif->arg_types[arg]))
        return false;
      lower_win64_argument (lowering, cif->arg_types[arg], arg);
    }
  if (lowering->has_copies)
    place_copies (lowering, cif, 16);
  return true;
}

const struct abi ffiplan_win64 = {
  .lower = lower_win64,
  WIN64_ROUTINES,
  .most_moves = 2,
  .largest_scalar = 8,
  .home_bytes = WIN64_HOME_BYTES,
  .is_positional = true,
  .vector_op_prefix = "SSE",
  .argument_registers
  = { { "rcx", "rdx", "r8", "r9" }, { "xmm0", "xmm1", "xmm2", "xmm3" } },
  .result_registers = { "rax" },
  .result_address = "rcx",
};

#endif
