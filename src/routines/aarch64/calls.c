/* The routines that run plans.  Any of them can be a plan's entry, so each
   takes the entry's arguments:

     x0  the plan, advanced past the moves that are done
     x1  fn
     x2  rvalue
     x3  avalue

   The last routine jumps to fn, which returns to whoever called the first.
   Stages of general registers come last, and keep the plan in x9, fn in x16
   and avalue in x10.  */

#include "routines/aarch64/aarch64.h"

struct state
{
  unsigned plan, fn, avalue;
};

static const struct state at_entry = { 0, 1, 3 }, kept = { 9, 16, 10 };

/* Turns the routine's number in x11 into its address in x17.  */
static void
locate_routine (void)
{
  emit ("adr x17,9b\nadd x17,x17,x11,lsl %d", ROUTINE_SHIFT);
}

static void
next_stage (const struct routine *routine, struct state state)
{
  unsigned length = routine->line->length;
  emit ("ldrh w11,[x%u,%d]", state.plan, move_field (length - 1, MOVE_NEXT));
  emit ("add x%u,x%u,%u", state.plan, state.plan, length * MOVE_BYTES);
  locate_routine ();
  emit ("cmp w11,%d\ncsel x17,x%u,x17,ls\nbr x17", LINK_TO_CALLEE, state.fn);
}

/* Loads x11 with the address of the INDEXth move's argument.  */
static void
locate_argument (const struct routine *routine, unsigned index,
                 struct state state)
{
  bool is_far = routine->line->length <= LONGEST_FAR_STAGE;
  emit ("%s w11,[x%u,%d]", is_far ? "ldur" : "ldrh", state.plan,
        move_field (index, MOVE_ARG));
  if (is_far)
    emit ("and w11,w11,%u", ARG_MASK);
  emit ("ldr x11,[x%u,x11,lsl 3]", state.avalue);
}

/* Loads TO with the address of the place in FIELD of the INDEXth move.  */
static void
locate_place (unsigned to, unsigned index, int field, struct state state)
{
  emit ("ldur w%u,[x%u,%d]", to, state.plan, move_field (index, field));
  emit ("add x%u,sp,x%u\nsub x%u,x%u,%d", to, to, to, to, PLACE_STACK);
}

static void
load_register (const struct routine *routine, unsigned index, unsigned reg,
               struct state state)
{
  unsigned op = routine->ops[index];
  if (op == OP_REF)
    {
      locate_place (reg, index, MOVE_COPY, state);
      return;
    }
  locate_argument (routine, index, state);
  emit ("ldrb w12,[x%u,%d]", state.plan, move_field (index, MOVE_OFFSET));
  if (op_bank (op) == BANK_FP)
    emit ("ldr %c%u,[x11,x12]", vector_width (op), reg);
  else
    arm_load_gp (op, reg, 11, 12);
}

void
arm_fp_stage (const struct routine *routine)
{
  for (unsigned i = 0; i < routine->line->length; i++)
    load_register (routine, i, routine->line->first_register + i, at_entry);
  next_stage (routine, at_entry);
}

/* Also writes the stages of both banks.  */
void
arm_gp_stage (const struct routine *routine)
{
  const struct line *line = routine->line;
  unsigned gp = line->first_register;
  if (!gp)
    emit ("mov x9,x0\nmov x16,x1\nmov x10,x3");
  for (unsigned i = 0; i < line->length; i++)
    load_register (routine, i, op_bank (routine->ops[i]) == BANK_FP ? i : gp++,
                   kept);
  if (line->ending == FINAL || line->kind == ROW_BOTH_BANKS)
    emit ("br x16");
  else
    next_stage (routine, kept);
}

void
arm_thunk (const struct routine *routine)
{
  static const unsigned pointers[LONGEST_FAMILY]
      = { 9, 10, 11, 12, 13, 14, 15, 17 };
  unsigned length = routine->line->length;
  emit ("mov x16,x1");
  for (unsigned i = 0; i < length; i += 2)
    if (i + 1 < length)
      emit ("ldp x%u,x%u,[x3,%u]", pointers[i], pointers[i + 1], 8 * i);
    else
      emit ("ldr x%u,[x3,%u]", pointers[i], 8 * i);

  for (unsigned i = 0, gp = 0, fp = 0; i < length; i++)
    if (op_bank (routine->ops[i]) == BANK_FP)
      emit ("ldr %c%u,[x%u]", vector_width (routine->ops[i]), fp++,
            pointers[i]);
    else
      arm_load_gp (routine->ops[i], gp++, pointers[i], NO_INDEX);
  emit ("br x16");
}

/* Stages that store to the stack run inside a frame, whose stack area starts
   at sp.  */

