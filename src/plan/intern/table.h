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

static inline struct key
short_key (uint64_t word)
{
  return (struct key){ word, NULL, 0 };
}

static inline struct key
long_key (const uint64_t *words, size_t length)
{
  uint64_t digest = 0;
  for (size_t i = 0; i < length; i++)
    digest = scramble (digest << 29 | digest >> 35) + words[i];
  digest ^= digest >> 32;
  return (struct key){ digest >> 2 ^ (digest & 3) ^ (uint64_t)1 << 62, words,
                       length };
}

static inline bool
has_key (const struct record *record, struct key key)
{
  if (record->id != key.id)
    return false;
  if (!key.length)
    return true;
  if (record->length != key.length)
    return false;

  /* Wider loads, as memcmp's, would stall on the words just stored.  */
  const uint64_t *words = (const uint64_t *)record - key.length;
  for (size_t i = 0; i < key.length; i++)
    if (words[i] != key.words[i])
      return false;
  return true;
}

/* Returns KEY's record, or NULL and in *VACANCY the slot where it belongs.  */
static inline struct record *
seek_record (struct table *table, struct key key, void ***vacancy)
{
  uint64_t hash = scramble (key.id);
  void **slot = &table->roots[hash >> (64 - ROOT_BITS)];
  struct record *record = read_published (slot);
  for (hash <<= ROOT_BITS;
       __builtin_expect (record && !has_key (record, key), 0);
       hash <<= CHILD_BITS)
    {
      slot = &record->children[hash >> (64 - CHILD_BITS)];
      record = read_published (slot);
    }
  *vacancy = slot;
  return record;
}

/* The value, or NULL.  */
static inline void *
look_up (struct table *table, struct key key)
{
  void **vacancy;
  struct record *record = seek_record (table, key, &vacancy);
  return record ? record + 1 : NULL;
}

/* Zeroed room for KEY's value, aligned to 8, which no one else sees yet.  NULL
   if the table is full or memory has run out.  Leaves errno alone.  */
void *ffiplan_draft (struct table *table, struct key key, size_t bytes);

/* Adds a finished draft.  Returns it, or the value that got there first.  */
void *ffiplan_publish (struct table *table, void *draft);

#endif
