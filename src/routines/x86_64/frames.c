/* Frames around the stages: for stack arguments, or for a result that
   ffi_call_plan_invoke does not store.  */

#include "routines/x86_64/x86_64.h"

static void
store_gp (unsigned op, const struct reg *from, int offset)
{
  int bytes = (int)op_bytes (op);
  if (bytes == 8)
    emit ("movq %s,%d(%%rcx)", from->q, offset);
  else if (bytes >= 4)
    emit ("movl %s,%d(%%rcx)", from->l, offset);
  else if (bytes >= 2)
    emit ("movw %s,%d(%%rcx)", from->w, offset);
  else
    emit ("movb %s,%d(%%rcx)", from->b, offset);

  if (bytes == 3)
    emit ("shrl $16,%s\nmovb %s,%d(%%rcx)", from->l, from->b, offset + 2);
  else if (bytes > 4 && bytes < 8)
    emit ("shrq $%d,%s\nmovl %s,%d(%%rcx)", 8 * (bytes - 4), from->q, from->l,
          offset + bytes - 4);
}

static void
store_piece (struct result result, unsigned piece)
{
  unsigned op = piece_op (result, piece);
  unsigned reg = result_register (result, piece);
  int offset = (int)(piece * op_bytes (result.first));
  if (op == OP_X87)
    emit ("fstpt %d(%%rcx)", offset);
  else if (op_bank (op) == BANK_GP)
    store_gp (op, reg ? &rdx : &rax, offset);
  else if (op_bank (op) == BANK_FP)
    emit ("%s %%xmm%u,%d(%%rcx)",
          op == OP_SSE32   ? "movd"
          : op == OP_SSE64 ? "movq"
                           : "movups",
          reg, offset);
}

static void
return_then_resume (unsigned bytes)
{
  emit ("save_rules");
  leave_frame (bytes);
  emit ("restore_rules");
}

/* A result that nobody wants must still leave the x87 stack.  */
static void
store_result (struct result result, unsigned frame_bytes)
{
  emit ("movq -8(%%rbp),%%rcx\ntestq %%rcx,%%rcx\njz 1f");
  for (unsigned piece = 0; piece < result.count; piece++)
    store_piece (result, piece);
  if (result.first == OP_X87)
    return_then_resume (frame_bytes);
  emit ("1:");
  for (unsigned piece = 0; result.first == OP_X87 && piece < result.count;
       piece++)
    emit ("fstp %%st(0)");
}

/* Lowers %rsp to the aligned stack area, touching each page on the way.  */
static void
grow_stack_with_care (const struct reg *plan)
{
  emit ("movl %d(%s),%%r11d", PLAN_STACK_BYTES, plan->q);
  emit ("movq %%rsp,%%r10\nsubq %%r11,%%r10");
  emit ("movzbl %d(%s),%%eax", PLAN_STACK_ALIGN_LOG2, plan->q);
  emit ("xorl %%r11d,%%r11d\nbtsq %%rax,%%r11\nnegq %%r11\nandq %%r11,%%r10");
  emit ("leaq %d(%%r10),%%r11\njmp 5f", PROBE_BYTES);
  emit ("4:\nsubq $%d,%%rsp\nmovq %%rax,(%%rsp)", PROBE_BYTES);
  emit ("5:\ncmpq %%r11,%%rsp\nja 4b\nmovq %%r10,%%rsp");
}

static void
locate_first_stage (const struct reg *plan)
{
  emit ("movzwl %d(%s),%%eax", PLAN_FIRST, plan->q);
  locate_routine (&rax, &r10);
}

void
x86_frame (const struct routine *routine)
{
  const struct reg *plan = entry_reg (routine, PLAN);
  const char *rvalue = entry_reg (routine, RVALUE)->q;
  unsigned home_bytes = foreign_of (routine)->home_bytes;
  bool has_area = routine->line->kind == ROW_STACK_FRAME;
  if (routine->result.first == OP_RESULT)
    emit ("testq %s,%s\nto_c jz, ffiplan_call_with_scratch", rvalue, rvalue);
  if (!has_area && !stores_result (routine))
    {
      locate_first_stage (plan);
      emit ("jmp *%%r10");
      return;
    }

  emit ("enter_frame %s", routine->name);
  if (stores_result (routine))
    emit ("pushq %s\npushq %s", rvalue, rvalue);
  if (has_area)
    {
      emit ("cmpb $0,%d(%s)\njne 3f", PLAN_STACK_ALIGN_LOG2, plan->q);
      emit ("subq $%d,%%rsp\n2:", PLAIN_STACK_BYTES);
      emit ("leaq %u(%%rsp),%%r11", home_bytes);
    }
  else if (home_bytes)
    emit ("subq $%u,%%rsp", home_bytes);
  locate_first_stage (plan);
  emit ("call *%%r10");

  unsigned frame_bytes = has_area ? 0 : 16 + home_bytes;
  if (stores_result (routine))
    store_result (routine->result, frame_bytes);
  if (has_area)
    {
      return_then_resume (frame_bytes);
      emit ("3:");
      grow_stack_with_care (plan);
      emit ("jmp 2b\nforget_frame");
    }
  else
    leave_frame (frame_bytes);
  emit ("close_frame");
}

/* Saves a jump, and its stores have addresses that wait for no load.  */
void
x86_opening_frame (const struct routine *routine)
{
  emit ("enter_frame %s\nsubq $%d,%%rsp", routine->name, PLAIN_STACK_BYTES);
  fill_stack (routine, (struct address){ (int)foreign_of (routine)->home_bytes,
                                         "%rsp", NULL });
  next_stage (routine, "call");
  leave_frame (PLAIN_STACK_BYTES);
  emit ("close_frame");
}
