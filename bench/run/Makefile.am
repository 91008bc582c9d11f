# make bench [PEER=path/to/libffi.so] [RUNTIMES='ctypes php']
# make bench-chart    redraws the README's chart

PEER =
RUNTIMES =
# Debian's, which its python3-cffi is for.
PYTHON = /usr/bin/python3

EXTRA_LTLIBRARIES = libsubject.la
AM_LIBTOOLFLAGS = --tag=disable-static
# Vectorizing would stall the callee that takes small structs.
AM_CFLAGS = $(WARN_CFLAGS) -fno-tree-vectorize
libsubject_la_SOURCES = subject.c
libsubject_la_LDFLAGS = -avoid-version -shared -rpath $(abs_builddir)

gobject: gobject.c
	$(AM_V_CCLD)$(CC) $(AM_CFLAGS) $(CFLAGS) -o $@ $(srcdir)/gobject.c \
	  $$($(PKG_CONFIG) --cflags --libs gobject-2.0 sqlite3)

if BUILD_RUN
bench-programs: libsubject.la
	@! $(PKG_CONFIG) --exists gobject-2.0 sqlite3 || \
	  $(MAKE) $(AM_MAKEFLAGS) gobject

bench: bench-programs
	$(PYTHON) $(srcdir)/compare.py --peer='$(PEER)' $(BENCHFLAGS) \
	  $(top_builddir)/src/run/ffi-plan $(RUNTIMES)
else
bench bench-programs:
	@echo 'No benchmark of ffi-plan: it is not built for this target.'
endif

bench-chart:
	gnuplot $(srcdir)/chart.gnuplot > $(top_srcdir)/doc/run-chart.svg

EXTRA_DIST = chart.gnuplot compare.py declarations.txt gobject.c worker.php \
  worker.py worker.rb worker.scm
CLEANFILES = $(EXTRA_LTLIBRARIES) gobject results.csv
.PHONY: bench bench-chart bench-programs
