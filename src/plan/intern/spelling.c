/* Spells any type or signature; spelling.h has the format.  */

#include "plan/intern/spelling.h"

/* Bounds the stack that a look-up takes.  */
#define DEEPEST_SPELLING 16

/* After a full word: its last type goes on for so many more, as in an array.
 */
#define RUN_WORD ((uint64_t)0xf << 60)

/* The functions that take this return false if the key does not fit.  */
struct speller
{
  struct spelling so_far;
  const uint64_t *end;
  size_t opened;
  unsigned depth;
};

static inline bool
put_word (struct speller *speller, uint64_t word)
{
  if (speller->so_far.next >= speller->end)
    return false;
  *speller->so_far.next++ = word;
  speller->so_far.digest = digest_word (speller->so_far.digest, word);
  return true;
}

static bool put_type (struct speller *speller, const ffi_type *type);

/* Appends to WORD the digits of TYPES, up to COUNT or a null pointer.  */
ALWAYS_INLINE bool
put_list (struct speller *speller, uint64_t word, ffi_type *const *types,
          size_t count)
{
  const ffi_type *described = NULL;
  for (size_t i = 0;; word = 1)
    {
      if (speller->so_far.next >= speller->end)
        return false;
      uint64_t *home = speller->so_far.next++;
      for (; word < FULL_OF_DIGITS && i < count && types[i]; i++)
        {
          uint64_t digit = (uint8_t)types[i]->type;
          if (!is_plain_scalar (types[i]))
            {
              digit = types[i] == described ? DIGIT_REPEATED : DIGIT_DESCRIBED;
              if (digit == DIGIT_DESCRIBED && !put_type (speller, types[i]))
                return false;
              described = types[i];
            }
          word = (word << 4) + digit;
        }
      *home = word;
      speller->so_far.digest = digest_word (speller->so_far.digest, word);
      if (word < FULL_OF_DIGITS)
        return i == count || count == SIZE_MAX;

      size_t start = i;
      for (const ffi_type *last = types[i - 1]; i < count && types[i] == last;)
        i++;
      if (i > start && !put_word (speller, RUN_WORD | (i - start)))
        return false;
    }
}

static bool
put_summary (struct speller *speller, const ffi_type *layout)
{
  uint64_t words[SUMMARY_WORDS];
  spell_summary (words, layout);
  for (size_t i = 0; i < SUMMARY_WORDS; i++)
    if (!put_word (speller, words[i]))
      return false;
  return true;
}

ALWAYS_INLINE bool
put_unflat_type (struct speller *speller, const ffi_type *type)
{
  if (type->size >= SHAPE_SIZE_LIMIT || speller->depth == DEEPEST_SPELLING)
    return false;
  if (!has_elements (type))
    return put_word (speller, shape_word (type));

  uint64_t word = 1;
  if (is_layout (type))
    {
      /* A back end reads only the summary, and chose the elements by it.  */
      if (speller->opened != ALL_OPENED)
        return put_word (speller, shape_word (type) | SHAPE_HAS_SUMMARY)
               && put_summary (speller, type);
      if (!put_word (speller, shape_word (type) | SHAPE_HAS_SUMMARY
                                  | SHAPE_HAS_ELEMENTS)
          || !put_summary (speller, type))
        return false;
    }
  else if (has_compact_head (type))
    word = compact_head (type);
  else if (!put_word (speller, shape_word (type) | SHAPE_HAS_ELEMENTS))
    return false;

  speller->depth++;
  bool fits = put_list (speller, word, type->elements, SIZE_MAX);
  speller->depth--;
  return fits;
}

static bool
put_type (struct speller *speller, const ffi_type *type)
{
  uint64_t flat = spell_flat_type (type, speller->opened);
  return flat ? put_word (speller, flat) : put_unflat_type (speller, type);
}

static inline struct spelling
spelling_if (bool fits, const struct speller *speller)
{
  return (struct spelling){ fits ? speller->so_far.next : NULL,
                            speller->so_far.digest };
}

struct spelling
ffiplan_spell_type (struct spelling spelling, const uint64_t *end,
                    const ffi_type *type, size_t opened)
{
  struct speller speller = { spelling, end, opened, 0 };
  return spelling_if (put_unflat_type (&speller, type), &speller);
}

struct spelling
ffiplan_spell_signature (uint64_t words[LONG_KEY_WORDS], const ffi_cif *cif,
                         unsigned nfixed, size_t opened)
{
  struct speller speller = { { words, 0 }, words + LONG_KEY_WORDS, opened, 0 };
  put_word (&speller, WIDE_HEADER | nfixed);
  put_word (&speller, (unsigned)cif->abi);
  return spelling_if (
      put_list (&speller, 1, &cif->rtype, 1)
          && put_list (&speller, 1, cif->arg_types, cif->nargs),
      &speller);
}
