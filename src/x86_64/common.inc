/* What calls and closures share: ops as instructions, and kinds of result.  */

#include <cet.h>

.macro landing_pad
	endbr64
.endm

#include "routines.inc"
#include "families.inc"

/* Calls the macro THEN with the names of argument register INDEX, then ARGS. */
.macro with_gp index, then, args:vararg
	.if (\index) == 0
	\then %rdi, %edi, \args
	.elseif (\index) == 1
	\then %rsi, %esi, \args
	.elseif (\index) == 2
	\then %rdx, %edx, \args
	.elseif (\index) == 3
	\then %rcx, %ecx, \args
	.elseif (\index) == 4
	\then %r8, %r8d, \args
	.else
	\then %r9, %r9d, \args
	.endif
.endm

.macro with_sse index, then, args:vararg
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	.if (\index) == \n
	\then %xmm\n, \args
	.endif
	.endr
.endm

/* An odd size is two overlapping loads, so that nothing past it is read.  They
   clobber SPARE.  */
.macro load_gp r64, r32, op, at, spare64, spare32, base:vararg
	.if \op == OP_GP64
	movq \at(\base), \r64
	.elseif \op == OP_SE32
	movslq \at(\base), \r64
	.elseif \op == OP_ZE32
	movl \at(\base), \r32
	.elseif \op == OP_SE16
	movswq \at(\base), \r64
	.elseif \op == OP_ZE16
	movzwl \at(\base), \r32
	.elseif \op == OP_SE8
	movsbq \at(\base), \r64
	.elseif \op == OP_ZE8
	movzbl \at(\base), \r32
	.else
	op_bytes \op
	leaq \at(\base), \r64
	.if .Lbytes == 3
	movzbl 2(\r64), \spare32
	movzwl (\r64), \r32
	shll $16, \spare32
	.else
	movl .Lbytes - 4(\r64), \spare32
	movl (\r64), \r32
	shlq $8 * (.Lbytes - 4), \spare64
	.endif
	orq \spare64, \r64
	.endif
.endm

.macro load_sse xmm, op, at, base:vararg
	.if \op == OP_SSE64
	movq \at(\base), \xmm
	.elseif \op == OP_SSE32
	movd \at(\base), \xmm
	.else
	movups \at(\base), \xmm
	.endif
.endm

/* Decodes result_pattern into .Lfirst and .Lrest, and filters out the pairs
   that no type has.  */
.macro possible_results
	.set .Lfirst, .Lpattern % OP_STACK
	.set .Lrest, .Lpattern / OP_STACK
	.if .Lfirst == OP_REF || .Lrest == OP_REF
	.set .Lwanted, 0
	.elseif .Lrest == OP_X87
	.set .Lwanted, .Lfirst == OP_X87
	.elseif .Lrest != OP_NONE
	.set .Lwanted, .Lfirst == OP_GP64 || .Lfirst == OP_SSE64 || .Lfirst == OP_NONE
	.if .Lrest > OP_SSE32 || IS_SIGNED (.Lrest)
	.set .Lwanted, 0
	.endif
	.endif
.endm

/* Calls GP or SSE with the register, op and offset of each piece.  */
.macro for_result_registers gp, sse
	.if IS_GP (.Lfirst)
	\gp %rax, %eax, %ax, %al, .Lfirst, 0
	.elseif IS_SSE (.Lfirst)
	\sse %xmm0, .Lfirst, 0
	.endif
	.if IS_GP (.Lrest) && IS_GP (.Lfirst)
	\gp %rdx, %edx, %dx, %dl, .Lrest, 8
	.elseif IS_GP (.Lrest)
	\gp %rax, %eax, %ax, %al, .Lrest, 8
	.elseif IS_SSE (.Lrest) && IS_SSE (.Lfirst)
	\sse %xmm1, .Lrest, 8
	.elseif IS_SSE (.Lrest)
	\sse %xmm0, .Lrest, 8
	.endif
.endm

.macro enter_frame
	pushq %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq %rsp, %rbp
	.cfi_def_cfa_register %rbp
.endm

.macro forget_frame
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
.endm

/* Given the frame's size, %rsp need not wait for %rbp.  */
.macro leave_frame bytes
	.ifb \bytes
	leave
	.else
	addq $\bytes, %rsp
	popq %rbp
	.endif
	forget_frame
	ret
.endm
