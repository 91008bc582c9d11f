/* Places arguments and results for AAPCS64.  */

#include "lower.h"
#include "classify.h"

#define BANK_REGISTERS 8
#define RESULT_REGISTER (REG_GP + 8)

struct placement
{
  struct lowering lowering;
  unsigned next_gp;
  unsigned next_fp;
  bool has_copies;
};

/* On the stack a value is aligned to 8 or 16, by its natural alignment.  */
static size_t
slot_alignment (const ffi_type *type)
{
  return scalar_op (type) == OP_NONE && ffiplan_natural_alignment (type) >= 16
             ? 16
             : 8;
}

/* Each member takes one vector register.  If they do not all fit, the value
   goes on the stack and the bank is closed.  */
static void
lower_homogeneous (struct placement *place, const ffi_type *type, unsigned arg,
                   unsigned op)
{
  size_t step = op_bytes (op);
  if (type->size > (BANK_REGISTERS - place->next_fp) * step)
    {
      place->next_fp = BANK_REGISTERS;
      move_to_stack (&place->lowering, type, arg, slot_alignment (type));
      return;
    }
  for (size_t offset = 0; offset < type->size; offset += step)
    move_to_register (&place->lowering, op, arg, offset,
                      REG_FP + place->next_fp++);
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
   stack and the bank is closed.  */
static void
lower_small (struct placement *place, const ffi_type *type, unsigned arg)
{
  size_t alignment = slot_alignment (type);
  if (alignment == 16)
    place->next_gp += place->next_gp % 2;
  if (type->size > (size_t)(BANK_REGISTERS - place->next_gp) * 8
      || is_small_float_vector (type))
    {
      place->next_gp = BANK_REGISTERS;
      move_to_stack (&place->lowering, type, arg, alignment);
      return;
    }
  for (size_t offset = 0; offset < type->size; offset += 8)
    move_to_register (&place->lowering, word_op (type->size - offset), arg,
                      offset, REG_GP + place->next_gp++);
}

/* Anything larger is copied, and the copy's address passed as a pointer.  */
static void
lower_large (struct placement *place, unsigned arg)
{
  struct lowering *lowering = &place->lowering;
  append_move (lowering, OP_STACK, arg, 0, REG_STACK);
  place->has_copies = true;
  if (place->next_gp < BANK_REGISTERS)
    move_to_register (lowering, OP_REF, arg, 0, REG_GP + place->next_gp++);
  else
    append_move (lowering, OP_REF, arg, reserve_stack (lowering, 8, 8),
                 REG_STACK);
}

/* The copies lie above the stack arguments, so they are placed last.  */
static void
place_copies (struct lowering *lowering, ffi_call_plan *plan)
{
  for (struct move *move = plan->moves; move < lowering->next; move++)
    if (move->op == OP_REF)
      {
        const ffi_type *type = plan->cif->arg_types[move->arg];
        move[-1].offset
            = (uint32_t)reserve_stack (lowering, type->size, type->alignment);
        if (move->reg != REG_STACK)
          move->offset = move[-1].offset;
      }
}

static bool
lower_argument (struct placement *place, const ffi_type *type, unsigned arg)
{
  unsigned op = scalar_op (type);
  if (op != OP_NONE)
    {
      unsigned *next
          = op_bank (op) == REG_FP ? &place->next_fp : &place->next_gp;
      if (*next < BANK_REGISTERS)
        move_to_register (&place->lowering, op, arg, 0,
                          op_bank (op) + (*next)++);
      else
        move_to_stack (&place->lowering, type, arg, 8);
      return true;
    }

  enum base base = ffiplan_classify (type);
  place->lowering.only_scalars = false;
  if (is_homogeneous (base))
    lower_homogeneous (place, type, arg, base_op (base));
  else if (base == BASE_OTHER && type->size <= 16)
    lower_small (place, type, arg);
  else if (base == BASE_OTHER)
    lower_large (place, arg);
  return base != BASE_UNKNOWN;
}

/* A result comes back in the registers that it would take as the first
   argument.  If it would be passed by reference, x8 says where it goes.  */
static bool
lower_result (struct lowering *lowering, const ffi_type *type,
              struct result *result)
{
  unsigned op = scalar_op (type);
  if (op != OP_NONE)
    {
      *result = (struct result){ (uint8_t)op, OP_NONE, 1 };
      return true;
    }

  enum base base = ffiplan_classify (type);
  *result = (struct result){ OP_NONE, OP_NONE, 0 };
  if (is_homogeneous (base))
    {
      result->first = (uint8_t)base_op (base);
      result->count = (uint8_t)(type->size / op_bytes (result->first));
      result->rest = result->count > 1 ? result->first : OP_NONE;
    }
  else if (base == BASE_OTHER && type->size <= 16)
    {
      result->first = (uint8_t)word_op (type->size);
      result->count = type->size > 8 ? 2 : 1;
      result->rest = (uint8_t)word_op (type->size > 8 ? type->size - 8 : 0);
    }
  else if (base == BASE_OTHER)
    {
      result->first = OP_RESULT;
      move_to_register (lowering, OP_RESULT, 0, 0, RESULT_REGISTER);
    }
  return base != BASE_UNKNOWN;
}

bool
ffiplan_lower (ffi_call_plan *plan)
{
  const ffi_cif *cif = plan->cif;
  struct placement place = { .lowering = begin_lowering (plan) };
  if (cif->abi != FFI_SYSV
      || !lower_result (&place.lowering, cif->rtype, &plan->result))
    return false;

  for (unsigned arg = 0; arg < cif->nargs; arg++)
    if (!lower_argument (&place, cif->arg_types[arg], arg))
      return false;
  if (place.has_copies)
    place_copies (&place.lowering, plan);
  return end_lowering (&place.lowering, plan);
}
