/* Picks the static routines that run a move list.  The ABI's table says which
   patterns have one.  */

#include "abi/abi.h"

#if FFIPLAN_NATIVE

HOLD_OFFSET (ffi_call_plan, stack_bytes, PLAN_STACK_BYTES);
HOLD_OFFSET (ffi_call_plan, first, PLAN_FIRST);
HOLD_OFFSET (ffi_call_plan, stack_align_log2, PLAN_STACK_ALIGN_LOG2);
HOLD_OFFSET (ffi_call_plan, moves, PLAN_MOVES);
HOLD_OFFSET (struct move, to, MOVE_TO);
HOLD_OFFSET (struct move, size, MOVE_SIZE);
HOLD_OFFSET (struct move, copy, MOVE_COPY);
HOLD_OFFSET (struct move, next, MOVE_NEXT);
_Static_assert(sizeof (struct move) == MOVE_BYTES, "a move has grown");

/* The stack that the entry's own caller leaves to it.  */
#ifdef _WIN32
#define INHERITED_STACK_BYTES 32
#else
#define INHERITED_STACK_BYTES 0
#endif

struct selection
{
  const struct routine_table *table;
  bool is_positional;
  bool after_result; /* its address takes the first general register */
  unsigned longest;  /* no stage may take more moves */

  /* Once grouped: the stack, then vector registers, then general ones.  */
  struct move *registers, *general, *end;
};

struct run
{
  unsigned length;
  uint16_t routine;
};

/* The routine of ROW for exactly these moves, or 0.  */
static inline uint16_t
match_moves (const struct routine_table *table, unsigned row,
             enum alphabet alphabet, const struct move *moves, unsigned length)
{
  unsigned radix = table->families[row][length].radix;
  unsigned pattern = 0;
  for (unsigned i = length; i-- > 0;)
    {
      unsigned digit = op_digit (moves[i].op, alphabet);
      if (digit >= radix)
        return 0;
      pattern = pattern * radix + digit;
    }
  return find_routine (table, row, length, pattern);
}

/* The thunk that does all the moves to registers, or 0.  The moves are
   still in the order of the arguments.  */
static inline uint16_t
find_thunk (const struct routine_table *table, unsigned row,
            const struct lowering *lowered)
{
  unsigned length = lowered->gp_moves + lowered->fp_moves;
  if (length > LONGEST_FAMILY)
    return 0;
  if (!lowered->only_scalars || lowered->moves + length != lowered->next)
    for (unsigned i = 0; i < length; i++)
      {
        const struct move *move = &lowered->moves[i];
        if (move->arg != i || move->offset || is_on_stack (move))
          return 0;
      }
  return match_moves (table, row, ALPHABET_MIXED, lowered->moves, length);
}

/* General registers go last, since the other stages work in them.  */
static void
group_moves (const struct selection *selection, struct move *moves)
{
  struct move gp[BANK_REGISTERS];
  struct move fp[BANK_REGISTERS];
  unsigned gp_moves = 0;
  unsigned fp_moves = 0;
  struct move *to = moves;

  for (const struct move *move = moves; move < selection->end; move++)
    if (is_on_stack (move))
      *to++ = *move;
    else if (move->to >= PLACE_FP && !selection->is_positional)
      fp[fp_moves++] = *move;
    else
      gp[gp_moves++] = *move;
  for (unsigned i = 0; i < fp_moves; i++)
    *to++ = fp[i];
  for (unsigned i = 0; i < gp_moves; i++)
    *to++ = gp[i];
}

/* The longest run from MOVE, and before END, that has a routine in ROW.  A run
   fills consecutive registers or words.  */
static struct run
longest_run (const struct selection *selection, unsigned row,
             const struct move *move, const struct move *end)
{
  const struct family *families = selection->table->families[row];
  enum alphabet alphabet = row_alphabet (row, selection->is_positional);
  bool may_have_gaps = !selection->is_positional || is_on_stack (move);
  unsigned length = 0;
  unsigned highest = 0;
  for (unsigned i = 0; i < selection->longest && move + i < end; i++)
    {
      if (may_have_gaps && move[i].to != move->to + 8 * i)
        break;
      unsigned digit = op_digit (move[i].op, alphabet);
      highest = digit > highest ? digit : highest;
      const struct family *family = &families[i + 1];
      if (highest < family->radix
          && (!family->is_final || move + i + 1 == end))
        length = i + 1;
    }
  return (struct run){ length, match_moves (selection->table, row, alphabet,
                                            move, length) };
}

/* One stage for every register, or a run of none.  */
static struct run
find_both_banks (const struct selection *selection)
{
  const struct move *last = selection->end - 1;
  unsigned length = (unsigned)(selection->end - selection->registers);
  if (length > selection->longest || last < selection->general
      || last->to != PLACE_GP + 8 * (size_t)(last - selection->general))
    return (struct run){ 0, 0 };
  return (struct run){ length, match_moves (selection->table, ROW_BOTH_BANKS,
                                            ALPHABET_MIXED,
                                            selection->registers, length) };
}

static struct run
select_stage (const struct selection *selection, const struct move *move)
{
  if (move->op == OP_STACK || move->op == OP_COPY)
    return (struct run){
      1, find_routine (selection->table, ROW_COPY, 1,
                       move->size <= LARGEST_EXACT_COPY ? move->size : 0)
    };
  if (move < selection->registers)
    return longest_run (selection, ROW_STACK, move, selection->registers);

  unsigned reg = register_at (move->to);
  if (move < selection->general)
    {
      struct run run = { 0, 0 };
      if (move == selection->registers)
        run = find_both_banks (selection);
      return run.routine ? run
                         : longest_run (selection, ROW_FP + reg, move,
                                        selection->general);
    }
  bool follows_result = selection->after_result && move == selection->general;
  return longest_run (selection,
                      follows_result ? ROW_AFTER_RESULT : ROW_GP + reg, move,
                      selection->end);
}

