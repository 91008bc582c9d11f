# FFIPLAN_RUN
# Sets the conditionals BUILD_RUN, for the ffi-plan command, and RUN_I686, for
# the empty library that its 32-bit children load.
AC_DEFUN([FFIPLAN_RUN],
[build_run=no run_i686=no
dnl That function is glibc's, since 2.35.
AS_IF([test "$BACKEND" != none && test "$enable_shared" = yes],
  [AC_CHECK_FUNC([_dl_find_object], [build_run=yes])])
AC_MSG_CHECKING([whether to build the ffi-plan command])
AC_MSG_RESULT([$build_run])

AS_IF([test "$build_run,$BACKEND" = yes,x86_64],
  [AS_IF([$CC -m32 -shared -nostdlib -o conftest.so "$srcdir/src/run/empty.c" \
            2>&AS_MESSAGE_LOG_FD], [run_i686=yes])
   rm -f conftest.so])
AC_PROG_LN_S
AM_CONDITIONAL([BUILD_RUN], [test "$build_run" = yes])
AM_CONDITIONAL([RUN_I686], [test "$run_i686" = yes])
AC_CONFIG_FILES([src/run/Makefile bench/run/Makefile])
])
