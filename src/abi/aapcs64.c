/* Places arguments and results for AAPCS64, and for Apple's variant of it.  */

#include "abi/aapcs64-classify.h"
#include "abi/lowering.h"

#if FFIPLAN_NATIVE

/* Apple skips no register for alignment, and packs the stack.  */
enum variant
{
  VARIANT_STANDARD,
  VARIANT_APPLE,
  VARIANT_APPLE_VARIADIC /* an argument after the fixed ones: whole words */
};

/* 8 or 16.  The standard goes by the alignment of a struct's members.  */
static size_t
slot_alignment (const ffi_type *type, enum variant variant)
{
  size_t alignment = variant == VARIANT_STANDARD
                         ? ffiplan_natural_alignment (type)
                         : passing_alignment (type);
  return alignment >= 16 ? 16 : 8;
}

/* Each member takes one vector register.  If they do not all fit, the value
   goes on the stack and the bank is closed.  */
static void
lower_homogeneous (struct lowering *lowering, const ffi_type *type,
                   unsigned arg, unsigned op, enum variant variant)
{
  size_t step = op_bytes (op);
  if (type->size > (BANK_REGISTERS - lowering->fp_taken) * step)
    {
      lowering->fp_taken = BANK_REGISTERS;
      move_to_stack (
          lowering, type, arg,
          variant == VARIANT_APPLE ? step : slot_alignment (type, variant));
      return;
    }
  for (size_t offset = 0; offset < type->size; offset += step)
    move_to_register (lowering, op, arg, offset);
}

/* gcc gives no general register to a vector of floats, even to one that is too
   small for a vector register.  */
static bool
is_small_float_vector (const ffi_type *type)
{
  return type->type == TYPE_VECTOR && type->elements && type->elements[0]
         && type->elements[0]->type == FFI_TYPE_FLOAT;
}

/* Up to 16 bytes take general registers as if loaded from memory, starting at
   an even one if aligned to 16.  If they do not all fit, the value goes on the
   stack, in whole words, and the bank is closed.  */
static void
lower_small (struct lowering *lowering, const ffi_type *type, unsigned arg,
             enum variant variant)
{
  size_t alignment = slot_alignment (type, variant);
  bool is_standard = variant == VARIANT_STANDARD;
  if (is_standard && alignment == 16)
    lowering->gp_taken += lowering->gp_taken % 2;
  if (type->size > (size_t)(BANK_REGISTERS - lowering->gp_taken) * 8
      || (is_standard && is_small_float_vector (type)))
    {
      /* Apple passes a vector of up to 4 bytes as an int.  */
      if (variant == VARIANT_APPLE && type->type == TYPE_VECTOR)
        alignment = 4;
      lowering->gp_taken = BANK_REGISTERS;
      move_to_stack (lowering, type, arg, alignment);
      reserve_stack (lowering, 0, alignment < 8 ? alignment : 8);
      return;
    }
  for (size_t offset = 0; offset < type->size; offset += 8)
    move_to_register (lowering, word_op (type->size - offset), arg, offset);
}

static inline bool
lower_aapcs64_argument (struct lowering *lowering, const ffi_type *type,
                        unsigned arg, enum variant variant)
{
  unsigned op = scalar_op (type);
  if (op != OP_NONE)
    {
      if ((op_bank (op) == BANK_FP ? lowering->fp_taken : lowering->gp_taken)
          < BANK_REGISTERS)
        move_to_register (lowering, op, arg, 0);
      else
        move_to_stack (lowering, type, arg,
                       variant == VARIANT_APPLE ? op_bytes (op) : 8);
      return true;
    }

  enum base base = ffiplan_classify_aapcs64 (type);
  lowering->only_scalars = false;
  if (is_homogeneous (base))
    lower_homogeneous (lowering, type, arg, base_op (base), variant);
  else if (base == BASE_OTHER && type->size <= 16)
    lower_small (lowering, type, arg, variant);
  else if (base == BASE_OTHER)
    pass_by_address (lowering, arg, lowering->gp_taken < BANK_REGISTERS);
  return base != BASE_UNKNOWN;
}

/* A result comes back in the registers that it would take as the first
   argument.  If it would be passed by address, x8 says where it goes.  */
static bool
lower_aapcs64_result (struct lowering *lowering, const ffi_type *type)
{
  lowering->result_first = scalar_op (type);
  if (lowering->result_first != OP_NONE)
    return true;

  enum base base = ffiplan_classify_aapcs64 (type);
  if (is_homogeneous (base))
    {
      lowering->result_first = base_op (base);
      if (type->size > op_bytes (base_op (base)))
        lowering->result_rest = base_op (base);
    }
  else if (base == BASE_OTHER && type->size <= 16)
    {
      lowering->result_first = word_op (type->size);
      lowering->result_rest = word_op (type->size > 8 ? type->size - 8 : 0);
    }
  else if (base == BASE_OTHER)
    lowering->result_first = OP_RESULT;
  return base != BASE_UNKNOWN;
}

static inline bool
lower_variant (const ffi_cif *cif, unsigned fixed,
               struct lowering *restrict lowering, enum variant variant)
{
  if (!lower_aapcs64_result (lowering, cif->rtype))
    return false;

  for (unsigned arg = 0; arg < cif->nargs; arg++)
    {
      if (variant == VARIANT_APPLE && arg == fixed)
        {
          variant = VARIANT_APPLE_VARIADIC;
          lowering->gp_taken = lowering->fp_taken = BANK_REGISTERS;
        }
      if (!lower_aapcs64_argument (lowering, cif->arg_types[arg], arg,
                                   variant))
        return false;
    }

  /* A packed value is stored as a word too, so the last one spills over.  */
  if (variant != VARIANT_STANDARD && lowering->stack_bytes)
    lowering->stack_bytes += 7;
  if (lowering->has_copies)
    place_copies (lowering, cif, 8);
  return true;
}

static bool
lower_aapcs64 (const ffi_cif *cif, unsigned fixed,
               struct lowering *restrict lowering)
{
  return lower_variant (cif, fixed, lowering, VARIANT_STANDARD);
}

static bool
lower_apple_arm64 (const ffi_cif *cif, unsigned fixed,
                   struct lowering *restrict lowering)
{
  return lower_variant (cif, fixed, lowering, VARIANT_APPLE);
}

#define BOTH_VARIANTS                                                         \
  AAPCS64_ROUTINES,                                                           \
      .most_moves = 4, .largest_scalar = 16, .vector_op_prefix = "FP",        \
      .argument_registers                                                     \
      = { { "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7" },                 \
          { "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7" } },               \
      .result_registers = { "x0", "x1" }, .result_address = "x8"

const struct abi ffiplan_aapcs64 = { .lower = lower_aapcs64,
                                     .has_variadic_registers = true,
                                     BOTH_VARIANTS };
const struct abi ffiplan_apple_arm64
    = { .lower = lower_apple_arm64, BOTH_VARIANTS };

#endif
