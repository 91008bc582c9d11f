/* Which patterns get a routine, where the back ends agree.  Each supplies the
   bodies, and the log2 of their alignment.  */

/* Radixes: how many of the first ops a family covers.  */
#define WIDE (OP_ZE32 + 1)
#define SCALAR (OP_ZE8 + 1)
#define ANY_GP (OP_ZE56 + 1)

#define LARGEST_EXACT_COPY 64

/* Filters.  Those for results build on the back end's possible_results, which
   sets .Lfirst and .Lrest.  */

.macro copy_sizes
	.set .Lwanted, .Lpattern == 0 || .Lpattern > 8
.endm

/* ffi_call_plan_invoke stores scalars, so only the rest is stored here.  */
.macro stack_entry_results
	possible_results
	.if .Lrest == OP_NONE
	.if .Lfirst == OP_GP64 || IS_SIGNED (.Lfirst) || .Lfirst == OP_SSE64 || .Lfirst == OP_SSE32
	.set .Lwanted, 0
	.endif
	.endif
.endm

.macro entry_results
	stack_entry_results
	.if .Lfirst == OP_NONE && .Lrest == OP_NONE
	.set .Lwanted, 0
	.endif
.endm

.macro scalar_results
	possible_results
	.set .Lwanted, .Lfirst <= OP_ZE8 || .Lfirst == OP_SSE64 || .Lfirst == OP_SSE32
	.set .Lwanted, .Lrest == OP_NONE && (.Lwanted || .Lfirst == OP_NONE)
.endm

.macro vector_families body
	.irp reg, 0, 1, 2, 3, 4, 5, 6, 7
	family \body, REG_FP + \reg, 1, 3
	.if \reg % 4 == 0
	family \body, REG_FP + \reg, 2, 2
	family \body, REG_FP + \reg, 3, 2
	family \body, REG_FP + \reg, 4, 2
	.endif
	.if \reg == 0
	.irp length, 5, 6, 7, 8
	family \body, REG_FP, \length, 1
	.endr
	.endif
	.endr
.endm

.macro stack_families all_ops
	family stack_stage, REG_STACK, 1, \all_ops
	family stack_stage, REG_STACK, 2, WIDE
	family stack_stage, REG_STACK, 3, WIDE
	family stack_stage, REG_STACK, 4, WIDE
	family stack_stage, REG_STACK, 5, 2
	family stack_stage, REG_STACK, 6, 2
	family stack_stage, REG_STACK, 8, 1
.endm

/* The digits are pointer, int, unsigned, double, float, then narrow ints.  */
.macro thunk_families short_align, align
	family thunk, ROW_THUNK, 0, 1, align=\short_align
	family thunk, ROW_THUNK, 1, 9, align=\short_align
	family thunk, ROW_THUNK, 2, 9, align=\short_align
	family thunk, ROW_THUNK, 3, 5, align=\short_align
	family thunk, ROW_THUNK, 4, 4, align=\align
	family thunk, ROW_THUNK, 5, 3, align=\align
	family thunk, ROW_THUNK, 6, 2, align=\align
.endm

.macro entry_families align
	family entry, ROW_ENTRY, 1, RESULT_PATTERNS, 1, entry_results, \align
	family entry, ROW_STACK_ENTRY, 1, RESULT_PATTERNS, 1, stack_entry_results, \align
.endm

/* Sets .Lavalue to the room that a closure's entry keeps for avalue.  */
.macro size_avalue row, length
	.if \row == ROW_DIRECT
	.set .Lavalue, (\length + 1) / 2 * 16
	.elseif \row == ROW_GATHER
	.set .Lavalue, 0
	.else
	.set .Lavalue, 8 * MOST_POINTED_AT
	.endif
.endm

.macro closure_families gp_registers, align
	.irp nargs, 0, 1, 2, 3, 4, 5, 6, 7, 8
	.if \nargs <= \gp_registers
	family closure_entry, ROW_DIRECT, \nargs, RESULT_PATTERNS, 1, scalar_results, \align
	.endif
	.endr
	.irp row, ROW_POINT_GP, ROW_POINT, ROW_GATHER
	family closure_entry, \row, 1, RESULT_PATTERNS, 1, possible_results, \align
	.endr
.endm
