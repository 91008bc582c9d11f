/* The move list read backwards: where a closure finds its arguments.

   A closure's entry saves the argument registers in its frame, below the stack
   arguments.  The FRAME_ offsets come from the back end.  */

#include "backend.h"
#include "closure.h"
#include "routines.h"
#include "stack.h"
#include <string.h>

HOLD_OFFSET (ffi_call_plan_closure, entry, CLOSURE_ENTRY);
HOLD_OFFSET (ffi_call_plan_closure, cif, CLOSURE_CIF);
HOLD_OFFSET (ffi_call_plan_closure, fun, CLOSURE_FUN);
HOLD_OFFSET (ffi_call_plan_closure, user_data, CLOSURE_USER_DATA);
HOLD_OFFSET (ffi_call_plan_closure, nargs, CLOSURE_NARGS);
HOLD_OFFSET (ffi_call_plan_closure, words, CLOSURE_WORDS);
HOLD_OFFSET (ffi_call_plan_closure, go_entry, CLOSURE_GO_ENTRY);
HOLD_OFFSET (ffi_go_closure, cif, CLOSURE_CIF);
HOLD_OFFSET (ffi_go_closure, fun,
             offsetof (ffi_call_plan_closure, go_handler));
_Static_assert(sizeof (ffi_call_plan_closure) == CLOSURE_BYTES,
               "a closure has grown");

#pragma GCC visibility push(hidden)
extern const char ffiplan_closure_trap[];
extern const char ffiplan_closure_go[];
#pragma GCC visibility pop

void ffiplan_closure_gather (const ffi_call_plan_closure *closure,
                             void *rvalue, char *frame);

static size_t
frame_offset (const struct move *move)
{
  if (move->reg == REG_STACK)
    return FRAME_STACK + (size_t)move->offset;
  if (move->reg >= REG_FP)
    return FRAME_FP + 8 * (size_t)(move->reg - REG_FP);
  return FRAME_GP + 8 * (size_t)move->reg;
}

/* Called by the entries of ROW_GATHER: puts values together from their
   registers, then calls the handler.  */
void
ffiplan_closure_gather (const ffi_call_plan_closure *closure, void *rvalue,
                        char *frame)
{
  const ffi_call_plan *plan = closure->plan;
  _Alignas(
      LARGEST_IN_REGISTERS) char values[BANK_SIZE + 1][LARGEST_IN_REGISTERS];
  char *const nothing = values[BANK_SIZE];
  unsigned used = 0;

  size_t nargs = closure->cif->nargs;
  probe_stack (nargs * sizeof (void *));
  void **avalue = __builtin_alloca ((nargs + 1) * sizeof *avalue);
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
      if ((uintptr_t)avalue[i] & (type->alignment - 1U))
        avalue[i] = memcpy (ALIGNED_ALLOCA (type->size, type->alignment),
                            avalue[i], type->size);
    }
  closure->fun (closure->cif, rvalue, avalue, closure->user_data);
}

/* Notes the word of the frame at which each argument lies.  False unless each
   lies there whole, aligned and within reach.  */
static bool
point_at_arguments (ffi_call_plan_closure *closure, const ffi_call_plan *plan)
{
  const ffi_cif *cif = plan->cif;
  if (cif->nargs > CLOSURE_MAX_WORDS)
    return false;
  closure->nargs = cif->nargs;
  memset (closure->words, 0, sizeof closure->words);

  size_t words_missing = 0;
  for (unsigned i = 0; i < cif->nargs; i++)
    words_missing
        += cif->arg_types[i]->size ? (cif->arg_types[i]->size + 7) / 8 : 1;

  for (uint32_t i = 0; i < plan->move_count; i++)
    {
      const struct move *move = &plan->moves[i];
      if (move->op == OP_RESULT)
        continue;
      const ffi_type *type = cif->arg_types[move->arg];
      size_t start = frame_offset (move);
      if (move->op == OP_REF || type->alignment > 16)
        return false;
      if (move->reg == REG_STACK && start % type->alignment == 0)
        words_missing -= (type->size + 7) / 8;
      else if (type->alignment > 8 || move->offset % 8)
        return false;
      else
        {
          start -= move->offset;
          words_missing--;
        }

      uint8_t *word = &closure->words[move->arg];
      if (start / 8 > UINT8_MAX || (*word && *word != start / 8))
        return false;
      *word = (uint8_t)(start / 8);
    }
  return !words_missing;
}

static bool
fills_general_registers (const ffi_call_plan_closure *closure)
{
  for (unsigned i = 0; i < closure->nargs; i++)
    if (closure->words[i] != FRAME_GP / 8 + i)
      return false;
  return true;
}

static uint16_t
select_entry (ffi_call_plan_closure *closure, const ffi_call_plan *plan)
{
  unsigned result = result_pattern (plan->result);
  if (!point_at_arguments (closure, plan))
    return closure_routine (ROW_GATHER, 1, result);

  if (plan->gp_moves == closure->nargs && plan->move_count == closure->nargs
      && fills_general_registers (closure))
    {
      uint16_t direct = closure_routine (ROW_DIRECT, closure->nargs, result);
      if (direct)
        return direct;
    }
  return closure_routine (plan->fp_moves ? ROW_POINT : ROW_POINT_GP, 1,
                          result);
}

/* libffi hands a Go closure's handler the closure itself.  */
static void
call_from_libffi (ffi_cif *cif, void *rvalue, void **avalue, void *data)
{
  const ffi_call_plan_closure *closure = data;
  closure->fun (cif, rvalue, avalue, closure->user_data);
}

void *
ffiplan_closure_arm (ffi_call_plan_closure *closure, const ffi_call_plan *plan)
{
  if (is_fallback (plan))
    {
      /* A Go closure is libffi's closure without libffi's trampoline, which
         may be writable.  */
      ffi_go_closure go;
      if (ffi_prep_go_closure (&go, plan->cif, call_from_libffi) != FFI_OK)
        return NULL;
      closure->go_handler = go.fun;
      closure->go_entry = go.tramp;
      closure->entry = ffiplan_closure_go;
    }
  else
    {
      closure->plan = plan;
      closure->entry = routine_address (ffiplan_closure_code,
                                        select_entry (closure, plan));
    }
  return (char *)closure + closure->to_trampoline;
}

void
ffiplan_closure_disarm (ffi_call_plan_closure *closure)
{
  closure->entry = ffiplan_closure_trap;
}
