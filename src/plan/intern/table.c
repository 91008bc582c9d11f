/* The memory behind the tables, and adding to them.  */

#include "plan/intern/table.h"
#include "os/os.h"
#include "plan/plan.h"
#include <errno.h>
#include <string.h>

#define CHUNK_BYTES ((size_t)256 << 10)

/* The head of a mapping that records are cut from.  */
struct chunk
{
  void *unused; /* the first byte not yet taken */
  struct chunk *older;
  size_t bytes;
  size_t bytes_with_older;
};

struct table ffiplan_interned;
struct table ffiplan_called;

static void *
cut_from_chunk (struct chunk *chunk, size_t bytes)
{
  for (;;)
    {
      char *start = read_published (&chunk->unused);
      if (bytes > (size_t)((char *)chunk + chunk->bytes - start))
        return NULL;
      if (publish_over (&chunk->unused, start, start + bytes))
        return start;
    }
}

static void
release_table (struct table *table)
{
  struct chunk *chunk = table->newest_chunk;
  if (chunk)
    memset (table, 0, sizeof *table);
  for (struct chunk *older; chunk; chunk = older)
    {
      older = chunk->older;
      ffiplan_unmap_pages (chunk, chunk->bytes);
    }
}

static void
release_tables (void)
{
  release_table (&ffiplan_interned);
  release_table (&ffiplan_called);
}

/* True also if someone else has replaced NEWEST meanwhile.  */
static bool
add_chunk (struct table *table, struct chunk *newest, size_t least)
{
  size_t limit
      = table == &ffiplan_called ? CALLED_BYTES_LIMIT : INTERNED_BYTES_LIMIT;
  size_t held = newest ? newest->bytes_with_older : 0;
  size_t bytes = round_up (sizeof (struct chunk) + least, CHUNK_BYTES);
  if (held == limit)
    publish_over (&table->is_full, NULL, table);
  if (bytes > limit - held)
    return false;

  int error = errno;
  struct chunk *chunk = ffiplan_map_pages (bytes);
  if (chunk)
    {
      ffiplan_at_unload (UNLOAD_INTERNED, release_tables);
      *chunk = (struct chunk){ chunk + 1, newest, bytes, held + bytes };
      if (!publish_over (&table->newest_chunk, newest, chunk))
        ffiplan_unmap_pages (chunk, bytes);
    }
  errno = error;
  return chunk != NULL;
}

static void *
take_from_table (struct table *table, size_t bytes)
{
  for (;;)
    {
      struct chunk *newest = read_published (&table->newest_chunk);
      void *memory = newest ? cut_from_chunk (newest, bytes) : NULL;
      if (memory || !add_chunk (table, newest, bytes))
        return memory;
    }
}

void *
ffiplan_draft (struct table *table, struct key key, size_t bytes)
{
  /* So that the sum below cannot wrap.  */
  if (bytes > INTERNED_BYTES_LIMIT || key.length > INTERNED_BYTES_LIMIT / 8)
    return NULL;
  uint64_t *words = take_from_table (
      table, key.length * 8 + sizeof (struct record) + round_up (bytes, 8));
  if (!words)
    return NULL;

  if (key.length)
    memcpy (words, key.words, key.length * 8);
  struct record *record = (struct record *)(words + key.length);
  record->length = key.length;
  record->id = key.id;
  return record + 1;
}

void *
ffiplan_publish (struct table *table, void *draft)
{
  struct record *record = (struct record *)draft - 1;
  size_t length = (size_t)record->length;
  struct key key = { record->id, (uint64_t *)record - length, length };
  uint64_t hash = scramble (key.id);
  void **slot = &table->roots[root_of (hash)];
  for (hash <<= ROOT_BITS; !publish_over (slot, NULL, record);
       hash <<= CHILD_BITS)
    {
      struct record *earlier = read_published (slot);
      if (has_key (earlier, key))
        return earlier + 1;
      slot = &earlier->children[child_of (hash)];
    }
  return draft;
}
