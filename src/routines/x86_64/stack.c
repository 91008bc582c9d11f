/* The stages that store to the stack.  They run inside a frame, whose stack
   area lies above their return address.  %r11 points past the last word
   filled: a store whose address waits for a load holds up later loads.  */

#include "routines/x86_64/x86_64.h"

#define SMALLEST_STRING_COPY 512

static void
store_words (const struct routine *routine, struct address to)
{
  const struct reg *plan = entry_reg (routine, PLAN);
  for (unsigned i = 0; i < routine->line->length; i++)
    {
      if (routine->ops[i] == OP_REF)
        {
          emit ("movl %d(%s),%%eax", move_field (i, MOVE_COPY), plan->q);
          emit ("leaq %d(%%rsp,%%rax),%%rax", 8 - PLACE_STACK);
        }
      else
        {
          locate_argument (routine, i, plan, entry_reg (routine, AVALUE),
                           &rax);
          load_gp (routine->ops[i], (struct address){ 0, rax.q, NULL }, &rax,
                   &r10);
        }
      emit ("movq %%rax,%s", at (to, 8 * (int)i));
    }
}

/* These copy from %r10.  No vector register is loaded yet.  */

static void
copy_chunk (struct address to, int offset, int bytes)
{
  const char *move = bytes == 16  ? "movups"
                     : bytes == 8 ? "movq"
                     : bytes == 4 ? "movl"
                                  : "movw";
  const char *through = bytes == 16  ? "%xmm0"
                        : bytes == 8 ? rax.q
                        : bytes == 4 ? rax.l
                                     : rax.w;
  emit ("%s %d(%%r10),%s", move, offset, through);
  emit ("%s %s,%s", move, through, at (to, offset));
}

/* The widest moves that fit, then a tail that may overlap them.  Narrow fields
   that were just stored can then be forwarded to the tail.  */
static void
copy_exact (struct address to, int size)
{
  int done = 0;
  for (; size - done >= 16; done += 16)
    copy_chunk (to, done, 16);
  int word = size >= 8 ? 8 : size >= 4 ? 4 : 2;
  if (size - done >= word)
    {
      copy_chunk (to, done, word);
      done += word;
    }
  if (size - done == 4)
    copy_chunk (to, done, 4);
  else if (done < size)
    copy_chunk (to, size - word, word);
}

/* The 32 bytes before offset %rax.  */
static void
copy_block (void)
{
  emit ("movups -32(%%r10,%%rax),%%xmm0\nmovups -16(%%r10,%%rax),%%xmm1");
  emit ("movups %%xmm0,-32(%%r11,%%rax)\nmovups %%xmm1,-16(%%r11,%%rax)");
}

static void
copy_any (const struct routine *routine)
{
  const char *size
      = at ((struct address){ move_field (0, MOVE_SIZE),
                              entry_reg (routine, PLAN)->q, NULL },
            0);
  /* On Windows the string registers are the caller's, and a fault in the copy
     could not restore them.  */
  bool has_strings = host_of (routine) == &sysv64_convention;
  if (has_strings)
    emit ("cmpl $%d,%s\njae 2f", SMALLEST_STRING_COPY, size);
  emit ("movl $32,%%eax\n1:");
  copy_block ();
  emit ("addl $32,%%eax\ncmpl %s,%%eax\njb 1b\nmovl %s,%%eax", size, size);
  copy_block ();
  if (has_strings)
    {
      emit ("jmp 3f\n2:\nmovl %s,%%eax", size);
      emit ("movq %%rcx,%%r8\nmovq %%rdi,%%r9\nxchgq %%r10,%%rsi");
      emit ("movq %%r11,%%rdi\nmovl %%eax,%%ecx\nrep movsb");
      emit ("movq %%r8,%%rcx\nmovq %%r9,%%rdi\nmovq %%r10,%%rsi\n3:");
    }
  emit ("leaq 7(%%r11,%%rax),%%r11\nandq $-8,%%r11");
}

void
fill_stack (const struct routine *routine, struct address to)
{
  unsigned bytes = 8 * routine->line->length;
  if (has_op_patterns (routine->line->kind))
    store_words (routine, to);
  else
    {
      locate_argument (routine, 0, entry_reg (routine, PLAN),
                       entry_reg (routine, AVALUE), &r10);
      copy_exact (to, (int)routine->pattern);
      bytes = (routine->pattern + 7) / 8 * 8;
    }
  emit ("leaq %s,%%r11", at (to, (int)bytes));
}

void
x86_stack_stage (const struct routine *routine)
{
  fill_stack (routine, (struct address){ 0, r11.q, NULL });
  next_stage (routine, "jmp");
}

void
x86_copy_stage (const struct routine *routine)
{
  const struct reg *plan = entry_reg (routine, PLAN);
  emit ("movl %d(%s),%%r11d", move_field (0, MOVE_TO), plan->q);
  emit ("leaq %d(%%rsp,%%r11),%%r11", 8 - PLACE_STACK);
  if (routine->pattern)
    fill_stack (routine, (struct address){ 0, r11.q, NULL });
  else
    {
      locate_argument (routine, 0, plan, entry_reg (routine, AVALUE), &r10);
      copy_any (routine);
    }
  next_stage (routine, "jmp");
}
