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
.macro exchange ms, to, from
	.set	at, 0
.irp reg, rbx, rbp, r12, r13, r14, r15
	mov	%\reg, \to + at(%r11)
	mov	\from + at(%r11), %\reg
	.set	at, at + 8
.endr
.if \ms
.irp reg, rsi, rdi
	mov	%\reg, \to + at(%r11)
	mov	\from + at(%r11), %\reg
	.set	at, at + 8
.endr
.irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	movups	%xmm\n, \to + at(%r11)
	movups	\from + at(%r11), %xmm\n
	.set	at, at + 16
.endr
.endif
.endm

.macro record_args registers:vararg
	.set	at, 0
.irp reg, \registers
	mov	%\reg, PROBE_ARGS + at(%r11)
	.set	at, at + 8
.endr
.endm

.macro spoil registers:vararg
.irp reg, \registers
	mov	$-0x5a5a5a5b, %\reg
.endr
.endm

.macro spoil_vectors numbers:vararg
.irp n, \numbers
	pcmpeqd	%xmm\n, %xmm\n
.endr
.endm

/* These four words are the callee's, and start with nothing in them.  */
.macro spoil_homes
.irp at, 0, 8, 16, 24
	movq	$-0x5a5a5a5b, \at(%rsp)
.endr
.endm

.macro probe name, state, ms
	.globl	\name
\name:
	endbr64
	lea	\state(%rip), %r11
	popq	PROBE_RETURN(%r11)
	mov	%rsp, PROBE_SP(%r11)
	mov	%rax, PROBE_VECTOR_COUNT(%r11)
	xor	PROBE_SPOIL_COUNT(%r11), %rax
.if \ms
	record_args rcx, rdx, r8, r9
	spoil_homes
.else
	record_args rdi, rsi, rdx, rcx, r8, r9
.endif
	record_x87 PROBE_X87
	exchange \ms, PROBE_SAVED, PROBE_LENT

	call	*PROBE_TARGET(%r11)

	lea	\state(%rip), %r11
	mov	%rsp, PROBE_SP_AFTER(%r11)
	mov	%rax, PROBE_RESULT(%r11)
	xor	PROBE_SPOIL_RESULT(%r11), %rax
	record_x87 PROBE_X87_AFTER
	exchange \ms, PROBE_KEPT, PROBE_SAVED
.if \ms
	spoil_homes
	spoil	rdx
	spoil_vectors 1
.else
	spoil	rsi, rdi
	spoil_vectors 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
.endif
	pushq	PROBE_RETURN(%r11)
	spoil	rcx, r8, r9, r10, r11
	spoil_vectors 2, 3, 4, 5
	ret
.endm

	.text
	probe	C_NAME (outer_entry), C_NAME (outer), 0
	probe	C_NAME (inner_entry), C_NAME (inner), 0
	probe	C_NAME (outer_ms_entry), C_NAME (outer), 1
	probe	C_NAME (inner_ms_entry), C_NAME (inner), 1

#ifdef __ELF__
	.section .note.GNU-stack, "", @progbits
#endif
