/* Signatures and functions, as the report spells them.  */

#include "plan/layout.h"
#include "run/engine/report.h"
#include "run/object.h"
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

void
append (struct text *text, const char *format, ...)
{
  size_t room = text->size - text->length;
  va_list args;
  va_start (args, format);
  size_t length
      = (size_t)vsnprintf (text->start + text->length, room, format, args);
  va_end (args);
  text->length += length < room ? length : room - 1;
  if (length >= room)
    memcpy (text->start + text->size - sizeof "...", "...", sizeof "...");
}

static bool
is_full (const struct text *text)
{
  return text->length + 1 == text->size;
}

static void append_type (struct text *text, const ffi_type *type);

/* The list ends at COUNT or at a null pointer.  */
static void
append_types (struct text *text, ffi_type *const *types, size_t count)
{
  for (size_t i = 0; i < count && types[i] && !is_full (text); i++)
    {
      append (text, "%s", i ? ", " : "");
      append_type (text, types[i]);
    }
}

static void
append_type (struct text *text, const ffi_type *type)
{
  static const char names[][12] = {
    [FFI_TYPE_VOID] = "void",       [FFI_TYPE_INT] = "int",
    [FFI_TYPE_FLOAT] = "float",     [FFI_TYPE_DOUBLE] = "double",
    [FFI_TYPE_UINT8] = "uint8",     [FFI_TYPE_SINT8] = "int8",
    [FFI_TYPE_UINT16] = "uint16",   [FFI_TYPE_SINT16] = "int16",
    [FFI_TYPE_UINT32] = "uint32",   [FFI_TYPE_SINT32] = "int32",
    [FFI_TYPE_UINT64] = "uint64",   [FFI_TYPE_SINT64] = "int64",
    [FFI_TYPE_POINTER] = "pointer", [FFI_TYPE_LONGDOUBLE] = "long double",
    [FFI_TYPE_STRUCT] = "struct",   [FFI_TYPE_COMPLEX] = "complex",
    [TYPE_UINT128] = "uint128",     [TYPE_SINT128] = "int128",
    [TYPE_VECTOR] = "vector",
  };
  const char *name = type->type <= TYPE_VECTOR ? names[type->type] : "unknown";
  if (type->type == FFI_TYPE_STRUCT && type->size <= LARGEST_IN_REGISTERS
      && type->elements && !summary_of (type))
    {
      append (text, "{");
      append_types (text, type->elements, SIZE_MAX);
      append (text, "}");
    }
  else if (is_composite (type) && type->type != TYPE_UINT128
           && type->type != TYPE_SINT128)
    append (text, "%s of %zu bytes", name, type->size);
  else
    append (text, "%s", name);
}

void
append_signature (struct text *text, const ffi_cif *cif)
{
  append_type (text, cif->rtype);
  append (text, " (%s", cif->nargs ? "" : "void");
  append_types (text, cif->arg_types, cif->nargs);
  append (text, ")");
  if (cif->abi != FFI_DEFAULT_ABI)
    append (text, ", ABI %d", (int)cif->abi);
}

/* Among aliases, the one that a programmer would have written.  */
static bool
is_plainer (const char *name, const char *other)
{
  if (!other || (*name == '_') != (*other == '_'))
    return !other || *other == '_';
  return strlen (name) < strlen (other);
}

/* dladdr would miss strlen, cos and the like, whose symbols name the function
   that picks a version for the processor.  */
static const char *
exported_name (const struct object *object, uintptr_t address)
{
  const Elf64_Sym *symbols = dynamic_table (object, DT_SYMTAB);
  const char *strings = dynamic_table (object, DT_STRTAB), *best = NULL;
  for (size_t i = count_symbols (object); i--;)
    {
      uintptr_t value = object->base + symbols[i].st_value;
      unsigned type = ELF64_ST_TYPE (symbols[i].st_info);
      if (symbols[i].st_shndx == SHN_UNDEF)
        continue;
      /* Only glibc's are known to be harmless.  */
      if (type == STT_GNU_IFUNC
          && (!strcmp (soname_of (object), "libc.so.6")
              || !strcmp (soname_of (object), "libm.so.6")))
        {
          static const unsigned long no_more_features[8];
          uintptr_t (*pick) (unsigned long, const void *) = (uintptr_t (*) (
              unsigned long, const void *))pointer_to (value);
          value = pick (getauxval (AT_HWCAP), no_more_features);
        }
      const char *name = strings + symbols[i].st_name;
      if (value == address && is_plainer (name, best))
        best = name;
    }
  return best;
}

/* Unlike dladdr and dl_iterate_phdr, this takes no lock of the loader's.  */
void
append_function_name (struct text *text, uintptr_t address)
{
  struct dl_find_object found;
  if (_dl_find_object (pointer_to (address), &found) != 0)
    {
      append (text, "%#" PRIxPTR, address);
      return;
    }
  const struct link_map *map = found.dlfo_link_map;
  struct object object = { .base = map->l_addr, .dynamic = map->l_ld };
  bool has_offsets = dynamic_value (&object, DT_STRTAB) < object.base;
  const char *name = has_offsets ? NULL : exported_name (&object, address);
  const char *file
      = *map->l_name ? basename (map->l_name) : program_invocation_short_name;
  if (name)
    append (text, "%s", name);
  else
    append (text, "%.*s+%#" PRIxPTR, (int)strcspn (file, "."), file,
            address - object.base);
}
