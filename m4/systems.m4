# FFIPLAN_SYSTEMS
# Sets the conditionals WINDOWS and APPLE, and the variables windows and apple
# (yes or no).  On Windows, turns off what is not built there.
AC_DEFUN([FFIPLAN_SYSTEMS],
[windows=no apple=no
AS_CASE([$host_os], [mingw* | windows*], [windows=yes], [darwin*], [apple=yes])
AM_CONDITIONAL([WINDOWS], [test "$windows" = yes])
AM_CONDITIONAL([APPLE], [test "$apple" = yes])

AS_IF([test "$windows" = yes],
 [AS_IF([test "$with_lua" = yes],
    [AC_MSG_ERROR([the Lua module is not available on Windows])])
  with_lua=no])

dnl Said last, where it is seen.
AC_CONFIG_COMMANDS_PRE([AS_IF([test "$windows" = yes],
  [AC_MSG_NOTICE([leaving out, on Windows:
  the declarations library and the Lua module, which lack its bit-field rules;
  the ffi-plan command, which needs Linux's loader])])])
])