void
arm_stack_stage (const struct routine *routine)
{
  emit ("ldur w12,[x0,%d]\nadd x12,sp,x12", move_field (0, MOVE_TO));
  for (unsigned i = 0; i < routine->line->length; i++)
    {
      if (routine->ops[i] == OP_REF)
        locate_place (13, i, MOVE_COPY, at_entry);
      else
        {
          locate_argument (routine, i, at_entry);
          arm_load_gp (routine->ops[i], 13, 11, NO_INDEX);
        }
      emit ("stur x13,[x12,%d]", 8 * (int)i - PLACE_STACK);
    }
  next_stage (routine, at_entry);
}

/* These copy from x11 to x12.  */

static void
copy_exact (unsigned size)
{
  unsigned done = 0;
  for (; size - done >= 16; done += 16)
    emit ("ldr q16,[x11,%u]\nstr q16,[x12,%u]", done, done);
  if (size - done >= 8)
    emit ("ldr x13,[x11,%u]\nstr x13,[x12,%u]", done, done);
  if (size % 8)
    emit ("ldur x13,[x11,%u]\nstur x13,[x12,%u]", size - 8, size - 8);
}

/* The last block overlaps the one before.  */
static void
copy_any (void)
{
  static const char block[] = "{v16.16b,v17.16b,v18.16b,v19.16b}";
  emit ("ldur w13,[x0,%d]\nsub x13,x13,64", move_field (0, MOVE_SIZE));
  emit ("1:\nld1 %s,[x11],64\nst1 %s,[x12],64", block, block);
  emit ("subs x13,x13,64\nb.gt 1b\nadd x11,x11,x13\nadd x12,x12,x13");
  emit ("ld1 %s,[x11]\nst1 %s,[x12]", block, block);
}

void
arm_copy_stage (const struct routine *routine)
{
  locate_argument (routine, 0, at_entry);
  locate_place (12, 0, MOVE_TO, at_entry);
  if (routine->pattern)
    copy_exact (routine->pattern);
  else
    copy_any ();
  next_stage (routine, at_entry);
}

static void
store_gp (unsigned op, unsigned reg)
{
  unsigned bytes = op_bytes (op);
  unsigned offset = 8 * reg;
  emit ("%s%u,[x2,%u]",
        bytes == 8   ? "str x"
        : bytes >= 4 ? "str w"
        : bytes >= 2 ? "strh w"
                     : "strb w",
        reg, offset);
  if (bytes == 3)
    emit ("lsr w%u,w%u,16\nstrb w%u,[x2,%u]", reg, reg, reg, offset + 2);
  else if (bytes > 4 && bytes < 8)
    emit ("lsr x%u,x%u,%u\nstur w%u,[x2,%u]", reg, reg, 8 * (bytes - 4), reg,
          offset + bytes - 4);
}

static void
store_result (struct result result)
{
  emit ("ldur x2,[x29,-16]\ncbz x2,1f");
  if (op_bank (result.first) == BANK_FP)
    arm_access_vectors ("str", result, 2);
  else
    for (unsigned piece = 0; piece < result.count; piece++)
      store_gp (piece_op (result, piece), piece);
  emit ("1:");
}

/* Lowers sp to the stack area, aligned by w13, touching each page on the way.
 */
static void
grow_stack_with_care (void)
{
  emit ("ldr w12,[x0,%d]\nsub x12,sp,x12", PLAN_STACK_BYTES);
  emit ("lsr x12,x12,x13\nlsl x12,x12,x13");
  emit ("add x13,x12,%d\nb 5f", PROBE_BYTES);
  emit ("4:\nsub sp,sp,%d\nstr xzr,[sp]", PROBE_BYTES);
  emit ("5:\ncmp sp,x13\nb.hi 4b\nmov sp,x12");
}

/* For stack arguments, or for a result that ffi_call_plan_invoke does not
   store.  x8 is no argument register, so a result's address can go there at
   once.  */
void
arm_frame (const struct routine *routine)
{
  bool has_area = routine->line->kind == ROW_STACK_FRAME;
  if (routine->result.first == OP_RESULT)
    emit ("cbnz x2,1f\nto_c b, ffiplan_call_with_scratch\n1:\nmov x8,x2");
  emit ("ldrh w11,[x0,%d]", PLAN_FIRST);
  locate_routine ();
  if (!has_area && !stores_result (routine))
    {
      emit ("br x17");
      return;
    }

  emit ("enter_frame %s", routine->name);
  if (stores_result (routine))
    emit ("str x2,[sp,-16]!");
  if (has_area)
    emit ("ldrb w13,[x0,%d]\ncbnz w13,3f\nsub sp,sp,%d\n2:",
          PLAN_STACK_ALIGN_LOG2, PLAIN_STACK_BYTES);
  emit ("blr x17");
  if (stores_result (routine))
    store_result (routine->result);
  if (has_area)
    {
      emit ("save_rules\nleave_frame\nrestore_rules\n3:");
      grow_stack_with_care ();
      emit ("b 2b\nforget_frame");
    }
  else
    emit ("leave_frame");
}
