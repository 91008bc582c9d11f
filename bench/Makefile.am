# make bench [PEER=path/to/libffi.so] [SEED=N]  times everything
# make bench BENCHFLAGS=--help                  tells how to time only a part
# make bench-count [QEMU=qemu-aarch64]          counts instructions
# make bench-docs                               puts the last run in the docs

SEED = 2027
PEER =
BENCHFLAGS =
QEMU = qemu-$(host_cpu)
CC_FOR_BUILD = cc

EXTRA_PROGRAMS = timer counter
EXTRA_LTLIBRARIES = libcallees.la librows.la libraces.la

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/include $(FFI_CFLAGS) \
  $(FFCALL_CFLAGS)
# Vectorized, small struct functions stall on store forwarding.  The alignment
# keeps every contestant's code from straddling a cache line by chance.
CODE_CFLAGS = -fno-tree-vectorize -falign-functions=64 -falign-loops=64 \
  -fno-plt -pthread
AM_CFLAGS = $(WARN_CFLAGS) $(CODE_CFLAGS)
SHARED = -shared -rpath /nowhere

libcallees_la_SOURCES = comparators.c mix.h row.h types.h
nodist_libcallees_la_SOURCES = callees.c
libcallees_la_CFLAGS = $(CODE_CFLAGS)
libcallees_la_LDFLAGS = $(SHARED)
libcallees_la_LIBADD = $(FFCALL_LIBS)

librows_la_SOURCES = job.c job.h
nodist_librows_la_SOURCES = callers.c
librows_la_CFLAGS = $(CODE_CFLAGS)
librows_la_LDFLAGS = $(SHARED)
librows_la_LIBADD = libcallees.la ../src/libffi-plan.la $(FFI_LIBS) \
  $(FFCALL_LIBS) -ldl

libraces_la_SOURCES = bench.c race.c race.h report.c report.h workloads.c
libraces_la_LDFLAGS = $(SHARED)
libraces_la_LIBADD = librows.la libcallees.la $(FFI_LIBS) -lm

timer_SOURCES = main.c
timer_LDFLAGS = -no-install
timer_LDADD = libraces.la

counter_SOURCES = count.c
counter_LDFLAGS = -no-install
counter_LDADD = librows.la

generate: generate.c mix.h
	$(AM_V_CCLD)$(CC_FOR_BUILD) -o $@ $(srcdir)/generate.c

# Rewritten only when SEED changes.
seed: FORCE
	@echo $(SEED) | cmp -s - $@ || echo $(SEED) > $@

callees.c callers.c: generate seed
	$(AM_V_GEN)./generate $$(basename $@ .c) $(SEED) > $@.tmp && mv $@.tmp $@

bench-programs: $(EXTRA_PROGRAMS)

bench: timer$(EXEEXT)
	./timer$(EXEEXT) --csv results.csv $(PEER:%=--peer %) $(BENCHFLAGS) \
	  > results.md
	@cat results.md

# The option that logs each instruction was renamed in qemu 8.1.
bench-count: counter$(EXEEXT)
	QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 \
	  $(QEMU) -d exec,nochain -D /dev/stdout ./counter$(EXEEXT) \
	  | $(AWK) -v expected_rows=256 -f $(srcdir)/count.awk

bench-docs:
	$(AWK) -f $(srcdir)/update-page.awk results.md \
	  $(top_srcdir)/doc/performance.md > page.tmp
	mv page.tmp $(top_srcdir)/doc/performance.md
	gnuplot $(srcdir)/chart.gnuplot > $(top_srcdir)/doc/chart.svg

EXTRA_DIST = chart.gnuplot count.awk generate.c update-page.awk
CLEANFILES = $(EXTRA_PROGRAMS) $(EXTRA_LTLIBRARIES) callees.c callers.c \
  generate results.csv results.md page.tmp seed
.PHONY: FORCE bench bench-count bench-docs bench-programs
