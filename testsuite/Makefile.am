# Every folder with an .exp file is a subject: it is run and distributed
# without being listed.  lib/plan.exp tells how to write one.
#
#   make check RUNTESTFLAGS='call.exp closure.exp=fork.c'
#   make check RUNTESTFLAGS=--target_board=qemu
#   make check SIGNATURES=500
#   make check JOBS=4    runs every subject, four at a time
#   make -C testsuite check-differential SEED=7 COUNT=200000

SIGNATURES = 2000
SEED = 1
COUNT = 20000
JOBS =

# With no tool named, runtest looks in every folder and needs no file for one.
site.exp: Makefile
	$(AM_V_GEN){ \
	  echo 'set tool {}; set loaded_libs(tool/.exp) {}'; \
	  echo 'set srcdir {$(abs_srcdir)}'; \
	  echo 'set objdir {$(abs_builddir)}'; \
	  echo 'set boards_dir [list {$(abs_srcdir)/lib/boards}]'; \
	  echo 'set build_triplet {$(build_triplet)}'; \
	  echo 'set host_triplet {$(build_triplet)}'; \
	  echo 'set target_triplet {$(host_triplet)}'; \
	  echo 'set host_alias {$(host_alias)}'; \
	  echo 'set top_srcdir {$(abs_top_srcdir)}'; \
	  echo 'set top_builddir {$(abs_top_builddir)}'; \
	  echo 'set BACKEND {$(BACKEND)}'; \
	  echo 'set CC {$(CC)}'; \
	  echo 'set CXX {$(CXX)}'; \
	  echo 'set CPPFLAGS {$(CPPFLAGS)}'; \
	  echo 'set CFLAGS {$(CFLAGS)}'; \
	  echo 'set CXXFLAGS {$(CXXFLAGS)}'; \
	  echo 'set LDFLAGS {$(LDFLAGS)}'; \
	  echo 'set FFI_CFLAGS {$(FFI_CFLAGS)}'; \
	  echo 'set FFI_LIBS {$(FFI_LIBS)}'; \
	} > $@

# Automake's own DejaGnu rule succeeds when runtest is missing.  DEJAGNU keeps
# a user's global settings out.
check-local: site.exp
	@rm -rf out testrun.sum; : > testrun.sum; \
	DEJAGNU=/dev/null \
	  $(JOBS:%=$(srcdir)/lib/side-by-side.sh % $(srcdir)) \
	  runtest --srcdir $(abs_srcdir) \
	  SIGNATURES=$(SIGNATURES) SEED=$(SEED) $(RUNTESTFLAGS); \
	$(AWK) -v status=$$? -f $(srcdir)/lib/summary.awk testrun.sum

check-differential:
	@$(MAKE) $(AM_MAKEFLAGS) check-local SIGNATURES=$(COUNT) SEED=$(SEED) \
	  RUNTESTFLAGS='$(RUNTESTFLAGS) differential.exp'

dist-hook:
	for folder in $(srcdir)/*/; do \
	  set -- "$$folder"*.exp; \
	  test ! -f "$$1" || cp -R "$${folder%/}" $(distdir) || exit; \
	done

clean-local:
	rm -rf out

CLEANFILES = site.exp testrun.log testrun.sum
.PHONY: check-differential
