/* These would rename or inline the functions defined here.  */
#undef _FILE_OFFSET_BITS
#undef _TIME_BITS
#undef _FORTIFY_SOURCE

#include "scarcity.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *__libc_malloc (size_t size);
void *__libc_calloc (size_t count, size_t size);
void *__libc_realloc (void *block, size_t size);
void *__libc_memalign (size_t alignment, size_t size);
void __libc_free (void *block);

#define NEXT(function) ((__typeof__ (&function))dlsym (RTLD_NEXT, #function))

static long grants_left, refusals_left, blocks;
static bool has_refused;

void
refuse_requests (long granted, long refused)
{
  grants_left = granted;
  refusals_left = refused;
  has_refused = false;
}

bool
stop_refusing (void)
{
  refusals_left = 0;
  return has_refused;
}

static bool
refuse (void)
{
  if (refusals_left == 0 || grants_left-- > 0)
    return false;
  refusals_left--;
  has_refused = true;
  errno = ENOMEM;
  return true;
}

static void *
counted (void *block)
{
  blocks += block != NULL;
  return block;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *
malloc (size_t size)
{
  return refuse () ? NULL : counted (__libc_malloc (size));
}

void *
calloc (size_t count, size_t size)
{
  return refuse () ? NULL : counted (__libc_calloc (count, size));
}

void *
realloc (void *block, size_t size)
{
  if (!block)
    return malloc (size);
  return refuse () ? NULL : __libc_realloc (block, size);
}

void *
aligned_alloc (size_t alignment, size_t size)
{
  return refuse () ? NULL : counted (__libc_memalign (alignment, size));
}

int
posix_memalign (void **block, size_t alignment, size_t size)
{
  *block = aligned_alloc (alignment, size);
  return *block ? 0 : ENOMEM;
}

void
free (void *block)
{
  blocks -= block != NULL;
  __libc_free (block);
}

void *
mmap64 (void *address, size_t size, int protection, int flags, int fd,
        off64_t offset)
{
  return refuse ()
             ? MAP_FAILED
             : NEXT (mmap64) (address, size, protection, flags, fd, offset);
}

void *
mmap (void *address, size_t size, int protection, int flags, int fd,
      off_t offset)
{
  return mmap64 (address, size, protection, flags, fd, offset);
}

void *
mremap (void *address, size_t size, size_t new_size, int flags, ...)
{
  va_list rest;
  va_start (rest, flags);
  void *new_address = flags & MREMAP_FIXED ? va_arg (rest, void *) : NULL;
  va_end (rest);
  return refuse ()
             ? MAP_FAILED
             : NEXT (mremap) (address, size, new_size, flags, new_address);
}

int
mprotect (void *address, size_t size, int protection)
{
  return refuse () ? -1 : NEXT (mprotect) (address, size, protection);
}

int
open (const char *path, int flags, ...)
{
  return refuse () ? -1 : NEXT (open) (path, flags, 0600);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

struct holdings
current_holdings (void)
{
  struct holdings held = { .blocks = blocks };
  for (int fd = 0; fd < 256; fd++)
    held.descriptors += fcntl (fd, F_GETFD) != -1;

  FILE *maps = fopen ("/proc/self/maps", "r");
  if (!maps)
    abort ();
  char line[1024];
  while (fgets (line, sizeof line, maps))
    if (!strstr (line, "[heap]") && !strstr (line, "[stack]"))
      {
        char *dash;
        size_t start = strtoul (line, &dash, 16);
        held.mapped_bytes += strtoul (dash + 1, NULL, 16) - start;
      }
  fclose (maps);
  return held;
}
