/* The tables that routines.inc builds, as C reads them.  */

#ifndef FFIPLAN_ROUTINES_H
#define FFIPLAN_ROUTINES_H

#include "plan/plan.h"

HOLD_OFFSET (ffi_call_plan, cif, PLAN_CIF);
HOLD_OFFSET (ffi_call_plan, stack_bytes, PLAN_STACK_BYTES);
HOLD_OFFSET (ffi_call_plan, first, PLAN_FIRST);
HOLD_OFFSET (ffi_call_plan, stack_align_log2, PLAN_STACK_ALIGN_LOG2);
HOLD_OFFSET (ffi_call_plan, moves, PLAN_MOVES);
HOLD_OFFSET (struct move, arg, MOVE_ARG);
HOLD_OFFSET (struct move, offset, MOVE_OFFSET);
HOLD_OFFSET (struct move, next, MOVE_NEXT);
HOLD_OFFSET (ffi_cif, nargs, CIF_NARGS);
HOLD_OFFSET (ffi_cif, arg_types, CIF_ARG_TYPES);
HOLD_OFFSET (ffi_type, size, TYPE_SIZE);
_Static_assert(sizeof (struct move) == MOVE_BYTES, "a move has grown");

/* Digits run from 0 to RADIX - 1, and the first is the least significant.  A
   family that does not exist has radix 0.  */
struct family
{
  uint16_t first_pattern;
  uint16_t radix;
};

#pragma GCC visibility push(hidden)
extern const struct family ffiplan_call_families[CALL_ROWS][FAMILY_LENGTHS];
extern const uint16_t ffiplan_call_routines[];
extern const char ffiplan_call_code[];

extern const struct family ffiplan_closure_families[CLOSURE_ROWS]
                                                   [FAMILY_LENGTHS];
extern const uint16_t ffiplan_closure_routines[];
extern const char ffiplan_closure_code[];
#pragma GCC visibility pop

/* Both give 0 for a pattern that has no routine.  */
static inline uint16_t
call_routine (unsigned row, unsigned length, unsigned pattern)
{
  return ffiplan_call_routines[ffiplan_call_families[row][length].first_pattern
                               + pattern];
}

static inline uint16_t
closure_routine (unsigned row, unsigned length, unsigned pattern)
{
  return ffiplan_closure_routines
      [ffiplan_closure_families[row][length].first_pattern + pattern];
}

static inline const void *
routine_address (const char *code, uint16_t routine)
{
  return code + ((size_t)routine << ROUTINE_SHIFT);
}

#endif
