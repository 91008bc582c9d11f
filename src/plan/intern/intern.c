/* Interned plans.  owned.c makes the one plan for a signature; the keys here
   are shortcuts to it, which a signature too large to spell does without.  */

#include "plan/intern/owned.h"
#include <errno.h>

static ffi_call_plan *
refuse_signature (int error)
{
  errno = error;
  return NULL;
}

__attribute__ ((cold, noinline)) static ffi_call_plan *
intern_by_copying (ffi_cif *cif, unsigned nfixed,
                   uint64_t words[LONG_KEY_WORDS])
{
  if (has_variadic_float (cif, nfixed) || !prepare_in_place (cif, nfixed))
    return refuse_signature (EINVAL);
  ffi_call_plan *plan;
  int error = ffiplan_own (cif, nfixed, &plan);
  if (error)
    return refuse_signature (error);

  /* Spelt afresh, since libffi may have filled in sizes.  */
  struct key key;
  if (spell_key (&key, words, cif, nfixed, KEY_OF_DESCRIPTOR)
      && !look_up (&ffiplan_interned, key))
    {
      ffi_call_plan **shortcut
          = ffiplan_draft (&ffiplan_interned, key, sizeof (void *));
      if (shortcut)
        {
          *shortcut = plan;
          ffiplan_publish (&ffiplan_interned, shortcut);
        }
    }
  return plan;
}

/* Gives a struct that no cif has met its size and alignment.  */
static inline bool
lay_out_if_new (ffi_abi abi, ffi_type *type)
{
  return type
         && (type->size || type->type != FFI_TYPE_STRUCT
             || ffi_get_struct_offsets (abi, type, NULL) == FFI_OK);
}

__attribute__ ((noinline)) static ffi_call_plan *
intern_by_long_key (ffi_abi abi, unsigned nargs, ffi_type *rtype,
                    ffi_type **atypes, unsigned nfixed)
{
  if (!lay_out_if_new (abi, rtype))
    return refuse_signature (EINVAL);
  for (unsigned i = 0; i < nargs; i++)
    if (!lay_out_if_new (abi, atypes[i]))
      return refuse_signature (EINVAL);

  ffi_cif cif
      = { .abi = abi, .nargs = nargs, .arg_types = atypes, .rtype = rtype };
  uint64_t words[LONG_KEY_WORDS];
  size_t length = ffiplan_spell (words, &cif, nfixed, KEY_OF_DESCRIPTOR);
  ffi_call_plan **shortcut
      = length ? look_up (&ffiplan_interned, long_key (words, length)) : NULL;
  return shortcut ? *shortcut : intern_by_copying (&cif, nfixed, words);
}

static inline ffi_call_plan *
intern_signature (ffi_abi abi, unsigned nargs, ffi_type *rtype,
                  ffi_type **atypes, unsigned nfixed)
{
  if (__builtin_expect (!rtype || (!atypes && nargs), 0))
    return refuse_signature (EINVAL);
  uint64_t word = spell_scalars (abi, nfixed, nargs, rtype, atypes);
  ffi_call_plan **shortcut
      = word != NO_SHORT_KEY ? look_up (&ffiplan_interned, short_key (word))
                             : NULL;
  return __builtin_expect (shortcut != NULL, 1)
             ? *shortcut
             : intern_by_long_key (abi, nargs, rtype, atypes, nfixed);
}

ffi_call_plan *
ffi_call_plan_intern (ffi_abi abi, unsigned nargs, ffi_type *rtype,
                      ffi_type **atypes)
{
  return intern_signature (abi, nargs, rtype, atypes, NOT_VARIADIC);
}

ffi_call_plan *
ffi_call_plan_intern_var (ffi_abi abi, unsigned nfixed, unsigned ntotal,
                          ffi_type *rtype, ffi_type **atypes)
{
  if (nfixed > ntotal || nfixed == NOT_VARIADIC)
    return refuse_signature (EINVAL);
  return intern_signature (abi, ntotal, rtype, atypes, nfixed);
}
