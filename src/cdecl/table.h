/* A hash table that can forget its newest entries.  */

#ifndef CDECL_TABLE_H
#define CDECL_TABLE_H

#include "common.h"

/* Part of whatever a table holds.  */
struct link
{
  struct link *next; /* in its bucket */
  struct link *older;
  uint32_t hash;
  uint32_t serial; /* how many are older */
};

struct table
{
  struct link **buckets;
  uint32_t mask;
  uint32_t count;
  struct link *newest;
};

/* Both return false if memory runs out.  */
INTERNAL bool table_init (struct table *table);
INTERNAL bool table_add (struct table *table, struct link *link,
                         uint32_t hash);

INTERNAL void table_truncate (struct table *table, uint32_t count);

static inline struct link *
table_bucket (const struct table *table, uint32_t hash)
{
  return table->buckets[hash & table->mask];
}

static inline uint64_t
hash_mix (uint64_t hash, uint64_t value)
{
  hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
  return hash ^ (hash >> 32);
}

static inline uint32_t
hash_finish (uint64_t hash)
{
  return (uint32_t)hash_mix (hash, 0);
}

#endif
