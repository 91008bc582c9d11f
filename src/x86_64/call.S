/* The static routines that run plans.

   Any of them can be a plan's entry, so each takes the entry's arguments:

	%rdi	the plan, advanced past the moves that are done
	%rsi	fn
	%rdx	rvalue
	%rcx	avalue

   The stages that load general registers come last, and keep the first, second
   and fourth of those in %rax, %r11 and %r10.  The last routine jumps to fn,
   which returns to whoever called the first.  */

#include "common.inc"

	begin_routines call

/* Loads the address of the routine whose number is in NUMBER.  */
.macro routine_address number, to
	leaq .Lcode(%rip), \to
	leaq (\to, \number, 1 << ROUTINE_SHIFT), \to
.endm

/* Ends a stage of LENGTH moves to the stack or to vector registers.  */
.macro next_stage length
	movzwl MOVE (\length - 1, MOVE_NEXT)(%rdi), %eax
	addq $\length * MOVE_BYTES, %rdi
	routine_address %rax, %r8
	cmpl $NEXT_CALLEE, %eax
	cmovbeq %rsi, %r8
	jmp *%r8
.endm

/* Stages that load general registers.  The move for register N is the Nth
   from %rax.  */

.macro move_to_gp r64, r32, index, op
	movl MOVE (\index, MOVE_ARG)(%rax), \r32
	movq (%r10, \r64, 8), \r64
	.if \index < 5
	movl MOVE (\index, MOVE_OFFSET)(%rax), %r9d
	load_gp \r64, \r32, \op, 0, %r9, %r9d, \r64, %r9
	.else
	movl MOVE (\index, MOVE_OFFSET)(%rax), %r10d
	load_gp \r64, \r32, \op, 0, %r10, %r10d, \r64, %r10
	.endif
.endm

.macro gp_stage row, length
	.if \row == REG_GP || \row == ROW_AFTER_RESULT
	movq %rdi, %rax
	movq %rsi, %r11
	movq %rcx, %r10
	.endif
	.if \row == ROW_AFTER_RESULT
	movq %rdx, %rdi
	.set .Lreg, 1
	.else
	.set .Lreg, \row - REG_GP
	.endif

	.rept \length
	next_digit
	with_gp .Lreg, move_to_gp, .Lreg, .Ldigit
	.set .Lreg, .Lreg + 1
	.endr

	/* Going on takes %r8 and %r9, so a stage that loads %r8 is the last.  */
	.if .Lreg > 4
	movzwl MOVE (.Lreg - 1, MOVE_NEXT)(%rax), %eax
	jmp *%r11
	.else
	movzwl MOVE (.Lreg - 1, MOVE_NEXT)(%rax), %r8d
	routine_address %r8, %r9
	cmpl $NEXT_CALLEE, %r8d
	cmovbeq %r11, %r9
	cmovbeq %r8, %rax
	jmp *%r9
	.endif
.endm

	family gp_stage, REG_GP, 1, ANY_GP
	family gp_stage, REG_GP, 2, SCALAR
	family gp_stage, REG_GP, 3, WIDE
	family gp_stage, REG_GP, 4, WIDE
	family gp_stage, REG_GP + 1, 1, ANY_GP
	family gp_stage, REG_GP + 2, 1, ANY_GP
	family gp_stage, REG_GP + 2, 2, SCALAR
	family gp_stage, REG_GP + 3, 1, ANY_GP
	family gp_stage, REG_GP + 4, 1, ANY_GP
	family gp_stage, REG_GP + 4, 2, ANY_GP

/* Stages that load vector registers.  */

.macro sse_stage row, length
	.set .Lmove, 0
	.rept \length
	next_digit
	.set .Lop, OP_SSE64 + .Ldigit
	movl MOVE (.Lmove, MOVE_ARG)(%rdi), %eax
	movl MOVE (.Lmove, MOVE_OFFSET)(%rdi), %r8d
	movq (%rcx, %rax, 8), %rax
	with_sse (\row - REG_FP + .Lmove), load_sse, .Lop, 0, %rax, %r8
	.set .Lmove, .Lmove + 1
	.endr
	next_stage \length
.endm

	vector_families sse_stage

/* Stages that store to the stack.  They run inside an entry's frame, whose
   stack area lies above their return address.  %r11 points past the last slot
   filled: a store whose address waits for a load holds up later loads.  */

