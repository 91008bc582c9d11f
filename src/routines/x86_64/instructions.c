/* Ops as x86-64 instructions.  */

#include "routines/x86_64/x86_64.h"
#include <stdio.h>

const struct reg rax = { "%rax", "%eax", "%ax", "%al" };
const struct reg rcx = { "%rcx", "%ecx", "%cx", "%cl" };
const struct reg rdx = { "%rdx", "%edx", "%dx", "%dl" };
const struct reg rsi = { "%rsi", "%esi", "%si", "%sil" };
const struct reg rdi = { "%rdi", "%edi", "%di", "%dil" };
const struct reg r8 = { "%r8", "%r8d", "%r8w", "%r8b" };
const struct reg r9 = { "%r9", "%r9d", "%r9w", "%r9b" };
const struct reg r10 = { "%r10", "%r10d", "%r10w", "%r10b" };
const struct reg r11 = { "%r11", "%r11d", "%r11w", "%r11b" };

const char *
at (struct address address, int more)
{
  static char texts[4][48];
  static unsigned used;
  char *text = texts[used++ % COUNT_OF (texts)];
  /* A precision of 0 prints nothing for an offset of 0.  */
  snprintf (text, sizeof *texts, "%.0d(%s%s%s)", address.offset + more,
            address.base, address.index ? "," : "",
            address.index ? address.index : "");
  return text;
}

/* Two overlapping loads, so that nothing past the value is read.  */
static void
load_odd_size (int bytes, struct address from, const struct reg *to,
               const struct reg *spare)
{
  if (from.index)
    {
      emit ("leaq %s,%s", at (from, 0), to->q);
      from = (struct address){ 0, to->q, NULL };
    }
  int low = bytes == 3 ? 2 : 4;
  int high = bytes == 3 ? 2 : bytes - 4;
  emit ("%s %s,%s", bytes == 3 ? "movzbl" : "movl", at (from, high), spare->l);
  emit ("%s %s,%s", low == 2 ? "movzwl" : "movl", at (from, 0), to->l);
  emit ("shlq $%d,%s", 8 * high, spare->q);
  emit ("orq %s,%s", spare->q, to->q);
}

void
load_gp (unsigned op, struct address from, const struct reg *to,
         const struct reg *spare)
{
  static const char *const signed_loads[]
      = { [1] = "movsbq", [2] = "movswq", [4] = "movslq", [8] = NULL };
  static const char *const unsigned_loads[]
      = { [1] = "movzbl", [2] = "movzwl", [4] = "movl", [8] = "movq" };
  unsigned bytes = op_bytes (op);
  bool is_signed = op_facts (op)->is_signed;
  const char *load = (is_signed ? signed_loads : unsigned_loads)[bytes];
  if (load)
    emit ("%s %s,%s", load, at (from, 0),
          is_signed || bytes == 8 ? to->q : to->l);
  else
    load_odd_size ((int)bytes, from, to, spare);
}

void
load_vector (unsigned op, struct address from, unsigned xmm)
{
  unsigned bytes = op_bytes (op);
  emit ("%s %s,%%xmm%u",
        bytes == 4   ? "movd"
        : bytes == 8 ? "movq"
                     : "movups",
        at (from, 0), xmm);
}

void
locate_argument (const struct routine *routine, unsigned index,
                 const struct reg *plan, const struct reg *avalue,
                 const struct reg *to)
{
  bool is_far = routine->line->length <= LONGEST_FAR_STAGE;
  emit ("%s %d(%s),%s", is_far ? "movl" : "movzwl",
        move_field (index, MOVE_ARG), plan->q, to->l);
  if (is_far)
    emit ("andl $%u,%s", ARG_MASK, to->l);
  emit ("movq (%s,%s,8),%s", avalue->q, to->q, to->q);
}

void
locate_routine (const struct reg *number, const struct reg *to)
{
  emit ("leaq 9b(%%rip),%s", to->q);
  emit ("leaq (%s,%s,%d),%s", to->q, number->q, 1 << ROUTINE_SHIFT, to->q);
}

void
leave_frame (unsigned bytes)
{
  /* Given the size, %rsp need not wait for %rbp.  */
  if (bytes)
    emit ("addq $%u,%%rsp\npopq %%rbp", bytes);
  else
    emit ("leave");
  emit ("forget_frame\nret");
}

unsigned
result_register (struct result result, unsigned piece)
{
  return piece && op_bank (result.rest) == op_bank (result.first);
}

void
next_stage (const struct routine *routine, const char *transfer)
{
  const struct reg *plan = entry_reg (routine, PLAN);
  unsigned length = routine->line->length;
  emit ("movzwl %d(%s),%%eax", move_field (length - 1, MOVE_NEXT), plan->q);
  emit ("addq $%u,%s", length * MOVE_BYTES, plan->q);
  locate_routine (&rax, &r10);

  /* Selection gives a push frame only where registers follow.  */
  if (routine->line->kind != ROW_PUSH_FRAME)
    emit ("cmpl $%d,%%eax\ncmovbeq %s,%%r10", LINK_TO_CALLEE,
          entry_reg (routine, FN)->q);
  emit ("%s *%%r10", transfer);
}
