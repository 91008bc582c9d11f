/* Layouts that C and assembly share.  Static asserts beside each struct hold
   them true.  */

#ifndef FFIPLAN_OFFSETS_H
#define FFIPLAN_OFFSETS_H

#define PLAN_CIF 24
#define PLAN_STACK_BYTES 32
#define PLAN_FIRST 36
#define PLAN_STACK_ALIGN_LOG2 43
#define PLAN_MOVES 44

#define MOVE_ARG 0
#define MOVE_OFFSET 4
#define MOVE_NEXT 10
#define MOVE_BYTES 12

#define CIF_NARGS 4
#define CIF_ARG_TYPES 8
#define TYPE_SIZE 0

#define CLOSURE_ENTRY 0
#define CLOSURE_CIF 8
#define CLOSURE_FUN 24
#define CLOSURE_USER_DATA 32
#define CLOSURE_GO_ENTRY 48
#define CLOSURE_WORDS 48
#define CLOSURE_BYTES 64

/* A closure entry's frame, upward from its stack pointer; then come 16 bytes
   of frame record and the stack arguments.  Registers are saved by their
   numbers, so a scalar argument is at FRAME_REGISTERS + 8 * reg + offset.  */
#define FRAME_RESULT 0 /* with room to align 64 bytes to 64 */
#define FRAME_FP_HIGH 112
#define FRAME_REGISTERS 176
#define FRAME_GP (FRAME_REGISTERS + 8 * REG_GP)
#define FRAME_FP (FRAME_REGISTERS + 8 * REG_FP)
#define FRAME_BYTES (FRAME_REGISTERS + 8 * REG_STACK - 16)

/* Entries that point at arguments keep avalue below that frame.  */
#define MOST_POINTED_AT 16

/* 64 KiB of trampolines: whole pages of any size, and few mappings.  The
   last place is left for code that they share.  */
#define TRAMPOLINE_BYTES 16
#define TRAMPOLINE_COUNT 4095

/* A routine is named by its distance from the start of its file's code, in
   units of 8 bytes.  A move's NEXT of up to NEXT_CALLEE is no routine: it ends
   the plan, and counts the vector registers in use.  */
#define ROUTINE_SHIFT 3
#define NEXT_CALLEE 8

/* Routines come in families, each at a row and a length in its file's table.
   A family has one routine for each pattern of LENGTH digits.  */
#define FAMILY_LENGTHS 9

/* Rows for calls.  A stage's row is the first register it loads, or
   REG_STACK.  */
#define ROW_AFTER_RESULT 33 /* the result's address, then registers */
#define ROW_THUNK 34        /* avalue[0] onward, each to one register */
#define ROW_COPY 35         /* by size; pattern 0 copies any size */
#define ROW_ENTRY 36        /* by result */
#define ROW_STACK_ENTRY 37  /* by result, with room for stack arguments */
#define ROW_PUSH_ENTRY 38   /* no result; pushes all the stack arguments */
#define CALL_ROWS 39

/* Rows for closures, whose patterns all stand for results.  */
#define ROW_DIRECT 0 /* by count: arguments that fill general registers */
#define ROW_POINT_GP 1
#define ROW_POINT 2
#define ROW_GATHER 3
#define CLOSURE_ROWS 4

/* The stack area of a plan that needs no more, and no more alignment.  */
#define PLAIN_STACK_BYTES 256

/* No frame grows by more than this without touching the stack.  */
#define PROBE_BYTES 2048

#endif
