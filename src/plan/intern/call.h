/* The plans that one-shot calls keep.  They have no cif.  */

#ifndef FFIPLAN_INTERN_CALL_H
#define FFIPLAN_INTERN_CALL_H

#include "plan/intern/spelling.h"

/* The count of fixed arguments, where the moves depend on it.  */
static inline unsigned
nfixed_of_call (const ffi_cif *cif)
{
  unsigned nfixed = fixed_arguments (cif);
  return nfixed < cif->nargs ? nfixed : NOT_VARIADIC;
}

/* The short key of a call with a few plain scalars.  Lowering goes by their
   codes alone, so this need not check their sizes.  Any other type spells a
   word that is never kept; testing each argument for one would cost scalars
   more than it saves structs.  */
ALWAYS_INLINE uint64_t
spell_codes (const ffi_cif *cif)
{
  uint64_t codes = cif->rtype->type;
  if (UNLIKELY (codes == FFI_TYPE_STRUCT))
    return NO_SHORT_KEY;
  if (!fits_short_key (cif->abi, cif->nargs))
    return NO_SHORT_KEY;
  uint64_t word
      = (short_key_header (cif->abi, nfixed_of_call (cif)) << 4) + codes;
  UNROLLED
  for (size_t i = 0; i < SHORT_KEY_ARGUMENTS; i++)
    {
      if (i == cif->nargs)
        break;
      codes |= cif->arg_types[i]->type;
      word = (word << 4) + cif->arg_types[i]->type;
    }
  return LIKELY (codes < 16) ? word : NO_SHORT_KEY;
}

/* Their native plan, if it has been made.  */
ALWAYS_INLINE ffi_call_plan *
known_scalar_plan (const ffi_cif *cif)
{
  uint64_t word = spell_codes (cif);
  return LIKELY (word) ? look_up (&ffiplan_called, short_key (word)) : NULL;
}

/* The long key, held in WORDS, of what decides CIF's moves.  */
ALWAYS_INLINE struct key
spell_call (uint64_t words[LONG_KEY_WORDS], const ffi_cif *cif)
{
  return spell_long (words, cif, nfixed_of_call (cif),
                     largest_opened (cif->abi));
}

/* The plan for a prepared CIF, made on first sight; NULL if it cannot be kept.
   A fallback plan cannot be invoked as it is, having no cif.  */
FFIPLAN_HIDDEN ffi_call_plan *ffiplan_known_plan (ffi_cif *cif);

#endif
