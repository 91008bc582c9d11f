/* See probe.h.  */

#include "probe.h"

/* Stores bit 2n for each empty x87 register n, and in the upper half the top
   of their stack and its fault flag.  */
.macro record_x87 field
	fnstenv	-32(%rsp)
	movzwl	-24(%rsp), %r10d
	shr	%r10d
	and	-24(%rsp), %r10d
	and	$0x5555, %r10d
	mov	%r10, \field(%r11)
	mov	-28(%rsp), %r10d
	and	$0x3840, %r10d
	mov	%r10d, \field + 4(%r11)
.endm

/* Stores the preserved registers in one array and loads them from another.  */
.macro exchange to, from
	.set	at, 0
.irp reg, rbx, rbp, r12, r13, r14, r15
	mov	%\reg, \to + at(%r11)
	mov	\from + at(%r11), %\reg
	.set	at, at + 8
.endr
.endm

.macro probe state
	.globl	\state\()_entry
	.type	\state\()_entry, @function
\state\()_entry:
	endbr64
	lea	\state(%rip), %r11
	popq	PROBE_RETURN(%r11)
	mov	%rsp, PROBE_SP(%r11)
	mov	%rax, PROBE_VECTOR_COUNT(%r11)
	xor	PROBE_SPOIL_COUNT(%r11), %rax
	.set	at, 0
.irp reg, rdi, rsi, rdx, rcx, r8, r9
	mov	%\reg, PROBE_ARGS + at(%r11)
	.set	at, at + 8
.endr
	record_x87 PROBE_X87
	exchange PROBE_SAVED, PROBE_LENT

	call	*PROBE_TARGET(%r11)

	lea	\state(%rip), %r11
	mov	%rsp, PROBE_SP_AFTER(%r11)
	mov	%rax, PROBE_RESULT(%r11)
	xor	PROBE_SPOIL_RESULT(%r11), %rax
	record_x87 PROBE_X87_AFTER
	exchange PROBE_KEPT, PROBE_SAVED
	pushq	PROBE_RETURN(%r11)
.irp reg, rcx, rsi, rdi, r8, r9, r10, r11
	mov	$-0x5a5a5a5b, %\reg
.endr
.irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	pcmpeqd	%xmm\n, %xmm\n
.endr
	ret
	.size	\state\()_entry, . - \state\()_entry
.endm

	.text
	probe	outer
	probe	inner

	.section .note.GNU-stack, "", @progbits
