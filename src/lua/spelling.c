/* Spells a type as C does, for messages and tostring.  */

#include "call/signature.h"
#include "ctype.h"

#include <stdio.h>
#include <string.h>

struct text
{
  char bytes[256];
  size_t length;
};

static bool
is_full (const struct text *text)
{
  return text->length == sizeof text->bytes;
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
add_base (struct text *text, const struct ctype *type)
{
  static const char *const scalars[]
      = { "void",       "bool",           "signed char", "unsigned char",
          "short",      "unsigned short", "int",         "unsigned int",
          "int64_t",    "uint64_t",       "float",       "double",
          "long double" };
  static const char *const tags[]
      = { NULL, "struct ", "union ", "enum ", "complex " };
  if (type->is_const)
    add (text, "const ");
  type = type->plain;
  if (type->tag == TAG_NONE)
    add (text, type->shape.kind == INTEGER_KIND (char)
                   ? "char"
                   : scalars[type->shape.kind]);
  else if (type->alias)
    add (text, type->alias->text);
  else
    {
      add (text, tags[type->tag]);
      add (text, type->name ? type->name->text : "<anonymous>");
    }
}

static bool
needs_parentheses (const struct ctype *pointer)
{
  enum kind kind = pointer->target->shape.kind;
  return kind == KIND_ARRAY || kind == KIND_FUNCTION;
}

/* What stands left of where a declared name would be.  */
static void
add_prefix (struct text *text, const struct ctype *type)
{
  if (!type->target)
    {
      add_base (text, type);
      return;
    }
  add_prefix (text, type->target);
  if (type->shape.kind == KIND_POINTER)
    {
      add_spaced (text, needs_parentheses (type) ? "(*" : "*");
      if (type->is_const)
        add (text, "const");
    }
}

static void add_type (struct text *text, const struct ctype *type);

static void
add_parameters (struct text *text, const struct signature *signature)
{
  bool follows_parenthesis
      = text->length && text->bytes[text->length - 1] == ')';
  (follows_parenthesis ? add : add_spaced) (text, "(");
  for (int i = 0; i < signature->count && !is_full (text); i++)
    {
      add (text, i ? ", " : "");
      add_type (text, signature->parameters[i].type);
    }
  if (signature->is_variadic)
    add (text, signature->count ? ", ..." : "...");
  add (text, ")");
}

static void
add_length (struct text *text, size_t length)
{
  char digits[24] = "";
  if (length < LENGTH_VARIABLE)
    (void)snprintf (digits, sizeof digits, "%zu", length);
  bool follows_bracket
      = text->length && strchr ("])", text->bytes[text->length - 1]);
  (follows_bracket ? add : add_spaced) (text, "[");
  add (text, length == LENGTH_VARIABLE ? "?" : digits);
  add (text, "]");
}

static void
add_type (struct text *text, const struct ctype *type)
{
  add_prefix (text, type);
  for (; type->target; type = type->target)
    if (type->shape.kind == KIND_FUNCTION)
      add_parameters (text, type->signature);
    else if (type->shape.kind == KIND_ARRAY)
      add_length (text, type->length);
    else if (needs_parentheses (type))
      add (text, ")");
}

const char *
ctype_push_text (lua_State *L, const struct ctype *type)
{
  struct text text = { .length = 0 };
  add_type (&text, type);
  if (is_full (&text))
    memset (text.bytes + text.length - 3, '.', 3);
  luaL_checkstack (L, 1, NULL);
  return lua_pushlstring (L, text.bytes, text.length);
}
