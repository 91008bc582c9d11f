/* The one lasting copy of a signature, and of each type in it.  */

#ifndef FFIPLAN_INTERN_OWNED_H
#define FFIPLAN_INTERN_OWNED_H

#include "plan/intern/key.h"

/* ffi_prep_cif or ffi_prep_cif_var, on CIF's own public fields.  */
static inline bool
prepare_in_place (ffi_cif *cif, unsigned nfixed)
{
  return (nfixed == NOT_VARIADIC
              ? ffi_prep_cif (cif, cif->abi, cif->nargs, cif->rtype,
                              cif->arg_types)
              : ffi_prep_cif_var (cif, cif->abi, nfixed, cif->nargs,
                                  cif->rtype, cif->arg_types))
         == FFI_OK;
}

/* Finds or makes the interned plan for a prepared CIF.  Returns 0, ENOMEM, or
   EINVAL for a type that is null or contains itself.  With a null PLAN it only
   checks the types, which need not be laid out, and keeps nothing.  */
FFIPLAN_HIDDEN int ffiplan_own (const ffi_cif *cif, unsigned nfixed,
                                ffi_call_plan **plan);

#endif
