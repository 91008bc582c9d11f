/* Memory that is handed out in order, and given back newest first.  */

#ifndef CDECL_ARENA_H
#define CDECL_ARENA_H

#include "common.h"

/* Starts as zeros.  A copy marks the point to go back to.  */
struct arena
{
  struct block *newest;
  char *next;
  size_t left;
  size_t total; /* of the blocks */
};

/* Makes room for SIZE bytes.  False if memory runs out.  */
INTERNAL bool arena_grow (struct arena *arena, size_t size);

/* Frees what was allocated since MARK.  */
INTERNAL void arena_release (struct arena *arena, struct arena mark);

/* SIZE is a multiple of 8, and there is room for it.  */
static inline void *
arena_take (struct arena *arena, size_t size)
{
  void *memory = arena->next;
  arena->next += size;
  arena->left -= size;
  return memory;
}

#endif
