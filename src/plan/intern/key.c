/* Long keys.  After two words of header come the result, described, and the
   list of arguments.  A list takes one word for each 15 types, and ends with a
   word that is not full.  The words of its described types follow the word
   that names them:

     the shape, with flags
     a layout's summary
     the list of elements  */

#include "plan/intern/key.h"

#define DIGIT_DESCRIBED FFI_TYPE_STRUCT
/* The list's last described type again, as in an array.  Equal content may
   thus have two spellings, which costs a second record and nothing else.  */
#define DIGIT_REPEATED 15
#define FULL_LIST_WORD ((uint64_t)1 << 60)

#define SHAPE_HAS_ELEMENTS ((uint64_t)1 << 63)
#define SHAPE_HAS_SUMMARY ((uint64_t)1 << 62)
#define SHAPE_SIZE_LIMIT ((size_t)1 << 30)

/* Bounds the stack that a look-up takes.  */
#define DEEPEST_SPELLING 16

struct speller
{
  uint64_t *end;
  size_t largest_opened; /* a larger struct is spelt by its shape alone */
};

/* These take the next free word and return the new one, or NULL.  */
static uint64_t *spell_type (const struct speller *speller, uint64_t *next,
                             const ffi_type *type, unsigned depth);

/* The list ends at COUNT or at a null pointer.  */
static inline uint64_t *
spell_list (const struct speller *speller, uint64_t *next,
            ffi_type *const *types, size_t count, unsigned depth)
{
  const ffi_type *described = NULL;
  for (size_t i = 0;;)
    {
      if (next == speller->end)
        return NULL;
      uint64_t *home = next++;
      uint64_t word = 1;
      for (; word < FULL_LIST_WORD; i++)
        {
          if (i == count || !types[i])
            {
              *home = word;
              return next;
            }
          if (is_plain_scalar (types[i]))
            word = word << 4 | types[i]->type;
          else if (types[i] == described)
            word = word << 4 | DIGIT_REPEATED;
          else
            {
              word = word << 4 | DIGIT_DESCRIBED;
              described = types[i];
              next = spell_type (speller, next, described, depth);
              if (!next)
                return NULL;
            }
        }
      *home = word;
    }
}

static uint64_t *
spell_type (const struct speller *speller, uint64_t *next,
            const ffi_type *type, unsigned depth)
{
  if (next == speller->end || type->size >= SHAPE_SIZE_LIMIT)
    return NULL;
  uint64_t *shape = next++;
  *shape = shape_of (type);
  bool is_struct = type->type == FFI_TYPE_STRUCT;
  if (!has_elements (type)
      || (is_struct && type->size > speller->largest_opened))
    return next;

  if (is_struct && summary_of (type))
    {
      if ((size_t)(speller->end - next) < SUMMARY_WORDS)
        return NULL;
      *shape |= SHAPE_HAS_SUMMARY;
      spell_summary (next, type);
      next += SUMMARY_WORDS;
      /* A back end reads nothing else, and chose the elements by it.  */
      if (speller->largest_opened != SIZE_MAX)
        return next;
    }

  *shape |= SHAPE_HAS_ELEMENTS;
  return depth < DEEPEST_SPELLING
             ? spell_list (speller, next, type->elements, SIZE_MAX, depth + 1)
             : NULL;
}

size_t
ffiplan_spell (uint64_t words[LONG_KEY_WORDS], const ffi_cif *cif,
               unsigned nfixed, enum key_kind kind)
{
  struct speller speller = { words + LONG_KEY_WORDS, SIZE_MAX };
#if FFIPLAN_NATIVE
  if (kind != KEY_OF_DESCRIPTOR)
    speller.largest_opened = LARGEST_IN_REGISTERS;
#endif

  spell_header (words, cif, nfixed, kind);
  uint64_t *next = spell_type (&speller, words + HEADER_WORDS, cif->rtype, 0);
  if (next)
    next = spell_list (&speller, next, cif->arg_types, cif->nargs, 0);
  return next ? (size_t)(next - words) : 0;
}
