/* A hash table that can forget its newest entries.  */

#include "table.h"

#include <stdlib.h>

static void
table_insert (struct table *table, struct link *link)
{
  struct link **bucket = &table->buckets[link->hash & table->mask];
  link->next = *bucket;
  *bucket = link;
}

static bool
table_resize (struct table *table, uint32_t size)
{
  struct link **buckets = calloc (size, sizeof (struct link *));
  if (!buckets)
    return false;
  free (table->buckets);
  table->buckets = buckets;
  table->mask = size - 1;
  for (struct link *link = table->newest; link; link = link->older)
    table_insert (table, link);
  return true;
}

bool
table_init (struct table *table)
{
  return table_resize (table, 256);
}

bool
table_add (struct table *table, struct link *link, uint32_t hash)
{
  if (table->count > table->mask && !table_resize (table, table->count * 4))
    return false;
  *link = (struct link){ NULL, table->newest, hash, table->count++ };
  table->newest = link;
  table_insert (table, link);
  return true;
}

void
table_truncate (struct table *table, uint32_t count)
{
  for (; table->count > count; table->count--)
    {
      struct link *link = table->newest;
      struct link **place = &table->buckets[link->hash & table->mask];
      while (*place != link)
        place = &(*place)->next;
      *place = link->next;
      table->newest = link->older;
    }
}
