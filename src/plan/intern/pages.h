/* Zeroed memory from the system, without a lock.  */

#ifndef FFIPLAN_INTERN_PAGES_H
#define FFIPLAN_INTERN_PAGES_H

#include <stddef.h>
#include <sys/mman.h>

static inline void *
ffiplan_map_pages (size_t bytes)
{
  void *pages = mmap (NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? NULL : pages;
}

static inline void
ffiplan_unmap_pages (void *pages, size_t bytes)
{
  munmap (pages, bytes);
}

#endif
