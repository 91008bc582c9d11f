/* facts HEADER OUTPUT [calls]

   Declares HEADER twice, and writes a program in which the compiler checks
   every size, alignment, offset and constant that the library found.  With
   `calls', it also checks how each record is passed.  */

#include "read-file.h"

#include <ffi_plan_cdecl.h>
#include <inttypes.h>
#include <string.h>

static FILE *out;

static bool
is_record (const ffi_cdecl_type *type)
{
  return type->kind == FFI_CDECL_STRUCT || type->kind == FFI_CDECL_UNION;
}

/* PATH leads from ROOT to TYPE, which lies at BASE.  */
static void
write_members (const char *root, const char *path, const ffi_cdecl_type *type,
               size_t base)
{
  char inner[2048];
  if (type->kind == FFI_CDECL_ARRAY && type->count)
    {
      snprintf (inner, sizeof inner, "%s[0]", path);
      write_members (root, inner, type->target, base);
    }
  for (size_t i = 0; is_record (type) && i < type->count; i++)
    {
      const ffi_cdecl_member *m = &type->members[i];
      size_t offset = base + m->offset;
      snprintf (inner, sizeof inner, "%s%s%s", path,
                *path && m->name ? "." : "", m->name ? m->name : "");
      if (m->name && m->is_bitfield)
        fprintf (out, "BITS (%s, %s, %zu, %d)\n", root, inner,
                 offset * 8 + m->bit, m->width);
      else if (m->name)
        fprintf (out, "FACT (__builtin_offsetof (%s, %s), %zu)\n", root, inner,
                 offset);
      if (m->name && !m->is_bitfield && m->type->is_complete)
        fprintf (out, "FACT (sizeof ((%s *) 0)->%s, %zu)\n", root, inner,
                 m->type->size);
      if (!m->type->tag)
        write_members (root, inner, m->type, offset);
    }
}

static void
write_type (const char *name, const ffi_cdecl_type *type, bool has_members)
{
  if (!type->is_complete)
    return;
  fprintf (out, "FACT (sizeof (%s), %zu)\nFACT (ALIGNMENT (%s), %zu)\n", name,
           type->size, name, type->alignment);
  if (type->kind >= FFI_CDECL_INT8 && type->kind <= FFI_CDECL_UINT64)
    fprintf (out, "FACT ((%s) -1 > 0, %d)\n", name,
             (type->kind - FFI_CDECL_INT8) % 2);
  if (has_members && is_record (type))
    write_members (name, "", type, 0);
}

static void
write_symbol (const ffi_cdecl_symbol *symbol)
{
  const ffi_cdecl_type *type = symbol->type;
  char name[512];
  if (symbol->role == FFI_CDECL_IS_TAG)
    write_type (ffi_cdecl_spell (type, name, sizeof name), type, true);
  else if (symbol->role == FFI_CDECL_IS_TYPEDEF)
    write_type (symbol->name, type, !type->tag);
  else if (symbol->role == FFI_CDECL_IS_VARIABLE && type->is_complete)
    fprintf (out, "FACT (sizeof %s, %zu)\n", symbol->name, type->size);
  else if (symbol->role == FFI_CDECL_IS_CONSTANT
           && type->kind <= FFI_CDECL_UINT64)
    fprintf (out, "FACT (%s, %#" PRIx64 ")\n", symbol->name,
             (uint64_t)symbol->integer);
}

/* Earlier arguments use up registers.  */
static void
write_call (const ffi_cdecl_symbol *symbol, size_t serial)
{
  static const int longs[] = { 0, 0, 4, 5, 6 }, reals[] = { 0, 0, 1, 7, 8, 0 };
  if (symbol->role != FFI_CDECL_IS_TYPEDEF || !is_record (symbol->type)
      || !symbol->type->size || symbol->type->size > 256)
    return;
  fprintf (out, "CALL (%s, ", symbol->name);
  for (int i = 0; i < longs[serial % 5]; i++)
    fprintf (out, "long l%d, ", i);
  for (int i = 0; i < reals[serial % 6]; i++)
    fprintf (out, "double d%d, ", i);
  fprintf (out, "%s value, int integer, double real)\n", symbol->name);
}

int
main (int argc, char **argv)
{
  char *text = read_file (argv[1]);
  ffi_cdecl_scope *scope = ffi_cdecl_scope_alloc ();
  size_t counts[2];
  const ffi_cdecl_symbol *const *symbols;
  for (int pass = 0; pass < 2; pass++)
    {
      if (ffi_cdecl_declare (scope, text))
        {
          const ffi_cdecl_error *error = ffi_cdecl_get_error (scope);
          printf ("%s:%d: %s (pass %d)\n", error->file ? error->file : argv[1],
                  error->line, error->cause, pass + 1);
          exit (1);
        }
      symbols = ffi_cdecl_list_symbols (scope, &counts[pass]);
    }
  if (counts[0] != counts[1])
    {
      printf ("'%s' was new the second time\n", symbols[counts[0]]->name);
      exit (1);
    }

  out = fopen (argv[2], "w");
  fprintf (out, "#include \"%s\"\n#include \"facts.h\"\n", argv[1]);
  fputs ("const struct fact facts[] = {\n", out);
  for (size_t i = 0; i < counts[0]; i++)
    write_symbol (symbols[i]);
  fputs ("{ 0 } };\n", out);
  for (size_t i = 0; argc > 3 && i < counts[0]; i++)
    write_call (symbols[i], i);
  ffi_cdecl_scope_free (scope);
  free (text);
  return fclose (out) != 0;
}
