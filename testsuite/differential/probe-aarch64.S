/* See probe.h.  */

#include "probe.h"

.macro locate state
#ifdef __APPLE__
	adrp	x9, \state@PAGE
	add	x9, x9, \state@PAGEOFF
#else
	adrp	x9, \state
	add	x9, x9, :lo12:\state
#endif
.endm

/* Stores the preserved registers in one array and loads them from another.  */
.macro exchange to, from
	.set	at, 0
.irp reg, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, \
	d8, d9, d10, d11, d12, d13, d14, d15
	str	\reg, [x9, \to + at]
	ldr	\reg, [x9, \from + at]
	.set	at, at + 8
.endr
.endm

.macro spoil_vectors
.irp n, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, \
	30, 31
	movi	d\n, -1
.endr
.endm

.macro probe state
	.globl	\state\()_entry
\state\()_entry:
	hint	34		/* bti c */
	locate	\state
	mov	x10, sp
	stp	x30, x10, [x9, PROBE_RETURN]
	stp	x0, x1, [x9, PROBE_ARGS]
	stp	x2, x3, [x9, PROBE_ARGS + 16]
	stp	x4, x5, [x9, PROBE_ARGS + 32]
	stp	x6, x7, [x9, PROBE_ARGS + 48]
	exchange PROBE_SAVED, PROBE_LENT

	ldr	x10, [x9, PROBE_TARGET]
	blr	x10

	locate	\state
	mov	x10, sp
	str	x10, [x9, PROBE_SP_AFTER]
	str	x0, [x9, PROBE_RESULT]
	ldr	x10, [x9, PROBE_SPOIL_RESULT]
	eor	x0, x0, x10
	exchange PROBE_KEPT, PROBE_SAVED
	ldr	x30, [x9, PROBE_RETURN]
.irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
	mov	x\n, -0x5a5b
.endr
	spoil_vectors
	ret
.endm

	.text
	.p2align 2
	probe	C_NAME (outer)
	probe	C_NAME (inner)

#ifdef __ELF__
	.section .note.GNU-stack, "", %progbits
#endif
