/* Writes a batch as C: for each signature a callee, a caller and, if it is
   variadic, a reader of its va_list.  They are as small as they can be, since
   compiling them takes nearly all of the time.  */

#include "model.h"

static void
print_member (FILE *out, const struct member *member, size_t index)
{
  fprintf (out, " %s m%zu", member->type->name, index);
  if (member->bits)
    fprintf (out, ":%zu", member->bits);
  else if (member->count == 0)
    fputs ("[]", out);
  else if (member->count > 1)
    fprintf (out, "[%zu]", member->count);
  if (member->align > member->type->align)
    fprintf (out, " __attribute__ ((aligned (%zu)))", member->align);
  fputs (";", out);
}

static void
print_aggregate (FILE *out, const struct type *type)
{
  if (type->pack > 1)
    fprintf (out, "#pragma pack (%zu)\n", type->pack);
  fprintf (out, "typedef %s {", type->is_union ? "union" : "struct");
  for (size_t i = 0; i < type->member_count; i++)
    print_member (out, &type->members[i], i);
  fputs (type->pack == 1 ? " } __attribute__ ((packed))" : " }", out);
  if (type->aligned)
    fprintf (out, " __attribute__ ((aligned (%zu)))", type->aligned);
  fprintf (out, " %s;%s\n", type->name,
           type->by_offsets ? " /* by offsets */" : "");
  if (type->pack > 1)
    fputs ("#pragma pack ()\n", out);
}

static void
assert_layout (FILE *out, const struct type *type)
{
  fprintf (out, "_Static_assert (sizeof (%s) == %zu && _Alignof (%s) == %zu",
           type->name, type->size, type->name, type->align);
  for (size_t i = 0; i < type->member_count; i++)
    if (!type->members[i].bits)
      fprintf (out, " && __builtin_offsetof (%s, m%zu) == %zu", type->name, i,
               type->members[i].offset / 8);
  fputs (", \"layout\");\n", out);
}

/* Prints FORMAT, given a type's name and an index, for the arguments from
   FIRST up to END that are not void.  Returns how many there were.  */
static unsigned
print_args (FILE *out, const struct signature *signature, unsigned first,
            unsigned end, const char *format, const char *separator)
{
  unsigned printed = 0;
  for (unsigned i = first; i < end; i++)
    if (signature->args[i] != &void_type)
      {
        fputs (printed++ ? separator : "", out);
        fprintf (out, format, signature->args[i]->name, i);
      }
  return printed;
}

/* Declares the variadic arguments, taken from the va_list LIST.  Outside
   Windows, va_arg does not know which of them Microsoft x64 passes by address.
 */
static void
print_va_args (FILE *out, const struct signature *signature, const char *list)
{
  for (unsigned i = signature->fixed; i < signature->count; i++)
    {
      const struct type *type = signature->args[i];
      const char *star = ms_abi && is_ms_by_address (type) ? "*" : "";
      fprintf (out, " %s a%u = %sva_arg (%s, %s%s);", type->name, i, star,
               list, type->name, star);
    }
}

/* The callee hands the addresses of its arguments to `received', which returns
   that of the result.  */
static void
emit_callee (FILE *out, const struct signature *signature, size_t index)
{
  const char *result = signature->result->name;
  unsigned fixed = signature->fixed;
  bool variadic = fixed < signature->count;
  fprintf (out, "static %s ABI f%zu (", result, index);
  print_args (out, signature, 0, fixed, "%s a%u", ", ");
  fputs (variadic ? ", ...) {" : ") {", out);
  if (variadic)
    {
      fprintf (out, " VA (list) v; VA (start) (v, a%u);", fixed - 1);
      print_va_args (out, signature, "v");
      fputs (" VA (end) (v);", out);
    }
  if (signature->result != &void_type)
    fprintf (out, " return *(%s *)", result);
  fputs (" RECEIVED (", out);
  print_args (out, signature, 0, signature->count, "%.0s&a%u,", "");
  fputs ("); }\n", out);
}

