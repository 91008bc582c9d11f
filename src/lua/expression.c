/* Evaluates constant expressions, with C's types and conversions.  */

#include "parser.h"

static struct constant parse_unary (struct parser *p);

static unsigned
width_of (const struct parser *p, enum kind kind)
{
  return (unsigned)p->state->scalars[kind]->shape.size * 8;
}

static bool
is_true (struct constant value)
{
  return kind_is_real (value.kind) ? value.real != 0 : value.bits != 0;
}

static struct constant
truth (bool value)
{
  return (struct constant){ .kind = KIND_INT32, .bits = value };
}

/* An operation with no value is an error only where its value counts.  */
static struct constant
undefined (struct parser *p, enum kind kind, const char *problem)
{
  if (!p->unevaluated)
    parser_fail (p, "%s in a constant expression", problem);
  return (struct constant){ .kind = kind };
}

static struct constant
integer (const struct parser *p, enum kind kind, uint64_t bits)
{
  return (struct constant){ .kind = kind,
                            .bits = extend_bits (bits, width_of (p, kind),
                                                 kind_is_signed (kind)) };
}

static struct constant
real (enum kind kind, double value)
{
  return (struct constant){ .kind = kind,
                            .real
                            = kind == KIND_FLOAT ? (float)value : value };
}

struct constant
constant_cast (struct parser *p, struct constant value, enum kind kind)
{
  if (kind == KIND_BOOL)
    return (struct constant){ .kind = kind, .bits = is_true (value) };
  if (kind_is_real (kind))
    {
      if (kind_is_real (value.kind))
        return real (kind, value.real);
      return real (kind, constant_is_negative (value)
                             ? (double)(int64_t)value.bits
                             : (double)value.bits);
    }
  if (kind_is_real (value.kind) && !real_to_bits (value.real, &value.bits))
    return undefined (p, kind, "overflow");
  return integer (p, kind, value.bits);
}

static enum kind
promoted (enum kind kind)
{
  return kind < KIND_INT32 ? KIND_INT32 : kind;
}

/* The kinds are in the order of the usual arithmetic conversions.  */
static enum kind
common_kind (struct constant a, struct constant b)
{
  return promoted (a.kind > b.kind ? a.kind : b.kind);
}

static struct constant
need_integer (struct parser *p, struct constant value)
{
  if (kind_is_real (value.kind))
    parser_fail (p, "expected an integer, not a floating-point number");
  return value;
}

static struct constant
shift (struct parser *p, int operation, struct constant a, struct constant b)
{
  enum kind kind = promoted (need_integer (p, a).kind);
  if (need_integer (p, b).bits >= width_of (p, kind))
    return undefined (p, kind, "shift count out of range");
  if (operation == TOKEN_SHIFT_LEFT)
    return integer (p, kind, a.bits << b.bits);
  return integer (p, kind,
                  constant_is_negative (a) ? ~(~a.bits >> b.bits)
                                           : a.bits >> b.bits);
}

static struct constant
divide (struct parser *p, int operation, struct constant a, struct constant b)
{
  if (need_integer (p, b).bits == 0)
    return undefined (p, a.kind, "division by zero");
  /* By magnitudes, since INT64_MIN / -1 traps.  */
  bool a_negative = constant_is_negative (a);
  bool b_negative = constant_is_negative (b);
  uint64_t x = a_negative ? -a.bits : a.bits;
  uint64_t y = b_negative ? -b.bits : b.bits;
  if (operation == '%')
    return integer (p, a.kind, a_negative ? -(x % y) : x % y);
  return integer (p, a.kind, a_negative != b_negative ? -(x / y) : x / y);
}

static bool
is_less (struct constant a, struct constant b)
{
  if (kind_is_real (a.kind))
    return a.real < b.real;
  return kind_is_signed (a.kind) ? (int64_t)a.bits < (int64_t)b.bits
                                 : a.bits < b.bits;
}

