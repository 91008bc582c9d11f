lib_LTLIBRARIES = libffi-plan.la

libffi_plan_la_SOURCES = \
  target.h \
  abi/abi.h abi/by-name.c abi/descriptor.h abi/lowering.h abi/summary.c \
  abi/summary.h abi/win64.c \
  abi/aapcs64-classify.c abi/aapcs64-classify.h abi/aapcs64.c \
  abi/sysv64-classify.c abi/sysv64-classify.h abi/sysv64.c \
  closure/frame.h closure/gather.c closure/entry.c closure/va-list.h \
  plan/describe.c plan/fallback.c plan/layout.c plan/layout.h plan/move.h \
  plan/ops.h plan/plan.c plan/plan.h plan/portable-layout.c plan/stack.c \
  plan/stack.h \
  routines/contract.h routines/discard.c routines/format.inc \
  routines/routines.h routines/select.c
include closure/sources.am
include os/sources.am
include plan/intern/sources.am

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/include $(FFI_CFLAGS)
if BACKEND_NONE
AM_CPPFLAGS += -DFFI_PLAN_NO_NATIVE
else
nodist_libffi_plan_la_SOURCES = routines.S
endif

# Unwinders and profilers must get through every frame.
AM_CFLAGS = $(WARN_CFLAGS) $(HARDENING_CFLAGS) -pthread -fvisibility=hidden \
  -fexceptions -fasynchronous-unwind-tables -fno-omit-frame-pointer
if ELF
AM_CFLAGS += -fno-plt
endif
AM_CCASFLAGS = $(HARDENING_CFLAGS)

include link.am
include routines/generator.am
include amalgamation/rules.am

# The same objects without libffi, for a library that finds it by itself.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = $(libffi_plan_la_SOURCES)
nodist_libcore_la_SOURCES = $(nodist_libffi_plan_la_SOURCES)
