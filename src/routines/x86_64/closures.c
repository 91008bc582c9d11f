/* Trampolines, and the entries that they jump to with their closure in %r10.
   closure/frame.h draws the frame.  A general entry calls a locator, with the
   result's address in %r11, and that jumps to the handler.  Nothing reads the
   closure after the handler, which may free it.  */

#include "routines/x86_64/x86_64.h"

/* A Microsoft caller expects these back, and a System V handler does not keep
   them: %xmm6 to %xmm15, %rsi and %rdi.  They are saved below the frame.  */
#define FIRST_KEPT_VECTOR 6
#define KEPT_VECTORS 10
#define KEPT_BYTES (16 * KEPT_VECTORS + 16)

static bool
keeps_registers (const struct routine *routine)
{
  return host_of (routine) != foreign_of (routine);
}

static int
bytes_below_frame (const struct routine *routine)
{
  return keeps_registers (routine) ? KEPT_BYTES
                                   : (int)host_of (routine)->home_bytes;
}

static bool
is_locator (const struct routine *routine)
{
  enum row kind = routine->line->kind;
  return kind == ROW_LOCATOR || kind == ROW_FOLLOWING_LOCATOR
         || kind == ROW_GATHER;
}

/* Takes whichever base is nearer, for a shorter instruction.  */
static struct address
in_frame (const struct routine *routine, int offset)
{
  if (offset >= FRAME_PLACES)
    return (struct address){ offset - FRAME_BYTES, "%rbp", NULL };
  return (struct address){ offset + bytes_below_frame (routine)
                               + (is_locator (routine) ? 8 : 0),
                           "%rsp", NULL };
}

static const char *
frame_at (const struct routine *routine, int offset)
{
  return at (in_frame (routine, offset), 0);
}

static void
save_arguments (const struct routine *routine, unsigned general,
                unsigned vectors)
{
  for (unsigned i = 0; i < smaller (general, routine->set->gp_registers); i++)
    emit ("movq %s,%s", foreign_of (routine)->arguments[i]->q,
          frame_at (routine, FRAME_PLACES + PLACE_GP + 8 * (int)i));
  for (unsigned i = 0; i < smaller (vectors, routine->set->fp_registers); i++)
    emit ("movq %%xmm%u,%s", i,
          frame_at (routine, FRAME_PLACES + PLACE_FP + 8 * (int)i));
}

/* Applies INSTRUCTION to the word of the frame that WORDS[INDEX] names.  */
static void
use_word (unsigned index, const char *instruction, const char *to)
{
  emit ("movzbl %u(%%r10),%%eax", CLOSURE_WORDS + index);
  emit ("%s %d(%%rbp,%%rax,8),%s", instruction, -FRAME_BYTES, to);
}

/* Fixed addresses let the handler's loads take the values straight from the
   stores that saved them.  */
static void
fill_avalue (const struct routine *routine, unsigned nargs)
{
  for (unsigned i = 0; i < nargs; i++)
    {
      if (routine->line->kind == ROW_DIRECT_ENTRY)
        emit ("leaq %s,%%rax",
              frame_at (routine, FRAME_PLACES + PLACE_GP + 8 * (int)i));
      else
        use_word (i, "leaq", rax.q);
      if (routine->line->kind == ROW_FOLLOWING_LOCATOR)
        emit ("testb $%u,%u(%%r10)\ncmovneq (%%rax),%%rax", 1U << i % 8,
              CLOSURE_WORDS + FOLLOWED_BITS + i / 8);
      emit ("movq %%rax,%s", frame_at (routine, FRAME_AVALUE + 8 * (int)i));
    }
}

/* TRANSFER is call or jmp.  */
static void
enter_handler (const struct routine *routine, const char *transfer)
{
  const struct reg *const *arguments = host_of (routine)->arguments;
  emit ("movq %d(%%r10),%s", CLOSURE_CIF, arguments[0]->q);
  if (is_locator (routine))
    emit ("movq %%r11,%s", arguments[1]->q);
  else
    emit ("leaq %s,%s", frame_at (routine, FRAME_RESULT), arguments[1]->q);
  emit ("leaq %s,%s", frame_at (routine, FRAME_AVALUE), arguments[2]->q);
  emit ("movq %d(%%r10),%s", CLOSURE_USER_DATA, arguments[3]->q);
  emit ("%s *%d(%%r10)", transfer, CLOSURE_FUN);
}

/* A load cannot take its value from several stores, and waits for them all to
   finish.  So a struct is read no more than a member at a time.  */
static void
load_by_grain (unsigned bytes, unsigned grain, struct address from,
               const struct reg *to)
{
  for (unsigned done = 0; done < bytes; done += grain)
    {
      while (grain > bytes - done)
        grain /= 2;
      load_gp (grain == 1   ? OP_ZE8
               : grain == 2 ? OP_ZE16
                            : OP_ZE32,
               from, done ? &rcx : to, NULL);
      if (done)
        emit ("shlq $%u,%%rcx\norq %%rcx,%s", 8 * done, to->q);
      from.offset += (int)grain;
    }
}

/* The handler may have written only the result's own bytes.  */
static void
load_piece (const struct routine *routine, unsigned piece, unsigned grain)
{
  unsigned op = piece_op (routine->result, piece);
  unsigned reg = result_register (routine->result, piece);
  struct address from = in_frame (
      routine, FRAME_RESULT + (int)(piece * op_bytes (routine->result.first)));
  if (op == OP_X87)
    emit ("fldt %s", at (from, 0));
  else if (op == OP_SSE64 && grain < 8)
    {
      load_vector (OP_SSE32, from, reg);
      emit ("movd %s,%%xmm2\nunpcklps %%xmm2,%%xmm%u", at (from, 4), reg);
    }
  else if (op_bank (op) == BANK_FP)
    load_vector (op, from, reg);
  else if (op_bank (op) == BANK_GP && grain < op_bytes (op))
    load_by_grain (op_bytes (op), grain, from, reg ? &rdx : &rax);
  else if (op_bank (op) == BANK_GP)
    load_gp (op, from, reg ? &rdx : &rax, &rcx);
}

