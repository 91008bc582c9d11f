/* Types are interned from the leaves up, so a type's key is its own fields and
   the addresses of its interned elements.  Equal content then gives one copy
   however the caller's descriptors share their parts.  The walk visits each
   descriptor once and does not recurse, so it is linear for any of them.  */

#include "plan/intern/owned.h"
#include "os/os.h"
#include <errno.h>

/* Words that start on the C stack and move to pages of their own, since malloc
   is unsafe in a signal handler.  */
#define FIRST_WORDS 128

struct word_store
{
  uint64_t *words;
  size_t capacity;
};

/* The keys being built lie one above the other in KEYS, each after a link: the
   caller's type, and where its parent's key starts.

   SEEN is a hash table of pairs: a caller's type, and its copy, which is null
   while the walk is inside it.  */
struct walk
{
  struct word_store keys;
  size_t key_words;
  struct word_store seen;
  size_t seen_count;
  bool only_checks; /* each type stands for its own copy */
};

#define LINK_WORDS 2

/* A signature's key starts with its ABI and its count of fixed arguments.  */
#define HEADER_WORDS 2

/* A type's starts with flags, its size, and its code_and_alignment.  */
#define TYPE_WORDS 3
#define OWNED_HAS_ELEMENTS 1
#define OWNED_HAS_SUMMARY 2

static ffi_type *
type_in_word (uint64_t word)
{
  return (ffi_type *)(uintptr_t)word;
}

static struct word_store
doubled_store (struct word_store store)
{
  return (struct word_store){ store.capacity < SIZE_MAX / 16
                                  ? ffiplan_map_pages (store.capacity * 16)
                                  : NULL,
                              store.capacity * 2 };
}

static void
release_store (struct word_store store)
{
  if (store.capacity > FIRST_WORDS)
    ffiplan_unmap_pages (store.words, store.capacity * 8);
}

/* Room for COUNT more words, a small number; or NULL.  */
static uint64_t *
extend_key (struct walk *walk, size_t count)
{
  if (walk->key_words + count > walk->keys.capacity)
    {
      struct word_store larger = doubled_store (walk->keys);
      if (!larger.words)
        return NULL;
      memcpy (larger.words, walk->keys.words, walk->key_words * 8);
      release_store (walk->keys);
      walk->keys = larger;
    }
  walk->key_words += count;
  return walk->keys.words + walk->key_words - count;
}

/* The pair for TYPE, or the empty one where it belongs.  */
static uint64_t *
seen_pair (struct word_store seen, const ffi_type *type)
{
  for (size_t at = (size_t)(scramble ((uintptr_t)type) >> 32) * 2;; at += 2)
    {
      uint64_t *pair = seen.words + (at & (seen.capacity - 1));
      if (!pair[0] || pair[0] == (uintptr_t)type)
        return pair;
    }
}

static bool
mark_seen (struct walk *walk, const ffi_type *type)
{
  if (++walk->seen_count > walk->seen.capacity / 4)
    {
      struct word_store larger = doubled_store (walk->seen);
      if (!larger.words)
        return false;
      for (uint64_t *pair = walk->seen.words;
           pair < walk->seen.words + walk->seen.capacity; pair += 2)
        if (pair[0])
          memcpy (seen_pair (larger, type_in_word (pair[0])), pair, 16);
      release_store (walk->seen);
      walk->seen = larger;
    }
  *seen_pair (walk->seen, type) = (uintptr_t)type;
  return true;
}

/* libffi's own descriptor with TYPE's content, if it has one.  Programs, and
   some of libffi's ports, know these by their addresses.  */
static ffi_type *
libffi_scalar_like (const ffi_type *type)
{
  ffi_type *const scalars[] = {
    &ffi_type_pointer, &ffi_type_sint32, &ffi_type_uint32,
    &ffi_type_sint64,  &ffi_type_uint64, &ffi_type_double,
    &ffi_type_float,   &ffi_type_uint8,  &ffi_type_sint8,
    &ffi_type_uint16,  &ffi_type_sint16, &ffi_type_longdouble,
    &ffi_type_void,
  };
  for (size_t i = 0; i < sizeof scalars / sizeof (ffi_type *); i++)
    if (code_and_alignment (scalars[i]) == code_and_alignment (type)
        && scalars[i]->size == type->size)
      return scalars[i];
  return NULL;
}

static size_t
words_before_elements (const uint64_t *key)
{
  return TYPE_WORDS + (key[0] & OWNED_HAS_SUMMARY ? SUMMARY_WORDS : 0);
}

/* Starts TYPE's key, above that of its parent, which starts at PARENT.  */
static bool
open_type (struct walk *walk, const ffi_type *type, size_t parent)
{
  uint64_t *link = extend_key (
      walk, LINK_WORDS + TYPE_WORDS + (is_layout (type) ? SUMMARY_WORDS : 0));
  if (!link)
    return false;
  link[0] = (uintptr_t)type;
  link[1] = parent;

  uint64_t *key = link + LINK_WORDS;
  key[0] = OWNED_TYPE_HEADER | (has_elements (type) ? OWNED_HAS_ELEMENTS : 0)
           | (is_layout (type) ? OWNED_HAS_SUMMARY : 0);
  key[1] = type->size;
  key[2] = code_and_alignment (type);
  if (is_layout (type))
    spell_summary (key + TYPE_WORDS, type);
  return mark_seen (walk, type);
}

