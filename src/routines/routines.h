/* How routines are indexed.  The generator fills in these tables, and
   selection reads them, both through the functions here.  */

#ifndef FFIPLAN_ROUTINES_H
#define FFIPLAN_ROUTINES_H

#include "plan/move.h"
#include "target.h"
#include <stddef.h>

/* A routine's number is its distance from the start of its ABI's code, in
   units of 8 bytes.  A link of up to LINK_TO_CALLEE is no routine: it ends the
   plan, and counts the vector registers in use.  */
#define ROUTINE_SHIFT 3
#define LINK_TO_CALLEE BANK_REGISTERS

/* Routines come in families, each at a row and a length.  Unless said here, a
   family has a routine for each pattern of LENGTH ops.  */
enum row
{
  /* Stages, which read their moves from the plan.  */
  ROW_GP,                           /* plus the first register that it loads */
  ROW_FP = ROW_GP + BANK_REGISTERS, /* likewise */
  ROW_AFTER_RESULT
  = ROW_FP + BANK_REGISTERS, /* its address, then ROW_GP + 1 */
  ROW_RESULT_ALONE, /* its address; by the count of vector registers */
  ROW_BOTH_BANKS,   /* all the vector registers, then all the general ones */
  ROW_STACK,        /* consecutive words */
  ROW_COPY,         /* by size; pattern 0 copies any larger size */

  /* Thunks, which load avalue[0] onward, each to one register.  */
  ROW_THUNK,
  ROW_RESULT_THUNK, /* after the result's address */
  ROW_HOME_THUNK,   /* in a frame with room for the registers' homes */

  /* Frames, which call the first stage.  */
  ROW_FRAME,       /* by the result that it stores */
  ROW_STACK_FRAME, /* likewise, with a stack area */
  ROW_PUSH_FRAME,  /* stores no result, and is the first ROW_STACK stage */
  ROW_COPY_FRAME,  /* likewise the first ROW_COPY stage, of an exact size */

  /* Closures' entries, by result.  */
  ROW_DIRECT_ENTRY,   /* LENGTH arguments, in as many general registers */
  ROW_POINTING_ENTRY, /* LENGTH arguments, in no more registers of a bank */
  ROW_GENERAL_ENTRY,  /* calls a locator; LENGTH is the result's grain */

  /* Locators, which make avalue for a general entry.  */
  ROW_LOCATOR,           /* joins LENGTH values; by locator_pattern */
  ROW_FOLLOWING_LOCATOR, /* some arguments came by address */
  ROW_GATHER,            /* leaves it to C; pattern 1 adds a va_list */
  ROW_COUNT
};

#define LONGEST_FAMILY 8
#define LARGEST_EXACT_COPY 64

/* A result's grain is log2 of the widest load that a closure reads it by.  */
#define COARSEST_GRAIN 3

/* Digits run from 0 to RADIX - 1, and the first is the least significant.  A
   family that does not exist has radix 0.  */
struct family
{
  uint32_t first_pattern;
  uint16_t radix;
  uint16_t is_final; /* no stage can follow */
};

struct routine_table
{
  struct family families[ROW_COUNT][LONGEST_FAMILY + 1];
  uint16_t numbers[];
};

/* 0 if there is no such routine.  Pattern 0 of a family that does not exist is
   the table's first number, which is 0.  */
static inline uint16_t
find_routine (const struct routine_table *table, unsigned row, unsigned length,
              unsigned pattern)
{
  return table->numbers[table->families[row][length].first_pattern + pattern];
}

/* The same for any PATTERN, in a family of one digit.  */
static inline uint16_t
find_routine_if_any (const struct routine_table *table, unsigned row,
                     unsigned length, unsigned pattern)
{
  return pattern < table->families[row][length].radix
             ? find_routine (table, row, length, pattern)
             : 0;
}

static inline const void *
routine_address (const char *code, uint16_t number)
{
  return code + ((size_t)number << ROUTINE_SHIFT);
}

/* Where registers go by position, one run may load both banks.  */
static inline enum alphabet
row_alphabet (unsigned row, bool is_positional)
{
  if (row == ROW_STACK || row == ROW_PUSH_FRAME)
    return ALPHABET_BANK;
  return is_positional || row == ROW_BOTH_BANKS || row == ROW_THUNK
                 || row == ROW_RESULT_THUNK || row == ROW_HOME_THUNK
             ? ALPHABET_MIXED
             : ALPHABET_BANK;
}

/* More than two pieces are all alike, so their count stands for the rest.  */
#define RESULT_PATTERNS (OP_COUNT * (OP_COUNT + MOST_PIECES + 1))

static inline unsigned
result_pattern (struct result result)
{
  unsigned rest
      = result.count > 2 ? (unsigned)OP_COUNT + result.count : result.rest;
  return result.first + (unsigned)OP_COUNT * rest;
}

/* ffi_call_plan_invoke stores a float, a double or a whole ffi_arg, which is
   too much for a narrow struct.  */
static inline bool
is_stored_inline (struct result result, bool is_struct)
{
  unsigned bytes = op_bytes (result.first);
  if (result.count != 1 || bytes > 8)
    return false;
  return op_bank (result.first) == BANK_FP || bytes == 8 || !is_struct;
}

static inline unsigned
piece_op (struct result result, unsigned piece)
{
  return piece ? result.rest : result.first;
}

/* The grain by which to read RESULT, if none of its members is narrower than
   GRAIN: the coarsest that comes to the same loads.  A vector register is
   never filled by less than a float.  */
static inline unsigned
entry_grain (struct result result, unsigned grain)
{
  unsigned coarsest = COARSEST_GRAIN;
  for (unsigned piece = 0; piece < result.count; piece++)
    while (op_bytes (piece_op (result, piece)) % (1U << grain))
      grain--;
  for (unsigned piece = 0; piece < result.count; piece++)
    {
      const struct op_facts *op = op_facts (piece_op (result, piece));
      if (op->bank == BANK_GP && !op->is_signed && op->bytes > 1U << grain)
        return grain;
      if (op->bank == BANK_FP && op->bytes == 8 && grain < COARSEST_GRAIN)
        coarsest = 2;
    }
  return coarsest;
}

static inline unsigned
locator_pattern (unsigned nargs, bool saves_vectors)
{
  return 2 * nargs + saves_vectors;
}

/* The members of struct abi that name its routines.  */
#define DECLARE_ROUTINES(abi)                                                 \
  FFIPLAN_HIDDEN extern const struct routine_table ffiplan_##abi##_table;     \
  FFIPLAN_HIDDEN extern const char ffiplan_##abi##_code[]
#define SOME_ROUTINES(abi)                                                    \
  .routines = &ffiplan_##abi##_table, .code = ffiplan_##abi##_code

#if defined FFIPLAN_X86_64 && !defined _WIN32
DECLARE_ROUTINES (sysv64);
#define SYSV64_ROUTINES SOME_ROUTINES (sysv64)
#else
#define SYSV64_ROUTINES .routines = NULL
#endif

#ifdef FFIPLAN_X86_64
DECLARE_ROUTINES (win64);
#define WIN64_ROUTINES SOME_ROUTINES (win64)
#else
#define WIN64_ROUTINES .routines = NULL
#endif

#ifdef FFIPLAN_AARCH64
DECLARE_ROUTINES (aapcs64);
#define AAPCS64_ROUTINES SOME_ROUTINES (aapcs64)
#else
#define AAPCS64_ROUTINES .routines = NULL
#endif

#endif
