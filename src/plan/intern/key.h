/* Keys made of a signature's content.  Equal keys mean equal content; no
   address, and no hash alone, is ever trusted.

   Most signatures are a few plain scalars.  Their short key is a header and
   then one hex digit, the type code, for each:

     int (void *, double)     82 a e 3
                              |  | +-+-- the arguments
                              |  +------ the result
                              +--------- 0x80 | (nfixed + 1) << 3 | abi

   spelling.h has the long keys of the others.  */

#ifndef FFIPLAN_INTERN_KEY_H
#define FFIPLAN_INTERN_KEY_H

#include "plan/intern/table.h"
#include "plan/layout.h"
#include <limits.h>
#include <string.h>

/* In place of the count of fixed arguments.  */
#define NOT_VARIADIC UINT_MAX

#define SHORT_KEY_ARGUMENTS 13

/* No signature has this short key.  */
#define NO_SHORT_KEY 0

/* These start the long keys that do not start like a short one.  */
#define WIDE_HEADER ((uint64_t)0xc << 60)
#define OWNED_PLAN_HEADER ((uint64_t)0xd << 60)
#define OWNED_TYPE_HEADER ((uint64_t)0xe << 60)

#define SUMMARY_WORDS ((sizeof (struct summary) + 7) / 8)

#define CODE_AND_ALIGNMENT(code, alignment)                                   \
  ((uint32_t)(code) << 16 | (uint32_t)(alignment))

static inline uint32_t
code_and_alignment (const ffi_type *type)
{
  return CODE_AND_ALIGNMENT (type->type, type->alignment);
}

/* Indexed by a code's low byte, which saves a test.  */
struct plain_scalars
{
  size_t size[256];
  uint32_t code_and_alignment[256];
};

#pragma GCC visibility push(hidden)
extern const struct plain_scalars ffiplan_plain_scalars;
#pragma GCC visibility pop

/* Whether TYPE is void, a pointer, a real number or an integer of up to 64
   bits, of the usual size and alignment.  Its code then says all about it.  */
static inline bool
is_plain_scalar (const ffi_type *type)
{
  size_t code = (uint8_t)type->type;
  return LIKELY (ffiplan_plain_scalars.code_and_alignment[code]
                 == code_and_alignment (type))
         && LIKELY (ffiplan_plain_scalars.size[code] == type->size);
}

static inline bool
has_elements (const ffi_type *type)
{
  return is_composite (type) && type->type != TYPE_UINT128
         && type->type != TYPE_SINT128 && type->elements;
}

static inline bool
is_layout (const ffi_type *type)
{
  return type->type == FFI_TYPE_STRUCT && summary_of (type);
}

static inline void
spell_summary (uint64_t words[SUMMARY_WORDS], const ffi_type *layout)
{
  words[SUMMARY_WORDS - 1] = 0;
  memcpy (words, summary_of (layout), sizeof (struct summary));
}

/* NFIXED is at most the count of arguments, or NOT_VARIADIC.  */
static inline bool
fits_short_key (ffi_abi abi, unsigned nargs)
{
  if (UNLIKELY ((unsigned)abi >= 8))
    return false;
  return LIKELY (nargs <= SHORT_KEY_ARGUMENTS);
}

static inline uint64_t
short_key_header (ffi_abi abi, unsigned nfixed)
{
  return 0x80 + ((nfixed + 1) << 3) + (unsigned)abi;
}

/* The short key, if the signature is a few plain scalars.  */
static inline uint64_t
spell_scalars (ffi_abi abi, unsigned nfixed, unsigned nargs,
               const ffi_type *rtype, ffi_type *const *atypes)
{
  if (!fits_short_key (abi, nargs) || !is_plain_scalar (rtype))
    return NO_SHORT_KEY;
  uint64_t word = (short_key_header (abi, nfixed) << 4) + (uint8_t)rtype->type;
  UNROLLED
  for (size_t i = 0; i < SHORT_KEY_ARGUMENTS; i++)
    {
      if (i == nargs)
        break;
      if (UNLIKELY (!atypes[i]) || !is_plain_scalar (atypes[i]))
        return NO_SHORT_KEY;
      word = (word << 4) + (uint8_t)atypes[i]->type;
    }
  return word;
}

/* libffi refuses one only if it is ffi_type_float itself, and a key cannot
   tell that from a copy.  */
static inline bool
has_variadic_float (const ffi_cif *cif, unsigned nfixed)
{
  for (unsigned i = nfixed; i < cif->nargs; i++)
    if (cif->arg_types[i]->type == FFI_TYPE_FLOAT)
      return true;
  return false;
}

#endif
