/* What is being built for, from the compiler's own macros.  C and assembly
   both read this.  */

#ifndef FFIPLAN_TARGET_H
#define FFIPLAN_TARGET_H

/* The processor, where there are routines for it and for the system.  */
#if defined FFI_PLAN_NO_NATIVE || !defined __GNUC__ || __SIZEOF_POINTER__ != 8
#elif defined __x86_64__ && !defined __CYGWIN__ && !defined __arm64ec__       \
    && (defined __linux__ || defined __APPLE__ || defined __MINGW64__)
#define FFIPLAN_X86_64 1
#elif defined __AARCH64EL__ && !defined __arm64e__                            \
    && (defined __linux__ || defined __APPLE__)
#define FFIPLAN_AARCH64 1
#endif

#if defined FFIPLAN_X86_64 || defined FFIPLAN_AARCH64
#define FFIPLAN_NATIVE 1
#else
#define FFIPLAN_NATIVE 0
#endif

/* The tests also define this on Linux, to run Apple's convention there.  */
#if defined FFIPLAN_AARCH64 && defined __APPLE__
#define FFIPLAN_APPLE_ARM64 1
#endif

/* Android's x86-64 ABI has an IEEE quad in place of the x87's format.  */
#if defined FFIPLAN_X86_64 && __LDBL_MANT_DIG__ == 113
#define FFIPLAN_SYSV_QUAD 1
#else
#define FFIPLAN_SYSV_QUAD 0
#endif

/* For internal declarations, which AArch64 would call through the GOT.  */
#if defined __GNUC__ && !defined _WIN32 && !defined __CYGWIN__
#define FFIPLAN_HIDDEN __attribute__ ((visibility ("hidden")))
#else
#define FFIPLAN_HIDDEN
#endif

/* libffi hands a Go closure over in a register: on AArch64 in x18, which some
   systems reserve.  */
#if defined FFIPLAN_X86_64                                                    \
    || (defined FFIPLAN_AARCH64 && !defined FFIPLAN_APPLE_ARM64               \
        && !defined __ANDROID__)
#define FFIPLAN_HAS_GO_REGISTER 1
#endif

#endif
