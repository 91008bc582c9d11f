/* The loader finds a library's symbols through its dynamic section.  Pointing
   that at an edited copy of the table redirects every later look-up that ends
   there, whatever its scope or version: lazy binding, RTLD_DEEPBIND and dlsym.
   References that are already bound are rewritten.  Only data is changed.  */

#include "run/engine/redirect.h"
#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
#define R_CALL R_X86_64_JUMP_SLOT
#define R_ADDRESS R_X86_64_GLOB_DAT
#define R_POINTER R_X86_64_64
#else
#define R_CALL R_AARCH64_JUMP_SLOT
#define R_ADDRESS R_AARCH64_GLOB_DAT
#define R_POINTER R_AARCH64_ABS64
#endif

struct job
{
  const struct object *library;
  const struct redirection *list;
  size_t count;
};

static uintptr_t
original_of (const struct redirection *redirection)
{
  uintptr_t address;
  memcpy (&address, redirection->original, sizeof address);
  return address;
}

/* Stores a word of OBJECT's data, even one that the loader has since made
   read-only.  */
static bool
overwrite (const struct object *object, uintptr_t address, uintptr_t value)
{
  const Elf64_Phdr *segment = segment_holding (object, address);
  if (!segment || (segment->p_flags & (PF_W | PF_X)) != PF_W
      || address % sizeof value)
    return false;

  /* The loader rounds both ends of that range down to a page.  */
  size_t page_size = (size_t)getpagesize ();
  uintptr_t page = address & -page_size;
  const Elf64_Phdr *relro = segment_of_type (object, PT_GNU_RELRO);
  uintptr_t start = relro ? object->base + relro->p_vaddr : 0;
  bool is_protected = relro && page >= (start & -page_size)
                      && page < ((start + relro->p_memsz) & -page_size);

  if (is_protected
      && mprotect (pointer_to (page), page_size, PROT_READ | PROT_WRITE) != 0)
    return false;
  __atomic_store_n ((uintptr_t *)pointer_to (address), value,
                    __ATOMIC_RELEASE);
  if (is_protected)
    mprotect (pointer_to (page), page_size, PROT_READ);
  return true;
}

static void
rebind (const struct job *job, const struct object *object,
        const Elf64_Rela *relocation)
{
  uintptr_t slot = object->base + relocation->r_offset, bound;
  memcpy (&bound, pointer_to (slot), sizeof bound);
  for (size_t i = 0; i < job->count; i++)
    if (job->list[i].replacement && bound == original_of (&job->list[i]))
      overwrite (object, slot, (uintptr_t)job->list[i].replacement);
}

/* Binds a lazy call within the library, before a look-up can redirect it.  */
static void
bind_to_original (const struct job *job, const Elf64_Rela *relocation)
{
  const struct object *library = job->library;
  const Elf64_Sym *symbols = dynamic_table (library, DT_SYMTAB);
  const char *name = (const char *)dynamic_table (library, DT_STRTAB)
                     + symbols[ELF64_R_SYM (relocation->r_info)].st_name;
  uintptr_t slot = library->base + relocation->r_offset;
  for (size_t i = 0; i < job->count; i++)
    if (job->list[i].replacement && strcmp (name, job->list[i].name) == 0
        && segment_holding (library, *(uintptr_t *)pointer_to (slot)))
      overwrite (library, slot, original_of (&job->list[i]));
}

static void
visit_relocations (const struct job *job, const struct object *object,
                   const Elf64_Rela *table, size_t first, size_t bytes)
{
  bool is_library = object->segments == job->library->segments;
  for (size_t i = first; table && i < bytes / sizeof *table; i++)
    {
      uint64_t type = ELF64_R_TYPE (table[i].r_info);
      if (is_library && type == R_CALL)
        bind_to_original (job, &table[i]);
      else if (!is_library
               && (type == R_CALL || type == R_ADDRESS || type == R_POINTER))
        rebind (job, object, &table[i]);
    }
}

bool
is_relocated (const struct object *object)
{
  struct dl_find_object found;
  return _dl_find_object (object->dynamic, &found) == 0;
}

static int
visit_object (struct dl_phdr_info *info, size_t size, void *job)
{
  (void)size;
  struct object object = object_from (info);
  /* The engine's own references must keep reaching the originals.  */
  if (segment_holding (&object, (uintptr_t)redirect)
      || !is_relocated (&object))
    return 0;
  visit_relocations (job, &object, dynamic_table (&object, DT_RELA),
                     dynamic_value (&object, DT_RELACOUNT),
                     dynamic_value (&object, DT_RELASZ));
  visit_relocations (job, &object, dynamic_table (&object, DT_JMPREL), 0,
                     dynamic_value (&object, DT_PLTRELSZ));
  return 0;
}

/* Edits the one definition of a name among SYMBOLS.  */
static bool
edit_symbol (const struct object *library, Elf64_Sym *symbols, size_t count,
             const struct redirection *redirection)
{
  const char *strings = dynamic_table (library, DT_STRTAB);
  unsigned definitions = 0;
  for (Elf64_Sym *symbol = symbols; symbol < symbols + count; symbol++)
    if (symbol->st_shndx != SHN_UNDEF
        && ELF64_ST_TYPE (symbol->st_info) == STT_FUNC
        && strcmp (strings + symbol->st_name, redirection->name) == 0)
      {
        definitions++;
        uintptr_t original = library->base + symbol->st_value;
        memcpy (redirection->original, &original, sizeof original);
        if (redirection->replacement)
          symbol->st_value
              = (uintptr_t)redirection->replacement - library->base;
      }
  return definitions == 1;
}

void
redirect (const struct object *library, Elf64_Sym *symbols,
          const struct redirection *list, size_t count)
{
  Elf64_Dyn *table = dynamic_entry (library, DT_SYMTAB);
  size_t symbol_count = count_symbols (library);
  memcpy (symbols, pointer_to (table->d_un.d_ptr),
          symbol_count * sizeof *symbols);
  for (size_t i = 0; i < count; i++)
    if (!edit_symbol (library, symbols, symbol_count, &list[i]))
      return;

  struct job job = { library, list, count };
  if (overwrite (library, (uintptr_t)&table->d_un, (uintptr_t)symbols))
    dl_iterate_phdr (visit_object, &job);
}
