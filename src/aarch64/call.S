/* The static routines that run plans.

   Any of them can be a plan's entry, so each takes the entry's arguments:

	x0	the plan, advanced past the moves that are done
	x1	fn
	x2	rvalue
	x3	avalue

   The stages that load general registers come last, and keep the first, second
   and fourth of those in x9, x16 and x10.  The last routine jumps to fn, which
   returns to whoever called the first.  Jumps go through x16 or x17, which a
   landing pad for calls accepts.  */

#include "common.inc"

	begin_routines call

/* Loads x17 with the address of the routine whose number is in x11.  */
.macro routine_address
	adr x17, .Lcode
	add x17, x17, x11, lsl ROUTINE_SHIFT
.endm

.macro next_stage length, plan=x0, fn=x1
	ldrh w11, [\plan, MOVE (\length - 1, MOVE_NEXT)]
	add \plan, \plan, \length * MOVE_BYTES
	routine_address
	cmp w11, NEXT_CALLEE
	csel x17, \fn, x17, ls
	br x17
.endm

/* Loads the address of move .Lmove's argument in x11, and its offset in x12. */
.macro locate_move plan, avalue
	ldp w11, w12, [\plan, MOVE (.Lmove, MOVE_ARG)]
	ldr x11, [\avalue, x11, lsl 3]
.endm

/* Stages that load general registers.  */

.macro move_to_gp n, op
	.if \op == OP_REF
	ldr w12, [x9, MOVE (.Lmove, MOVE_OFFSET)]
	add x\n, sp, x12
	.else
	locate_move x9, x10
	load_gp \n, \op, x11, x12
	.endif
.endm

.macro gp_stage row, length
	.if \row == REG_GP
	mov x9, x0
	mov x16, x1
	mov x10, x3
	.endif
	.set .Lmove, 0
	.rept \length
	next_digit
	with_register (\row - REG_GP + .Lmove), move_to_gp, .Ldigit
	.set .Lmove, .Lmove + 1
	.endr
	.if \row - REG_GP + \length == 8
	br x16
	.else
	next_stage \length, x9, x16
	.endif
.endm

	.irp reg, 0, 1, 2, 3, 4, 5, 6, 7
	family gp_stage, REG_GP + \reg, 1, OP_REF + 1
	.if \reg % 4 == 0
	family gp_stage, REG_GP + \reg, 2, SCALAR
	family gp_stage, REG_GP + \reg, 3, WIDE
	family gp_stage, REG_GP + \reg, 4, WIDE
	.elseif \reg % 2 == 0
	family gp_stage, REG_GP + \reg, 2, WIDE
	.endif
	.endr

/* Stages that load vector registers.  */

.macro fp_stage row, length
	.set .Lmove, 0
	.rept \length
	next_digit
	.set .Lop, OP_SSE64 + .Ldigit
	locate_move x0, x3
	with_register (\row - REG_FP + .Lmove), access_fp, ldr, .Lop, x11, x12
	.set .Lmove, .Lmove + 1
	.endr
	next_stage \length
.endm

	vector_families fp_stage

/* Stages that store to the stack.  They run inside an entry's frame, whose
   stack area starts at sp.  */

/* Leaves the first move's index in x11, and its slot in x12.  */
.macro locate_stack_move
	ldp w11, w12, [x0, MOVE (0, MOVE_ARG)]
	add x12, sp, x12
.endm

.macro stack_stage row, length
	locate_stack_move
	.set .Lmove, 0
	.rept \length
	next_digit
	.if .Ldigit == OP_REF
	ldr w11, [x0, MOVE (-1, MOVE_OFFSET)]
	add x11, sp, x11
	.else
	.if .Lmove
	ldr w11, [x0, MOVE (.Lmove, MOVE_ARG)]
	.endif
	ldr x11, [x3, x11, lsl 3]
	load_gp 11, .Ldigit, x11, 0
	.endif
	str x11, [x12, 8 * .Lmove]
	.set .Lmove, .Lmove + 1
	.endr
	next_stage \length
.endm

	stack_families (OP_REF + 1)

/* x8 is no argument register, so this stage stands alone.  */
.macro result_stage row, length
	mov x8, x2
	next_stage 1
.endm

	family result_stage, ROW_AFTER_RESULT, 0, 1

/* Thunks: all the registers at once, reading nothing from the plan.  */

/* Loads the next register of a bank from the argument at POINTER.  */
.macro thunk_move pointer
	next_thunk_op
	.if IS_GP (.Lop)
	with_register .Lgp, load_gp, .Lop, \pointer, 0
	.set .Lgp, .Lgp + 1
	.else
	with_register .Lfp, access_fp, ldr, .Lop, \pointer, 0
	.set .Lfp, .Lfp + 1
	.endif
.endm

.macro thunk_pair length, first, a, b
	.if \first + 1 < \length
	ldp \a, \b, [x3, 8 * \first]
	.elseif \first < \length
	ldr \a, [x3, 8 * \first]
	.endif
.endm

