/* Interned plans.  owned.c makes the one plan for a signature; the keys here
   are shortcuts to it, which a signature too large to spell does without.  */

#include "plan/intern/owned.h"
#include "plan/intern/spelling.h"
#include <errno.h>

static ffi_call_plan *
refuse_signature (int error)
{
  errno = error;
  return NULL;
}

/* Gives a struct that no cif has met its size and alignment.  */
static bool
lay_out_if_new (ffi_abi abi, ffi_type *type)
{
  return type
         && (type->size || type->type != FFI_TYPE_STRUCT
             || ffi_get_struct_offsets (abi, type, NULL) == FFI_OK);
}

static void
add_shortcut (struct key key, ffi_call_plan *plan)
{
  ffi_call_plan **shortcut
      = look_up (&ffiplan_interned, key)
            ? NULL
            : ffiplan_draft (&ffiplan_interned, key, sizeof (void *));
  if (!shortcut)
    return;
  *shortcut = plan;
  ffiplan_publish (&ffiplan_interned, shortcut);
}

/* A key is kept only for types as libffi leaves them, so one with new structs
   finds nothing until they are laid out.  */
__attribute__ ((noinline)) static ffi_call_plan *
intern_unknown (ffi_cif *cif, unsigned nfixed, uint64_t words[LONG_KEY_WORDS],
                bool is_spelt)
{
  /* A type that contains itself has no key, and libffi would never return.  */
  int error = is_spelt ? 0 : ffiplan_own (cif, nfixed, NULL);
  if (error)
    return refuse_signature (error);
  if (!lay_out_if_new (cif->abi, cif->rtype))
    return refuse_signature (EINVAL);
  for (unsigned i = 0; i < cif->nargs; i++)
    if (!lay_out_if_new (cif->abi, cif->arg_types[i]))
      return refuse_signature (EINVAL);

  struct key key;
  ffi_call_plan **shortcut = spell_key (&key, words, cif, nfixed, ALL_OPENED)
                                 ? look_up (&ffiplan_interned, key)
                                 : NULL;
  if (shortcut)
    return *shortcut;

  if (has_variadic_float (cif, nfixed) || !prepare_in_place (cif, nfixed))
    return refuse_signature (EINVAL);
  ffi_call_plan *plan;
  error = ffiplan_own (cif, nfixed, &plan);
  if (error)
    return refuse_signature (error);
  if (spell_key (&key, words, cif, nfixed, ALL_OPENED))
    add_shortcut (key, plan);
  return plan;
}

__attribute__ ((noinline)) static ffi_call_plan *
intern_by_long_key (ffi_abi abi, unsigned nargs, ffi_type *rtype,
                    ffi_type **atypes, unsigned nfixed)
{
  ffi_cif cif
      = { .abi = abi, .nargs = nargs, .arg_types = atypes, .rtype = rtype };
  uint64_t words[LONG_KEY_WORDS];
  struct key key = spell_long (words, &cif, nfixed, ALL_OPENED);
  ffi_call_plan **shortcut
      = LIKELY (key.length) ? look_up (&ffiplan_interned, key) : NULL;
  return LIKELY (shortcut) ? *shortcut
                           : intern_unknown (&cif, nfixed, words, key.length);
}

ALWAYS_INLINE ffi_call_plan *
intern_signature (ffi_abi abi, unsigned nargs, ffi_type *rtype,
                  ffi_type **atypes, unsigned nfixed)
{
  if (UNLIKELY (!rtype) || (UNLIKELY (!atypes) && nargs))
    return refuse_signature (EINVAL);
  uint64_t word = spell_scalars (abi, nfixed, nargs, rtype, atypes);
  ffi_call_plan **shortcut
      = LIKELY (word != NO_SHORT_KEY)
            ? look_up (&ffiplan_interned, short_key (word))
            : NULL;
  return LIKELY (shortcut)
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
