/* Picks the static routines that run a move list.  The back end's tables say
   which patterns have one.  */

#include "backend.h"
#include "routines.h"

#define LONGEST_RUN (FAMILY_LENGTHS - 1)

/* Thunks load both banks, so their digits put floats before narrow ints.  */
static unsigned
thunk_digit (unsigned op)
{
  static const uint8_t digits_from_1[OP_COUNT] = {
    [OP_GP64] = 1,  [OP_SE32] = 2,  [OP_ZE32] = 3,
    [OP_SSE64] = 4, [OP_SSE32] = 5, [OP_SE16] = 6,
    [OP_ZE16] = 7,  [OP_SE8] = 8,   [OP_ZE8] = 9,
  };
  return digits_from_1[op] - 1U;
}

/* The thunk that does every move to a register, or 0.  The moves are still in
   the order of the arguments.  */
static uint16_t
find_thunk (const ffi_call_plan *plan)
{
  unsigned length = (unsigned)plan->gp_moves + plan->fp_moves;
  if (length > LONGEST_RUN)
    return 0;

  unsigned radix = ffiplan_call_families[ROW_THUNK][length].radix;
  unsigned pattern = 0;
  for (unsigned i = length; i-- > 0;)
    {
      const struct move *move = &plan->moves[i];
      unsigned digit = thunk_digit (move->op);
      if (digit >= radix || move->arg != i || move->offset
          || move->reg == REG_STACK)
        return 0;
      pattern = pattern * radix + digit;
    }
  return call_routine (ROW_THUNK, length, pattern);
}

/* General registers go last, since the other stages work in them.  */
static void
group_moves (ffi_call_plan *plan)
{
  struct move gp[BANK_SIZE];
  struct move fp[BANK_SIZE];
  unsigned gp_moves = 0;
  unsigned fp_moves = 0;
  struct move *to = plan->moves;

  for (uint32_t i = 0; i < plan->move_count; i++)
    {
      const struct move *move = &plan->moves[i];
      if (move->reg == REG_STACK)
        *to++ = *move;
      else if (move->reg >= REG_FP)
        fp[fp_moves++] = *move;
      else
        gp[gp_moves++] = *move;
    }
  for (unsigned i = 0; i < fp_moves; i++)
    *to++ = fp[i];
  for (unsigned i = 0; i < gp_moves; i++)
    *to++ = gp[i];
}

static unsigned
stage_digit (const struct move *move)
{
  return (move->reg & REG_FP) ? move->op - (unsigned)OP_SSE64 : move->op;
}

/* A stage loads consecutive registers, or fills consecutive stack words.  */
static bool
continues_run (const struct move *move)
{
  const struct move *previous = move - 1;
  if (move->reg != REG_STACK)
    return move->reg == previous->reg + 1;
  return move->offset == previous->offset + 8;
}

struct run
{
  unsigned length;
  uint16_t routine;
};

/* The longest run from MOVE that has a routine in ROW.  */
static struct run
longest_run (unsigned row, const struct move *move, const struct move *end)
{
  const struct family *families = ffiplan_call_families[row];
  unsigned length = 0;
  unsigned highest = 0;
  for (unsigned i = 0; i < LONGEST_RUN && move + i < end; i++)
    {
      if (i && !continues_run (&move[i]))
        break;
      unsigned digit = stage_digit (&move[i]);
      highest = digit > highest ? digit : highest;
      if (highest < families[i + 1].radix)
        length = i + 1;
    }

  unsigned pattern = 0;
  for (unsigned i = length; i-- > 0;)
    pattern = pattern * families[length].radix + stage_digit (&move[i]);
  return (struct run){ length, call_routine (row, length, pattern) };
}

static struct run
select_stage (const struct move *move, const struct move *end,
              const ffi_cif *cif)
{
  if (move->op == OP_STACK)
    {
      size_t size = cif->arg_types[move->arg]->size;
      bool exact = size < ffiplan_call_families[ROW_COPY][1].radix;
      return (struct run){ 1, call_routine (ROW_COPY, 1,
                                            exact ? (unsigned)size : 0) };
    }
  if (move->op != OP_RESULT)
    return longest_run (move->reg, move, end);

  struct run run = longest_run (ROW_AFTER_RESULT, move + 1, end);
  run.length++;
  return run;
}

/* Links the stages from PLAN->first.  A THUNK does the registers' share.  */
static void
select_stages (ffi_call_plan *plan, struct run first, uint16_t thunk)
{
  struct move *move = plan->moves + first.length;
  const struct move *end
      = plan->moves + (thunk ? stack_moves (plan) : plan->move_count);
  uint16_t *link = first.length ? &move[-1].next : &plan->first;

  plan->first = first.routine;
  while (move < end)
    {
      struct run run = select_stage (move, end, plan->cif);
      *link = run.routine;
      move += run.length;
      link = &move[-1].next;
    }
  *link = thunk && plan->move_count > stack_moves (plan) ? thunk
                                                         : plan->fp_moves;
}

/* The entry that also does every move to the stack, or a run of none.  */
static struct run
find_push_entry (const ffi_call_plan *plan)
{
  uint32_t count = stack_moves (plan);
  struct run run
      = longest_run (ROW_PUSH_ENTRY, plan->moves, plan->moves + count);
  bool fits = run.length == count && !plan->stack_align_log2
              && plan->move_count > count;
  return fits ? run : (struct run){ 0, 0 };
}

/* Leaves a scalar result to ffi_call_plan_invoke, and returns what the entry
   must store itself.  */
static struct result
share_result (ffi_call_plan *plan)
{
  static const struct
  {
    ffi_arg mask;
    uint32_t form;
  } extensions[OP_COUNT] = {
    [OP_GP64] = { UINT64_MAX, 0 },      [OP_SE32] = { UINT32_MAX, 0x80000000 },
    [OP_ZE32] = { UINT32_MAX, 0 },      [OP_SE16] = { UINT16_MAX, 0x8000 },
    [OP_ZE16] = { UINT16_MAX, 0 },      [OP_SE8] = { UINT8_MAX, 0x80 },
    [OP_ZE8] = { UINT8_MAX, 0 },        [OP_SSE64] = { 0, sizeof (double) },
    [OP_SSE32] = { 0, sizeof (float) },
  };
  unsigned op = plan->result.first;
  bool narrow_struct
      = op > OP_GP64 && op < OP_SSE64 && is_composite (plan->cif->rtype);
  if (narrow_struct || plan->result.count > 1)
    op = OP_NONE;

  plan->result_mask = extensions[op].mask;
  plan->result_form = extensions[op].form;
  return plan->result_mask || plan->result_form
             ? (struct result){ OP_NONE, OP_NONE, 0 }
             : plan->result;
}

void
ffiplan_select (ffi_call_plan *plan)
{
  uint16_t entry = find_thunk (plan);
  if (plan->gp_moves != plan->move_count && plan->fp_moves != plan->move_count)
    group_moves (plan);

  struct result result = share_result (plan);
  bool needs_entry = result.first != OP_NONE || result.count;
  if (entry && !plan->stack_bytes)
    plan->first = needs_entry ? entry : 0;
  else
    {
      struct run first = { 0, 0 };
      if (plan->stack_bytes && !needs_entry)
        {
          first = find_push_entry (plan);
          needs_entry = !first.length;
        }
      select_stages (plan, first, entry);
      entry = plan->first;
    }

  if (needs_entry)
    entry = call_routine (plan->stack_bytes ? ROW_STACK_ENTRY : ROW_ENTRY, 1,
                          result_pattern (result));
  plan->entry = (plan_entry *)routine_address (ffiplan_call_code, entry);
}