/* Stores the next LENGTH moves' values in the words from SLOTS.  */
.macro move_to_slots length, slots
	.set .Lmove, 0
	.rept \length
	next_digit
	movl MOVE (.Lmove, MOVE_ARG)(%rdi), %eax
	movq (%rcx, %rax, 8), %rax
	load_gp %rax, %eax, .Ldigit, 0, %r8, %r8d, %rax
	movq %rax, 8 * .Lmove(\slots)
	.set .Lmove, .Lmove + 1
	.endr
.endm

.macro stack_stage row, length
	move_to_slots \length, %r11
	addq $8 * \length, %r11
	next_stage \length
.endm

	stack_families ANY_GP

	.irp length, 0, 1, 2, 3
	family gp_stage, ROW_AFTER_RESULT, \length, WIDE
	.endr

/* Thunks: all the registers at once, reading nothing from the plan.  */

.macro thunk_gp r64, r32, arg, op, avalue
	movq 8 * \arg(\avalue), \r64
	load_gp \r64, \r32, \op, 0, none, none, \r64
.endm

.macro thunk_moves length, avalue
	.set .Lgp, 0
	.set .Lsse, 0
	.rept \length
	next_thunk_op
	.set .Larg, .Lgp + .Lsse
	.if IS_GP (.Lop)
	with_gp .Lgp, thunk_gp, .Larg, .Lop, \avalue
	.set .Lgp, .Lgp + 1
	.else
	movq 8 * .Larg(\avalue), %rax
	with_sse .Lsse, load_sse, .Lop, 0, %rax
	.set .Lsse, .Lsse + 1
	.endif
	.endr
.endm

.macro thunk row, length
	.if \length > 1
	movq %rsi, %r11
	.endif
	.if \length > 4
	movq %rcx, %r10
	thunk_moves \length, %r10
	.else
	thunk_moves \length, %rcx
	.endif

	.if .Lsse
	movl $.Lsse, %eax
	.else
	xorl %eax, %eax
	.endif
	.if \length > 1
	jmp *%r11
	.else
	jmp *%rsi
	.endif
.endm

	thunk_families 5, 6

/* Stages that copy a value to the stack.  */

#define SMALLEST_STRING_COPY 512

/* Copies .Lpattern bytes from %r10 to %r11, in the widest moves that fit.
   Narrow fields that were just stored can then be forwarded to the tail.  */
.macro copy_exact
	.set .Lat, 0
	.rept .Lpattern / 16
	movups .Lat(%r10), %xmm8
	movups %xmm8, .Lat(%r11)
	.set .Lat, .Lat + 16
	.endr
	.if .Lpattern & 8
	movq .Lat(%r10), %rax
	movq %rax, .Lat(%r11)
	.endif
	.if .Lpattern % 8 == 4
	movl .Lpattern - 4(%r10), %eax
	movl %eax, .Lpattern - 4(%r11)
	.elseif .Lpattern % 8
	movq .Lpattern - 8(%r10), %rax
	movq %rax, .Lpattern - 8(%r11)
	.endif
.endm

.macro copy_32 index
	movups -32(%r10, \index), %xmm8
	movups -16(%r10, \index), %xmm9
	movups %xmm8, -32(%r11, \index)
	movups %xmm9, -16(%r11, \index)
.endm

/* The size comes from the cif, whose plan the entry left in %r9.  */
.macro copy_any
	movq PLAN_CIF(%r9), %rax
	movl MOVE (0, MOVE_ARG)(%rdi), %r8d
	movq CIF_ARG_TYPES(%rax), %rax
	movq (%rax, %r8, 8), %rax
	movq TYPE_SIZE(%rax), %r8
	cmpq $SMALLEST_STRING_COPY, %r8
	jae 2f
	movl $32, %eax
1:	copy_32 %rax
	addq $32, %rax
	cmpq %r8, %rax
	jb 1b
	copy_32 %r8
	jmp 3f

2:	xchgq %r10, %rsi
	xchgq %r11, %rdi
	movq %rcx, %rax
	movq %r8, %rcx
	rep movsb
	movq %rax, %rcx
	xchgq %r11, %rdi
	movq %r10, %rsi
	subq %r8, %r11
3:	leaq 7(%r11, %r8), %r11
	andq $-8, %r11
.endm

.macro copy_stage row, length
	movl MOVE (0, MOVE_ARG)(%rdi), %r10d
	movq (%rcx, %r10, 8), %r10
	movl MOVE (0, MOVE_OFFSET)(%rdi), %r11d
	leaq 8(%rsp, %r11), %r11
	.if .Lpattern
	copy_exact
	addq $(.Lpattern + 7) / 8 * 8, %r11
	.else
	copy_any
	.endif
	next_stage 1
