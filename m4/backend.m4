# FFIPLAN_IF_TARGET(CONDITION, ACTION)
# Asks the compiler, since flags such as -m32 change the target without
# changing the host's name.  CONDITION may use the macros of src/target.h.
AC_DEFUN([FFIPLAN_IF_TARGET],
  [AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
`cat "$srcdir/src/target.h"`
#if !($1)
#error another target
#endif
]])], [$2])])

# FFIPLAN_BACKEND
# Sets BACKEND to the processor whose routines are built, or to none, and finds
# the compiler for their generator.
AC_DEFUN([FFIPLAN_BACKEND],
[AC_ARG_ENABLE([native],
  [AS_HELP_STRING([--disable-native],
    [build the fallback alone: ffi_call makes every call])])

AC_MSG_CHECKING([for a back end])
BACKEND=none
AS_IF([test "$enable_native" != no],
  [FFIPLAN_IF_TARGET([FFIPLAN_X86_64], [BACKEND=x86_64])
   FFIPLAN_IF_TARGET([FFIPLAN_AARCH64], [BACKEND=aarch64])])
AC_MSG_RESULT([$BACKEND])
AC_SUBST([BACKEND])
AM_CONDITIONAL([BACKEND_NONE], [test "$BACKEND" = none])

AC_ARG_VAR([CC_FOR_BUILD], [C compiler for programs that run during the build])
AS_IF([test "$cross_compiling" = no], [: "${CC_FOR_BUILD:=$CC}"],
  [: "${CC_FOR_BUILD:=cc}"])
])
