/* Trampolines, and the entries that they jump to with their closure in %r10.
   frame.h has the layout of an entry's frame.  */

#include "common.inc"
#include "frame.h"

	begin_routines closure

.macro save_gp r64, r32, index
	movq \r64, FRAME_GP + 8 * \index(%rsp)
.endm

.macro save_registers gp_count, sse_count, whole=0
	.set .Lreg, 0
	.rept \gp_count
	with_gp .Lreg, save_gp, .Lreg
	.set .Lreg, .Lreg + 1
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	.if \n < \sse_count
	movq %xmm\n, FRAME_FP + 8 * \n(%rsp)
	.if \whole
	movhps %xmm\n, FRAME_FP_HIGH + 8 * \n(%rsp)
	.endif
	.endif
	.endr
.endm

/* Sets four entries of avalue from the closure's words, starting at INDEX.  */
.macro point_at_four index
	.irp n, 0, 1, 2, 3
	.ifb \index
	movzbl CLOSURE_WORDS + \n(%r10), %eax
	leaq (%rsp, %rax, 8), %rax
	movq %rax, FRAME_AVALUE + 8 * \n(%rsp)
	.else
	movzbl CLOSURE_WORDS + \n(%r10, \index), %eax
	leaq (%rsp, %rax, 8), %rax
	movq %rax, FRAME_AVALUE + 8 * \n(%rsp, \index, 8)
	.endif
	.endr
.endm

/* The handler may have written only the result's own bytes.  */
.macro reload_gp r64, r32, r16, r8, op, at
	.set .Lat, FRAME_RESULT + \at
	load_gp \r64, \r32, \op, .Lat, %rcx, %ecx, %rsp
.endm

.macro reload_sse xmm, op, at
	.set .Lat, FRAME_RESULT + \at
	load_sse \xmm, \op, .Lat, %rsp
.endm

/* Nothing reads the closure after the handler, which may free it.  */
.macro closure_entry row, length
	enter_frame
	subq $FRAME_BYTES, %rsp

	.if \row == ROW_DIRECT
	save_registers \length, 0
	.set .Larg, 0
	.rept \length
	leaq FRAME_GP + 8 * .Larg(%rsp), %rax
	movq %rax, FRAME_AVALUE + 8 * .Larg(%rsp)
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
	point_at_four
	cmpl $4, CLOSURE_NARGS(%r10)
	ja 2f
1:
	.endif

	.if .Lfirst == OP_RESULT
	movq %rdi, %rsi
	.else
	leaq FRAME_RESULT(%rsp), %rsi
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
	movq FRAME_GP(%rsp), %rax
	.elseif .Lfirst == OP_X87
	.if .Lrest == OP_X87
	fldt FRAME_RESULT + 16(%rsp)
	.endif
	fldt FRAME_RESULT(%rsp)
	.endif

	.if \row == ROW_POINT || \row == ROW_POINT_GP
	leave_frame_then_resume
2:	movl $4, %ecx
3:	point_at_four %rcx
	addl $4, %ecx
	cmpl CLOSURE_NARGS(%r10), %ecx
	jb 3b
	jmp 1b
	forget_frame
	.else
	leave_frame
	.endif
.endm

	closure_families 6, 6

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
