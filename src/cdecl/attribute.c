/* Parses attributes.  Those that change layout or calls are obeyed or
   refused; the rest only guide a compiler, and are skipped.  */

#include "parser.h"

/* Conventions that only 32-bit x86 has.  Other targets ignore them.  */
#ifdef __i386__
#define ON_I386(kind) kind
#else
#define ON_I386(kind) ATTRIBUTE_IGNORED
#endif

static const struct
{
  const char *name;
  enum attribute_kind kind;
} known_attributes[] = {
  { "", ATTRIBUTE_IGNORED },
  { "aligned", ATTRIBUTE_ALIGNED },
  { "packed", ATTRIBUTE_PACKED },
  { "mode", ATTRIBUTE_MODE },
  { "vector_size", ATTRIBUTE_VECTOR_SIZE },
  { "transparent_union", ATTRIBUTE_TRANSPARENT },
  { "returns_string", ATTRIBUTE_RETURNS_STRING },
  /* System headers use these, so only calling such a function is refused.  */
  { "regparm", ON_I386 (ATTRIBUTE_FOREIGN) },
  { "aarch64_vector_pcs", ATTRIBUTE_FOREIGN },
  { "aarch64_sve_pcs", ATTRIBUTE_FOREIGN },
  /* Layouts.  */
  { "address_space", ATTRIBUTE_REFUSED },
  { "altivec", ATTRIBUTE_REFUSED },
  { "arm_sve_vector_bits", ATTRIBUTE_REFUSED },
  { "copy", ATTRIBUTE_REFUSED },
  { "ext_vector_type", ATTRIBUTE_REFUSED },
  { "hardbool", ATTRIBUTE_REFUSED },
  { "matrix_type", ATTRIBUTE_REFUSED },
  { "ms_struct", ATTRIBUTE_REFUSED },
  { "neon_polyvector_type", ATTRIBUTE_REFUSED },
  { "neon_vector_type", ATTRIBUTE_REFUSED },
  { "riscv_rvv_vector_bits", ATTRIBUTE_REFUSED },
  { "scalar_storage_order", ATTRIBUTE_REFUSED },
  /* Calls.  */
  { "callee_pop_aggregate_return", ON_I386 (ATTRIBUTE_REFUSED) },
  { "fastcall", ON_I386 (ATTRIBUTE_REFUSED) },
  { "pascal", ON_I386 (ATTRIBUTE_REFUSED) },
  { "sseregparm", ON_I386 (ATTRIBUTE_REFUSED) },
  { "stdcall", ON_I386 (ATTRIBUTE_REFUSED) },
  { "thiscall", ON_I386 (ATTRIBUTE_REFUSED) },
  { "intel_ocl_bicc", ATTRIBUTE_REFUSED },
  { "interrupt", ATTRIBUTE_REFUSED },
  { "isr", ATTRIBUTE_REFUSED },
  { "m68k_rtd", ATTRIBUTE_REFUSED },
  { "ms_abi", ATTRIBUTE_REFUSED },
  { "no_callee_saved_registers", ATTRIBUTE_REFUSED },
  { "no_caller_saved_registers", ATTRIBUTE_REFUSED },
  { "overloadable", ATTRIBUTE_REFUSED },
  { "pass_dynamic_object_size", ATTRIBUTE_REFUSED },
  { "pass_object_size", ATTRIBUTE_REFUSED },
  { "pcs", ATTRIBUTE_REFUSED },
  { "preserve_all", ATTRIBUTE_REFUSED },
  { "preserve_most", ATTRIBUTE_REFUSED },
  { "preserve_none", ATTRIBUTE_REFUSED },
  { "regcall", ATTRIBUTE_REFUSED },
  { "riscv_vector_cc", ATTRIBUTE_REFUSED },
  { "riscv_vls_cc", ATTRIBUTE_REFUSED },
  { "strub", ATTRIBUTE_REFUSED },
  { "swiftasynccall", ATTRIBUTE_REFUSED },
  { "swiftcall", ATTRIBUTE_REFUSED },
  { "vectorcall", ATTRIBUTE_REFUSED },
};

