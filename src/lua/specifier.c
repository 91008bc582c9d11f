/* Parses the words before a declarator, which may come in any order.  */

#include "parser.h"

/* How often each word of an arithmetic type has come.  */
struct words
{
  int count[KEYWORD_COMPLEX + 1];
  int total;
};

static struct ctype *
named_type (const struct token *token)
{
  if (token->kind == TOKEN_NAME && token->name->symbol.kind == SYMBOL_TYPEDEF)
    return token->name->symbol.type;
  return token->type;
}

bool
parser_at_type (const struct parser *p)
{
  return named_type (&p->token)
         || (p->token.keyword && p->token.keyword <= KEYWORD_UNSUPPORTED);
}

/* Accounts for up to MOST uses of KEYWORD, and returns how many.  */
static int
take (struct words *words, enum keyword keyword, int most)
{
  int count = words->count[keyword] < most ? words->count[keyword] : most;
  words->total -= count;
  return count;
}

static enum kind
take_integer (struct words *words)
{
  bool is_unsigned = take (words, KEYWORD_UNSIGNED, 1);
  bool is_signed = !is_unsigned && take (words, KEYWORD_SIGNED, 1);
  if (take (words, KEYWORD_CHAR, 1))
    return is_signed || is_unsigned ? integer_kind (1, is_unsigned)
                                    : INTEGER_KIND (char);
  take (words, KEYWORD_INT, 1);
  if (take (words, KEYWORD_SHORT, 1))
    return integer_kind (sizeof (short), is_unsigned);
  static const size_t sizes[]
      = { sizeof (int), sizeof (long), sizeof (long long) };
  return integer_kind (sizes[take (words, KEYWORD_LONG, 2)], is_unsigned);
}

static struct ctype *
arithmetic_type (struct parser *p, struct words *words)
{
  bool is_complex = take (words, KEYWORD_COMPLEX, 1);
  enum kind kind;
  if (take (words, KEYWORD_FLOAT, 1))
    kind = KIND_FLOAT;
  else if (take (words, KEYWORD_DOUBLE, 1) || is_complex)
    kind = take (words, KEYWORD_LONG, 1) ? KIND_LONG_DOUBLE : KIND_DOUBLE;
  else if (take (words, KEYWORD_VOID, 1))
    kind = KIND_VOID;
  else if (take (words, KEYWORD_BOOL, 1))
    kind = KIND_BOOL;
  else
    kind = take_integer (words);
  if (words->total)
    parser_fail (p, "invalid combination of type specifiers");
  return is_complex ? p->state->complexes[kind] : p->state->scalars[kind];
}

static _Noreturn void
reject_missing_type (struct parser *p)
{
  if (p->token.kind == TOKEN_NAME)
    parser_fail (
        p,
        "unknown type name '%s' (declare it first; macros are not expanded)",
        p->token.name->text);
  parser_expected (p, "a type");
}

struct specifiers
parse_specifiers (struct parser *p, bool allow_storage)
{
  struct specifiers result = { .type = NULL };
  struct words words = { .total = 0 };
  bool is_const = false;
  for (;;)
    {
      parse_attributes (p, &result.attributes);
      enum keyword keyword = p->token.keyword;
      bool is_tagged = keyword >= KEYWORD_STRUCT && keyword <= KEYWORD_ENUM;
      bool is_word = keyword && keyword <= KEYWORD_COMPLEX;
      if ((is_tagged && words.total)
          || ((is_tagged || is_word) && result.type))
        parser_fail (
            p, "two types in one declaration, at '%s' (is a ';' missing?)",
            p->token.name->text);

      if (is_tagged)
        {
          parse_tagged (p, &result);
          continue;
        }
      if (is_word)
        {
          words.count[keyword]++;
          parser_check_depth (p, ++words.total);
        }
      else if (keyword == KEYWORD_CONST)
        is_const = true;
      else if (keyword == KEYWORD_UNSUPPORTED)
        parser_fail (p, "'%s' is not supported", p->token.name->text);
      else if (keyword >= KEYWORD_TYPEDEF && keyword <= KEYWORD_STATIC)
        {
          if (!allow_storage || result.storage)
            parser_fail (p, "'%s' is not allowed here", p->token.name->text);
          result.storage = keyword;
        }
      else if (!result.type && !words.total && named_type (&p->token))
        result.type = named_type (&p->token);
      else if (keyword != KEYWORD_IGNORED)
        break;
      lexer_advance (p);
    }

  if (words.total)
    result.type = arithmetic_type (p, &words);
  if (!result.type)
    reject_missing_type (p);
  if (is_const)
    result.type = ctype_const (p->L, result.type);
  return result;
}
