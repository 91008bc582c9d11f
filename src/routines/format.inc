/* What differs between ELF, COFF and Mach-O, as assembler macros.  Nothing
   here uses a C macro outside an #if, so each line can also become a string in
   a C file.  */

#include "target.h"

/* Notes for the linker.  In a C file the compiler writes them.  */
#if defined __ELF__ && defined __ASSEMBLER__
	.section .note.GNU-stack, "", %progbits
#if defined __x86_64__ || defined __i386__
#include <cet.h>
#elif defined __aarch64__
	.set .Lfeatures, 0
#ifdef __ARM_FEATURE_BTI_DEFAULT
	.set .Lfeatures, .Lfeatures | 1
#endif
#ifdef __ARM_FEATURE_PAC_DEFAULT
	.set .Lfeatures, .Lfeatures | 2
#endif
#ifdef __ARM_FEATURE_GCS_DEFAULT
	.set .Lfeatures, .Lfeatures | 4
#endif
	/* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
	.if .Lfeatures
	.section .note.gnu.property, "a"
	.p2align 3
	.long 4, 16, 5
	.asciz "GNU"
	.long 0xc0000000, 4, .Lfeatures, 0
	.endif
#endif
#elif defined __APPLE__ && defined __ASSEMBLER__
	/* Without this, zig's linker starts each unwind record at the first.  */
	.subsections_via_symbols
#endif

#if FFIPLAN_NATIVE

/* Symbols and sections.  A shared symbol is one that the library's C uses.  */

#if defined __ELF__

.macro shared_symbol name
	.globl \name
	.hidden \name
\name:
.endm

.macro to_c instruction, name
	\instruction \name
.endm

.macro read_only_section
	.section .rodata
.endm

.macro mark_function name
	.type \name, %function
.endm

.macro mark_end name
	.size \name, . - \name
.endm

.macro reserve_closures name, bytes
	.bss
	.p2align 6
	.type \name, %object
	shared_symbol \name
	.skip \bytes
	mark_end \name
	.text
.endm

#elif defined __APPLE__

.macro shared_symbol name
	.globl _\name
	.private_extern _\name
_\name:
.endm

.macro to_c instruction, name
	\instruction _\name
.endm

.macro read_only_section
	.const
.endm

.macro mark_function name
.endm

.macro mark_end name
.endm

.macro reserve_closures name, bytes
	.globl _\name
	.private_extern _\name
	.zerofill __DATA, __bss, _\name, \bytes, 6
.endm

#else

.macro shared_symbol name
	.globl \name
\name:
.endm

.macro to_c instruction, name
	\instruction \name
.endm

.macro read_only_section
	.section .rdata, "dr"
.endm

.macro mark_function name
.endm

.macro mark_end name
.endm

.macro reserve_closures name, bytes
	.bss
	.p2align 6
	shared_symbol \name
	.skip \bytes
	.text
.endm

#endif

/* Routines.  Apple's linker may move or drop the code after any symbol, so
   there they have none, and each ABI's code is one function.  */

#ifdef __APPLE__

.macro routine_label name
L\name:
.endm

.macro routine_number name, shift
	.short (L\name - 9b) >> \shift
.endm

#else

.macro routine_label name
	mark_function \name
\name:
.endm

.macro routine_number name, shift
	.short (\name - 9b) >> \shift
.endm

#endif

/* Unwinding.  A routine ends with the rules that it began with, so a group of
   them shares one record.  SEH needs none for code that makes no frame.  */

.macro cfi directive:vararg
#ifndef _WIN32
	\directive
#endif
.endm

.macro seh directive:vararg
#ifdef _WIN32
	\directive
#endif
.endm

.macro begin_code name
	.text
	.p2align 6
	shared_symbol \name
#ifdef __APPLE__
	.cfi_startproc
#endif
.endm

.macro end_code
#ifdef __APPLE__
	.cfi_endproc
#endif
.endm

.macro begin_group
#ifdef __ELF__
	.cfi_startproc
#endif
.endm

.macro end_group
#ifdef __ELF__
	.cfi_endproc
#endif
.endm

.macro begin_routine name, alignment
	.p2align \alignment
	routine_label \name
	landing_pad
.endm

.macro end_routine name
	mark_end \name
.endm

.macro begin_function name
	mark_function \name
	shared_symbol \name
	cfi .cfi_startproc
.endm

.macro end_function name
	cfi .cfi_endproc
	mark_end \name
.endm

.macro begin_table name
	read_only_section
	.p2align 2
	shared_symbol \name
.endm

/* If this moves backward, the lists have too many families: take one out.  */
.macro fail_unless_routines_fit_their_numbers bits
	.org . - ((8b - 9b) >> \bits)
.endm

/* Frames.  leave_frame returns.  Code after it is outside the frame, unless it
   stood between save_rules and restore_rules; such code ends in forget_frame.
   close_frame comes last in any case.  */

.macro save_rules
	cfi .cfi_remember_state
.endm

.macro restore_rules
	cfi .cfi_restore_state
.endm

.macro close_frame
	seh .seh_endproc
.endm

#ifdef FFIPLAN_X86_64

.macro landing_pad
	endbr64
.endm

.macro enter_frame name
#ifdef _WIN32
	.seh_proc \name
	pushq %rbp
	.seh_pushreg %rbp
	movq %rsp, %rbp
	.seh_setframe %rbp, 0
	.seh_endprologue
#else
	pushq %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq %rsp, %rbp
	.cfi_def_cfa_register %rbp
#endif
.endm

.macro forget_frame
#ifndef _WIN32
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
#endif
.endm

.macro begin_trampolines
	.p2align 12
.endm

.macro find_closure offset
#ifdef __APPLE__
	leaq _ffiplan_first_closures + \offset(%rip), %r10
#else
	leaq ffiplan_first_closures + \offset(%rip), %r10
#endif
.endm

#else

/* bti c, paciasp and autiasp are hints, which any assembler knows.  */
.macro landing_pad
	hint 34
.endm

.macro signed_return number
#ifdef __ARM_FEATURE_PAC_DEFAULT
	.ifnb \number
	hint \number
	.endif
	.cfi_negate_ra_state
#endif
.endm

.macro enter_frame name
	signed_return 25
	stp x29, x30, [sp, -16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x29, -16
	.cfi_offset x30, -8
	mov x29, sp
	.cfi_def_cfa x29, 16
.endm

.macro forget_frame_record
	.cfi_def_cfa sp, 0
	.cfi_restore x29
	.cfi_restore x30
.endm

.macro forget_frame
	forget_frame_record
	signed_return
.endm

.macro leave_frame
	mov sp, x29
	ldp x29, x30, [sp], 16
	forget_frame_record
	signed_return 29
	ret
.endm

/* Only Linux maps the table again, and its pages may be of 64 KiB.  */
.macro begin_trampolines
#ifdef __APPLE__
	.p2align 4
#else
	.p2align 16
#endif
.endm

.macro find_closure offset
#ifdef __APPLE__
	adrp x17, _ffiplan_first_closures@PAGE + \offset
	add x17, x17, _ffiplan_first_closures@PAGEOFF + \offset
#else
	adrp x17, ffiplan_first_closures + \offset
	add x17, x17, :lo12:ffiplan_first_closures + \offset
#endif
.endm

#endif
#endif