static void
save_kept_registers (void)
{
  /* From the caller's stack pointer, which is 16 above the frame's top.  */
  int saved_at = -16 - FRAME_BYTES - 16;
  for (int i = 0; i < KEPT_VECTORS; i++)
    emit ("movaps %%xmm%d,%d(%%rsp)", FIRST_KEPT_VECTOR + i, 16 * i);
  emit ("movq %%rsi,%d(%%rsp)", KEPT_BYTES - 16);
  emit ("movq %%rdi,%d(%%rsp)", KEPT_BYTES - 8);
  emit (".cfi_offset %%rsi,%d\n.cfi_offset %%rdi,%d", saved_at, saved_at + 8);
}

static void
restore_kept_registers (void)
{
  for (int i = 0; i < KEPT_VECTORS; i++)
    emit ("movaps %d(%%rsp),%%xmm%d", 16 * i, FIRST_KEPT_VECTOR + i);
  emit ("movq %d(%%rsp),%%rsi", KEPT_BYTES - 16);
  emit ("movq %d(%%rsp),%%rdi", KEPT_BYTES - 8);
  emit (".cfi_restore %%rsi\n.cfi_restore %%rdi");
}

void
x86_closure_entry (const struct routine *routine)
{
  const struct line *line = routine->line;
  unsigned frame_bytes = (unsigned)(bytes_below_frame (routine) + FRAME_BYTES);
  unsigned grain = 1U << COARSEST_GRAIN;
  emit ("enter_frame %s\nsubq $%u,%%rsp", routine->name, frame_bytes);
  if (keeps_registers (routine))
    save_kept_registers ();

  if (line->kind == ROW_GENERAL_ENTRY)
    {
      grain = 1U << line->length;
      if (routine->result.first == OP_RESULT)
        emit ("movq %s,%%r11", foreign_of (routine)->arguments[0]->q);
      else
        emit ("leaq %s,%%r11", frame_at (routine, FRAME_RESULT));
      emit ("call *%d(%%r10)", CLOSURE_LOCATOR);
    }
  else
    {
      save_arguments (routine, line->length,
                      line->kind == ROW_POINTING_ENTRY ? line->length : 0);
      fill_avalue (routine, line->length);
      enter_handler (routine, "call");
    }

  /* Backward, since the first piece goes on top of the x87 stack.  */
  for (unsigned piece = routine->result.count; piece-- > 0;)
    load_piece (routine, piece, grain);
  if (routine->result.first == OP_RESULT)
    emit ("movq %s,%%rax", frame_at (routine, FRAME_PLACES + PLACE_GP));
  if (keeps_registers (routine))
    restore_kept_registers ();
  leave_frame (frame_bytes);
  emit ("close_frame");
}

void
x86_locator (const struct routine *routine)
{
  unsigned nargs = located_arguments (routine);
  unsigned most_registers = routine->set->is_positional ? nargs : 2 * nargs;
  save_arguments (routine, 1 + most_registers,
                  locator_saves_vectors (routine)
                      ? routine->set->is_positional + most_registers
                      : 0);
  for (unsigned join = 0; join < routine->line->length; join++)
    {
      use_word (JOINED_HALF (join, 0), "movq", "%xmm0");
      use_word (JOINED_HALF (join, 1), "movhps", "%xmm0");
      emit ("movaps %%xmm0,%s", frame_at (routine, FRAME_JOINED ((int)join)));
    }
  fill_avalue (routine, nargs);
  enter_handler (routine, "jmp");
}

void
x86_gather (const struct routine *routine)
{
  const struct reg *const *arguments = host_of (routine)->arguments;
  save_arguments (routine, routine->set->gp_registers, 0);
  for (unsigned i = 0; i < routine->set->fp_registers; i++)
    emit ("movaps %%xmm%u,%s", i,
          frame_at (routine, FRAME_SCRATCH + 16 * (int)i));
  emit ("movq %%r10,%s\nmovq %%r11,%s", arguments[0]->q, arguments[1]->q);
  emit ("leaq %s,%s", frame_at (routine, 0), arguments[2]->q);
  emit ("movl $%u,%s", routine->pattern, arguments[3]->l);
  emit ("to_c jmp, ffiplan_closure_gather");
}

static void
trap (void)
{
  emit ("ud2");
}

/* libffi's entry for Go closures also reads %r10.  */
static void
enter_libffi (void)
{
  emit ("jmp *%d(%%r10)", CLOSURE_GO_ENTRY);
}

static void
trampoline_table (void)
{
  trap ();
  emit (".set ffiplan_next_closure, 0\n.rept %d", TRAMPOLINE_COUNT);
  emit (".balign %d\nlanding_pad", TRAMPOLINE_BYTES);
  emit ("find_closure ffiplan_next_closure\njmp *%d(%%r10)", CLOSURE_ENTRY);
  emit (".set ffiplan_next_closure, ffiplan_next_closure + %d", CLOSURE_BYTES);
  emit (".endr\n.balign %d", TRAMPOLINE_BYTES);
}

void
x86_trampolines (void)
{
  emit_function ("ffiplan_closure_trap", trap);
  emit_function ("ffiplan_closure_go", enter_libffi);
  emit ("begin_trampolines");
  emit_function ("ffiplan_trampolines", trampoline_table);
}
