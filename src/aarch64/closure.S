/* Trampolines, and the entries that they jump to with their closure in x17.
   offsets.h has the layout of an entry's frame.  */

#include "common.inc"

	begin_routines closure

#define FRAME(offset) (.Lavalue + (offset))

.macro save_pair count, first, a, b
	.if \first < \count
	stp \a, \b, [x29, FRAME_GP - FRAME_BYTES + 8 * \first]
	.endif
.endm

.macro save_registers gp_count, fp_count
	save_pair \gp_count, 0, x0, x1
	save_pair \gp_count, 2, x2, x3
	save_pair \gp_count, 4, x4, x5
	save_pair \gp_count, 6, x6, x7
	.if \fp_count
	add x9, sp, FRAME (FRAME_FP)
	st1 {v0.1d-v3.1d}, [x9], 32
	st1 {v4.1d-v7.1d}, [x9]
	.endif
.endm

/* Sets avalue from the closure's words, two at a time.  */
.macro point_at_arguments
	ldr x13, [x17, CLOSURE_CIF]
	ldr w13, [x13, CIF_NARGS]
	add x12, x17, CLOSURE_WORDS
	add x14, sp, .Lavalue
	mov x11, sp
1:	ldrb w9, [x12], 1
	ldrb w10, [x12], 1
	add x9, x14, x9, lsl 3
	add x10, x14, x10, lsl 3
	stp x9, x10, [x11], 16
	subs w13, w13, 2
	b.gt 1b
.endm

/* A result of 32 bytes or more may be aligned to as much.  */
.macro locate_result to
	op_bytes .Lfirst
	.if IS_SSE (.Lfirst) && .Lpieces * .Lbytes >= 32
	add \to, sp, FRAME (FRAME_RESULT + 48)
	and \to, \to, -64
	.else
	add \to, sp, FRAME (FRAME_RESULT)
	.endif
.endm

/* Nothing reads the closure after the handler, which may free it.  */
.macro closure_entry row, length
	enter_frame
	size_avalue \row, \length
	sub sp, sp, FRAME (FRAME_BYTES)

	.if \row == ROW_DIRECT
	save_registers \length, 0
	.set .Larg, 0
	.rept (\length + 1) / 2
	add x9, sp, FRAME (FRAME_GP + 8 * .Larg)
	add x10, sp, FRAME (FRAME_GP + 8 * .Larg + 8)
	stp x9, x10, [sp, 8 * .Larg]
	.set .Larg, .Larg + 2
	.endr
	.elseif \row == ROW_GATHER
	save_registers 8, 8
	add x9, sp, FRAME (FRAME_FP_HIGH)
	st4 {v0.d-v3.d}[1], [x9], 32
	st4 {v4.d-v7.d}[1], [x9]
	.else
	save_registers 8, (\row == ROW_POINT)
	point_at_arguments
	.endif

	.if .Lfirst == OP_RESULT
	mov x1, x8
	.else
	locate_result x1
	.endif
	mov x2, sp
	.if \row == ROW_GATHER
	mov x0, x17
	bl ffiplan_closure_gather
	.else
	ldr x0, [x17, CLOSURE_CIF]
	ldp x16, x3, [x17, CLOSURE_FUN]
	blr x16
	.endif

	/* The handler may have written only the result's own bytes.  */
	.if IS_SSE (.Lfirst)
	locate_result x9
	access_fp_result ldr, x9, 0
	.elseif IS_GP (.Lfirst)
	load_gp 0, .Lfirst, sp, FRAME (FRAME_RESULT)
	.if .Lrest != OP_NONE
	load_gp 1, .Lrest, sp, FRAME (FRAME_RESULT + 8)
	.endif
	.endif
	leave_frame
.endm

	closure_families 8, 4

	end_routines CLOSURE_ROWS

.macro trap
	brk 1000
.endm

/* libffi's entry for Go closures reads x18.  */
.macro enter_libffi
	mov x18, x17
	ldr x16, [x17, CLOSURE_GO_ENTRY]
	br x16
.endm

.macro trampoline
	adrp x17, ffiplan_first_closures + .Lclosure
	add x17, x17, :lo12:ffiplan_first_closures + .Lclosure
	b .Lenter_closure
.endm

.macro enter_closure
.Lenter_closure:
	ldr x16, [x17, CLOSURE_ENTRY]
	br x16
.endm

	function ffiplan_closure_trap, trap
	function ffiplan_closure_go, enter_libffi
	trampoline_table 16, enter_closure
