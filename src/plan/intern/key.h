/* Spells a signature's content as a key.  Equal keys mean equal content; no
   address, and no hash alone, is ever trusted.

   A list of types is a 1 and then one hex digit for each: a plain scalar's
   type code, or a digit for a type that further words describe.  Most
   signatures are a few plain scalars, and fit one word behind a header:

     int (void *, double)     82 a e 3
                              |  | +-+-- the arguments
                              |  +------ the result
                              +--------- 0x80 | (nfixed + 1) << 3 | abi  */

#ifndef FFIPLAN_INTERN_KEY_H
#define FFIPLAN_INTERN_KEY_H

#include "plan/intern/table.h"
#include "plan/layout.h"
#include "target.h"
#include <limits.h>
#include <string.h>

/* In place of the count of fixed arguments.  */
#define NOT_VARIADIC UINT_MAX

#define SHORT_KEY_ARGUMENTS 13
#define LONG_KEY_WORDS 128

/* No signature has this short key.  */
#define NO_SHORT_KEY 0

/* Everything about a type but its elements, if its size is below 4 GiB.  */
#define SHAPE(size, alignment, code)                                          \
  ((uint64_t)(size) << 32 | (uint64_t)(code) << 16 | (alignment))

static inline uint64_t
shape_of (const ffi_type *type)
{
  return SHAPE (type->size, type->alignment, type->type);
}

/* Whether TYPE is void, an integer, a pointer, a float or a double, of the
   usual size and alignment.  Its code then says all about it.  */
static inline bool
is_plain_scalar (const ffi_type *type)
{
#define PLAIN(code, c_type)                                                   \
  [code] = { sizeof (c_type), (uint32_t)SHAPE (0, _Alignof(c_type), code) }
  static const struct
  {
    size_t size;
    uint32_t rest;
  } plain[16] = {
    PLAIN (FFI_TYPE_VOID, char),       PLAIN (FFI_TYPE_INT, int),
    PLAIN (FFI_TYPE_FLOAT, float),     PLAIN (FFI_TYPE_DOUBLE, double),
    PLAIN (FFI_TYPE_UINT8, uint8_t),   PLAIN (FFI_TYPE_SINT8, int8_t),
    PLAIN (FFI_TYPE_UINT16, uint16_t), PLAIN (FFI_TYPE_SINT16, int16_t),
    PLAIN (FFI_TYPE_UINT32, uint32_t), PLAIN (FFI_TYPE_SINT32, int32_t),
    PLAIN (FFI_TYPE_UINT64, uint64_t), PLAIN (FFI_TYPE_SINT64, int64_t),
    PLAIN (FFI_TYPE_POINTER, void *),
  };
#undef PLAIN
  unsigned code = type->type & 15;
  return plain[code].rest == (uint32_t)shape_of (type)
         && plain[code].size == type->size;
}

static inline bool
has_elements (const ffi_type *type)
{
  return is_composite (type) && type->type != TYPE_UINT128
         && type->type != TYPE_SINT128 && type->elements;
}

static inline bool
fits_short_key (ffi_abi abi, unsigned nargs)
{
  return (unsigned)abi < 8 && nargs <= SHORT_KEY_ARGUMENTS;
}

/* NFIXED is at most the count of arguments, or NOT_VARIADIC.  */
static inline uint64_t
short_key_header (ffi_abi abi, unsigned nfixed)
{
  return 0x80 | (nfixed + 1) << 3 | (unsigned)abi;
}

/* The short key, if the signature is a few plain scalars.  */
static inline uint64_t
spell_scalars (ffi_abi abi, unsigned nfixed, unsigned nargs,
               const ffi_type *rtype, ffi_type *const *atypes)
{
  if (!fits_short_key (abi, nargs) || !is_plain_scalar (rtype))
    return NO_SHORT_KEY;
  uint64_t word = short_key_header (abi, nfixed) << 4 | rtype->type;
  for (unsigned i = 0; i < nargs; i++)
    {
      if (!atypes[i] || !is_plain_scalar (atypes[i]))
        return NO_SHORT_KEY;
      word = word << 4 | atypes[i]->type;
    }
  return word;
}

/* What a long key stands for.  It is the low byte of the first word.  */
enum key_kind
{
  KEY_OF_CALL,       /* what decides the moves: no large struct's elements */
  KEY_OF_PREPARED,   /* the same, for libffi's answer */
  KEY_OF_DESCRIPTOR, /* the whole of a caller's descriptors */
  KEY_OF_OWNED_TYPE, /* a type, by its interned elements */
  KEY_OF_OWNED_PLAN  /* a signature, by its interned types */
};

#define HEADER_WORDS 2
#define SUMMARY_WORDS ((sizeof (struct summary) + 7) / 8)

static inline void
spell_header (uint64_t words[HEADER_WORDS], const ffi_cif *cif,
              unsigned nfixed, enum key_kind kind)
{
  words[0] = (uint64_t)(unsigned)cif->abi << 8 | kind;
  words[1] = (uint64_t)nfixed << 32 | cif->nargs;
}

static inline void
spell_summary (uint64_t words[SUMMARY_WORDS], const ffi_type *layout)
{
  words[SUMMARY_WORDS - 1] = 0;
  memcpy (words, summary_of (layout), sizeof (struct summary));
}

/* Writes the long key for the public fields of CIF, and returns its length:
   0 if it would not fit.  */
size_t ffiplan_spell (uint64_t words[LONG_KEY_WORDS], const ffi_cif *cif,
                      unsigned nfixed, enum key_kind kind);

/* The short key if there is one, or else the long one, held in WORDS.  */
static inline bool
spell_key (struct key *key, uint64_t words[LONG_KEY_WORDS], const ffi_cif *cif,
           unsigned nfixed, enum key_kind kind)
{
  *key = short_key (spell_scalars (cif->abi, nfixed, cif->nargs, cif->rtype,
                                   cif->arg_types));
  if (key->id != NO_SHORT_KEY)
    return true;
  size_t length = ffiplan_spell (words, cif, nfixed, kind);
  *key = long_key (words, length);
  return length != 0;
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
