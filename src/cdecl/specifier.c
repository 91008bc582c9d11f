/* Parses the words before a declarator, which may come in any order.  */

#include "parser.h"

/* How often each word of an arithmetic type has come.  */
struct words
{
  uint8_t count[KEYWORD_COMPLEX + 1];
  int total;
  ctype *sized; /* from a word such as __int64 or _Float32 */
};

static ctype *
named_type (const struct token *token)
{
  const struct symbol *symbol = token->name ? token->name->symbol : NULL;
  return symbol && symbol->base.role == FFI_CDECL_IS_TYPEDEF
             ? symbol->base.type
             : token->type;
}

static bool
is_plain_complex (const struct token *token)
{
  return is_soft_keyword (token, KEYWORD_PLAIN_COMPLEX);
}

bool
parser_at_type (const struct parser *p)
{
  const struct token *token = &p->in.token;
  return token->keyword ? token->keyword <= KEYWORD_UNSUPPORTED
                        : named_type (token) || is_plain_complex (token);
}

/* Accounts for up to MOST uses of KEYWORD, and returns how many.  */
static int
take (struct words *words, enum keyword keyword, int most)
{
  int count = words->count[keyword] < most ? words->count[keyword] : most;
  words->total -= count;
  return count;
}

static ffi_cdecl_kind
take_integer (struct words *words)
{
  bool is_unsigned = take (words, KEYWORD_UNSIGNED, 1);
  bool is_signed = !is_unsigned && take (words, KEYWORD_SIGNED, 1);
  if (words->sized)
    return integer_kind (words->sized->size, is_unsigned);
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

static ctype *
arithmetic_type (struct parser *p, struct words *words)
{
  bool is_complex = take (words, KEYWORD_COMPLEX, 1);
  ffi_cdecl_kind kind;
  if (words->sized)
    kind = kind_is_signed (words->sized->kind) ? take_integer (words)
                                               : words->sized->kind;
  else if (take (words, KEYWORD_FLOAT, 1))
    kind = FFI_CDECL_FLOAT;
  else if (!words->total || take (words, KEYWORD_DOUBLE, 1))
    kind = take (words, KEYWORD_LONG, 1) ? FFI_CDECL_LONG_DOUBLE
                                         : FFI_CDECL_DOUBLE;
  else if (!is_complex && take (words, KEYWORD_VOID, 1))
    kind = FFI_CDECL_VOID;
  else if (!is_complex && take (words, KEYWORD_BOOL, 1))
    kind = FFI_CDECL_BOOL;
  else
    kind = take_integer (words);
  if (words->total)
    parser_fail (p, "invalid combination of type specifiers");
  ctype *scalar = p->scope->scalars[kind];
  return is_complex ? type_complex (p->scope, scalar) : scalar;
}

/* Whether the name in hand continues an arithmetic type; if so, counts it.  */
static bool
add_name_to_words (const struct token *token, struct words *words)
{
  const uint8_t *count = words->count;
  if (is_plain_complex (token)
      && words->total
             == count[KEYWORD_FLOAT] + count[KEYWORD_DOUBLE]
                    + count[KEYWORD_LONG]
      && !(words->sized && kind_is_signed (words->sized->kind)))
    {
      words->count[KEYWORD_COMPLEX]++;
      words->total++;
      return true;
    }
  if (!token->name || token->name->keyword != KEYWORD_SIZED_TYPE
      || words->sized
      || words->total
             != count[KEYWORD_SIGNED] + count[KEYWORD_UNSIGNED]
                    + count[KEYWORD_COMPLEX])
    return false;
  words->sized = named_type (token);
  return true;
}

ctype *
make_atomic (struct parser *p, ctype *type)
{
  if (type->kind == FFI_CDECL_ARRAY || type->kind == FFI_CDECL_FUNCTION)
    parser_fail (p, "'%s' cannot be _Atomic", SPELL (type));
  struct variation variation = node_of (type)->variation;
  if (variation.alignment && !variation.is_atomic)
    variation.alignment = (uint16_t)larger (
        variation.alignment, target_atomic_alignment (type->size));
  variation.is_atomic = true;
  return type_vary (p->scope, type, variation);
}

/* atomic: "(" type-name ")"  */
static ctype *
parse_atomic (struct parser *p)
{
  parser_enter (p);
  parser_expect (p, '(');
  ctype *type = make_atomic (p, parse_type_name (p));
  parser_expect (p, ')');
  parser_leave (p);
  return type;
}

static _Noreturn void
reject_missing_type (struct parser *p)
{
  if (p->in.token.kind == TOKEN_NAME)
    parser_fail (
        p,
        "unknown type name '%.200s' (declare it first; macros are not "
        "expanded)",
        p->in.token.name->text);
  parser_expected (p, "a type");
}

static void
add_storage (struct parser *p, struct specifiers *result, enum keyword keyword,
             bool is_allowed)
{
  if (!is_allowed || (result->storage && keyword != KEYWORD_THREAD_LOCAL))
    parser_fail (p, "'%s' is not allowed here", p->in.token.name->text);
  if (keyword == KEYWORD_THREAD_LOCAL)
    result->is_thread_local = true;
  else
    result->storage = keyword;
}

static ctype *
unqualified (struct parser *p, ctype *type)
{
  bool is_atomic = node_of (type)->variation.is_atomic;
  if (type->kind != FFI_CDECL_ARRAY || !type->is_const)
    return type->is_const || is_atomic ? type->plain : type;
  /* An array of atomics is not itself atomic, so they stay.  */
  ctype *element = unqualified (p, type->target);
  if (node_of (type->target)->variation.is_atomic)
    element = make_atomic (p, element);
  return type_array (p->scope, element, type_length (type));
}

/* The keyword in hand.  C23's storage words are names once a type has come. */
static enum keyword
keyword_in_hand (const struct token *token, bool has_type)
{
  if (token->keyword || has_type)
    return token->keyword;
  if (is_soft_keyword (token, KEYWORD_PLAIN_THREAD_LOCAL))
    return KEYWORD_THREAD_LOCAL;
  return is_soft_keyword (token, KEYWORD_CONSTEXPR) ? KEYWORD_CONSTEXPR
                                                    : KEYWORD_NONE;
}

/* specifiers: {attributes | brackets | storage | qualifier | arithmetic-word
                | tagged | typedef-name | typeof | "_Atomic" atomic}  */
struct specifiers
parse_specifiers (struct parser *p, bool allow_storage)
{
  const struct token *token = &p->in.token;
  struct specifiers result = { .type = NULL };
  struct words words = { .total = 0 };
  bool is_const = false, is_atomic = false, is_constexpr = false;
  for (;;)
    {
      /* gcc applies a later run of attributes before an earlier one.  */
      struct attribute *run = parse_attributes (p);
      if (run)
        result.attributes = attributes_join (run, result.attributes);
      bool has_words = words.total || words.sized;
      if (parser_at_brackets (p))
        {
          if (has_words || result.type)
            skip_brackets (p);
          else
            result.attributes
                = attributes_join (parse_brackets (p), result.attributes);
          continue;
        }
      enum keyword keyword = keyword_in_hand (token, has_words || result.type);
      bool is_word = keyword && keyword <= KEYWORD_COMPLEX;
      bool is_whole = keyword >= KEYWORD_STRUCT && keyword <= KEYWORD_TYPEOF;
      if ((is_whole && has_words) || ((is_whole || is_word) && result.type))
        parser_fail (
            p, "two types in one declaration, at '%s' (is a ';' missing?)",
            token->name->text);

      if (is_whole)
        {
          if (keyword == KEYWORD_TYPEOF)
            result.type = parse_typeof (p);
          else if (keyword == KEYWORD_TYPEOF_UNQUAL)
            result.type = unqualified (p, parse_typeof (p));
          else
            parse_tagged (p, &result);
          continue;
        }
      if (keyword == KEYWORD_ATOMIC)
        {
          lexer_advance (p);
          if (token->kind == '(' && !result.type && !has_words)
            result.type = parse_atomic (p);
          else
            is_atomic = true;
          continue;
        }
      if (is_word)
        {
          words.count[keyword]++;
          parser_check_depth (p, ++words.total);
        }
      else if (!keyword)
        {
          if (result.type)
            break;
          if (!add_name_to_words (token, &words)
              && (has_words || !(result.type = named_type (token))))
            break;
        }
      else if (keyword == KEYWORD_CONST)
        is_const = true;
      else if (keyword == KEYWORD_CONSTEXPR && allow_storage)
        is_const = is_constexpr = true;
      else if (keyword == KEYWORD_UNSUPPORTED)
        parser_fail (p, "'%s' is not supported", token->name->text);
      else if (keyword >= KEYWORD_TYPEDEF && keyword <= KEYWORD_THREAD_LOCAL)
        add_storage (p, &result, keyword, allow_storage);
      else if (keyword != KEYWORD_IGNORED && keyword != KEYWORD_EXTENSION)
        break;
      lexer_advance (p);
    }

  if (words.total || words.sized)
    result.type = arithmetic_type (p, &words);
  if (!result.type)
    reject_missing_type (p);
  if (is_constexpr && !result.storage)
    result.storage = KEYWORD_STATIC;
  if (is_atomic)
    result.type = make_atomic (p, result.type);
  if (is_const)
    result.type = type_const (p->scope, result.type);
  return result;
}
