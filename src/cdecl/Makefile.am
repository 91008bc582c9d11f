if !WINDOWS
lib_LTLIBRARIES = libffi-plan-cdecl.la
include_HEADERS = $(top_srcdir)/include/ffi_plan_cdecl.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = libffi-plan-cdecl.pc
endif

libffi_plan_cdecl_la_SOURCES = library.c

# library.c includes these.
EXTRA_DIST = \
  arena.c arena.h attribute.c common.h compare.c constant.c declaration.c \
  declarator.c descriptor.c descriptor.h directive.c effect.c enum.c \
  expression.c layout.c lexer.c literal.c member.c name.c parser.c parser.h \
  plan.c predefined.c quirks.c record.c scope.c scope.h specifier.c \
  spelling.c table.c table.h tagged.c target.c type.c type.h

AM_CPPFLAGS = -I$(top_srcdir)/include $(FFI_CFLAGS)
AM_CFLAGS = $(WARN_CFLAGS) $(HARDENING_CFLAGS)

libffi_plan_cdecl_la_LIBADD = ../libffi-plan.la $(FFI_LIBS)
libffi_plan_cdecl_la_LDFLAGS = -version-info 1:0:0 -no-undefined
