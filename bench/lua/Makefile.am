LUA = lua$(LUA_VERSION)
LUAJIT = luajit

# Built only for `make bench'.  -rpath makes libtool build shared objects.
EXTRA_LTLIBRARIES = libsubject.la binding.la
AM_LIBTOOLFLAGS = --tag=disable-static
AM_LDFLAGS = -avoid-version -shared -rpath $(abs_builddir)
AM_CPPFLAGS = $(LUA_CFLAGS)
# The binding gets the module's flags.  Vectorizing would stall the callees
# that take small structs.
AM_CFLAGS = $(WARN_CFLAGS) -fno-plt -falign-functions=64 -fno-tree-vectorize

libsubject_la_SOURCES = subject.c subject.h
binding_la_SOURCES = binding.c
binding_la_LIBADD = libsubject.la
binding_la_LDFLAGS = $(AM_LDFLAGS) -module

if BUILD_LUA
bench: $(EXTRA_LTLIBRARIES)
	LUA_CPATH='$(top_builddir)/src/lua/.libs/?.so;.libs/?.so' \
	  $(LUA) $(srcdir)/run.lua .libs/libsubject.so '$(LUAJIT)'
	$(MAKE) $(AM_MAKEFLAGS) bench-operations
	LUA_CPATH='$(top_builddir)/src/lua/.libs/?.so' $(LUA) $(srcdir)/turn.lua

bench-operations:
	LUA_CPATH='$(top_builddir)/src/lua/.libs/?.so' \
	  $(LUA) $(srcdir)/operations.lua '$(LUAJIT)'
else
bench bench-operations:
	@echo 'No Lua benchmark: configured without Lua.'
endif

EXTRA_DIST = cases.lua operations.lua peer.lua run.lua turn.lua
CLEANFILES = $(EXTRA_LTLIBRARIES)
.PHONY: bench bench-operations
