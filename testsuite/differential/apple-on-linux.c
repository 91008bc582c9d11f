/* Stands in front of Linux's libffi, to note in each cif what Apple's does. */

#include "check.h"
#include <dlfcn.h>

#ifdef FFIPLAN_APPLE_ARM64
ffi_status
ffi_prep_cif (ffi_cif *cif, ffi_abi abi, unsigned nargs, ffi_type *rtype,
              ffi_type **atypes)
{
  __typeof__ (ffi_prep_cif) *real = dlsym (RTLD_NEXT, __func__);
  cif->aarch64_nfixedargs = 0;
  return real (cif, abi, nargs, rtype, atypes);
}

ffi_status
ffi_prep_cif_var (ffi_cif *cif, ffi_abi abi, unsigned nfixedargs,
                  unsigned ntotalargs, ffi_type *rtype, ffi_type **atypes)
{
  __typeof__ (ffi_prep_cif_var) *real = dlsym (RTLD_NEXT, __func__);
  cif->aarch64_nfixedargs = nfixedargs;
  return real (cif, abi, nfixedargs, ntotalargs, rtype, atypes);
}
#endif