static void
copy_elements (ffi_type **elements, const uint64_t *words, size_t count)
{
  for (size_t i = 0; i < count; i++)
    elements[i] = type_in_word (words[i]);
}

/* The interned copy of TYPE, whose finished key is KEY; or NULL.  */
static ffi_type *
own_type (const ffi_type *type, struct key key)
{
  ffi_type *copy = look_up (&ffiplan_interned, key);
  if (copy)
    return copy;

  size_t start = words_before_elements (key.words);
  size_t count = key.length - start;
  copy = ffiplan_draft (&ffiplan_interned, key,
                        is_layout (type)
                            ? sizeof (struct layout)
                            : sizeof *copy + (count + 1) * sizeof (void *));
  if (!copy)
    return NULL;

  struct layout *layout = is_layout (type) ? (struct layout *)copy : NULL;
  ffi_type **elements = layout ? layout->elements : (ffi_type **)(copy + 1);
  *copy = (ffi_type){ type->size, type->alignment, type->type,
                      has_elements (type) ? elements : NULL };
  copy_elements (elements, key.words + start, count);
  if (layout)
    {
      memcpy (&layout->summary, summary_of (type), sizeof layout->summary);
      layout->marker = *type->elements[0];
      layout->marker.elements = elements;
      elements[0] = &layout->marker;
    }
  return ffiplan_publish (&ffiplan_interned, copy);
}

/* Appends the address of TYPE's interned copy to the topmost key.  */
static int
append_owned (struct walk *walk, const ffi_type *type)
{
  if (!type)
    return EINVAL;
  const size_t outside = 0;
  size_t start = outside; /* of the innermost open type's key */
  for (;;)
    {
      /* A null TYPE is the end of that one's elements.  */
      ffi_type *copy = type ? libffi_scalar_like (type) : NULL;
      if (!type)
        {
          const uint64_t *key = walk->keys.words + start;
          const uint64_t *link = key - LINK_WORDS;
          type = type_in_word (link[0]);
          copy = walk->only_checks
                     ? type_in_word (link[0])
                     : own_type (type,
                                 digested_key (key, walk->key_words - start));
          if (!copy)
            return ENOMEM;
          seen_pair (walk->seen, type)[1] = (uintptr_t)copy;
          walk->key_words = start - LINK_WORDS;
          start = (size_t)link[1];
        }
      else if (!copy && *seen_pair (walk->seen, type))
        {
          copy = type_in_word (seen_pair (walk->seen, type)[1]);
          if (!copy)
            return EINVAL;
        }

      if (copy)
        {
          uint64_t *word = extend_key (walk, 1);
          if (!word)
            return ENOMEM;
          *word = (uintptr_t)copy;
          if (start == outside)
            return 0;
        }
      else
        {
          size_t parent = start;
          start = walk->key_words + LINK_WORDS;
          if (!open_type (walk, type, parent))
            return ENOMEM;
        }

      const uint64_t *key = walk->keys.words + start;
      const ffi_type *open = type_in_word (*(key - LINK_WORDS));
      size_t done = walk->key_words - start - words_before_elements (key);
      type = has_elements (open) ? open->elements[done] : NULL;
    }
}

/* The plan is followed by its cif, and that by the arguments' types.  */
static int
own_plan (const ffi_cif *cif, unsigned nfixed, struct key key,
          ffi_call_plan **plan)
{
  *plan = look_up (&ffiplan_interned, key);
  if (*plan)
    return 0;

  size_t plan_bytes = round_up (ffiplan_plan_bytes (cif), 8);
  char *draft = ffiplan_draft (&ffiplan_interned, key,
                               plan_bytes + sizeof *cif
                                   + cif->nargs * sizeof (ffi_type *));
  if (!draft)
    return ENOMEM;

  ffi_cif *own = (ffi_cif *)(draft + plan_bytes);
  own->abi = cif->abi;
  own->nargs = cif->nargs;
  own->rtype = type_in_word (key.words[HEADER_WORDS]);
  own->arg_types = (ffi_type **)(own + 1);
  copy_elements (own->arg_types, key.words + HEADER_WORDS + 1, cif->nargs);
  if (!prepare_in_place (own, nfixed))
    return EINVAL;

  ffiplan_compile ((ffi_call_plan *)draft, own);
  ((ffi_call_plan *)draft)->is_interned = true;
  *plan = ffiplan_publish (&ffiplan_interned, draft);
  return 0;
}

int
ffiplan_own (const ffi_cif *cif, unsigned nfixed, ffi_call_plan **plan)
{
  uint64_t keys[FIRST_WORDS];
  uint64_t seen[FIRST_WORDS] = { 0 };
  struct walk walk = { .keys = { keys, FIRST_WORDS },
                       .key_words = HEADER_WORDS,
                       .seen = { seen, FIRST_WORDS },
                       .only_checks = !plan };
  keys[0] = OWNED_PLAN_HEADER | (unsigned)cif->abi;
  keys[1] = nfixed;

  int error = append_owned (&walk, cif->rtype);
  for (unsigned i = 0; !error && i < cif->nargs; i++)
    error = append_owned (&walk, cif->arg_types[i]);
  if (!error && plan)
    error = own_plan (cif, nfixed,
                      digested_key (walk.keys.words, walk.key_words), plan);
  release_store (walk.keys);
  release_store (walk.seen);
  return error;
}
