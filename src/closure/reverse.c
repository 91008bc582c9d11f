/* The move list read backwards: where a closure finds its arguments.

   A closure's entry saves the argument registers in its frame, below the stack
   arguments.  offsets.h has its layout.  */

#include "backend.h"
#include "closure/closure.h"
#include "plan/stack.h"
#include "routines.h"
#include <string.h>

HOLD_OFFSET (ffi_call_plan_closure, entry, CLOSURE_ENTRY);
HOLD_OFFSET (ffi_call_plan_closure, cif, CLOSURE_CIF);
HOLD_OFFSET (ffi_call_plan_closure, fun, CLOSURE_FUN);
HOLD_OFFSET (ffi_call_plan_closure, user_data, CLOSURE_USER_DATA);
HOLD_OFFSET (ffi_call_plan_closure, words, CLOSURE_WORDS);
HOLD_OFFSET (ffi_call_plan_closure, go_entry, CLOSURE_GO_ENTRY);
_Static_assert(sizeof (ffi_call_plan_closure) == CLOSURE_BYTES,
               "a closure has grown");

void ffiplan_closure_gather (const ffi_call_plan_closure *closure,
                             void *rvalue, char *frame);

static size_t
frame_offset (const struct move *move)
{
  return FRAME_REGISTERS + 8 * (size_t)move->reg
         + (move->reg == REG_STACK ? move->offset : 0);
}

/* A binding that presets a size may leave the alignment 0.  */
static bool
is_misaligned (uintptr_t address, const ffi_type *type)
{
  return type->alignment && address & (type->alignment - 1U);
}

/* Called by the entries of ROW_GATHER: puts values together from their
   registers, then calls the handler.  */
void
ffiplan_closure_gather (const ffi_call_plan_closure *closure, void *rvalue,
                        char *frame)
{
  const ffi_call_plan *plan = closure->plan;
  char values[BANK_SIZE + 1][LARGEST_IN_REGISTERS]
      __attribute__ ((aligned (LARGEST_IN_REGISTERS)));
  char *const nothing = values[BANK_SIZE];
  unsigned used = 0;

  size_t nargs = closure->cif->nargs;
  probe_stack (nargs * sizeof (void *));
  void **avalue = __builtin_alloca ((nargs + 1) * sizeof *avalue);
  if (plan->only_scalars && plan->result.first != OP_RESULT)
    {
      for (const struct move *move = plan->moves; move < plan->moves + nargs;
           move++)
        avalue[move->arg]
            = frame + FRAME_REGISTERS + 8 * (size_t)move->reg + move->offset;
      closure->fun (closure->cif, rvalue, avalue, closure->user_data);
      return;
    }

  for (size_t i = 0; i < nargs; i++)
    avalue[i] = nothing;

  for (uint32_t i = 0; i < plan->move_count; i++)
    {
      const struct move *move = &plan->moves[i];
      char *from = frame + frame_offset (move);
      void **value = &avalue[move->arg];
      if (move->op == OP_REF)
        memcpy (value, from, sizeof *value);
      else if (move->reg == REG_STACK)
        *value = from;
      else if (move->op != OP_RESULT)
        {
          if (*value == nothing)
            *value = values[used++];
          char *to = (char *)*value + move->offset;
          memcpy (to, from, 8);
          if (move->op == OP_SSE128)
            memcpy (to + 8, from + (FRAME_FP_HIGH - FRAME_FP), 8);
        }
    }

  /* An ABI may give a value in memory less alignment than its type has.  */
  for (size_t i = 0; !MEMORY_ARGUMENTS_ALIGNED && i < nargs; i++)
    {
      const ffi_type *type = closure->cif->arg_types[i];
      if (is_misaligned ((uintptr_t)avalue[i], type))
        avalue[i] = memcpy (ALIGNED_ALLOCA (type->size, type->alignment),
                            avalue[i], type->size);
    }
  closure->fun (closure->cif, rvalue, avalue, closure->user_data);
}

/* Whether MOVE and the ones after it, to the next registers, carry all of its
   argument, which then lies whole and aligned in the frame.  */
static bool
starts_whole_argument (const struct move *move, const struct move *end,
                       const ffi_type *type)
{
  if (type->alignment > 16 || is_misaligned (frame_offset (move), type))
    return false;
  if (move->reg == REG_STACK)
    return true;

  for (unsigned word = 0; 8 * (size_t)word < type->size; word++)
    if (move + word == end || move[word].arg != move->arg
        || move[word].offset != 8 * word || move[word].reg != move->reg + word)
      return false;
  return true;
}

static bool
can_point_at_arguments (const ffi_call_plan *plan)
{
  const ffi_cif *cif = plan->cif;
  if (cif->nargs > MOST_POINTED_AT
      || FRAME_BYTES + plan->stack_bytes > 8 * (UINT8_MAX - 2))
    return false;
  if (plan->only_scalars)
    return true;

  unsigned whole = 0;
  const struct move *end = plan->moves + plan->move_count;
  for (const struct move *move = plan->moves; move < end; move++)
    if (move->op == OP_REF || move->offset % 8)
      return false;
    else if (move->op != OP_RESULT)
      whole += starts_whole_argument (move, end, cif->arg_types[move->arg]);
  return whole == cif->nargs;
}

static uint16_t
select_entry (ffi_call_plan_closure *closure, const ffi_call_plan *plan)
{
  unsigned result = result_pattern (plan->result);
  if (!can_point_at_arguments (plan))
    {
      closure->plan = plan;
      return closure_routine (ROW_GATHER, 1, result);
    }

  /* Each argument has a move, so equal counts mean one register each.  */
  unsigned nargs = plan->cif->nargs;
  if (plan->move_count == nargs && plan->gp_moves == nargs)
    {
      uint16_t direct = closure_routine (ROW_DIRECT, nargs, result);
      if (direct)
        return direct;
    }

  /* Going backwards leaves an argument of several moves with its first.  */
  for (const struct move *move = plan->moves + plan->move_count;
       move-- > plan->moves;)
    if (move->op != OP_RESULT)
      closure->words[move->arg] = (uint8_t)(frame_offset (move) / 8);
  return closure_routine (plan->fp_moves ? ROW_POINT : ROW_POINT_GP, 1,
                          result);
}

void
ffiplan_closure_select (ffi_call_plan_closure *closure,
                        const ffi_call_plan *plan, bool is_variadic)
{
  (void)is_variadic;
  closure->entry
      = routine_address (ffiplan_closure_code, select_entry (closure, plan));
}
