/* The layouts and sizes that routines rely on.  The generator may run on
   another kind of machine, so it cannot ask for them; static assertions beside
   the code that selects routines hold them true.  */

#ifndef FFIPLAN_CONTRACT_H
#define FFIPLAN_CONTRACT_H

#define PLAN_STACK_BYTES 32
#define PLAN_FIRST 40
#define PLAN_STACK_ALIGN_LOG2 43
#define PLAN_MOVES 44

#define MOVE_TO 0
#define MOVE_SIZE 4
#define MOVE_COPY 4
#define MOVE_ARG 8
#define MOVE_OFFSET 11
#define MOVE_NEXT 12
#define MOVE_BYTES 14

/* Longer stages read only 16 bits of a move's argument number.  */
#define LONGEST_FAR_STAGE 2

#define CLOSURE_ENTRY 0
#define CLOSURE_CIF 8
#define CLOSURE_LOCATOR 16
#define CLOSURE_FUN 24
#define CLOSURE_USER_DATA 32
#define CLOSURE_GO_ENTRY 48
#define CLOSURE_WORDS 48
#define CLOSURE_BYTES 64

/* A closure has this many bytes to say which words of the frame hold what.  */
#define MOST_POINTED_AT 16

/* 64 KiB of trampolines: whole pages of any size, and few mappings.  The
   first place holds code that they share, and the closures have one to spare
   for the table's own use.  */
#define TRAMPOLINE_BYTES 16
#define TRAMPOLINE_COUNT 4095

/* The stack area of a plan that needs no more, and no more alignment.  */
#define PLAIN_STACK_BYTES 256

/* No frame grows by more than this without touching the stack.  */
#define PROBE_BYTES 2048

#endif
