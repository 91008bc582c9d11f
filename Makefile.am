ACLOCAL_AMFLAGS = -I m4
SUBDIRS = src src/cdecl src/run src/lua cmake examples bench bench/cdecl bench/lua bench/run doc testsuite

include_HEADERS = include/ffi_plan.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = libffi-plan.pc

EXTRA_DIST = LICENSE README.md quickstart ffiplan-$(VERSION)-1.rockspec

# Otherwise make distcheck would need TeX.
AM_DISTCHECK_DVI_TARGET = html

amalgamation:
	$(MAKE) $(AM_MAKEFLAGS) -C src amalgamation

dist-hook: amalgamation
	cp ffi_plan.c ffi_plan.h $(distdir)

DISTCLEANFILES = ffi_plan.c ffi_plan.h

# Everything is built before anything is timed.
bench: all
	$(MAKE) $(AM_MAKEFLAGS) -C bench bench-programs
	$(MAKE) $(AM_MAKEFLAGS) -C bench bench
	$(MAKE) $(AM_MAKEFLAGS) -C bench/cdecl bench
	$(MAKE) $(AM_MAKEFLAGS) -C bench/lua bench
	$(MAKE) $(AM_MAKEFLAGS) -C bench/run bench

.PHONY: amalgamation bench
