if BUILD_LUA
luaexec_LTLIBRARIES = ffiplan.la
endif

# The rockspec lists the same C files.
ffiplan_la_SOURCES = \
  api.h api_memory.c api_types.c attribute.c call.c call.h callback.c \
  callback.h cdata.c cdata.h cdef.h convert.c convert.h ctype.c ctype.h \
  declaration.c declarator.c descriptor.c dispatch.c expression.c index.c \
  index.h initialize.c initialize.h lexer.c library.c library.h literal.c \
  metatable.c metatable.h module.c name.c name.h number.h parser.c parser.h \
  pointer.c pointer.h predefined.c record.c record.h signature.c signature.h \
  site.c specifier.c spelling.c state.c state.h tagged.c variadic.c variadic.h

AM_CPPFLAGS = -I$(top_srcdir)/include $(FFI_CFLAGS) $(LUA_CFLAGS)
AM_CFLAGS = $(WARN_CFLAGS) -fno-plt -falign-functions=64

# Lua's own symbols come from the program that loads the module.
ffiplan_la_LIBADD = ../libffi-plan.la $(FFI_LIBS) $(LUA_DL_LIBS)
ffiplan_la_LDFLAGS = -module -avoid-version -shared
AM_LIBTOOLFLAGS = --tag=disable-static
