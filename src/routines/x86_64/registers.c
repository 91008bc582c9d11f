/* Thunks, and the stages that load registers.

   The last routine of a plan jumps to fn, which returns to whoever called the
   first.  Stages of general registers overwrite the entry's arguments, so they
   come last, and keep the plan in %rax, fn in %r11 and avalue in %r10.  */

#include "routines/x86_64/x86_64.h"

/* Microsoft's variadic callees read a float from the general register.  */
static void
load_float_by_position (unsigned op, struct address from, unsigned position,
                        const struct reg *to)
{
  load_vector (op, from, position);
  load_gp (op, from, to, NULL);
}

static void
load_vectors (const struct routine *routine, unsigned count, unsigned first)
{
  const struct reg *plan = entry_reg (routine, PLAN);
  for (unsigned i = 0; i < count; i++)
    {
      locate_argument (routine, i, plan, entry_reg (routine, AVALUE), &rax);
      emit ("movzbl %d(%s),%%r10d", move_field (i, MOVE_OFFSET), plan->q);
      load_vector (routine->ops[i], (struct address){ 0, rax.q, r10.q },
                   first + i);
    }
}

void
x86_fp_stage (const struct routine *routine)
{
  load_vectors (routine, routine->line->length, routine->line->first_register);
  next_stage (routine, "jmp");
}

/* Does the INDEXth move from %rax.  */
static void
load_argument_register (const struct routine *routine, unsigned op,
                        unsigned index, unsigned reg)
{
  const struct reg *to = foreign_of (routine)->arguments[reg];
  struct address from = { 0, to->q, NULL };
  if (op == OP_REF)
    {
      emit ("movl %d(%%rax),%s", move_field (index, MOVE_COPY), to->l);
      emit ("leaq %d(%%rsp,%s),%s", 8 - PLACE_STACK, to->q, to->q);
      return;
    }

  locate_argument (routine, index, &rax, &r10, to);
  if (routine->set->is_positional)
    {
      if (op_bank (op) == BANK_FP)
        load_float_by_position (op, from, reg, to);
      else
        load_gp (op, from, to, NULL);
      return;
    }

  const struct reg *spare = to == &r9 ? &r10 : &r9;
  emit ("movzbl %d(%%rax),%s", move_field (index, MOVE_OFFSET), spare->l);
  from.index = spare->q;
  load_gp (op, from, to, spare);
}

/* Also writes the stages after a result's address, and of both banks.  */
void
x86_gp_stage (const struct routine *routine)
{
  const struct line *line = routine->line;
  unsigned index = 0;
  while (line->kind == ROW_BOTH_BANKS
         && op_bank (routine->ops[index]) == BANK_FP)
    index++;
  load_vectors (routine, index, 0);

  unsigned reg = line->first_register;
  if (!reg)
    {
      emit ("movq %s,%%rax", entry_reg (routine, PLAN)->q);
      emit ("movq %s,%%r11", entry_reg (routine, FN)->q);
      emit ("movq %s,%%r10", entry_reg (routine, AVALUE)->q);
    }
  if (line->kind == ROW_AFTER_RESULT)
    emit ("movq %s,%s", entry_reg (routine, RVALUE)->q,
          foreign_of (routine)->arguments[reg++]->q);
  for (; index < line->length; index++)
    load_argument_register (routine, routine->ops[index], index, reg++);

  int link = move_field (line->length - 1, MOVE_NEXT);
  if (line->ending == FINAL || line->kind == ROW_BOTH_BANKS)
    {
      if (foreign_of (routine)->counts_vectors)
        emit ("movzwl %d(%%rax),%%eax", link);
      emit ("jmp *%%r11");
      return;
    }
  emit ("movzwl %d(%%rax),%%r8d", link);
  emit ("addq $%u,%%rax", line->length * MOVE_BYTES);
  locate_routine (&r8, &r9);
  emit ("cmpl $%d,%%r8d", LINK_TO_CALLEE);
  emit ("cmovbeq %%r11,%%r9\ncmovbeq %%r8,%%rax\njmp *%%r9");
}

static void
count_vectors (const struct routine *routine, unsigned count)
{
  if (!foreign_of (routine)->counts_vectors)
    return;
  if (count)
    emit ("movl $%u,%%eax", count);
  else
    emit ("xorl %%eax,%%eax");
}

void
x86_result_alone (const struct routine *routine)
{
  emit ("movq %s,%s", entry_reg (routine, RVALUE)->q,
        foreign_of (routine)->arguments[0]->q);
  count_vectors (routine, routine->pattern);
  emit ("jmp *%s", entry_reg (routine, FN)->q);
}

/* The general register that each move of a thunk loads, or NULL.  */
static void
assign_registers (const struct routine *routine, const struct reg **targets)
{
  unsigned reg = routine->line->kind == ROW_RESULT_THUNK;
  for (unsigned i = 0; i < routine->line->length; i++)
    targets[i]
        = op_bank (routine->ops[i]) == BANK_GP || routine->set->is_positional
              ? foreign_of (routine)->arguments[reg++]
              : NULL;
}

/* Moves REG to REFUGE if it is among the first COUNT TARGETS.  */
static const struct reg *
keep (const struct reg *reg, const struct reg *const *targets, unsigned count,
      const struct reg *refuge)
{
  for (unsigned i = 0; i < count; i++)
    if (targets[i] && targets[i] == reg)
      {
        emit ("movq %s,%s", reg->q, refuge->q);
        return refuge;
      }
  return reg;
}

void
x86_thunk (const struct routine *routine)
{
  const struct line *line = routine->line;
  const struct convention *foreign = foreign_of (routine);
  bool has_result = line->kind == ROW_RESULT_THUNK;
  if (line->kind == ROW_HOME_THUNK)
    emit ("enter_frame %s\nsubq $%u,%%rsp", routine->name,
          foreign->home_bytes);

  /* The result's address, then the moves.  */
  const struct reg *targets[1 + LONGEST_FAMILY]
      = { has_result ? foreign->arguments[0] : NULL };
  assign_registers (routine, targets + 1);
  const struct reg *fn
      = keep (entry_reg (routine, FN), targets, 1 + line->length, &r11);
  const struct reg *avalue
      = keep (entry_reg (routine, AVALUE), targets, line->length, &r10);
  if (has_result)
    emit ("movq %s,%s", entry_reg (routine, RVALUE)->q, targets[0]->q);

  unsigned vectors = 0;
  for (unsigned i = 0; i < line->length; i++)
    {
      unsigned op = routine->ops[i];
      const struct reg *to = targets[1 + i] ? targets[1 + i] : &rax;
      struct address from = { 0, to->q, NULL };
      emit ("movq %s,%s",
            at ((struct address){ 8 * (int)i, avalue->q, NULL }, 0), to->q);
      if (op_bank (op) == BANK_GP)
        load_gp (op, from, to, &rax);
      else if (routine->set->is_positional)
        load_float_by_position (op, from, has_result + i, to);
      else
        load_vector (op, from, vectors++);
    }
  count_vectors (routine, vectors);

  if (line->kind == ROW_HOME_THUNK)
    {
      emit ("call *%s", fn->q);
      leave_frame (foreign->home_bytes);
      emit ("close_frame");
    }
  else
    emit ("jmp *%s", fn->q);
}
