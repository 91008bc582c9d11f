if BUILD_LUA
luaexec_LTLIBRARIES = ffiplan.la
endif

ffiplan_la_SOURCES = api.h finalizer.c finalizer.h module.c \
  state.c state.h versions.h
include call/sources.am
include callback/sources.am
include compat/sources.am
include convert/sources.am
include data/sources.am
include types/sources.am

AM_CPPFLAGS = -I$(top_srcdir)/include $(FFI_CFLAGS) $(LUA_CFLAGS) $(LUA_DEFINES)
AM_CFLAGS = $(WARN_CFLAGS) -pthread -fexceptions -falign-functions=64
if ELF
AM_CFLAGS += -fno-plt
endif

# Lua's own symbols come from the program that loads the module.
ffiplan_la_LIBADD = ../cdecl/libffi-plan-cdecl.la \
  ../libffi-plan.la $(FFI_LIBS) $(LUA_DL_LIBS)
ffiplan_la_LDFLAGS = -module -avoid-version -shared
AM_LIBTOOLFLAGS = --tag=disable-static
