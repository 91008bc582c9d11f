/* ffi_prep_cif and ffi_prep_cif_var.  libffi's other functions read a cif's
   private fields, so these only repeat what libffi answered before.  */

#include "plan/intern/spelling.h"
#include "run/engine/libffi.h"

struct answer
{
  unsigned generation; /* of the libffi that gave it */
  ffi_cif cif;
};

static struct table answers;

static inline bool
is_current (const struct answer *answer)
{
  return answer && LOAD_ACQUIRE (answer->generation) == libffi.generation;
}

static inline ffi_status
repeat (const struct answer *answer, ffi_cif *cif, unsigned nargs,
        ffi_type *rtype, ffi_type **atypes)
{
  /* With these stored again, the call need not wait for the look-up.  */
  *cif = answer->cif;
  cif->abi = FFI_DEFAULT_ABI;
  cif->nargs = nargs;
  cif->arg_types = atypes;
  cif->rtype = rtype;
  return FFI_OK;
}

static void
remember (const ffi_cif *cif, unsigned nfixed)
{
  uint64_t words[LONG_KEY_WORDS];
  struct key key;
  if (has_variadic_float (cif, nfixed)
      || !spell_key (&key, words, cif, nfixed, LARGEST_IN_REGISTERS))
    return;
  struct answer *known = look_up (&answers, key);
  struct answer *answer
      = known ? known : ffiplan_draft (&answers, key, sizeof *answer);
  if (!answer)
    return;
  answer->cif = *cif;
  STORE_RELEASE (answer->generation, libffi.generation);
  if (!known)
    ffiplan_publish (&answers, answer);
}

__attribute__ ((cold, noinline)) static ffi_status
ask_libffi (ffi_cif *cif, ffi_abi abi, unsigned nargs, ffi_type *rtype,
            ffi_type **atypes, unsigned nfixed)
{
  ffi_status status
      = nfixed == NOT_VARIADIC
            ? libffi.prep_cif (cif, abi, nargs, rtype, atypes)
            : libffi.prep_cif_var (cif, abi, nfixed, nargs, rtype, atypes);
  if (status == FFI_OK && abi == FFI_DEFAULT_ABI)
    remember (cif, nfixed);
  return status;
}

/* libffi gives a size to each struct that has none, and some programs build
   their structs anew for every call.  */
static inline ffi_status
lay_out (ffi_type *type)
{
  return type->size || type->type != FFI_TYPE_STRUCT
             ? FFI_OK
             : libffi.get_struct_offsets (FFI_DEFAULT_ABI, type, NULL);
}

__attribute__ ((noinline)) static ffi_status
prepare_by_long_key (ffi_cif *cif, unsigned nargs, ffi_type *rtype,
                     ffi_type **atypes, unsigned nfixed)
{
  ffi_status status = lay_out (rtype);
  for (unsigned i = 0; i < nargs && status == FFI_OK; i++)
    status = lay_out (atypes[i]);
  if (status != FFI_OK)
    return status;

  ffi_cif asked = {
    .abi = FFI_DEFAULT_ABI, .nargs = nargs, .arg_types = atypes, .rtype = rtype
  };
  uint64_t words[LONG_KEY_WORDS];
  struct key key = spell_long (words, &asked, nfixed, LARGEST_IN_REGISTERS);
  const struct answer *answer
      = LIKELY (key.length) ? look_up (&answers, key) : NULL;
  return LIKELY (is_current (answer))
             ? repeat (answer, cif, nargs, rtype, atypes)
             : ask_libffi (cif, FFI_DEFAULT_ABI, nargs, rtype, atypes, nfixed);
}

ALWAYS_INLINE ffi_status
prepare (ffi_cif *cif, ffi_abi abi, unsigned nargs, ffi_type *rtype,
         ffi_type **atypes, unsigned nfixed)
{
  if (UNLIKELY (abi != FFI_DEFAULT_ABI))
    return ask_libffi (cif, abi, nargs, rtype, atypes, nfixed);
  uint64_t word = spell_scalars (abi, nfixed, nargs, rtype, atypes);
  const struct answer *answer
      = word != NO_SHORT_KEY ? look_up (&answers, short_key (word)) : NULL;
  return LIKELY (is_current (answer))
             ? repeat (answer, cif, nargs, rtype, atypes)
             : prepare_by_long_key (cif, nargs, rtype, atypes, nfixed);
}

ffi_status
ffi_prep_cif (ffi_cif *cif, ffi_abi abi, unsigned nargs, ffi_type *rtype,
              ffi_type **atypes)
{
  return prepare (cif, abi, nargs, rtype, atypes, NOT_VARIADIC);
}

ffi_status
ffi_prep_cif_var (ffi_cif *cif, ffi_abi abi, unsigned nfixedargs,
                  unsigned ntotalargs, ffi_type *rtype, ffi_type **atypes)
{
  if (nfixedargs > ntotalargs || nfixedargs == NOT_VARIADIC)
    return libffi.prep_cif_var (cif, abi, nfixedargs, ntotalargs, rtype,
                                atypes);
  return prepare (cif, abi, ntotalargs, rtype, atypes, nfixedargs);
}
