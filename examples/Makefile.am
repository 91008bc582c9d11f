noinst_PROGRAMS = binding callback demo

AM_CPPFLAGS = -I$(top_srcdir)/include $(FFI_CFLAGS)
AM_CFLAGS = $(WARN_CFLAGS)
AM_LDFLAGS = -no-install
LDADD = ../src/libffi-plan.la $(FFI_LIBS)
binding_LDADD = $(LDADD) -lm
demo_LDADD = $(LDADD) -lm

run-demo: demo$(EXEEXT)
	./demo$(EXEEXT)
if BUILD_RUN
	python3 $(srcdir)/ctypes-loop.py ../src/run/ffi-plan
endif

EXTRA_DIST = ctypes-loop.py lua
.PHONY: run-demo

if !WINDOWS
noinst_PROGRAMS += declarations
declarations_LDADD = ../src/cdecl/libffi-plan-cdecl.la $(LDADD)
endif
