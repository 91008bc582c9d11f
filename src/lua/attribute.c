/* Parses attributes.  Those that change layout or calls are obeyed or
   refused; the rest only guide a compiler, and are skipped.  */

#include "parser.h"

#include <string.h>

/* Whether the token is WORD, with or without underscores around it.  */
static bool
is_word (const struct token *token, const char *word)
{
  const char *text = token->name->text;
  text += strspn (text, "_");
  size_t length = strlen (word);
  return strncmp (text, word, length) == 0
         && (!text[length] || strcmp (text + length, "__") == 0);
}

static void
refuse_if_unsupported (struct parser *p)
{
  static const char *const unsupported[] = {
    "vector_size",
    "ext_vector_type",
    "neon_vector_type",
    "transparent_union",
    "scalar_storage_order",
    "ms_struct",
    "ms_abi",
    "vectorcall",
    "regcall",
    "pcs",
    "swiftcall",
    "preserve_most",
    "preserve_all",
    "copy",
#ifdef __i386__
    "stdcall",
    "fastcall",
    "thiscall",
    "regparm",
    "sseregparm",
#endif
  };
  for (size_t i = 0; i < COUNT_OF (unsupported); i++)
    if (is_word (&p->token, unsupported[i]))
      parser_fail (p, "attribute '%s' is not supported", p->token.name->text);
}

static void
raise_alignment (struct parser *p, struct attributes *attributes, size_t align)
{
  if (align & (align - 1))
    parser_fail (p, "alignment is not a power of two");
  if (align > MAX_ALIGNMENT)
    parser_fail (p, "alignment is over %d", MAX_ALIGNMENT);
  if (attributes->align < align)
    attributes->align = align;
}

/* What follows the opening parenthesis of aligned or _Alignas.  */
static void
parse_alignment (struct parser *p, struct attributes *attributes)
{
  raise_alignment (p, attributes,
                   parser_at_type (p) ? parse_type_name (p)->shape.align
                                      : parse_size (p, "alignment"));
  parser_expect (p, ')');
}

static size_t
parse_mode (struct parser *p)
{
  static const struct
  {
    const char *name;
    size_t size;
  } modes[] = {
    { "QI", 1 },
    { "HI", 2 },
    { "SI", 4 },
    { "DI", 8 },
    { "byte", 1 },
    { "word", sizeof (long) },
    { "pointer", sizeof (void *) },
  };
  parser_expect (p, '(');
  if (p->token.kind != TOKEN_NAME)
    parser_expected (p, "a mode");
  for (size_t i = 0; i < COUNT_OF (modes); i++)
    if (is_word (&p->token, modes[i].name))
      {
        lexer_advance (p);
        parser_expect (p, ')');
        return modes[i].size;
      }
  parser_fail (p, "mode '%s' is not supported", p->token.name->text);
}

static void
parse_attribute (struct parser *p, struct attributes *attributes)
{
  if (!p->token.name)
    parser_expected (p, "an attribute");
  refuse_if_unsupported (p);
  struct token word = p->token;
  lexer_advance (p);
  if (is_word (&word, "packed"))
    attributes->is_packed = true;
  else if (is_word (&word, "mode"))
    attributes->integer_size = parse_mode (p);
  else if (is_word (&word, "aligned") || is_word (&word, "align"))
    {
      if (parser_accept (p, '('))
        parse_alignment (p, attributes);
      else
        raise_alignment (p, attributes, _Alignof(struct {
                           char c __attribute__ ((aligned));
                         }));
    }
  else if (parser_accept (p, '('))
    parser_skip_group (p, '(', ')');
}

static void
parse_list (struct parser *p, struct attributes *attributes)
{
  while (!parser_accept (p, ')'))
    if (!parser_accept (p, ','))
      parse_attribute (p, attributes);
}

bool
parse_attributes (struct parser *p, struct attributes *attributes)
{
  for (bool found = false;; found = true)
    {
      enum keyword keyword = p->token.keyword;
      if (keyword < KEYWORD_ATTRIBUTE || keyword > KEYWORD_CONVENTION)
        return found;
      refuse_if_unsupported (p);
      lexer_advance (p);
      if (keyword == KEYWORD_CONVENTION)
        continue;
      parser_enter (p);
      parser_expect (p, '(');
      if (keyword == KEYWORD_ALIGNAS)
        parse_alignment (p, attributes);
      else if (keyword == KEYWORD_DECLSPEC)
        parse_list (p, attributes);
      else
        {
          parser_expect (p, '(');
          parse_list (p, attributes);
          parser_expect (p, ')');
        }
      parser_leave (p);
    }
}
