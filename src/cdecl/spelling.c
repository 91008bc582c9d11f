/* Spells a type as C does.  */

#include "type.h"

#include <stdio.h>

struct text
{
  char *bytes;
  size_t length, size;
};

static bool
is_full (const struct text *text)
{
  return text->length == text->size;
}

static void
add (struct text *text, const char *string)
{
  for (; *string && !is_full (text); string++)
    text->bytes[text->length++] = *string;
}

/* Adds STRING, set off from a word before it.  */
static void
add_spaced (struct text *text, const char *string)
{
  if (text->length && !strchr ("*( ", text->bytes[text->length - 1]))
    add (text, " ");
  add (text, string);
}

static void
add_number (struct text *text, size_t number)
{
  char digits[24];
  snprintf (digits, sizeof digits, "%zu", number);
  add (text, digits);
}

static void
add_base (struct text *text, ctype *type)
{
  static const char *const scalars[LAST_SCALAR + 1]
      = { "void",          "bool",         "signed char",
          "unsigned char", "short",        "unsigned short",
          "int",           "unsigned int", "int64_t",
          "uint64_t",      "float",        "double",
          "long double",   "__int128",     "unsigned __int128",
          "_Float16",      "_Float128" };
  if (type->is_const)
    add (text, "const ");
  if (node_of (type)->variation.is_atomic)
    add (text, "_Atomic ");
  const char *alias = node_of (type->plain)->alias;
  if (alias)
    add (text, alias);
  else if (type->is_enum || kind_is_record (type->kind))
    {
      add (text, type->is_enum                   ? "enum "
                 : type->kind == FFI_CDECL_UNION ? "union "
                                                 : "struct ");
      add (text, type->tag ? type->tag : "<anonymous>");
    }
  else if (type->kind == FFI_CDECL_COMPLEX)
    {
      add (text, "complex ");
      add_base (text, type->target);
    }
  else if (type->kind == FFI_CDECL_VECTOR)
    {
      add_base (text, type->target);
      add (text, " __attribute__ ((vector_size (");
      add_number (text, type->size);
      add (text, ")))");
    }
  else
    add (text,
         type->kind == INTEGER_KIND (char) ? "char" : scalars[type->kind]);
}

static bool
has_declarator (ctype *type)
{
  return type->kind == FFI_CDECL_POINTER || type->kind == FFI_CDECL_ARRAY
         || type->kind == FFI_CDECL_FUNCTION;
}

static bool
needs_parentheses (ctype *pointer)
{
  ffi_cdecl_kind kind = pointer->target->kind;
  return kind == FFI_CDECL_ARRAY || kind == FFI_CDECL_FUNCTION;
}

/* What stands left of where a declared name would be.  */
static void
add_prefix (struct text *text, ctype *type)
{
  if (!has_declarator (type))
    {
      add_base (text, type);
      return;
    }
  add_prefix (text, type->target);
  if (type->kind == FFI_CDECL_POINTER)
    {
      add_spaced (text, needs_parentheses (type) ? "(*" : "*");
      if (type->is_const)
        add (text, "const");
    }
}

static void add_type (struct text *text, ctype *type);

static void
add_parameters (struct text *text, ctype *function)
{
  bool follows_parenthesis
      = text->length && text->bytes[text->length - 1] == ')';
  (follows_parenthesis ? add : add_spaced) (text, "(");
  for (size_t i = 0; i < function->count && !is_full (text); i++)
    {
      add (text, i ? ", " : "");
      add_type (text, function->members[i].type);
    }
  if (function->is_variadic)
    add (text, function->count ? ", ..." : "...");
  add (text, ")");
}

static void
add_length (struct text *text, ctype *array)
{
  bool follows_bracket
      = text->length && strchr ("])", text->bytes[text->length - 1]);
  (follows_bracket ? add : add_spaced) (text, "[");
  if (array->is_variable)
    add (text, "?");
  else if (array->is_complete)
    add_number (text, array->count);
  add (text, "]");
}

static void
add_type (struct text *text, ctype *type)
{
  add_prefix (text, type);
  for (; has_declarator (type); type = type->target)
    if (type->kind == FFI_CDECL_FUNCTION)
      add_parameters (text, type);
    else if (type->kind == FFI_CDECL_ARRAY)
      add_length (text, type);
    else if (needs_parentheses (type))
      add (text, ")");
}

char *
ffi_cdecl_spell (const ffi_cdecl_type *type, char *buf, size_t size)
{
  struct text text = { buf, 0, size };
  if (type)
    add_type (&text, type);
  else
    add (&text, "<no type>");
  if (!is_full (&text))
    buf[text.length] = '\0';
  else if (size)
    {
      size_t dots = smaller (3, size - 1);
      memset (buf + size - 1 - dots, '.', dots);
      buf[size - 1] = '\0';
    }
  return buf;
}
