# The libraries lie in a folder named as the loader's $PLATFORM.  glibc has
# several names for one kind of process.
rundir = $(pkglibdir)/$(BACKEND)
run32dir = $(pkglibdir)/i686
ALIASES = haswell:x86_64 xeon_phi:x86_64 i586:i686
link_aliases = for alias in $(ALIASES); do \
    test ! -d $${alias\#*:} || \
      { rm -f $${alias%:*} && $(LN_S) $${alias\#*:} $${alias%:*}; } || exit; \
  done

if BUILD_RUN
bin_PROGRAMS = ffi-plan
run_LTLIBRARIES = ffi-plan-preload.la ffi-plan-engine.la
if RUN_I686
run32_DATA = platforms/i686/ffi-plan-preload.so
endif

all-local: $(run32_DATA)
	@$(MKDIR_P) platforms && cd platforms && \
	  { test -h $(BACKEND) || $(LN_S) ../.libs $(BACKEND); } && $(link_aliases)

install-data-hook:
	cd "$(DESTDIR)$(pkglibdir)" && $(link_aliases)

uninstall-local:
	for alias in $(ALIASES); do rm -f "$(DESTDIR)$(pkglibdir)/$${alias%:*}"; done
endif

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/include -I$(top_srcdir)/src \
  $(FFI_CFLAGS)
AM_CFLAGS = $(WARN_CFLAGS) $(HARDENING_CFLAGS) -fexceptions \
  -fasynchronous-unwind-tables
AM_LIBTOOLFLAGS = --tag=disable-static
MODULE_LDFLAGS = -module -avoid-version -shared

# The objects of the libraries are linked in, so that the command needs no
# search path, which it would pass on.
ffi_plan_SOURCES = command/command.h command/describe.c command/main.c \
  command/run.c interface.h object.h
ffi_plan_CPPFLAGS = $(AM_CPPFLAGS) -DPLATFORM='"$(BACKEND)"' \
  -DBINDIR='"$(bindir)"' -DRUNDIR='"$(pkglibdir)"' \
  -DRUNDIR_FROM_BINDIR="\"$$(realpath -ms --relative-to='$(bindir)' '$(pkglibdir)')\""
ffi_plan_LDADD = ../cdecl/library.lo ../libcore.la $(FFI_LIBS)
ffi_plan_LDFLAGS = -pthread

ffi_plan_preload_la_SOURCES = preload.c
ffi_plan_preload_la_LDFLAGS = $(MODULE_LDFLAGS) -Wc,-nostdlib -Wl,-z,undefs

ffi_plan_engine_la_SOURCES = engine/call.c engine/closure.c engine/count.c \
  engine/libffi.c engine/libffi.h engine/names.c engine/prepare.c \
  engine/redirect.c engine/redirect.h engine/report.c engine/report.h
ffi_plan_engine_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -fno-plt \
  -fno-semantic-interposition
ffi_plan_engine_la_LIBADD = ../libcore.la
ffi_plan_engine_la_LDFLAGS = $(MODULE_LDFLAGS) -pthread -Wl,-z,defs \
  -Wl,-z,nodelete -Wl,--version-script=$(srcdir)/engine/exports.map
EXTRA_ffi_plan_engine_la_DEPENDENCIES = engine/exports.map

platforms/i686/ffi-plan-preload.so: empty.c
	$(AM_V_CCLD)$(MKDIR_P) platforms/i686 && \
	  $(CC) -m32 -shared -nostdlib -o $@ $(srcdir)/empty.c

clean-local:
	rm -rf platforms

EXTRA_DIST = empty.c engine/exports.map
