/* What calls and closures share: ops as instructions, and kinds of result.  */

/* GNU_PROPERTY_AARCH64_FEATURE_1_AND: landing pads and signed returns.  */
	.section .note.gnu.property, "a"
	.p2align 3
	.long 4, 16, 5
	.asciz "GNU"
	.long 0xc0000000, 4, 3, 0

.macro landing_pad
	bti c
.endm

#include "routines.inc"
#include "families.inc"

/* Calls the macro THEN with register number INDEX as digits, then ARGS.  */
.macro with_register index, then, args:vararg
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	.if (\index) == \n
	\then \n, \args
	.endif
	.endr
.endm

/* Loads register N from BASE + INDEX.  An odd size is two overlapping loads,
   so that nothing past it is read.  They clobber x14 and x15.  */
.macro load_gp n, op, base, index
	.if \op == OP_GP64
	ldr x\n, [\base, \index]
	.elseif \op == OP_SE32
	ldrsw x\n, [\base, \index]
	.elseif \op == OP_ZE32
	ldr w\n, [\base, \index]
	.elseif \op == OP_SE16
	ldrsh x\n, [\base, \index]
	.elseif \op == OP_ZE16
	ldrh w\n, [\base, \index]
	.elseif \op == OP_SE8
	ldrsb x\n, [\base, \index]
	.elseif \op == OP_ZE8
	ldrb w\n, [\base, \index]
	.else
	op_bytes \op
	add x14, \base, \index
	.if .Lbytes == 3
	ldrh w\n, [x14]
	ldrb w15, [x14, 2]
	orr x\n, x\n, x15, lsl 16
	.else
	ldr w\n, [x14]
	ldur w15, [x14, .Lbytes - 4]
	orr x\n, x\n, x15, lsl #(8 * (.Lbytes - 4))
	.endif
	.endif
.endm

/* INSTRUCTION is ldr or str.  */
.macro access_fp n, instruction, op, base, index
	.if \op == OP_SSE64
	\instruction d\n, [\base, \index]
	.elseif \op == OP_SSE32
	\instruction s\n, [\base, \index]
	.else
	\instruction q\n, [\base, \index]
	.endif
.endm

/* Decodes result_pattern into .Lfirst, .Lrest and, for vector registers,
   .Lpieces, and filters out the patterns that no type has.  */
.macro possible_results
	.set .Lfirst, .Lpattern % OP_STACK
	.set .Lrest, .Lpattern / OP_STACK
	.set .Lpieces, 1
	.if .Lrest == OP_NONE
	.set .Lwanted, .Lfirst != OP_REF && .Lfirst != OP_X87
	.elseif IS_SSE (.Lfirst)
	.set .Lwanted, .Lrest >= 2 && .Lrest <= 4
	.set .Lpieces, .Lrest
	.set .Lrest, .Lfirst
	.else
	.set .Lwanted, .Lfirst == OP_GP64 && IS_GP (.Lrest) && !IS_SIGNED (.Lrest)
	.endif
.endm

/* Loads or stores the pieces of a result in vector registers.  */
.macro access_fp_result instruction, base, start
	op_bytes .Lfirst
	.set .Lpiece, 0
	.rept .Lpieces
	.set .Lat, \start + .Lpiece * .Lbytes
	with_register .Lpiece, access_fp, \instruction, .Lfirst, \base, .Lat
	.set .Lpiece, .Lpiece + 1
	.endr
.endm

.macro enter_frame
	paciasp
	.cfi_negate_ra_state
	stp x29, x30, [sp, -16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x29, -16
	.cfi_offset x30, -8
	mov x29, sp
	.cfi_def_cfa_register x29
.endm

.macro forget_frame_record
	.cfi_def_cfa sp, 0
	.cfi_restore x29
	.cfi_restore x30
.endm

.macro forget_frame
	forget_frame_record
	.cfi_negate_ra_state
.endm

.macro leave_frame
	mov sp, x29
	ldp x29, x30, [sp], 16
	forget_frame_record
	autiasp
	.cfi_negate_ra_state
	ret
.endm
