lib_LTLIBRARIES = libffi-plan.la

libffi_plan_la_SOURCES = \
  closure.c closure.h describe.c fallback.c layout.c layout.h offsets.h \
  ops.h plan.c plan.h stack.c stack.h

if BACKEND_NONE
libffi_plan_la_SOURCES += none/backend.h none/closure.c none/lower.c
else
libffi_plan_la_SOURCES += \
  elements.h families.inc lower.h reverse.c routines.h routines.inc \
  select.c trampolines.c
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
# Unwinders and profilers must get through every frame.
AM_CFLAGS = $(WARN_CFLAGS) $(HARDENING_CFLAGS) -pthread -fvisibility=hidden \
  -fno-plt -fexceptions -fasynchronous-unwind-tables -fno-omit-frame-pointer
AM_CCASFLAGS = $(HARDENING_CFLAGS)

libffi_plan_la_LIBADD = $(FFI_LIBS)
libffi_plan_la_LDFLAGS = -version-info 1:0:0 -no-undefined
EXTRA_libffi_plan_la_DEPENDENCIES = libffi-plan.map plain-names.ld
EXTRA_DIST = libffi-plan.map plain-names.ld

# Unloading would strand the closure pool's mappings.
if ELF
libffi_plan_la_LDFLAGS += -Wl,--version-script=$(srcdir)/libffi-plan.map \
  -Wl,$(srcdir)/plain-names.ld -Wl,-z,nodelete
endif
