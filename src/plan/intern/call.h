/* The plans that one-shot calls keep.  They have no cif.  */

#ifndef FFIPLAN_INTERN_CALL_H
#define FFIPLAN_INTERN_CALL_H

#include "plan/intern/key.h"

/* The count of fixed arguments, where the moves depend on it.  */
static inline unsigned
nfixed_of_call (const ffi_cif *cif)
{
  unsigned nfixed = fixed_arguments (cif);
  return nfixed < cif->nargs ? nfixed : NOT_VARIADIC;
}

/* The native plan for a few plain scalars, if it has been made.  Lowering goes
   by their codes alone, so this need not check their sizes.  Any other type
   spells a word that is never kept.  */
static inline ffi_call_plan *
known_scalar_plan (const ffi_cif *cif)
{
  unsigned nargs = cif->nargs;
  if (__builtin_expect (!fits_short_key (cif->abi, nargs), 0))
    return NULL;

  unsigned codes = cif->rtype->type;
  uint64_t word
      = (short_key_header (cif->abi, nfixed_of_call (cif)) << 4) + codes;
  for (unsigned i = 0; i < nargs; i++)
    {
      codes |= cif->arg_types[i]->type;
      word = (word << 4) + cif->arg_types[i]->type;
    }
  return __builtin_expect (codes < 16, 1)
             ? look_up (&ffiplan_called, short_key (word))
             : NULL;
}

ffi_call_plan *ffiplan_find_or_keep_plan (ffi_cif *cif);

/* The plan for a prepared CIF, made on first sight; NULL if it cannot be kept.
   A fallback plan cannot be invoked as it is, having no cif.  */
static inline ffi_call_plan *
known_plan (ffi_cif *cif)
{
  ffi_call_plan *plan = known_scalar_plan (cif);
  return plan ? plan : ffiplan_find_or_keep_plan (cif);
}

#endif
