# make bench parses gtk.h, or another header with
#   make -C bench/cdecl bench HEADER_PACKAGE=sdl2 HEADER=SDL.h
HEADER_PACKAGE = gtk+-3.0
HEADER = gtk/gtk.h

EXTRA_PROGRAMS = parse
AM_CPPFLAGS = -I$(top_srcdir)/include $(FFI_CFLAGS)
AM_CFLAGS = $(WARN_CFLAGS)
AM_LDFLAGS = -no-install
LDADD = ../../src/cdecl/libffi-plan-cdecl.la

bench-programs: parse$(EXEEXT)

bench: bench-programs
	@if flags=`$(PKG_CONFIG) --cflags '$(HEADER_PACKAGE)'`; then \
	  name=`basename $(HEADER) .h`.i; \
	  echo '#include <$(HEADER)>' \
	    | $(CC) -E -P -D_GNU_SOURCE $$flags -x c -o $$name - \
	    && ./parse$(EXEEXT) $$name; \
	else \
	  echo 'Parsing is not timed: $(HEADER_PACKAGE) is not installed.'; \
	fi

CLEANFILES = $(EXTRA_PROGRAMS) *.i
.PHONY: bench bench-programs
