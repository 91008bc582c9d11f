/* Remembers what libffi makes of a signature, to answer in its place.  */

#ifndef FFIPLAN_INTERN_PREPARED_H
#define FFIPLAN_INTERN_PREPARED_H

#include "plan/intern/key.h"

/* The plans of one-shot calls have the short keys of the other table.  */
#define PREPARED_TABLE (&ffiplan_interned)

/* Fills in CIF, if this signature has been remembered.  */
static inline bool
recall_cif (ffi_cif *cif, ffi_abi abi, unsigned nfixed, unsigned ntotal,
            ffi_type *rtype, ffi_type **atypes)
{
  if (nfixed != NOT_VARIADIC && nfixed > ntotal)
    return false;
  const ffi_cif *known;
  uint64_t word = spell_scalars (abi, nfixed, ntotal, rtype, atypes);
  if (word != NO_SHORT_KEY)
    known = look_up (PREPARED_TABLE, short_key (word));
  else
    {
      uint64_t words[LONG_KEY_WORDS];
      ffi_cif asked = {
        .abi = abi, .nargs = ntotal, .arg_types = atypes, .rtype = rtype
      };
      size_t length = ffiplan_spell (words, &asked, nfixed, KEY_OF_PREPARED);
      known
          = length ? look_up (PREPARED_TABLE, long_key (words, length)) : NULL;
    }
  if (!known)
    return false;
  *cif = *known;
  cif->arg_types = atypes;
  cif->rtype = rtype;
  return true;
}

/* CIF is what libffi has just prepared, without error.  A program that uses
   this cannot also intern, since the two share their short keys.  */
static inline void
remember_cif (const ffi_cif *cif, unsigned nfixed)
{
  if (nfixed != NOT_VARIADIC
      && (nfixed > cif->nargs || has_variadic_float (cif, nfixed)))
    return;
  uint64_t words[LONG_KEY_WORDS];
  struct key key;
  if (!spell_key (&key, words, cif, nfixed, KEY_OF_PREPARED))
    return;
  ffi_cif *known = ffiplan_draft (PREPARED_TABLE, key, sizeof *known);
  if (!known)
    return;
  *known = *cif;
  ffiplan_publish (PREPARED_TABLE, known);
}

#endif