static struct constant
apply (struct parser *p, int operation, struct constant a, struct constant b)
{
  if (operation == TOKEN_SHIFT_LEFT || operation == TOKEN_SHIFT_RIGHT)
    return shift (p, operation, a, b);
  enum kind kind = common_kind (a, b);
  a = constant_cast (p, a, kind);
  b = constant_cast (p, b, kind);
  bool is_real = kind_is_real (kind);
  bool is_equal = is_real ? a.real == b.real : a.bits == b.bits;
  switch (operation)
    {
    case '+':
      return is_real ? real (kind, a.real + b.real)
                     : integer (p, kind, a.bits + b.bits);
    case '-':
      return is_real ? real (kind, a.real - b.real)
                     : integer (p, kind, a.bits - b.bits);
    case '*':
      return is_real ? real (kind, a.real * b.real)
                     : integer (p, kind, a.bits * b.bits);
    case '/':
      return is_real ? real (kind, a.real / b.real)
                     : divide (p, operation, a, b);
    case '%':
      return divide (p, operation, a, b);
    case '&':
      return integer (p, kind, need_integer (p, a).bits & b.bits);
    case '|':
      return integer (p, kind, need_integer (p, a).bits | b.bits);
    case '^':
      return integer (p, kind, need_integer (p, a).bits ^ b.bits);
    case '<':
      return truth (is_less (a, b));
    case '>':
      return truth (is_less (b, a));
    case TOKEN_LESS_EQUAL:
      return truth (is_equal || is_less (a, b));
    case TOKEN_GREATER_EQUAL:
      return truth (is_equal || is_less (b, a));
    case TOKEN_EQUAL:
      return truth (is_equal);
    case TOKEN_NOT_EQUAL:
      return truth (!is_equal);
    case TOKEN_AND:
      return truth (is_true (a) && is_true (b));
    default:
      return truth (is_true (a) || is_true (b));
    }
}

/* What follows an opening parenthesis that starts no type.  */
static struct constant
parse_group (struct parser *p)
{
  struct constant value = parse_constant (p);
  parser_expect (p, ')');
  return value;
}

static struct constant
parse_cast (struct parser *p)
{
  struct ctype *type = parse_type_name (p);
  parser_expect (p, ')');
  if (!kind_is_number (type->shape.kind))
    parser_fail (p, "a cast to '%s' is not supported in a constant",
                 ctype_push_text (p->L, type));
  return constant_cast (p, parse_unary (p), type->shape.kind);
}

/* The type of the operand of sizeof or _Alignof.  */
static const struct ctype *
parse_measured (struct parser *p)
{
  const struct ctype *type;
  bool is_grouped = parser_accept (p, '(');
  p->unevaluated++;
  if (is_grouped && parser_at_type (p))
    type = parse_type_name (p);
  else if (p->token.kind == TOKEN_STRING)
    {
      size_t size = 1;
      for (; p->token.kind == TOKEN_STRING; lexer_advance (p))
        size += literal_string_length (p);
      type = ctype_array (p->L, p->state->scalars[INTEGER_KIND (char)], size);
    }
  else if (p->token.kind == TOKEN_NAME
           && p->token.name->symbol.kind == SYMBOL_VARIABLE)
    {
      type = p->token.name->symbol.type;
      lexer_advance (p);
    }
  else
    type
        = p->state->scalars[(is_grouped ? parse_constant (p) : parse_unary (p))
                                .kind];
  p->unevaluated--;
  if (!ctype_is_sized (type))
    parser_fail (p, "the size of '%s' is unknown",
                 ctype_push_text (p->L, type));
  if (is_grouped)
    parser_expect (p, ')');
  return type;
}

static struct constant
parse_primary (struct parser *p)
{
  struct constant value = p->token.value;
  if (p->token.kind == TOKEN_NAME)
    {
      if (p->token.name->symbol.kind != SYMBOL_CONSTANT)
        parser_fail (
            p, "'%s' is not a declared constant (macros are not expanded)",
            p->token.name->text);
      value = p->token.name->symbol.value;
    }
  else if (p->token.kind != TOKEN_NUMBER)
    parser_expected (p, "a constant");
  lexer_advance (p);
  return value;
}