.endm

	family copy_stage, ROW_COPY, 1, LARGEST_EXACT_COPY + 1, filter=copy_sizes

/* Entries: a frame around the stages, for stack arguments or for a result
   that ffi_call_plan_invoke does not store.  */

.macro store_gp r64, r32, r16, r8, op, at
	op_bytes \op
	.if .Lbytes == 8
	movq \r64, \at(%rcx)
	.elseif .Lbytes >= 4
	movl \r32, \at(%rcx)
	.if .Lbytes > 4
	shrq $8 * (.Lbytes - 4), \r64
	movl \r32, \at + .Lbytes - 4(%rcx)
	.endif
	.elseif .Lbytes >= 2
	movw \r16, \at(%rcx)
	.if .Lbytes == 3
	shrl $16, \r32
	movb \r8, \at + 2(%rcx)
	.endif
	.else
	movb \r8, \at(%rcx)
	.endif
.endm

.macro store_sse xmm, op, at
	.if \op == OP_SSE64
	movq \xmm, \at(%rcx)
	.elseif \op == OP_SSE32
	movd \xmm, \at(%rcx)
	.else
	movups \xmm, \at(%rcx)
	.endif
.endm

.macro store_result
	movq -8(%rbp), %rcx
	testq %rcx, %rcx
	jz 1f
	for_result_registers store_gp, store_sse
	.if .Lfirst == OP_X87
	fstpt (%rcx)
	.if .Lrest == OP_X87
	fstpt 16(%rcx)
	.endif
	leave_frame_then_resume
1:	fstp %st
	.if .Lrest == OP_X87
	fstp %st
	.endif
	.else
1:
	.endif
.endm

/* Lowers %rsp to the aligned stack area, touching each page on the way.  */
.macro grow_stack_with_care
	movl PLAN_STACK_BYTES(%rdi), %r11d
	movq %rsp, %r10
	subq %r11, %r10
	movzbl PLAN_STACK_ALIGN_LOG2(%rdi), %eax
	xorl %r11d, %r11d
	btsq %rax, %r11
	negq %r11
	andq %r11, %r10
	leaq PROBE_BYTES(%r10), %r11
	jmp 5f
4:	subq $PROBE_BYTES, %rsp
	movq %rax, (%rsp)
5:	cmpq %r11, %rsp
	ja 4b
	movq %r10, %rsp
.endm

.macro entry row, length
	.set .Lstores, .Lfirst < OP_RESULT || .Lrest != OP_NONE
	.if .Lfirst == OP_RESULT
	testq %rdx, %rdx
	jz ffiplan_discard_result
	.endif
	movzwl PLAN_FIRST(%rdi), %eax
	routine_address %rax, %r8

	.if \row == ROW_ENTRY && !.Lstores
	jmp *%r8
	.else
	enter_frame
	.if .Lstores
	pushq %rdx
	pushq %rdx
	.endif
	.if \row == ROW_STACK_ENTRY
	movq %rdi, %r9
	cmpb $0, PLAN_STACK_ALIGN_LOG2(%rdi)
	jne 3f
	subq $PLAIN_STACK_BYTES, %rsp
2:	movq %rsp, %r11
	.endif
	call *%r8
	.if .Lstores
	store_result
	.endif
	.if \row == ROW_STACK_ENTRY
	leave_frame_then_resume
3:	grow_stack_with_care
	jmp 2b
	forget_frame
	.else
	leave_frame 16
	.endif
	.endif
.endm

	entry_families 5

/* The commonest signatures that spill need no stage for it.  */
.macro push_entry row, length
	enter_frame
	.set .Lframe, (\length + 1) / 2 * 16
	subq $.Lframe, %rsp
	move_to_slots \length, %rsp
	movzwl MOVE (\length - 1, MOVE_NEXT)(%rdi), %r8d
	addq $\length * MOVE_BYTES, %rdi
	routine_address %r8, %rax
	call *%rax
	leave_frame .Lframe
.endm

	family push_entry, ROW_PUSH_ENTRY, 1, SCALAR
	family push_entry, ROW_PUSH_ENTRY, 2, WIDE
	family push_entry, ROW_PUSH_ENTRY, 3, WIDE
	family push_entry, ROW_PUSH_ENTRY, 4, 2

	end_routines CALL_ROWS
