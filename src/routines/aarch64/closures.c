/* Trampolines, and the entries that they jump to with their closure in x17.
   closure/frame.h draws the frame, which starts at sp.  A general entry calls
   a locator, with the result's address in x8, and that jumps to the handler.
   Nothing reads the closure after the handler, which may free it.  */

#include "routines/aarch64/aarch64.h"

static void
save_bank (char width, int place, unsigned count)
{
  for (unsigned i = 0; i < smaller (count, BANK_REGISTERS); i += 2)
    emit ("stp %c%u,%c%u,[sp,%d]", width, i, width, i + 1,
          FRAME_PLACES + place + 8 * (int)i);
}

static void
point_at (const struct routine *routine, unsigned arg, unsigned to)
{
  if (routine->line->kind == ROW_DIRECT_ENTRY)
    emit ("add x%u,sp,%u", to, FRAME_PLACES + PLACE_GP + 8 * arg);
  else
    emit ("ldrb w%u,[x17,%u]\nadd x%u,sp,x%u,lsl 3", to, CLOSURE_WORDS + arg,
          to, to);
  if (routine->line->kind == ROW_FOLLOWING_LOCATOR)
    emit ("ldr x11,[x%u]\ntst w12,%u\ncsel x%u,x11,x%u,ne", to, 1U << arg, to,
          to);
}

/* Makes avalue, then the handler's arguments but for rvalue.  */
static void
prepare_handler (const struct routine *routine, unsigned nargs)
{
  for (unsigned arg = 0; arg < nargs; arg += 2)
    {
      point_at (routine, arg, 9);
      if (arg + 1 < nargs)
        point_at (routine, arg + 1, 10);
      emit ("%s,[sp,%u]", arg + 1 < nargs ? "stp x9,x10" : "str x9",
            FRAME_AVALUE + 8 * arg);
    }
  emit ("ldr x0,[x17,%d]\nadd x2,sp,%d", CLOSURE_CIF, FRAME_AVALUE);
  _Static_assert(CLOSURE_USER_DATA == CLOSURE_FUN + 8, "one load takes both");
  emit ("ldp x16,x3,[x17,%d]", CLOSURE_FUN);
}

/* A result of 32 bytes or more may be aligned to as much.  */
static void
locate_result (struct result result, unsigned to, unsigned offset)
{
  if (result.count * op_bytes (result.first) >= 32)
    emit ("add x%u,sp,%d\nand x%u,x%u,-64", to, FRAME_RESULT + 48, to, to);
  else
    emit ("add x%u,sp,%u", to, FRAME_RESULT + offset);
}

/* The handler may have written only the result's own bytes.  */
static void
load_result (struct result result)
{
  if (op_bank (result.first) == BANK_FP)
    {
      locate_result (result, 9, 0);
      arm_access_vectors ("ldr", result, 9);
      return;
    }
  for (unsigned piece = 0; piece < result.count; piece++)
    {
      locate_result (result, 9, 8 * piece);
      arm_load_gp (piece_op (result, piece), piece, 9, NO_INDEX);
    }
}

void
arm_closure_entry (const struct routine *routine)
{
  const struct line *line = routine->line;
  emit ("enter_frame %s\nsub sp,sp,%d", routine->name, FRAME_BYTES);
  if (line->kind == ROW_GENERAL_ENTRY)
    {
      if (routine->result.first != OP_RESULT)
        locate_result (routine->result, 8, 0);
      emit ("ldr x16,[x17,%d]", CLOSURE_LOCATOR);
    }
  else
    {
      save_bank ('x', PLACE_GP, line->length);
      if (line->kind == ROW_POINTING_ENTRY)
        save_bank ('d', PLACE_FP, line->length);
      prepare_handler (routine, line->length);
      locate_result (routine->result, 1, 0);
    }
  emit ("blr x16");
  load_result (routine->result);
  emit ("leave_frame");
}

/* A value takes up to two general registers, and may skip one.  */
void
arm_locator (const struct routine *routine)
{
  unsigned nargs = located_arguments (routine);
  save_bank ('x', PLACE_GP, 3 * nargs);
  if (locator_saves_vectors (routine))
    save_bank ('d', PLACE_FP, MOST_PIECES * nargs);
  if (routine->line->kind == ROW_FOLLOWING_LOCATOR)
    emit ("ldrh w12,[x17,%d]", CLOSURE_WORDS + FOLLOWED_BITS);
  prepare_handler (routine, nargs);
  emit ("mov x1,x8\nbr x16");
}

void
arm_gather (const struct routine *routine)
{
  save_bank ('x', PLACE_GP, BANK_REGISTERS);
  for (unsigned i = 0; i < BANK_REGISTERS; i += 2)
    emit ("stp q%u,q%u,[sp,%u]", i, i + 1, FRAME_SCRATCH + 16 * i);
  emit ("mov x0,x17\nmov x1,x8\nmov x2,sp\nmov w3,%u", routine->pattern);
  emit ("to_c b, ffiplan_closure_gather");
}

static void
trap (void)
{
  emit ("brk 1000");
}

/* libffi's entry for Go closures reads x18.  This is built only for systems
   that leave x18 free.  */
static void
enter_libffi (void)
{
  emit ("mov x18,x17\nldr x16,[x17,%d]\nbr x16", CLOSURE_GO_ENTRY);
}

static void
trampoline_table (void)
{
  emit ("1:\nldr x16,[x17,%d]\nbr x16", CLOSURE_ENTRY);
  emit (".set ffiplan_next_closure, 0\n.rept %d", TRAMPOLINE_COUNT);
  emit (".balign %d\nlanding_pad", TRAMPOLINE_BYTES);
  emit ("find_closure ffiplan_next_closure\nb 1b");
  emit (".set ffiplan_next_closure, ffiplan_next_closure + %d", CLOSURE_BYTES);
  emit (".endr");
}

void
arm_trampolines (void)
{
  emit_function ("ffiplan_closure_trap", trap);
  emit ("#ifdef FFIPLAN_HAS_GO_REGISTER");
  emit_function ("ffiplan_closure_go", enter_libffi);
  emit ("#endif\nbegin_trampolines");
  emit_function ("ffiplan_trampolines", trampoline_table);
}