static struct constant
apply_unary (struct parser *p, int operation, struct constant value)
{
  enum kind kind = promoted (value.kind);
  switch (operation)
    {
    case '-':
      return kind_is_real (kind) ? real (kind, -value.real)
                                 : integer (p, kind, -value.bits);
    case '~':
      return integer (p, kind, ~need_integer (p, value).bits);
    case '!':
      return truth (!is_true (value));
    default:
      return constant_cast (p, value, kind);
    }
}

static struct constant
parse_unary (struct parser *p)
{
  int kind = p->token.kind;
  enum keyword keyword = p->token.keyword;
  bool is_measure = keyword == KEYWORD_SIZEOF || keyword == KEYWORD_ALIGNOF;
  if (!is_measure && kind != '(' && kind != '+' && kind != '-' && kind != '~'
      && kind != '!')
    return parse_primary (p);

  struct constant value;
  parser_enter (p);
  lexer_advance (p);
  if (is_measure)
    {
      const struct shape *shape = &parse_measured (p)->shape;
      value = integer (p, INTEGER_KIND (size_t),
                       keyword == KEYWORD_SIZEOF ? shape->size : shape->align);
    }
  else if (kind == '(')
    value = parser_at_type (p) ? parse_cast (p) : parse_group (p);
  else
    value = apply_unary (p, kind, parse_unary (p));
  parser_leave (p);
  return value;
}

/* 0 for a token that is no binary operator.  */
static int
precedence (int kind)
{
  static const int levels[][4] = {
    { TOKEN_OR },
    { TOKEN_AND },
    { '|' },
    { '^' },
    { '&' },
    { TOKEN_EQUAL, TOKEN_NOT_EQUAL },
    { '<', '>', TOKEN_LESS_EQUAL, TOKEN_GREATER_EQUAL },
    { TOKEN_SHIFT_LEFT, TOKEN_SHIFT_RIGHT },
    { '+', '-' },
    { '*', '/', '%' },
  };
  for (size_t level = 0; level < COUNT_OF (levels); level++)
    for (size_t i = 0; i < COUNT_OF (levels[level]); i++)
      if (levels[level][i] == kind)
        return (int)level + 1;
  return 0;
}

/* Applies the operators that bind tighter than LEVEL.  */
static struct constant
parse_binary (struct parser *p, int level)
{
  struct constant left = parse_unary (p);
  while (precedence (p->token.kind) > level)
    {
      int operation = p->token.kind;
      bool is_decided = operation == (is_true (left) ? TOKEN_OR : TOKEN_AND);
      lexer_advance (p);
      p->unevaluated += is_decided;
      struct constant right = parse_binary (p, precedence (operation));
      p->unevaluated -= is_decided;
      left = apply (p, operation, left, right);
    }
  return left;
}

static struct constant
parse_branch (struct parser *p, bool is_taken)
{
  parser_enter (p);
  p->unevaluated += !is_taken;
  struct constant value = parse_constant (p);
  p->unevaluated -= !is_taken;
  parser_leave (p);
  return value;
}

struct constant
parse_constant (struct parser *p)
{
  struct constant value = parse_binary (p, 0);
  if (!parser_accept (p, '?'))
    return value;
  struct constant yes = parse_branch (p, is_true (value));
  parser_expect (p, ':');
  struct constant no = parse_branch (p, !is_true (value));
  return constant_cast (p, is_true (value) ? yes : no, common_kind (yes, no));
}

struct constant
parse_integer (struct parser *p)
{
  return need_integer (p, parse_constant (p));
}

size_t
parse_size (struct parser *p, const char *what)
{
  struct constant value = parse_integer (p);
  if (constant_is_negative (value))
    parser_fail (p, "%s is negative", what);
  if (value.bits > MAX_SIZE)
    parser_fail (p, "%s is too large", what);
  return (size_t)value.bits;
}