/* A name without the pairs of underscores around it.  */
static const char *
bare_text (const struct name *name, size_t *length)
{
  bool is_wrapped = name->length > 4 && strncmp (name->text, "__", 2) == 0
                    && strcmp (name->text + name->length - 2, "__") == 0;
  size_t start = is_wrapped || name->keyword == KEYWORD_CONVENTION ? 2 : 0;
  *length = name->length - start - (is_wrapped ? 2 : 0);
  return name->text + start;
}

static enum attribute_kind
attribute_kind_of (struct parser *p, struct name *name)
{
  if (!name->attribute)
    {
      size_t length, row = COUNT_OF (known_attributes) - 1;
      const char *text = bare_text (name, &length);
      while (row
             && (strncmp (known_attributes[row].name, text, length) != 0
                 || known_attributes[row].name[length]))
        row--;
      name->attribute = (uint8_t)(row + 1);
    }
  enum attribute_kind kind = known_attributes[name->attribute - 1].kind;
  if (kind == ATTRIBUTE_REFUSED)
    parser_fail (p, "attribute '%s' is not supported", name->text);
  return kind;
}

/* alignment: "(" (type-name | constant) ")"  */
static size_t
parse_alignment (struct parser *p)
{
  parser_expect (p, '(');
  size_t alignment = parser_at_type (p) ? least_alignment (parse_type_name (p))
                                        : parse_size (p, "alignment");
  if (alignment & (alignment - 1))
    parser_fail (p, "alignment is not a power of two");
  if (alignment > MAX_ALIGNMENT)
    parser_fail (p, "alignment is over %d", MAX_ALIGNMENT);
  parser_expect (p, ')');
  return alignment;
}

/* mode: "(" name ")"  */
static const struct mode *
parse_mode (struct parser *p)
{
  parser_expect (p, '(');
  if (p->in.token.kind != TOKEN_NAME)
    parser_expected (p, "a mode");
  size_t length;
  const char *text = bare_text (p->in.token.name, &length);
  const struct mode *mode = find_mode (text, length);
  if (!mode)
    parser_fail (p, "mode '%.200s' is not supported", p->in.token.name->text);
  lexer_advance (p);
  parser_expect (p, ')');
  return mode;
}

/* Adds ATTRIBUTE at *END, if it does anything.  Returns the new end.  */
static struct attribute **
append (struct parser *p, struct attribute **end, struct attribute attribute)
{
  bool is_alignment = attribute.kind == ATTRIBUTE_ALIGNED
                      || attribute.kind == ATTRIBUTE_ALIGNAS;
  if (attribute.kind == ATTRIBUTE_IGNORED
      || (is_alignment && !attribute.value))
    return end;
  *end = scope_scratch (p->scope, sizeof attribute);
  **end = attribute;
  return &(*end)->next;
}

/* attribute: "aligned" [alignment] | "mode" mode
            | "vector_size" "(" constant ")" | word ["(" anything ")"]  */
static struct attribute
parse_attribute (struct parser *p, bool is_declspec)
{
  struct name *name = p->in.token.name;
  if (!name)
    parser_expected (p, "an attribute");
  struct attribute attribute = { .kind = attribute_kind_of (p, name) };
  if (is_declspec && strcmp (name->text, "align") == 0)
    attribute.kind = ATTRIBUTE_ALIGNAS;
  lexer_advance (p);
  bool has_arguments = p->in.token.kind == '(';
  if (attribute.kind == ATTRIBUTE_ALIGNED
      || attribute.kind == ATTRIBUTE_ALIGNAS)
    attribute.value
        = has_arguments ? parse_alignment (p) : target_biggest_alignment ();
  else if (attribute.kind == ATTRIBUTE_MODE)
    attribute.mode = parse_mode (p);
  else if (attribute.kind == ATTRIBUTE_VECTOR_SIZE)
    {
      parser_expect (p, '(');
      attribute.value = parse_size (p, "vector size");
      parser_expect (p, ')');
    }
  else if (has_arguments)
    {
      parser_skip_group (p);
      lexer_advance (p);
    }
  return attribute;
}

