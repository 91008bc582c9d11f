ACLOCAL_AMFLAGS = -I m4
SUBDIRS = src src/lua cmake bench bench/lua testsuite

include_HEADERS = include/ffi_plan.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = libffi-plan.pc

EXTRA_DIST = LICENSE quickstart
EXTRA_DIST += ffiplan-$(VERSION)-1.rockspec examples/lua doc/lua.md
