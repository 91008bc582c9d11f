/* Memory that is handed out in order, and given back newest first.  */

#include "arena.h"

#include <stdlib.h>

enum
{
  LEAST_BLOCK = 8 << 10,
  MOST_BLOCK = 64 << 10
};

struct block
{
  struct block *older;
  uint64_t data[];
};

bool
arena_grow (struct arena *arena, size_t size)
{
  size = larger (size,
                 larger (LEAST_BLOCK, smaller (arena->total, MOST_BLOCK)));
  struct block *block = malloc (sizeof *block + size);
  if (!block)
    return false;
  block->older = arena->newest;
  *arena = (struct arena){ block, (char *)block->data, size,
                           arena->total + size };
  return true;
}

void
arena_release (struct arena *arena, struct arena mark)
{
  while (arena->newest && arena->newest != mark.newest)
    {
      struct block *block = arena->newest;
      arena->newest = block->older;
      free (block);
    }
  *arena = mark;
}
