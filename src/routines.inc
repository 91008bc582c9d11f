/* Macros that stamp out families of routines, and the tables of routines.h.
   A back end first defines the macro landing_pad.  */

#include "offsets.h"
#include "plan/ops.h"

#define IS_GP(op) ((op) <= OP_ZE56)
#define IS_SSE(op) ((op) >= OP_SSE64 && (op) <= OP_SSE128)
#define IS_SIGNED(op) ((op) == OP_SE32 || (op) == OP_SE16 || (op) == OP_SE8)
#define RESULT_PATTERNS (OP_STACK * OP_STACK)

#define MOVE(index, field) (PLAN_MOVES + (index) * MOVE_BYTES + (field))

	.section .note.GNU-stack, "", %progbits

.macro hidden_symbol name
	.globl \name
	.hidden \name
\name:
.endm

/* Starts the code and tables of one file.  KIND is call or closure.  */
.macro begin_routines kind
	.section .rodata.families, "a"
	.p2align 2
	hidden_symbol ffiplan_\kind\()_families
.Lfamilies:
	.section .rodata.routines, "a"
	.p2align 1
	hidden_symbol ffiplan_\kind\()_routines
	.set .Lpatterns, 0
	.text
	.p2align 6
	hidden_symbol ffiplan_\kind\()_code
.Lcode:
	/* No routine may have a number that means the callee.  */
	.skip (NEXT_CALLEE + 1) << ROUTINE_SHIFT
.endm

.macro end_routines rows
	.section .rodata.families, "a"
	.org .Lfamilies + 4 * \rows * FAMILY_LENGTHS
	.text
.endm

/* One routine: its symbol, table entry and landing pad around BODY.  */
.macro routine body, row, length, align
	.p2align \align
	.type ffiplan_\body\()_\@, %function
ffiplan_\body\()_\@:
	.pushsection .rodata.routines, "a"
	.short (ffiplan_\body\()_\@ - .Lcode) >> ROUTINE_SHIFT
	.popsection
	landing_pad
	\body \row, \length
	.size ffiplan_\body\()_\@, . - ffiplan_\body\()_\@
.endm

.macro every_pattern
.endm

/* A routine for each pattern of DIGITS digits below RADIX, unless the macro
   FILTER clears .Lwanted.  Both it and BODY may read .Lpattern; BODY may also
   use next_digit.  Families must come in the order of their table, and a
   routine must end with the unwinding rules it began with.  */
.macro family body, row, length, radix, digits=-1, filter=every_pattern, align=4
	.pushsection .rodata.families, "a"
	.org .Lfamilies + 4 * ((\row) * FAMILY_LENGTHS + (\length))
	.short .Lpatterns, \radix
	.popsection

	.set .Lradix, \radix
	.set .Lcount, 1
	.if \digits < 0
	.set .Ldigits, \length
	.else
	.set .Ldigits, \digits
	.endif
	.rept .Ldigits
	.set .Lcount, .Lcount * .Lradix
	.endr
	.set .Lpatterns, .Lpatterns + .Lcount

	.cfi_startproc
	.set .Lpattern, 0
	.rept .Lcount
	.set .Lwanted, 1
	\filter
	.if .Lwanted
	.set .Ldigits, .Lpattern
	routine \body, (\row), (\length), \align
	.else
	.pushsection .rodata.routines, "a"
	.short 0
	.popsection
	.endif
	.set .Lpattern, .Lpattern + 1
	.endr
	.cfi_endproc
.endm

.macro next_digit
	.set .Ldigit, .Ldigits % .Lradix
	.set .Ldigits, .Ldigits / .Lradix
.endm

/* Sets .Lop from a thunk's digit: the inverse of thunk_digit in select.c.  */
.macro next_thunk_op
	next_digit
	.if .Ldigit <= OP_ZE32
	.set .Lop, .Ldigit
	.elseif .Ldigit <= OP_ZE32 + 2
	.set .Lop, .Ldigit - (OP_ZE32 + 1) + OP_SSE64
	.else
	.set .Lop, .Ldigit - 2
	.endif
.endm

/* Sets .Lbytes to the bytes that OP moves.  */
#define MATCH_OP(name, bytes) .if (\op) == OP_##name; .set .Lbytes, bytes; .endif;
.macro op_bytes op
	FOR_EACH_OP (MATCH_OP)
.endm

/* Returns, in a routine that has more code below for the same frame.  That
   code ends with forget_frame.  */
.macro leave_frame_then_resume
	.cfi_remember_state
	leave_frame
	.cfi_restore_state
.endm

/* A function outside the families.  */
.macro function name, body
	.p2align 4
	.type \name, %function
	hidden_symbol \name
	.cfi_startproc
	landing_pad
	\body
	.cfi_endproc
	.size \name, . - \name
.endm

/* The first table of trampolines, and their closures.  The macro trampoline
   finds its closure at .Lclosure, and TAIL fills the table's last place.  */
.macro trampoline_table page_log2, tail
	.p2align \page_log2
	.type ffiplan_trampolines, %function
	hidden_symbol ffiplan_trampolines
	.cfi_startproc
	.set .Lclosure, 0
	.rept TRAMPOLINE_COUNT
	landing_pad
	trampoline
	.balign TRAMPOLINE_BYTES
	.set .Lclosure, .Lclosure + CLOSURE_BYTES
	.endr
	\tail
	.balign TRAMPOLINE_BYTES
	.cfi_endproc
	.size ffiplan_trampolines, . - ffiplan_trampolines

	.bss
	.p2align 6
	.type ffiplan_first_closures, %object
	hidden_symbol ffiplan_first_closures
	.skip .Lclosure
	.size ffiplan_first_closures, .Lclosure
.endm