/* attribute-list: "(" {attribute | ","} ")"  */
static struct attribute **
parse_attribute_list (struct parser *p, struct attribute **end,
                      bool is_declspec)
{
  parser_expect (p, '(');
  while (!parser_accept (p, ')'))
    if (!parser_accept (p, ','))
      end = append (p, end, parse_attribute (p, is_declspec));
  return end;
}

/* attributes: {"__attribute__" "(" attribute-list ")" | convention
                | "__declspec" attribute-list | "_Alignas" alignment}  */
struct attribute *
parse_attribute_run (struct parser *p)
{
  struct attribute *first = NULL, **end = &first;
  parser_enter (p);
  for (enum keyword keyword;
       (keyword = p->in.token.keyword) >= KEYWORD_ATTRIBUTE
       && keyword <= KEYWORD_CONVENTION;)
    {
      if (keyword == KEYWORD_CONVENTION)
        attribute_kind_of (p, p->in.token.name);
      lexer_advance (p);
      if (keyword == KEYWORD_ALIGNAS)
        end = append (p, end,
                      (struct attribute){ .kind = ATTRIBUTE_ALIGNAS,
                                          .value = parse_alignment (p) });
      else if (keyword == KEYWORD_DECLSPEC)
        end = parse_attribute_list (p, end, true);
      else if (keyword == KEYWORD_ATTRIBUTE)
        {
          parser_expect (p, '(');
          end = parse_attribute_list (p, end, false);
          parser_expect (p, ')');
        }
    }
  parser_leave (p);
  return first;
}

static bool
is_compiler (const struct name *prefix)
{
  size_t length;
  const char *text = bare_text (prefix, &length);
  return (length == 3 && strncmp (text, "gnu", length) == 0)
         || strcmp (text, "clang") == 0 || strcmp (text, "_Clang") == 0;
}

/* bracketed: ("gnu" | "clang") "::" attribute
            | [word "::"] word ["(" anything ")"]  */
static struct attribute
parse_bracketed (struct parser *p)
{
  const struct name *prefix = p->in.token.name;
  if (!prefix)
    parser_expected (p, "an attribute");
  lexer_advance (p);
  if (parser_accept (p, ':'))
    {
      parser_expect (p, ':');
      if (is_compiler (prefix) || !p->in.token.name)
        return parse_attribute (p, false);
      lexer_advance (p);
    }
  if (p->in.token.kind == '(')
    {
      parser_skip_group (p);
      lexer_advance (p);
    }
  return (struct attribute){ .kind = ATTRIBUTE_IGNORED };
}

/* brackets: {"[[" {bracketed | ","} "]]"}  */
struct attribute *
parse_brackets (struct parser *p)
{
  struct attribute *first = NULL, **end = &first;
  while (parser_at_brackets (p))
    {
      parser_enter (p);
      lexer_advance (p);
      lexer_advance (p);
      while (!parser_accept (p, ']'))
        if (!parser_accept (p, ','))
          end = append (p, end, parse_bracketed (p));
      parser_expect (p, ']');
      parser_leave (p);
    }
  return first;
}

void
skip_brackets (struct parser *p)
{
  if (parse_brackets (p))
    parser_fail (p, "this attribute is not supported after a type: put it "
                    "first, or after the name or 'struct'");
}

struct attribute *
attributes_join (struct attribute *first, struct attribute *rest)
{
  struct attribute **end = &first;
  while (*end)
    end = &(*end)->next;
  *end = rest;
  return first;
}
