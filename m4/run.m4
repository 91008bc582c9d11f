# FFIPLAN_RUN
# Sets the conditionals BUILD_RUN, for the ffi-plan command, and RUN_I686, for
# the empty library that its 32-bit children load.
AC_DEFUN([FFIPLAN_RUN],
[AC_MSG_CHECKING([whether to build the ffi-plan command])
build_run=no run_i686=no
AS_IF([test "$BACKEND" != none && test "$enable_shared" = yes],
  [AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include <stdlib.h>
#if !defined __linux__ || !defined __GLIBC__
#error another loader
#endif
]])], [build_run=yes])])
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
