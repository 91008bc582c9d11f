/* With -include of this file in CPPFLAGS, a build for AArch64 Linux follows
   Apple's convention.  Only the differential test can then be run.  */

#define FFIPLAN_APPLE_ARM64 1
#define FFI_EXTRA_CIF_FIELDS unsigned aarch64_nfixedargs
