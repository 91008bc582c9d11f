AC_PREREQ([2.69])
AC_INIT([libffi-plan], [1.1.0])
AC_CONFIG_SRCDIR([include/ffi_plan.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AS
AM_PROG_AR
dnl So that the archives can go into shared objects.
LT_INIT([pic-only])
PKG_PROG_PKG_CONFIG
PKG_CHECK_MODULES([FFI], [libffi >= 3.4])

AC_SUBST([WARN_CFLAGS], ["-Wall -Wextra -Wconversion"])

FFIPLAN_BACKEND

dnl One object without landing pads turns them off for the whole process.
FFIPLAN_IF_TARGET([__linux__ && (__x86_64__ || __i686__)],
  [HARDENING_CFLAGS=-fcf-protection=full])
FFIPLAN_IF_TARGET([__linux__ && __aarch64__],
  [HARDENING_CFLAGS=-mbranch-protection=standard])
AC_SUBST([HARDENING_CFLAGS])

elf=no
FFIPLAN_IF_TARGET([__ELF__], [elf=yes])
AM_CONDITIONAL([ELF], [test "$elf" = yes])

dnl Only the benchmark uses libffcall.
AC_CHECK_LIB([ffcall], [ffcall_get_version],
  [FFCALL_CFLAGS=-DHAVE_FFCALL FFCALL_LIBS=-lffcall])
AC_SUBST([FFCALL_CFLAGS])
AC_SUBST([FFCALL_LIBS])

FFIPLAN_SYSTEMS
FFIPLAN_RUN
FFIPLAN_LUA

AS_CASE(["$prefix$exec_prefix$bindir$libdir"], [*" "*],
  [AC_MSG_WARN([libtool cannot install into a folder with a space;
give a symbolic link to that folder as the prefix])])
AC_CONFIG_FILES([bench/lua/Makefile src/lua/Makefile])

AC_CONFIG_FILES([
  Makefile
  bench/Makefile
  bench/cdecl/Makefile
  doc/Makefile
  examples/Makefile
  libffi-plan.pc
  cmake/Makefile
  src/Makefile
  src/cdecl/Makefile
  src/cdecl/libffi-plan-cdecl.pc
  testsuite/Makefile
])
AC_OUTPUT
