/* The preprocessor lines that are left in preprocessed text, and #define.
   They may stand between any two tokens, so the lexer calls for them.  */

#include "parser.h"

static bool
token_is (const struct parser *p, const char *word)
{
  return p->in.token.name && strcmp (p->in.token.name->text, word) == 0;
}

static void
expect_end_of_line (struct parser *p)
{
  if (p->in.token.kind != TOKEN_END)
    parser_expected (p, "the end of the line");
}

/* line-marker: ["line"] number [string {number}]  */
static void
parse_line_marker (struct parser *p)
{
  struct lexer *in = &p->in;
  if (in->token.kind != TOKEN_NUMBER || !kind_is_integer (in->token.value.kind)
      || in->token.value.bits > INT_MAX)
    parser_expected (p, "a line number");
  int next = (int)in->token.value.bits;
  lexer_advance (p);
  if (in->token.kind == TOKEN_STRING)
    in->file = in->token.start + 1;
  else
    expect_end_of_line (p);
  lexer_skip_line (p);
  in->line = next - 1;
}

static size_t
parse_pack_limit (struct parser *p)
{
  size_t limit = parse_size (p, "'#pragma pack' value");
  if (limit > 16 || (limit & (limit - 1)))
    parser_fail (p, "'#pragma pack' takes 1, 2, 4, 8 or 16");
  return limit;
}

static void
push_packing (struct parser *p, const struct name *name)
{
  struct packing *pushed
      = scope_alloc (p->scope, &p->scope->journal, sizeof *pushed);
  *pushed = p->in.packing;
  p->in.packing.pushed = pushed;
  p->in.packing.name = name;
  /* Keeps NAME, even in a declaration that only repeats another.  */
  p->scope->definitions += name && name->link.serial >= p->scope->old_names;
}

static void
pop_packing (struct parser *p, const struct name *name)
{
  const struct packing *top = &p->in.packing;
  while (name && top->pushed && top->name != name)
    top = top->pushed;
  if (!top->pushed)
    parser_fail (p, "'#pragma pack (pop)' has no matching push");
  p->in.packing = *top->pushed;
}

/* pack: "(" [number | "show" | ("push" | "pop") {"," (name | number)}] ")"  */
static void
parse_pack (struct parser *p)
{
  parser_expect (p, '(');
  bool is_push = token_is (p, "push");
  if (is_push || token_is (p, "pop"))
    {
      const struct name *name = NULL;
      size_t limit = SIZE_MAX;
      lexer_advance (p);
      while (parser_accept (p, ','))
        if (p->in.token.kind == TOKEN_NAME && !name
            && !(p->in.token.name->symbol
                 && p->in.token.name->symbol->base.role
                        == FFI_CDECL_IS_CONSTANT))
          {
            name = p->in.token.name;
            lexer_advance (p);
          }
        else
          limit = parse_pack_limit (p);
      (is_push ? push_packing : pop_packing) (p, name);
      if (limit != SIZE_MAX)
        p->in.packing.limit = limit;
    }
  else if (token_is (p, "show"))
    lexer_advance (p);
  else
    p->in.packing.limit = p->in.token.kind == ')' ? 0 : parse_pack_limit (p);
  parser_expect (p, ')');
  parser_accept (p, ';');
  expect_end_of_line (p);
}

/* pragma: "pragma" ("pack" pack | anything)  */
static void
parse_pragma (struct parser *p)
{
  /* These change layouts or symbols.  */
  static const char *const refused[]
      = { "scalar_storage_order", "ms_struct", "options", "align",
          "redefine_extname" };
  lexer_advance (p);
  for (size_t i = 0; i < COUNT_OF (refused); i++)
    if (token_is (p, refused[i]))
      parser_fail (p, "'#pragma %s' is not supported", refused[i]);
  if (token_is (p, "pack"))
    {
      lexer_advance (p);
      parse_pack (p);
    }
  else
    lexer_skip_line (p);
}

/* Whether the rest of the line is NAME alone, as headers define enumerators.
 */
static bool
is_self_reference (struct parser *p, const struct name *name)
{
  if (p->in.token.name != name)
    return false;
  lexer_advance (p);
  expect_end_of_line (p);
  return true;
}

/* define: "define" name constant  */
static void
parse_define (struct parser *p)
{
  lexer_advance (p);
  struct name *name = p->in.token.name;
  if (p->in.token.kind != TOKEN_NAME)
    parser_expected (p, "a name for '#define'");
  bool has_parameters = *p->in.cursor == '(';
  lexer_advance (p);
  if (has_parameters || p->in.token.kind == TOKEN_END
      || p->in.token.kind == TOKEN_STRING || parser_at_type (p))
    parser_fail (
        p,
        "'#define %.200s' is not a number: remove it, or run the text "
        "through 'cc -E' with no -dD",
        name->text);
  if (is_self_reference (p, name))
    return;
  struct symbol symbol = parse_macro_value (p);
  expect_end_of_line (p);
  parser_declare (p, name, symbol);
}

/* directive: "#" [line-marker | pragma | define]  */
void
parse_directive (struct parser *p)
{
  struct lexer *in = &p->in;
  bool was_skipping = in->is_skipping;
  int unevaluated = p->unevaluated;
  in->is_in_directive = true;
  in->is_skipping = false;
  p->unevaluated = 0;
  lexer_advance (p);
  if (in->token.kind == TOKEN_NUMBER)
    parse_line_marker (p);
  else if (token_is (p, "line"))
    {
      lexer_advance (p);
      parse_line_marker (p);
    }
  else if (token_is (p, "pragma"))
    parse_pragma (p);
  else if (token_is (p, "define"))
    parse_define (p);
  else if (in->token.kind != TOKEN_END)
    parser_fail (p,
                 "preprocessor line '#%.*s' is not supported: remove it, or "
                 "run the text through 'cc -E'",
                 quoted_length (p), in->token.start);
  in->is_in_directive = false;
  in->is_skipping = was_skipping;
  p->unevaluated = unevaluated;
}
