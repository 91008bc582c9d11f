/* The generator: from lists of families to the library's one assembly file.
   It runs on the machine that builds, and prints the code of every target.  */

#ifndef FFIPLAN_GENERATOR_H
#define FFIPLAN_GENERATOR_H

#include "closure/frame.h"
#include "routines/routines.h"

#define COUNT_OF(array) (sizeof (array) / sizeof *(array))

/* Whether a stage can hand over to another, or must end the call.  */
enum ending
{
  LINKED,
  FINAL
};

/* One line of a list: a routine for each pattern of LENGTH ops, drawn from
   LAST_OP and all with a lower digit.  Lines may come in any order.  */
struct line
{
  enum row kind; /* ROW_GP and ROW_FP stand for all of their rows */
  unsigned first_register;
  unsigned length;
  enum op last_op;
  enum ending ending;
  int number;
  const char *file;
};

#define FAMILY(kind, length, last_op)                                         \
  {                                                                           \
    ROW_##kind, 0, length, OP_##last_op, LINKED, __LINE__, __FILE__           \
  }
#define STAGE(kind, first_register, length, last_op, ending)                  \
  {                                                                           \
    ROW_##kind, first_register, length, OP_##last_op, ending, __LINE__,       \
        __FILE__                                                              \
  }

struct routine_set;

/* One routine of a family.  */
struct routine
{
  const struct routine_set *set;
  const struct line *line;
  unsigned pattern;
  unsigned ops[LONGEST_FAMILY]; /* if its pattern is of ops */
  struct result result;         /* if it is a result */
  char name[128];
};

struct processor
{
  /* Prints a routine's instructions, by its line's kind.  */
  void (*write[ROW_COUNT]) (const struct routine *routine);
  unsigned (*alignment_log2) (const struct routine *routine);

  /* The trampolines, and what they can jump to besides routines.  */
  void (*write_trampolines) (void);
  const char *condition; /* for the preprocessor */
};

/* The routines of one ABI, as one kind of system enters them.  */
struct routine_set
{
  const char *abi;
  const char *condition;
  const struct processor *processor;
  const void *details; /* the processor's own */
  const struct line *lines;
  size_t line_count;

  unsigned gp_registers, fp_registers;
  unsigned linkable_gp_registers; /* a stage that loads more must be final */
  bool is_positional;
  bool skips_registers;       /* so a run can end at any general register */
  bool result_takes_register; /* its address is the first argument */
  bool always_needs_stack;
  unsigned most_joins; /* for a locator */
  bool has_grains;     /* closures may read a result in narrow loads */
  bool (*can_move) (unsigned op);
  bool (*can_copy) (unsigned size);
  bool (*can_return) (struct result result);
};

extern const struct routine_set sysv64_set, win64_set, win64_on_windows_set,
    aapcs64_set;

/* Prints one line of assembly.  */
__attribute__ ((format (printf, 1, 2))) void emit (const char *format, ...);

/* Prints a function that is no routine, around the instructions of BODY.  */
void emit_function (const char *name, void (*body) (void));

/* check.c: stops with a message unless every line is sound, and together they
   can run any move list.  */
void check_lines (const struct routine_set *set);

/* patterns.c */
enum row row_of (const struct line *line);
bool has_op_patterns (enum row kind);
unsigned radix_of (const struct routine_set *set, const struct line *line);
size_t pattern_count (const struct routine_set *set, const struct line *line);

/* Fills in ROUTINE from its set, line and pattern, and gives it its name.
   False if no plan could need it.  */
bool decode_pattern (struct routine *routine);

/* Where FIELD of the INDEXth move from a plan's start lies.  */
static inline int
move_field (unsigned index, int field)
{
  return PLAN_MOVES + (int)index * MOVE_BYTES + field;
}

static inline unsigned
smaller (unsigned a, unsigned b)
{
  return a < b ? a : b;
}

/* Whether a frame has registers to store after the call.  */
static inline bool
stores_result (const struct routine *routine)
{
  return routine->result.count > 0;
}

/* The inverse of locator_pattern.  */
static inline unsigned
located_arguments (const struct routine *routine)
{
  return routine->pattern / locator_pattern (1, false);
}

static inline bool
locator_saves_vectors (const struct routine *routine)
{
  return routine->pattern
         == locator_pattern (located_arguments (routine), true);
}

#endif
