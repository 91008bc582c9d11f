/* Any number of trampolines, by mapping the library's own table again.

   Each trampoline holds the distance to its closure, fixed at link time.  A
   copy of the table works if fresh data pages lie at that same distance.  */

#include "backend.h"
#include "closure/closure.h"
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define CODE_BYTES (((size_t)TRAMPOLINE_COUNT + 1) * TRAMPOLINE_BYTES)
#define DATA_BYTES ((size_t)TRAMPOLINE_COUNT * CLOSURE_BYTES)

#pragma GCC visibility push(hidden)
extern char ffiplan_trampolines[CODE_BYTES];
extern ffi_call_plan_closure ffiplan_first_closures[TRAMPOLINE_COUNT];
#pragma GCC visibility pop

static char *newest_table = ffiplan_trampolines;
static size_t trampolines_used;

static size_t
distance_to_closures (void)
{
  return (uintptr_t)ffiplan_first_closures - (uintptr_t)ffiplan_trampolines;
}

/* Where the table lies on disk.  */
static const char *source_path;
static off_t source_offset;

static int
match_object (struct dl_phdr_info *object, size_t size, void *unused)
{
  (void)size, (void)unused;
  for (unsigned i = 0; i < object->dlpi_phnum; i++)
    {
      const ElfW (Phdr) *segment = &object->dlpi_phdr[i];
      uintptr_t into = (uintptr_t)ffiplan_trampolines - object->dlpi_addr
                       - segment->p_vaddr;
      if (segment->p_type == PT_LOAD && into < segment->p_filesz)
        {
          source_path
              = *object->dlpi_name ? object->dlpi_name : "/proc/self/exe";
          source_offset = (off_t)(segment->p_offset + into);
          return 1;
        }
    }
  return 0;
}

/* Done at load, since it takes a lock of the loader's that a forked child may
   inherit held.  */
__attribute__ ((constructor (101))) static void
find_source (void)
{
  dl_iterate_phdr (match_object, NULL);
}

/* An upgrade may have put any other file at the library's path.  */
static bool
holds_trampolines (int fd, off_t offset)
{
  struct stat status;
  if (fstat (fd, &status) != 0 || status.st_size < offset + (off_t)CODE_BYTES)
    return false;
  void *view = mmap (NULL, CODE_BYTES, PROT_READ, MAP_PRIVATE, fd, offset);
  if (view == MAP_FAILED)
    return false;
  bool same = memcmp (view, ffiplan_trampolines, CODE_BYTES) == 0;
  munmap (view, CODE_BYTES);
  return same;
}

static bool
map_from_file (char *code)
{
  if (!source_path)
    return false;
  int fd = open (source_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (fd < 0)
    return false;
  bool mapped = holds_trampolines (fd, source_offset)
                && mmap (code, CODE_BYTES, code_protection (),
                         MAP_PRIVATE | MAP_FIXED, fd, source_offset)
                       != MAP_FAILED;
  close (fd);
  return mapped;
}

/* Needs no file, but Linux 5.13, and valgrind refuses it.  */
static bool
map_from_memory (char *code)
{
  if (mremap (ffiplan_trampolines, CODE_BYTES, CODE_BYTES,
              MREMAP_MAYMOVE | MREMAP_FIXED | MREMAP_DONTUNMAP, code)
      == MAP_FAILED)
    return false;

  /* No change on Linux, but qemu-user now takes the original for unmapped.  */
  mprotect (ffiplan_trampolines, CODE_BYTES, code_protection ());

  /* Code that was unpacked into memory has no file to come back from.  */
  if (memcmp (code, ffiplan_trampolines, CODE_BYTES) == 0)
    return true;
  mremap (code, CODE_BYTES, CODE_BYTES, MREMAP_MAYMOVE | MREMAP_FIXED,
          ffiplan_trampolines);
  return false;
}

static bool
add_table (void)
{
  size_t page = (size_t)sysconf (_SC_PAGESIZE);
  size_t distance = distance_to_closures ();
  size_t data_start = distance & ~(page - 1);
  size_t span = round_up (distance + DATA_BYTES, page);

  char *code
      = mmap (NULL, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (code == MAP_FAILED)
    return false;
  if (mprotect (code + data_start, span - data_start, PROT_READ | PROT_WRITE)
      || !(map_from_file (code) || map_from_memory (code)))
    {
      munmap (code, span);
      return false;
    }
  munmap (code + CODE_BYTES, data_start - CODE_BYTES);

  /* A child forked between these two only wastes the table.  */
  newest_table = code;
  __atomic_store_n (&trampolines_used, 0, __ATOMIC_RELEASE);
  return true;
}

ffi_call_plan_closure *
ffiplan_closure_fresh (void)
{
  if (trampolines_used == TRAMPOLINE_COUNT)
    {
      /* Cancellation in open or close would leave the pool locked.  */
      int state;
      pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &state);
      bool added = add_table ();
      pthread_setcancelstate (state, NULL);
      if (!added)
        {
          errno = ENOMEM;
          return NULL;
        }
    }

  size_t index = trampolines_used++;
  uintptr_t closures = (uintptr_t)newest_table + distance_to_closures ();
  ffi_call_plan_closure *closure = (ffi_call_plan_closure *)closures + index;
  closure->code = newest_table + index * TRAMPOLINE_BYTES;
  return closure;
}
