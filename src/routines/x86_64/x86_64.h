/* What the x86-64 routines share: registers, and ops as instructions.  */

#ifndef FFIPLAN_GENERATOR_X86_64_H
#define FFIPLAN_GENERATOR_X86_64_H

#include "routines/generator/generator.h"

/* A general register's names, by width.  */
struct reg
{
  const char *q, *l, *w, *b;
};

extern const struct reg rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11;

struct convention
{
  const struct reg *arguments[6];
  unsigned home_bytes;
  bool counts_vectors; /* in %al */
};

/* A routine is entered, and calls C, by the HOST's convention.  The function
   that a plan describes has the FOREIGN one.  */
struct conventions
{
  const struct convention *host, *foreign;
};

extern const struct convention sysv64_convention, win64_convention;

static inline const struct convention *
host_of (const struct routine *routine)
{
  return ((const struct conventions *)routine->set->details)->host;
}

static inline const struct convention *
foreign_of (const struct routine *routine)
{
  return ((const struct conventions *)routine->set->details)->foreign;
}

/* The arguments of a plan's entry.  Any routine for calls can be the entry,
   so each starts with these; the plan is advanced past the moves done.  */
enum entry_argument
{
  PLAN,
  FN,
  RVALUE,
  AVALUE
};

static inline const struct reg *
entry_reg (const struct routine *routine, enum entry_argument argument)
{
  return host_of (routine)->arguments[argument];
}

/* A memory operand.  */
struct address
{
  int offset;
  const char *base, *index;
};

/* The text of an operand, valid for the next few calls.  */
const char *at (struct address address, int more);

/* Odd sizes clobber SPARE, which may be the address's index.  */
void load_gp (unsigned op, struct address from, const struct reg *to,
              const struct reg *spare);
void load_vector (unsigned op, struct address from, unsigned xmm);

/* Loads TO with the address of the argument of the INDEXth move from PLAN.  */
void locate_argument (const struct routine *routine, unsigned index,
                      const struct reg *plan, const struct reg *avalue,
                      const struct reg *to);

/* Turns the routine's number in NUMBER into its address in TO.  */
void locate_routine (const struct reg *number, const struct reg *to);

/* Ends a stage that leaves the entry's arguments as they were.  TRANSFER is
   jmp or call.  */
void next_stage (const struct routine *routine, const char *transfer);

/* Makes the moves of a stack stage, or of a copy stage of an exact size, to
   consecutive words.  Leaves %r11 past the last.  */
void fill_stack (const struct routine *routine, struct address to);

/* Returns from a frame of BYTES, or of a size not known if that is 0.  */
void leave_frame (unsigned bytes);

/* The register that holds a PIECE of a result: its xmm number, or for a
   general register 0 for %rax and 1 for %rdx.  */
unsigned result_register (struct result result, unsigned piece);

typedef void writer (const struct routine *routine);
writer x86_gp_stage, x86_fp_stage, x86_stack_stage, x86_copy_stage,
    x86_result_alone, x86_thunk, x86_frame, x86_opening_frame,
    x86_closure_entry, x86_locator, x86_gather;
void x86_trampolines (void);

#endif