static void
emit_caller (FILE *out, const struct signature *signature, size_t index)
{
  const char *result = signature->result->name;
  fprintf (out, "static void c%zu (void *f, void *r, void **a) { ", index);
  if (signature->result != &void_type)
    fprintf (out, "*(%s *)r = ", result);
  fprintf (out, "((%s (ABI *) (", result);
  unsigned named
      = print_args (out, signature, 0, signature->fixed, "%s", ", ");
  /* In System V and AAPCS64 the dots move nothing, but they make the compiler
     tell its count of vector registers.  */
  if (named
      && ((NATIVE && !ms_abi && !APPLE_ARM64)
          || signature->fixed < signature->count))
    fputs (", ...", out);
  fputs ("))f) (", out);
  print_args (out, signature, 0, signature->count, "*(%s *)a[%u]", ", ");
  fputs ("); }\n", out);
}

/* The reader does as the callee, from a variadic closure's avalue.  */
static void
emit_reader (FILE *out, const struct signature *signature, size_t index)
{
  fprintf (out, "static void v%zu (void **a) {", index);
  fprintf (out, " va_list *v = a[%u];", signature->fixed);
  print_va_args (out, signature, "*v");
  fputs (" RECEIVED (", out);
  print_args (out, signature, 0, signature->fixed, "(%s *)a[%u],", "");
  print_args (out, signature, signature->fixed, signature->count, "%.0s&a%u,",
              "");
  fputs ("); }\n", out);
}

void
emit_batch (FILE *out, const struct signature *signatures, size_t count)
{
  fputs (ms_abi ? "#define ABI __attribute__ ((ms_abi))\n"
                  "#define VA(name) __builtin_ms_va_##name\n"
                : "#define ABI\n"
                  "#define VA(name) va_##name\n",
         out);
  fputs ("#include <stdarg.h>\n"
         "void *(*received) (void **);\n"
         "#define RECEIVED(...) received ((void *[]){ __VA_ARGS__ 0 })\n"
         "typedef struct {} empty;\n",
         out);
  for (size_t i = FIRST_VECTOR; i < SCALARS; i++)
    fprintf (out, "typedef %s %s __attribute__ ((vector_size (%zu)));\n",
             scalars[i].lane->name, scalars[i].name, scalars[i].size);
  for (size_t i = 0; i < AGGREGATES; i++)
    {
      print_aggregate (out, &aggregates[i]);
      assert_layout (out, &aggregates[i]);
    }
  for (size_t i = 0; i < count; i++)
    {
      emit_callee (out, &signatures[i], i);
      emit_caller (out, &signatures[i], i);
      if (signatures[i].fixed < signatures[i].count)
        emit_reader (out, &signatures[i], i);
    }
  fputs ("void *const compiled[] = {\n", out);
  for (size_t i = 0; i < count; i++)
    if (signatures[i].fixed < signatures[i].count)
      fprintf (out, "f%zu, c%zu, v%zu,\n", i, i, i);
    else
      fprintf (out, "f%zu, c%zu, 0,\n", i, i);
  fputs ("};\n", out);
}

static void
mark_used (const struct type *type, bool *used)
{
  if (type->member_count)
    used[type - aggregates] = true;
  for (size_t i = 0; i < type->member_count; i++)
    mark_used (type->members[i].type, used);
}

void
print_signature (FILE *out, const struct signature *signature)
{
  bool used[AGGREGATES] = { false };
  mark_used (signature->result, used);
  for (unsigned i = 0; i < signature->count; i++)
    mark_used (signature->args[i], used);
  for (size_t i = 0; i < AGGREGATES; i++)
    if (used[i])
      print_aggregate (out, &aggregates[i]);

  fprintf (out, "%s f (", signature->result->name);
  for (unsigned i = 0; i < signature->count; i++)
    fprintf (out, "%s%s%s a%u", i ? ", " : "",
             i == signature->fixed ? "... " : "", signature->args[i]->name, i);
  fputs (");\n", out);
}
