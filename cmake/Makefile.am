cmakedir = $(libdir)/cmake/libffi-plan
cmake_DATA = libffi-plan-config.cmake libffi-plan-config-version.cmake

# Made here rather than by configure, which leaves ${prefix} unexpanded.
$(cmake_DATA): Makefile $(EXTRA_DIST)
	$(AM_V_GEN)bytes=`echo __SIZEOF_POINTER__ | \
	  $(CC) $(CPPFLAGS) $(CFLAGS) -E -P - | tr -cd 0-9` && \
	sed -e "s|%POINTER_BYTES%|$$bytes|" \
	  -e 's|%libdir%|$(libdir)|' \
	  -e 's|%includedir%|$(includedir)|' \
	  -e 's|%VERSION%|$(VERSION)|' \
	  -e 's|%FFI_CFLAGS%|$(FFI_CFLAGS)|' \
	  -e 's|%LIBS%|$(FFI_LIBS) $(LIBS)|' $(srcdir)/$@.in > $@

EXTRA_DIST = libffi-plan-config.cmake.in libffi-plan-config-version.cmake.in
CLEANFILES = $(cmake_DATA)
