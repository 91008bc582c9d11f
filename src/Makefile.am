lib_LTLIBRARIES = libffi-plan.la

libffi_plan_la_SOURCES = \
  target.h offsets.h plan/describe.c plan/fallback.c plan/layout.c plan/layout.h \
  plan/ops.h plan/plan.c plan/plan.h plan/stack.c plan/stack.h
include closure/sources.am
include os/sources.am
include plan/intern/sources.am

if BACKEND_NONE
libffi_plan_la_SOURCES += none/backend.h plan/portable-layout.c
else
libffi_plan_la_SOURCES += \
  closure/reverse.c elements.h families.inc lower.h routines.h routines.inc \
  select.c
endif

if BACKEND_X86_64
libffi_plan_la_SOURCES += \
  x86_64/backend.h x86_64/call.S x86_64/classify.c x86_64/classify.h \
  x86_64/closure.S x86_64/common.inc x86_64/lower.c
endif

if BACKEND_AARCH64
libffi_plan_la_SOURCES += \
  aarch64/backend.h aarch64/call.S aarch64/classify.c aarch64/classify.h \
  aarch64/closure.S aarch64/common.inc aarch64/lower.c
endif

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/include -I$(srcdir)/$(BACKEND) \
  $(FFI_CFLAGS)
if BACKEND_NONE
AM_CPPFLAGS += -DFFI_PLAN_NO_NATIVE
endif
# Unwinders and profilers must get through every frame.
AM_CFLAGS = $(WARN_CFLAGS) $(HARDENING_CFLAGS) -pthread -fvisibility=hidden \
  -fno-plt -fexceptions -fasynchronous-unwind-tables -fno-omit-frame-pointer
AM_CCASFLAGS = $(HARDENING_CFLAGS)

include link.am
