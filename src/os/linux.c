/* Any number of trampolines, by mapping the library's own table again.  */

#include "os/os.h"

#if FFIPLAN_COPIES_TABLES && defined __linux__

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel's numbers, which older C libraries lack.  */
#define LINUX_MREMAP_DONTUNMAP 4
#define LINUX_PROT_BTI 0x10
#define LINUX_HWCAP2_BTI (1UL << 17)

static int
code_protection (void)
{
#ifdef FFIPLAN_AARCH64
  if (getauxval (AT_HWCAP2) & LINUX_HWCAP2_BTI)
    return PROT_READ | PROT_EXEC | LINUX_PROT_BTI;
#endif
  return PROT_READ | PROT_EXEC;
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

  /* The program may change its directory.  */
  static char absolute[PATH_MAX];
  if (source_path && *source_path != '/' && realpath (source_path, absolute))
    source_path = absolute;
}

/* An upgrade may have put any other file at the library's path.  */
static bool
holds_trampolines (int fd, off_t offset)
{
  struct stat status;
  if (fstat (fd, &status) != 0
      || status.st_size < offset + (off_t)TABLE_CODE_BYTES)
    return false;
  void *view
      = mmap (NULL, TABLE_CODE_BYTES, PROT_READ, MAP_PRIVATE, fd, offset);
  if (view == MAP_FAILED)
    return false;
  bool same = memcmp (view, ffiplan_trampolines, TABLE_CODE_BYTES) == 0;
  munmap (view, TABLE_CODE_BYTES);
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
                && mmap (code, TABLE_CODE_BYTES, code_protection (),
                         MAP_PRIVATE | MAP_FIXED, fd, source_offset)
                       != MAP_FAILED;
  close (fd);
  return mapped;
}

/* Needs no file, but Linux 5.13, and valgrind refuses it.  */
static bool
map_from_memory (char *code)
{
  if (mremap (ffiplan_trampolines, TABLE_CODE_BYTES, TABLE_CODE_BYTES,
              MREMAP_MAYMOVE | MREMAP_FIXED | LINUX_MREMAP_DONTUNMAP, code)
      == MAP_FAILED)
    return false;

  /* No change on Linux, but qemu-user now takes the original for unmapped.  */
  mprotect (ffiplan_trampolines, TABLE_CODE_BYTES, code_protection ());

  /* Code that was unpacked into memory has no file to come back from.  */
  if (memcmp (code, ffiplan_trampolines, TABLE_CODE_BYTES) == 0)
    return true;
  mremap (code, TABLE_CODE_BYTES, TABLE_CODE_BYTES,
          MREMAP_MAYMOVE | MREMAP_FIXED, ffiplan_trampolines);
  return false;
}

/* Where a copy's data starts and ends, in whole pages from its code.  */
static size_t
table_data_start (void)
{
  return distance_to_closures () & ~((size_t)sysconf (_SC_PAGESIZE) - 1);
}

static size_t
table_data_end (void)
{
  return round_up (distance_to_closures () + TABLE_DATA_BYTES,
                   (size_t)sysconf (_SC_PAGESIZE));
}

char *
ffiplan_copy_table (void)
{
  size_t start = table_data_start (), end = table_data_end ();
  char *code = mmap (NULL, end, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (code == MAP_FAILED)
    return NULL;

  /* Cancellation in open or close would leave the pool locked.  */
  int state;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &state);
  bool mapped
      = mprotect (code + start, end - start, PROT_READ | PROT_WRITE) == 0
        && (map_from_file (code) || map_from_memory (code));
  pthread_setcancelstate (state, NULL);

  if (!mapped)
    {
      munmap (code, end);
      return NULL;
    }
  munmap (code + TABLE_CODE_BYTES, start - TABLE_CODE_BYTES);
  return code;
}

void
ffiplan_unmap_table (char *copy)
{
  munmap (copy, TABLE_CODE_BYTES);
  munmap (copy + table_data_start (), table_data_end () - table_data_start ());
}

#endif
