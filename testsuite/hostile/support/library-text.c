#include "library-text.h"
#include "crossing.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

uintptr_t library_text_start, library_text_end;

/* Section headers are not loaded, so they come from the file.  */
void
locate_library_text (void)
{
  Dl_info library;
  if (!dladdr (dlsym (RTLD_DEFAULT, "ffiplan_alloc"), &library))
    abort ();
  int fd = open (library.dli_fname, O_RDONLY);
  size_t size = lseek (fd, 0, SEEK_END);
  char *file = mmap (NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
  if (file == MAP_FAILED)
    abort ();

  const ElfW (Ehdr) *header = (void *)file;
  const ElfW (Shdr) *sections = (void *)(file + header->e_shoff);
  const char *names = file + sections[header->e_shstrndx].sh_offset;
  uintptr_t library_base = (uintptr_t)library.dli_fbase;
  for (int i = 0; i < header->e_shnum; i++)
    if (strcmp (names + sections[i].sh_name, ".text") == 0)
      {
        library_text_start = library_base + sections[i].sh_addr;
        library_text_end = library_text_start + sections[i].sh_size;
      }
  munmap (file, size);
  close (fd);
}

void
step_failed (uintptr_t pc, const char *fault)
{
  Dl_info object;
  if (dladdr ((void *)pc, &object))
    printf ("at %#tx in %s\n", (char *)pc - (char *)object.dli_fbase,
            object.dli_fname);
  crossing_failed (fault);
}

bool
protect_range (uintptr_t start, uintptr_t end, int protection)
{
  start -= start % (uintptr_t)getpagesize ();
  return mprotect ((void *)start, end - start, protection) == 0;
}
