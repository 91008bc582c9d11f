ACLOCAL_AMFLAGS = -I m4
SUBDIRS = src cmake bench testsuite

include_HEADERS = include/ffi_plan.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = libffi-plan.pc

EXTRA_DIST = LICENSE quickstart
