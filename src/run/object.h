/* Reading an ELF object that the loader has mapped.  */

#ifndef FFIPLAN_RUN_OBJECT_H
#define FFIPLAN_RUN_OBJECT_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct object
{
  uintptr_t base;
  Elf64_Dyn *dynamic;
  const Elf64_Phdr *segments;
  unsigned segment_count;
};

static inline void *
pointer_to (uintptr_t address)
{
  return (void *)address;
}

static inline const Elf64_Phdr *
segment_of_type (const struct object *object, unsigned type)
{
  for (unsigned i = 0; i < object->segment_count; i++)
    if (object->segments[i].p_type == type)
      return &object->segments[i];
  return NULL;
}

static inline const Elf64_Phdr *
segment_holding (const struct object *object, uintptr_t address)
{
  for (unsigned i = 0; i < object->segment_count; i++)
    {
      const Elf64_Phdr *segment = &object->segments[i];
      if (segment->p_type == PT_LOAD
          && address - object->base - segment->p_vaddr < segment->p_memsz)
        return segment;
    }
  return NULL;
}

/* glibc makes the addresses in a dynamic section absolute if it is writable.
   The others, such as the vDSO's, count as absent here.  */
static inline struct object
object_from (const struct dl_phdr_info *info)
{
  struct object object
      = { info->dlpi_addr, NULL, info->dlpi_phdr, info->dlpi_phnum };
  const Elf64_Phdr *segment = segment_of_type (&object, PT_DYNAMIC);
  if (segment && segment->p_flags & PF_W)
    object.dynamic = pointer_to (object.base + segment->p_vaddr);
  return object;
}

static inline Elf64_Dyn *
dynamic_entry (const struct object *object, Elf64_Sxword tag)
{
  for (Elf64_Dyn *entry = object->dynamic; entry && entry->d_tag != DT_NULL;
       entry++)
    if (entry->d_tag == tag)
      return entry;
  return NULL;
}

static inline Elf64_Xword
dynamic_value (const struct object *object, Elf64_Sxword tag)
{
  const Elf64_Dyn *entry = dynamic_entry (object, tag);
  return entry ? entry->d_un.d_val : 0;
}

static inline void *
dynamic_table (const struct object *object, Elf64_Sxword tag)
{
  return pointer_to (dynamic_value (object, tag));
}

/* "" if it has none.  */
static inline const char *
soname_of (const struct object *object)
{
  const char *strings = dynamic_table (object, DT_STRTAB);
  return strings ? strings + dynamic_value (object, DT_SONAME) : "";
}

struct object_search
{
  uintptr_t address;
  struct object *found;
};

static inline int
match_address (struct dl_phdr_info *info, size_t size, void *data)
{
  (void)size;
  const struct object_search *search = data;
  *search->found = object_from (info);
  return segment_holding (search->found, search->address) != NULL;
}

static inline bool
find_object (struct object *found, uintptr_t address)
{
  struct object_search search = { address, found };
  return dl_iterate_phdr (match_address, &search);
}

/* Only the hash tables tell.  */
static inline size_t
count_symbols (const struct object *object)
{
  const uint32_t *hash = dynamic_table (object, DT_HASH);
  if (hash)
    return hash[1];
  hash = dynamic_table (object, DT_GNU_HASH);
  if (!hash)
    return 0;

  uint32_t first_hashed = hash[1], last = 0;
  const uint32_t *buckets = hash + 4 + (size_t)2 * hash[2];
  const uint32_t *chains = buckets + hash[0];
  for (uint32_t i = 0; i < hash[0]; i++)
    last = buckets[i] > last ? buckets[i] : last;
  if (!last)
    return first_hashed;
  while (!(chains[last - first_hashed] & 1))
    last++;
  return (size_t)last + 1;
}

#endif