/* The frame that also makes the first moves to the stack, or a run of none. */
static struct run
find_opening_frame (const struct selection *selection, const struct move *move)
{
  if (op_bank (move->op) == BANK_GP)
    return selection->registers < selection->end ? longest_run (
               selection, ROW_PUSH_FRAME, move, selection->registers)
                                                 : (struct run){ 0, 0 };
  return (struct run){
    1, find_routine_if_any (selection->table, ROW_COPY_FRAME, 1, move->size)
  };
}

/* Links stages for the moves from MOVE to END, the first at LINK, and LAST
   after them.  */
static void
link_stages (const struct selection *selection, uint16_t *link,
             struct move *move, const struct move *end, uint16_t last)
{
  while (move < end)
    {
      struct run run = select_stage (selection, move);
      *link = run.routine;
      move += run.length;
      link = &move[-1].next;
    }
  *link = last;
}

/* Links what runs inside a frame, if there is one, from PLAN->first.  A THUNK
   does the registers' share.  Returns whether that includes the frame.  */
static bool
select_stages (const struct selection *selection, ffi_call_plan *plan,
               uint16_t thunk, bool may_open)
{
  uint16_t last = (uint16_t)(selection->general - selection->registers);
  const struct move *end = selection->end;
  if (thunk && (selection->registers < end || selection->after_result))
    {
      last = thunk;
      end = selection->registers;
    }
  else if (selection->after_result && selection->general == end)
    last = find_routine (selection->table, ROW_RESULT_ALONE, 1, last);

  struct move *move = plan->moves;
  uint16_t *link = &plan->first;
  if (may_open && !plan->stack_align_log2 && move < selection->registers)
    {
      struct run opening = find_opening_frame (selection, move);
      if (opening.routine)
        {
          plan->first = opening.routine;
          move += opening.length;
          link = &move[-1].next;
        }
    }
  link_stages (selection, link, move, end, last);
  return link != &plan->first;
}

/* Leaves a scalar result to ffi_call_plan_invoke, and returns the pattern of
   what a frame must store: 0 for nothing.  */
static unsigned
share_result (ffi_call_plan *plan, const struct lowering *lowered)
{
  struct result result
      = make_result (lowered->result_first, lowered->result_rest,
                     (uint32_t)plan->cif->rtype->size);
  if (!is_stored_inline (result, is_composite (plan->cif->rtype)))
    return result_pattern (result);

  const struct op_facts *op = op_facts (result.first);
  if (op->bank == BANK_FP)
    plan->result_form = op->bytes;
  else
    {
      plan->result_mask = UINT64_MAX >> (64 - 8 * op->bytes);
      plan->result_form
          = op->is_signed ? (uint32_t)(plan->result_mask / 2 + 1) : 0;
    }
  return result_pattern (make_result (OP_NONE, OP_NONE, 0));
}

/* Kept out of line, for the sake of the plans that are one thunk.  */
__attribute__ ((noinline)) static uint16_t
select_frame_and_stages (const struct abi *abi, ffi_call_plan *plan,
                         const struct lowering *lowered, unsigned result)
{
  const struct routine_table *table = abi->routines;
  unsigned in_registers = lowered->gp_moves + lowered->fp_moves;
  unsigned in_vectors = abi->is_positional ? 0 : lowered->fp_moves;
  struct selection selection = {
    .table = table,
    .is_positional = abi->is_positional,
    .after_result = lowered->result_first == OP_RESULT
                    && table->families[ROW_RESULT_ALONE][1].radix,
    .longest
    = plan->cif->nargs > UINT16_MAX ? LONGEST_FAR_STAGE : LONGEST_FAMILY,
    .registers = lowered->next - in_registers,
    .general = lowered->next - in_registers + in_vectors,
    .end = lowered->next,
  };
  uint16_t thunk = find_thunk (
      table, selection.after_result ? ROW_RESULT_THUNK : ROW_THUNK, lowered);
  if (in_registers
      && (selection.registers > plan->moves
          || (in_vectors && in_vectors < in_registers)))
    group_moves (&selection, plan->moves);

  bool needs_stack = plan->stack_bytes > INHERITED_STACK_BYTES;
  bool has_frame
      = select_stages (&selection, plan, thunk, needs_stack && !result);

  /* A frame cannot call the callee itself.  */
  if (plan->first <= LINK_TO_CALLEE)
    plan->first = thunk;
  if (has_frame || (!needs_stack && !result))
    return plan->first;
  return find_routine (table, needs_stack ? ROW_STACK_FRAME : ROW_FRAME, 1,
                       result);
}

void
ffiplan_select (const struct abi *abi, ffi_call_plan *plan,
                const struct lowering *lowered)
{
  unsigned result = share_result (plan, lowered);
  uint16_t entry = 0;
  if (!result && plan->stack_bytes == abi->home_bytes)
    entry = find_thunk (
        abi->routines,
        abi->home_bytes > INHERITED_STACK_BYTES ? ROW_HOME_THUNK : ROW_THUNK,
        lowered);
  if (!entry)
    entry = select_frame_and_stages (abi, plan, lowered, result);
  plan->entry = (plan_entry *)routine_address (abi->code, entry);
}

#endif
