/* Maps keys, which are strings of words, to values that last for the process.

   Records are only ever added, each by one atomic store, and never move.  So
   nothing locks, and a signal or a fork at any instruction finds the table
   whole.  The index is a hash trie, which grows without being rebuilt: the top
   bits of a key's hash pick a root, and each further two a record's child.  */

#ifndef FFIPLAN_INTERN_TABLE_H
#define FFIPLAN_INTERN_TABLE_H

#include "plan/intern/atomic.h"
#include <stddef.h>
#include <stdint.h>

#define LIKELY(condition) __builtin_expect (!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect (!!(condition), 0)

#define ALWAYS_INLINE __attribute__ ((always_inline)) static inline

/* Before a short loop, so that no branch is taken but the one that ends it. */
#if __GNUC__ >= 8 && !defined __clang__
#define UNROLLED _Pragma ("GCC unroll 16")
#else
#define UNROLLED
#endif

#define ROOT_BITS 12
#define CHILD_BITS 2

/* A key of one word is its own ID, and has no WORDS.  A longer one has a
   digest of them, whose top two bits no such word has.  */
struct key
{
  uint64_t id;
  const uint64_t *words;
  size_t length;
};

/* The key's words lie before this, and the value after it.  */
struct record
{
  void *children[1 << CHILD_BITS];
  uint64_t length;
  uint64_t id;
};

struct table
{
  void *roots[1 << ROOT_BITS];
  void *newest_chunk;
  void *is_full; /* not null once a draft has met the limit */
};

#pragma GCC visibility push(hidden)
/* Each has its own limit, so that one-shot calls cannot starve interning.  */
extern struct table ffiplan_interned;
extern struct table ffiplan_called;
#pragma GCC visibility pop

#define INTERNED_BYTES_LIMIT ((size_t)256 << 20)
#define CALLED_BYTES_LIMIT ((size_t)32 << 20)

static inline uint64_t
scramble (uint64_t word)
{
  return word * 0x9e3779b97f4a7c15u;
}

static inline size_t
root_of (uint64_t hash)
{
  return (size_t)(hash >> (64 - ROOT_BITS));
}

/* HASH has been shifted past the bits that led here.  */
static inline size_t
child_of (uint64_t hash)
{
  return (size_t)(hash >> (64 - CHILD_BITS));
}

static inline struct key
short_key (uint64_t word)
{
  return (struct key){ word, NULL, 0 };
}

static inline uint64_t
digest_word (uint64_t digest, uint64_t word)
{
  return scramble ((digest << 29 | digest >> 35) + word);
}

static inline struct key
long_key (uint64_t digest, const uint64_t *words, size_t length)
{
  return (struct key){ digest >> 2 | (uint64_t)1 << 62, words, length };
}

static inline struct key
digested_key (const uint64_t *words, size_t length)
{
  uint64_t digest = 0;
  for (size_t i = 0; i < length; i++)
    digest = digest_word (digest, words[i]);
  return long_key (digest, words, length);
}

/* For a long key, whatever its digest.  */
ALWAYS_INLINE bool
has_words (const struct record *record, struct key key)
{
  if (UNLIKELY (record->length != key.length))
    return false;

  /* Wider loads, as memcmp's, would stall on the words just stored.  */
  const uint64_t *words = (const uint64_t *)record - key.length;
  size_t i = 0;
  UNROLLED
  for (; i < 4; i++)
    {
      if (UNLIKELY (words[i] != key.words[i]))
        return false;
      if (i + 1 == key.length)
        return true;
    }
  while (i < key.length && words[i] == key.words[i])
    i++;
  return i == key.length;
}

ALWAYS_INLINE bool
has_key (const struct record *record, struct key key)
{
  return LIKELY (record->id == key.id)
         && (!key.length || has_words (record, key));
}

/* The value, or NULL.  */
ALWAYS_INLINE void *
look_up (const struct table *table, struct key key)
{
  uint64_t hash = scramble (key.id);
  struct record *record = read_published (&table->roots[root_of (hash)]);
  for (hash <<= ROOT_BITS; LIKELY (record); hash <<= CHILD_BITS)
    {
      if (LIKELY (has_key (record, key)))
        return record + 1;
      record = read_published (&record->children[child_of (hash)]);
    }
  return NULL;
}

/* Zeroed room for KEY's value, aligned to 8, which no one else sees yet.  NULL
   if the table is full or memory has run out.  Leaves errno alone.  */
FFIPLAN_HIDDEN void *ffiplan_draft (struct table *table, struct key key,
                                    size_t bytes);

/* Adds a finished draft.  Returns it, or the value that got there first.  */
FFIPLAN_HIDDEN void *ffiplan_publish (struct table *table, void *draft);

#endif
