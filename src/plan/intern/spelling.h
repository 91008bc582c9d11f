/* Long keys, for signatures that are more than a few plain scalars.

   The first word is like a short key, but a type that is no plain scalar has
   the digit d, and is described by the words that follow:

     struct { double x, y; } (void *, struct { int n; float f; })

     82 d e d      the signature
     4808 3 3      1 << 14 | size << 7 | alignment, and the elements' digits
     4404 a 2

   A type that does not fit that form is a shape word, a layout's summary, and
   then a word that is 1 and the digits.  A word that is full of digits has,
   after the types that it names, another such word to go on in.

   Every call with a struct runs this, so the common forms are inline.  */

#ifndef FFIPLAN_INTERN_SPELLING_H
#define FFIPLAN_INTERN_SPELLING_H

#include "plan/intern/key.h"

/* A signature that needs more has no key.  */
#define LONG_KEY_WORDS 128

#define DIGIT_DESCRIBED FFI_TYPE_STRUCT
/* The list's last described type again, as in an array.  Equal content may
   thus have two spellings, which costs a second record and nothing else.  */
#define DIGIT_REPEATED 15
#define FULL_OF_DIGITS ((uint64_t)1 << 59)

/* Below these are the size, and then code_and_alignment.  */
#define SHAPE_WORD ((uint64_t)1 << 63)
#define SHAPE_HAS_ELEMENTS ((uint64_t)1 << 61)
#define SHAPE_HAS_SUMMARY ((uint64_t)1 << 60)
#define SHAPE_SIZE_LIMIT ((size_t)1 << 28)

/* A struct larger than the argument OPENED, below, is spelt without its
   elements.  This is the largest whose elements can decide a call.  */
static inline size_t
largest_opened (ffi_abi abi)
{
#ifdef FFIPLAN_X86_64
  if (abi == FFI_WIN64 || abi == FFI_GNUW64)
    return 0;
#endif
  (void)abi;
  return LARGEST_IN_REGISTERS;
}

/* For a key that tells all descriptors apart.  */
#define ALL_OPENED SIZE_MAX

/* A key being written: its next free word, or NULL if it does not fit.  */
struct spelling
{
  uint64_t *next;
  uint64_t digest;
};

/* Each appends to a key that must stop at END.  */
FFIPLAN_HIDDEN struct spelling ffiplan_spell_type (struct spelling spelling,
                                                   const uint64_t *end,
                                                   const ffi_type *type,
                                                   size_t opened);
FFIPLAN_HIDDEN struct spelling
ffiplan_spell_signature (uint64_t words[LONG_KEY_WORDS], const ffi_cif *cif,
                         unsigned nfixed, size_t opened);

static inline uint64_t
shape_word (const ffi_type *type)
{
  return SHAPE_WORD | (uint64_t)type->size << 32 | code_and_alignment (type);
}

static inline bool
has_compact_head (const ffi_type *type)
{
  return type->type == FFI_TYPE_STRUCT
         && LIKELY ((type->size | type->alignment) < 1 << 7);
}

static inline uint64_t
compact_head (const ffi_type *type)
{
  return (type->size << 7) + type->alignment + (1 << 14);
}

/* The one word for a struct that is not opened, or is a few plain scalars; or
   else 0.  */
ALWAYS_INLINE uint64_t
spell_flat_type (const ffi_type *type, size_t opened)
{
  if (UNLIKELY (type->type != FFI_TYPE_STRUCT))
    return 0;
  if (type->size > opened)
    return LIKELY (type->size < SHAPE_SIZE_LIMIT) ? shape_word (type) : 0;

  /* The second test turns layouts away.  */
  ffi_type *const *elements = type->elements;
  if (UNLIKELY (!elements) || UNLIKELY (!elements[0])
      || UNLIKELY (elements[0]->elements == elements)
      || !has_compact_head (type))
    return 0;

  uint64_t word = compact_head (type);
  UNROLLED
  for (size_t i = 0; i < 8; i++)
    {
      if (!is_plain_scalar (elements[i]))
        return 0;
      word = (word << 4) + (uint8_t)elements[i]->type;
      if (!elements[i + 1])
        return word;
    }
  return 0;
}

ALWAYS_INLINE struct spelling
append_word (struct spelling spelling, uint64_t word)
{
  *spelling.next = word;
  return (struct spelling){ spelling.next + 1,
                            digest_word (spelling.digest, word) };
}

/* For a signature whose digits fit one word.  Room is always left for a word
   for each of its types, so a flat one needs no check.  */
ALWAYS_INLINE struct spelling
append_top_level_type (struct spelling spelling,
                       uint64_t words[LONG_KEY_WORDS], const ffi_type *type,
                       size_t opened)
{
  uint64_t flat = spell_flat_type (type, opened);
  return LIKELY (flat)
             ? append_word (spelling, flat)
             : ffiplan_spell_type (
                 spelling, words + LONG_KEY_WORDS - SHORT_KEY_ARGUMENTS, type,
                 opened);
}

ALWAYS_INLINE struct spelling
spell_few (uint64_t words[LONG_KEY_WORDS], const ffi_cif *cif, unsigned nfixed,
           size_t opened)
{
  struct spelling spelling = { words + 1, 0 };
  uint64_t word = short_key_header (cif->abi, nfixed);
  ffi_type *const *next = cif->arg_types;
  const ffi_type *type = cif->rtype;
  const ffi_type *described = NULL;
  for (size_t left = cif->nargs;; left--, type = *next++)
    {
      word <<= 4;
      if (UNLIKELY (!type))
        return (struct spelling){ NULL, 0 };
      if (is_plain_scalar (type))
        word += (uint8_t)type->type;
      else if (UNLIKELY (type == described))
        word += DIGIT_REPEATED;
      else
        {
          described = type;
          word += DIGIT_DESCRIBED;
          spelling = append_top_level_type (spelling, words, type, opened);
          if (UNLIKELY (!spelling.next))
            return spelling;
        }
      if (!left)
        break;
    }
  words[0] = word;
  spelling.digest = digest_word (spelling.digest, word);
  return spelling;
}

ALWAYS_INLINE struct key
key_of_spelling (const uint64_t *words, struct spelling spelling)
{
  return long_key (spelling.digest, words,
                   LIKELY (spelling.next) ? (size_t)(spelling.next - words)
                                          : 0);
}

/* The long key for the public fields of CIF, held in WORDS.  Its length is 0
   if it would not fit.  */
ALWAYS_INLINE struct key
spell_long (uint64_t words[LONG_KEY_WORDS], const ffi_cif *cif,
            unsigned nfixed, size_t opened)
{
  return key_of_spelling (
      words, fits_short_key (cif->abi, cif->nargs)
                 ? spell_few (words, cif, nfixed, opened)
                 : ffiplan_spell_signature (words, cif, nfixed, opened));
}

/* The short key if there is one, or else the long one.  False if neither.  */
static inline bool
spell_key (struct key *key, uint64_t words[LONG_KEY_WORDS], const ffi_cif *cif,
           unsigned nfixed, size_t opened)
{
  *key = short_key (spell_scalars (cif->abi, nfixed, cif->nargs, cif->rtype,
                                   cif->arg_types));
  if (key->id != NO_SHORT_KEY)
    return true;
  *key = spell_long (words, cif, nfixed, opened);
  return key->length != 0;
}

#endif