.macro thunk row, length
	mov x16, x1
	thunk_pair \length, 0, x9, x10
	thunk_pair \length, 2, x11, x12
	thunk_pair \length, 4, x13, x14
	thunk_pair \length, 6, x15, x17
	.set .Lgp, 0
	.set .Lfp, 0
	.irp pointer, x9, x10, x11, x12, x13, x14, x15, x17
	.if .Lgp + .Lfp < \length
	thunk_move \pointer
	.endif
	.endr
	br x16
.endm

	thunk_families 4, 4
	family thunk, ROW_THUNK, 7, 1
	family thunk, ROW_THUNK, 8, 1

/* Stages that copy a value from x10 to x12.  */

.macro copy_exact
	.set .Lat, 0
	.rept .Lpattern / 16
	ldr q16, [x10, .Lat]
	str q16, [x12, .Lat]
	.set .Lat, .Lat + 16
	.endr
	.if .Lpattern & 8
	ldr x11, [x10, .Lat]
	str x11, [x12, .Lat]
	.endif
	.if .Lpattern % 8
	ldur x11, [x10, .Lpattern - 8]
	stur x11, [x12, .Lpattern - 8]
	.endif
.endm

/* The size comes from the cif, whose plan the entry left in x9.  */
.macro copy_any
	ldr x11, [x9, PLAN_CIF]
	ldr w13, [x0, MOVE (0, MOVE_ARG)]
	ldr x11, [x11, CIF_ARG_TYPES]
	ldr x11, [x11, x13, lsl 3]
	ldr x11, [x11, TYPE_SIZE]
	sub x11, x11, 64
1:	ld1 {v16.16b-v19.16b}, [x10], 64
	st1 {v16.16b-v19.16b}, [x12], 64
	subs x11, x11, 64
	b.gt 1b
	/* The last block overlaps the one before.  */
	add x10, x10, x11
	add x12, x12, x11
	ld1 {v16.16b-v19.16b}, [x10]
	st1 {v16.16b-v19.16b}, [x12]
.endm

.macro copy_stage row, length
	locate_stack_move
	ldr x10, [x3, x11, lsl 3]
	.if .Lpattern
	copy_exact
	.else
	copy_any
	.endif
	next_stage 1
.endm

	family copy_stage, ROW_COPY, 1, LARGEST_EXACT_COPY + 1, filter=copy_sizes

/* Entries: a frame around the stages, for stack arguments or for a result
   that ffi_call_plan_invoke does not store.  */

.macro store_gp n, op, at
	op_bytes \op
	.if .Lbytes == 8
	str x\n, [x2, \at]
	.elseif .Lbytes >= 4
	str w\n, [x2, \at]
	.if .Lbytes > 4
	lsr x\n, x\n, 8 * (.Lbytes - 4)
	stur w\n, [x2, \at + .Lbytes - 4]
	.endif
	.elseif .Lbytes >= 2
	strh w\n, [x2, \at]
	.if .Lbytes == 3
	lsr w\n, w\n, 16
	strb w\n, [x2, \at + 2]
	.endif
	.else
	strb w\n, [x2, \at]
	.endif
.endm

.macro store_result
	ldur x2, [x29, -16]
	cbz x2, 1f
	.if IS_SSE (.Lfirst)
	access_fp_result str, x2, 0
	.else
	store_gp 0, .Lfirst, 0
	.if .Lrest != OP_NONE
	store_gp 1, .Lrest, 8
	.endif
	.endif
1:
.endm

/* Lowers sp to the aligned stack area, touching each page on the way.  */
.macro grow_stack_with_care
	ldr w12, [x0, PLAN_STACK_BYTES]
	sub x12, sp, x12
	lsr x12, x12, x13
	lsl x12, x12, x13
	add x13, x12, PROBE_BYTES
	b 5f
4:	sub sp, sp, PROBE_BYTES
	str xzr, [sp]
5:	cmp sp, x13
	b.hi 4b
	mov sp, x12
.endm

.macro entry row, length
	.set .Lstores, .Lfirst < OP_RESULT
	.if .Lfirst == OP_RESULT
	cbnz x2, 1f
	b ffiplan_discard_result
1:
	.endif
	ldrh w11, [x0, PLAN_FIRST]
	routine_address

	.if \row == ROW_ENTRY && !.Lstores
	br x17
	.else
	enter_frame
	.if .Lstores
	str x2, [sp, -16]!
	.endif
	.if \row == ROW_STACK_ENTRY
	mov x9, x0
	ldrb w13, [x0, PLAN_STACK_ALIGN_LOG2]
	cbnz w13, 3f
	sub sp, sp, PLAIN_STACK_BYTES
	.endif
2:	blr x17
	.if .Lstores
	store_result
	.endif
	.if \row == ROW_STACK_ENTRY
	leave_frame_then_resume
3:	grow_stack_with_care
	b 2b
	forget_frame
	.else
	leave_frame
	.endif
	.endif
.endm

	entry_families 4

	end_routines CALL_ROWS
