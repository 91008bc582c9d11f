/* Trampolines, and the entries that they jump to with their closure in %r10.
   offsets.h has the layout of an entry's frame.  */

#include "common.inc"

#define FRAME(offset) .Lavalue + offset(%rsp)

	begin_routines closure

.macro save_gp r64, r32, index
	movq \r64, FRAME (FRAME_GP + 8 * \index)
.endm

.macro save_registers gp_count, sse_count, whole=0
	.set .Lreg, 0
	.rept \gp_count
	with_gp .Lreg, save_gp, .Lreg
	.set .Lreg, .Lreg + 1
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	.if \n < \sse_count
	movq %xmm\n, FRAME (FRAME_FP + 8 * \n)
	.if \whole
	movhps %xmm\n, FRAME (FRAME_FP_HIGH + 8 * \n)
	.endif
	.endif
	.endr
.endm

/* Sets four entries of avalue from the closure's words.  Fixed addresses let
   the handler's loads take the values straight from these stores.  */
.macro point_at_four first, below=0
	.irp n, 0, 1, 2, 3
	movzbl CLOSURE_WORDS + \first + \n(%r10), %eax
	leaq \below + .Lavalue(%rsp, %rax, 8), %rax
	movq %rax, \below + 8 * (\first + \n)(%rsp)
	.endr
.endm

/* The handler may have written only the result's own bytes.  */
.macro reload_gp r64, r32, r16, r8, op, at
	.set .Lat, .Lavalue + FRAME_RESULT + \at
	load_gp \r64, \r32, \op, .Lat, %rcx, %ecx, %rsp
.endm

.macro reload_sse xmm, op, at
	.set .Lat, .Lavalue + FRAME_RESULT + \at
	load_sse \xmm, \op, .Lat, %rsp
.endm

/* Nothing reads the closure after the handler, which may free it.  */
.macro closure_entry row, length
	enter_frame
	size_avalue \row, \length
	subq $.Lavalue + FRAME_BYTES, %rsp

	.if \row == ROW_DIRECT
	save_registers \length, 0
	.set .Larg, 0
	.rept \length
	leaq FRAME (FRAME_GP + 8 * .Larg), %rax
	movq %rax, 8 * .Larg(%rsp)
	.set .Larg, .Larg + 1
	.endr
	.elseif \row == ROW_GATHER
	save_registers 6, 8, 1
	.else
	.if \row == ROW_POINT
	save_registers 6, 8
	.else
	save_registers 6, 0
	.endif
	point_at_four 0
	movq CLOSURE_CIF(%r10), %rsi
	movl CIF_NARGS(%rsi), %esi
	cmpl $4, %esi
	jbe 1f
	call ffiplan_closure_point
1:
	.endif

	.if .Lfirst == OP_RESULT
	movq %rdi, %rsi
	.else
	leaq FRAME (FRAME_RESULT), %rsi
	.endif
	movq %rsp, %rdx
	.if \row == ROW_GATHER
	movq %r10, %rdi
	call ffiplan_closure_gather
	.else
	movq CLOSURE_CIF(%r10), %rdi
	movq CLOSURE_USER_DATA(%r10), %rcx
	call *CLOSURE_FUN(%r10)
	.endif

	for_result_registers reload_gp, reload_sse
	.if .Lfirst == OP_RESULT
	movq FRAME (FRAME_GP), %rax
	.elseif .Lfirst == OP_X87
	.if .Lrest == OP_X87
	fldt FRAME (FRAME_RESULT + 16)
	.endif
	fldt FRAME (FRAME_RESULT)
	.endif

	leave_frame (.Lavalue + FRAME_BYTES)
.endm

	closure_families 6, 6

/* The words past the fourth of %esi, in the caller's frame.  */
.macro point_at_more
	size_avalue ROW_POINT, 1
	point_at_four 4, 8
	cmpl $8, %esi
	jbe 1f
	point_at_four 8, 8
	point_at_four 12, 8
1:	ret
.endm

	function ffiplan_closure_point, point_at_more

	end_routines CLOSURE_ROWS

.macro trap
	ud2
.endm

/* libffi's entry for Go closures also reads %r10.  */
.macro enter_libffi
	jmp *CLOSURE_GO_ENTRY(%r10)
.endm

.macro trampoline
	leaq ffiplan_first_closures + .Lclosure(%rip), %r10
	jmp *CLOSURE_ENTRY(%r10)
.endm

	function ffiplan_closure_trap, trap
	function ffiplan_closure_go, enter_libffi
	trampoline_table 12, trap
