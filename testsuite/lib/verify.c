/* Checks a move list against its signature, by rules that hold for every ABI.
   It is linked into each test program.  */

#include "plan/plan.h"

const char *plan_fault (const ffi_call_plan *plan);

#if FFIPLAN_NATIVE

static const char *
source_fault (const ffi_call_plan *plan, const struct move *move)
{
  if (move->arg >= plan->cif->nargs)
    return "there is no such argument";
  const ffi_type *type = plan->cif->arg_types[move->arg];
  if (type->type == FFI_TYPE_VOID)
    return "a void argument is moved";
  if (move->op == OP_STACK || move->op == OP_COPY)
    return move->offset || move->size != type->size ? "a copy is not whole"
                                                    : NULL;
  if (op_bank (move->op) == BANK_NONE)
    return "an op of results moves an argument";
  if (move->op == OP_REF)
    return NULL;
  if (move->size != op_bytes (move->op))
    return "the size is not the op's";
  return move->offset + move->size > type->size ? "it reads past the value"
                                                : NULL;
}

/* TAKEN has a bit for each register that an earlier move filled.  */
static const char *
register_fault (const ffi_call_plan *plan, const struct move *move,
                unsigned *taken)
{
  bool is_vector = move->to >= PLACE_FP;
  if (move->to % 8 || move->to >= PLACE_FP + 8 * BANK_REGISTERS)
    return "there is no such register";
  if (op_bank (move->op) != (is_vector ? BANK_FP : BANK_GP))
    return "the register is of another bank";
  if (register_at (move->to) >= (is_vector ? plan->fp_taken : plan->gp_taken))
    return "the register does not count as taken";
  if (*taken & 1U << move->to / 8)
    return "a register is filled twice";
  *taken |= 1U << move->to / 8;
  return NULL;
}

/* FILLED is the place where the earlier moves to the stack ended.  */
static const char *
stack_fault (const ffi_call_plan *plan, const struct move *move,
             size_t *filled)
{
  size_t stored = op_bank (move->op) == BANK_GP ? 8 : move->size;
  if (op_bank (move->op) == BANK_FP)
    return "a vector op goes to the stack";
  if (move->to < *filled)
    return "moves to the stack overlap, or are out of order";
  if (move->to + stored > PLACE_STACK + (size_t)plan->stack_bytes)
    return "it writes past the stack area";
  *filled = move->to + (move->op == OP_REF ? stored : move->size);
  return NULL;
}

/* Copies are in the order of their arguments.  */
static const char *
reference_fault (const ffi_call_plan *plan)
{
  const struct move *end = plan->moves + plan->move_count;
  const struct move *copies = plan->moves;
  while (copies < end && copies->op != OP_COPY)
    copies++;
  size_t count = 0;
  while (copies + count < end && copies[count].op == OP_COPY)
    count++;

  size_t references = 0;
  for (const struct move *move = plan->moves; move < end; move++)
    if (move->op == OP_REF)
      {
        size_t low = 0;
        for (size_t high = count; low < high;)
          if (copies[(low + high) / 2].arg < move->arg)
            low = (low + high) / 2 + 1;
          else
            high = (low + high) / 2;
        if (low == count || copies[low].arg != move->arg
            || copies[low].to != move->copy)
          return "a REF is not to its argument's copy";
        references++;
      }
  return references == count ? NULL : "a copy has no REF";
}

static const char *
result_fault (const ffi_call_plan *plan)
{
  struct result result = plan_result (plan);
  const ffi_type *type = plan->cif->rtype;
  if (type->type == FFI_TYPE_VOID)
    return result.first != OP_NONE ? "a void result is moved" : NULL;
  if (plan->result_size != type->size)
    return "the result's size is not its type's";
  size_t last = result.count > 1 ? result.rest : result.first;
  if (result.count
      && (result.count - 1U) * op_bytes (result.first) + op_bytes (last)
             > type->size)
    return "the result's pieces overrun it";
  return result.count > MOST_PIECES ? "the result has too many pieces" : NULL;
}

/* What is wrong with PLAN, or NULL.  */
const char *
plan_fault (const ffi_call_plan *plan)
{
  if (is_fallback (plan))
    return plan->move_count ? "a fallback plan has moves" : NULL;
  if (plan->stack_bytes % 16)
    return "the stack area is not a multiple of 16";
  if (plan->stack_bytes > PLAIN_STACK_BYTES && !plan->stack_align_log2)
    return "the stack area is too large for a plain frame";

  unsigned taken = 0;
  size_t filled = PLACE_STACK;
  for (const struct move *move = plan->moves;
       move < plan->moves + plan->move_count; move++)
    {
      const char *fault = source_fault (plan, move);
      if (!fault && is_on_stack (move) && taken)
        fault = "a move to the stack follows one to a register";
      if (!fault)
        fault = is_on_stack (move) ? stack_fault (plan, move, &filled)
                                   : register_fault (plan, move, &taken);
      if (fault)
        return fault;
    }
  const char *fault = reference_fault (plan);
  return fault ? fault : result_fault (plan);
}

#else

const char *
plan_fault (const ffi_call_plan *plan)
{
  return is_fallback (plan) ? NULL : "a plan is native with no back end";
}

#endif
