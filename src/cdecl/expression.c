/* Parses constant expressions, and the operands of sizeof and typeof.  */

#include "parser.h"

#include <math.h>

enum
{
  PRECEDENCE_CONDITIONAL = 1,
  PRECEDENCE_UNARY = 12
};

struct operand
{
  ctype *type;
  struct constant value;      /* of a number; else an address, as a size_t */
  bool is_object;             /* it lies at that address */
  const struct name *unknown; /* the variable or function that it needs */
  size_t alignment;           /* of a member, else 0 */
  int precedence;             /* of its loosest operator outside parentheses */
  const struct name *macro;   /* if that operator is in a macro's text */
};

static struct operand parse_expression (struct parser *p);
static struct operand parse_unary (struct parser *p);

static struct operand
number (const struct parser *p, struct constant value)
{
  return (struct operand){ .type = p->scope->scalars[value.kind],
                           .value = value };
}

static struct constant
size_constant (struct parser *p, uint64_t size)
{
  return constant_cast (
      p, (struct constant){ .kind = FFI_CDECL_UINT64, .bits = size },
      INTEGER_KIND (size_t));
}

static struct operand
object_at (struct parser *p, ctype *type, uint64_t address,
           const struct name *unknown)
{
  return (struct operand){ .type = type,
                           .value = size_constant (p, address),
                           .is_object = true,
                           .unknown = unknown };
}

static _Noreturn void
reject_name (struct parser *p, const struct name *name)
{
  parser_fail (p,
               "'%.200s' is not a declared constant (macros are not expanded)",
               name->text);
}

static struct constant
value_of (struct parser *p, struct operand operand)
{
  if (operand.unknown && !p->unevaluated)
    reject_name (p, operand.unknown);
  if (!kind_is_number (operand.type->kind)
      || (operand.is_object && !p->unevaluated))
    parser_fail (p, "a value of type '%s' is not supported in a constant",
                 SPELL (operand.type));
  return operand.is_object ? (struct constant){ .kind = operand.type->kind }
                           : operand.value;
}

/* A macro is kept as a value, which is wrong where its text would have mixed
   with an operator of PRECEDENCE.  */
static void
check_macro (struct parser *p, struct operand operand, int precedence)
{
  if (operand.macro && operand.precedence < precedence)
    parser_fail (p, "'#define %.200s' needs parentheses to be used here",
                 operand.macro->text);
}

/* What OPERAND points at, or its first element.  */
static struct operand
dereference (struct parser *p, struct operand operand)
{
  ffi_cdecl_kind kind = operand.type->kind;
  if (kind != FFI_CDECL_POINTER && kind != FFI_CDECL_ARRAY)
    parser_fail (p, "'%s' is not a pointer", SPELL (operand.type));
  if (kind == FFI_CDECL_POINTER && operand.is_object && !p->unevaluated)
    parser_fail (p, "a constant cannot read a pointer");
  return object_at (p, operand.type->target, operand.value.bits,
                    operand.unknown);
}

/* member: name  */
static struct operand
parse_member_name (struct parser *p, struct operand record)
{
  ffi_cdecl_member member;
  if (p->in.token.kind != TOKEN_NAME)
    parser_expected (p, "a member");
  if (!member_find (record.type, p->in.token.name, &member))
    parser_fail (p, "'%s' has no member named '%.200s'", SPELL (record.type),
                 p->in.token.name->text);
  if (member.is_bitfield)
    parser_fail (p, "bit-field '%.200s' has no size or offset", member.name);
  lexer_advance (p);
  struct operand result = object_at (
      p, member.type, record.value.bits + member.offset, record.unknown);
  result.alignment = member.alignment;
  return result;
}

/* suffixes: {"." member | "->" member | "[" constant "]"}  */
static struct operand
parse_suffixes (struct parser *p, struct operand operand)
{
  for (;;)
    if (parser_accept (p, '.'))
      operand = parse_member_name (p, operand);
    else if (parser_accept (p, TOKEN_ARROW))
      operand = parse_member_name (p, dereference (p, operand));
    else if (parser_accept (p, '['))
      {
        operand = dereference (p, operand);
        parser_enter (p);
        operand.value = size_constant (
            p,
            operand.value.bits + parse_integer (p).bits * operand.type->size);
        parser_leave (p);
        parser_expect (p, ']');
      }
    else
      return operand;
}

/* offsetof: "(" type-name "," member suffixes ")"  */
static struct operand
parse_offsetof (struct parser *p)
{
  parser_expect (p, '(');
  struct operand record = object_at (p, parse_type_name (p), 0, NULL);
  parser_expect (p, ',');
  struct operand member = parse_suffixes (p, parse_member_name (p, record));
  parser_expect (p, ')');
  return number (p, member.value);
}

static struct operand
named_operand (struct parser *p, const struct name *name)
{
  const struct symbol *symbol = name->symbol;
  if (!symbol || symbol->base.role == FFI_CDECL_IS_TYPEDEF)
    reject_name (p, name);
  if (symbol->base.role != FFI_CDECL_IS_CONSTANT)
    return object_at (p, symbol->base.type, 0, name);
  struct operand operand
      = number (p, (struct constant){ (ffi_cdecl_kind)symbol->value_kind,
                                      (uint64_t)symbol->base.integer,
                                      symbol->base.long_real });
  operand.precedence = symbol->precedence;
  operand.macro = symbol->precedence ? name : NULL;
  return operand;
}

/* built-in: name "(" ['""'] ")"
   These are what <math.h> makes of INFINITY, HUGE_VAL and NAN.  */
static struct operand
parse_built_in (struct parser *p)
{
  static const char *const stems[]
      = { "__builtin_nan", "__builtin_inf", "__builtin_huge_val" };
  const char *name = p->in.token.name->text;
  for (size_t i = 0; i < COUNT_OF (stems); i++)
    {
      if (strncmp (name, stems[i], strlen (stems[i])) != 0)
        continue;
      const char *suffix = name + strlen (stems[i]);
      if (*suffix && (suffix[1] || !strchr ("fl", *suffix)))
        break;
      lexer_advance (p);
      parser_expect (p, '(');
      if (i == 0 && strncmp (p->in.token.start, "\"\"", 2) == 0)
        lexer_advance (p);
      parser_expect (p, ')');
      return number (
          p, (struct constant){ .kind = *suffix == 'f' ? FFI_CDECL_FLOAT
                                        : *suffix      ? FFI_CDECL_LONG_DOUBLE
                                                       : FFI_CDECL_DOUBLE,
                                .real = i == 0 ? NAN : INFINITY });
    }
  parser_fail (p, "'%.200s' is not supported in a constant", name);
}

static bool
is_built_in (const struct name *name)
{
  return !name->symbol
         && (strncmp (name->text, "__builtin_", 10) == 0
             || strcmp (name->text, "_Generic") == 0);
}

/* primary: number | name | built-in | "nullptr" | string {string}  */
static struct operand
parse_primary (struct parser *p)
{
  const struct token *token = &p->in.token;
  if (token->kind == TOKEN_STRING)
    {
      size_t size = 1;
      for (; token->kind == TOKEN_STRING; lexer_advance (p))
        size += literal_string_length (p);
      ctype *letter = p->scope->scalars[INTEGER_KIND (char)];
      return object_at (p, type_array (p->scope, letter, size), 0,
                        name_intern (p->scope, "\"...\"", 5));
    }
  if (is_soft_keyword (token, KEYWORD_NULLPTR))
    {
      lexer_advance (p);
      return (struct operand){
        .type = type_pointer (p->scope, p->scope->scalars[FFI_CDECL_VOID]),
        .value = size_constant (p, 0)
      };
    }
  if (token->kind == TOKEN_NAME && is_built_in (token->name))
    return parse_built_in (p);
  if (token->kind == TOKEN_NAME && *p->in.cursor == '"')
    parser_fail (p, "a string with a prefix is not supported in a constant");
  if (token->kind != TOKEN_NAME && token->kind != TOKEN_NUMBER)
    parser_expected (p, "a constant");
  struct operand operand = token->kind == TOKEN_NAME
                               ? named_operand (p, token->name)
                               : number (p, token->value);
  lexer_advance (p);
  return operand;
}

/* group: expression ")" suffixes  */
static struct operand
parse_group (struct parser *p)
{
  struct operand operand = parse_expression (p);
  parser_expect (p, ')');
  operand.precedence = 0;
  operand.macro = NULL;
  return parse_suffixes (p, operand);
}

/* operand: unary, after an operator that binds tighter than any in a macro */
static struct operand
parse_operand (struct parser *p)
{
  struct operand operand = parse_unary (p);
  check_macro (p, operand, PRECEDENCE_UNARY);
  return operand;
}

/* cast: type-name ")" operand  */
static struct operand
parse_cast (struct parser *p)
{
  ctype *type = parse_type_name (p);
  parser_expect (p, ')');
  bool is_pointer = type->kind == FFI_CDECL_POINTER;
  if (!is_pointer && !kind_is_number (type->kind))
    parser_fail (p, "a cast to '%s' is not supported in a constant",
                 SPELL (type));
  struct operand operand = parse_operand (p);
  /* The old way to write offsetof casts an address.  */
  if (operand.type->kind
          == (operand.is_object ? FFI_CDECL_ARRAY : FFI_CDECL_POINTER)
      || (operand.type->kind == FFI_CDECL_POINTER && p->unevaluated))
    operand = (struct operand){ .type = p->scope->scalars[operand.value.kind],
                                .value = operand.value,
                                .unknown = operand.unknown };
  return (struct operand){
    .type = type->plain,
    .value = constant_cast (p, value_of (p, operand),
                            is_pointer ? INTEGER_KIND (size_t) : type->kind)
  };
}

/* measured: "(" type-name ")" | operand  */
static struct operand
parse_measured (struct parser *p, bool *is_type)
{
  struct operand operand;
  bool is_grouped = parser_accept (p, '(');
  *is_type = is_grouped && parser_at_type (p);
  if (*is_type)
    {
      operand = (struct operand){ .type = parse_type_name (p) };
      parser_expect (p, ')');
      return operand;
    }
  p->unevaluated++;
  operand = is_grouped ? parse_group (p) : parse_operand (p);
  p->unevaluated--;
  return operand;
}

/* typeof: "typeof" measured  */
ctype *
parse_typeof (struct parser *p)
{
  bool is_type;
  parser_enter (p);
  lexer_advance (p);
  if (p->in.token.kind != '(')
    parser_expected (p, "'('");
  ctype *type = parse_measured (p, &is_type).type;
  parser_leave (p);
  return type;
}

size_t
least_alignment (ctype *type)
{
  return node_of (type)->is_user_aligned
             ? type->alignment
             : smaller (type->alignment, target_biggest_alignment ());
}

/* measure: ("sizeof" | "_Alignof" | "__alignof__") measured  */
static struct operand
parse_measure (struct parser *p, enum keyword keyword)
{
  bool is_type;
  struct operand operand = parse_measured (p, &is_type);
  ctype *type = operand.type;
  if (!type_is_sized (type))
    parser_fail (p, "the size of '%s' is unknown", SPELL (type));
  size_t result = keyword == KEYWORD_SIZEOF ? type->size
                  : keyword == KEYWORD_ALIGNOF && is_type
                      ? least_alignment (type)
                  : operand.alignment ? operand.alignment
                                      : target_preferred_alignment (type);
  return number (p, size_constant (p, result));
}

static struct operand
address_of (struct parser *p, struct operand operand)
{
  if (!operand.is_object)
    parser_fail (p, "a constant has no address");
  parser_check_depth (p, node_of (operand.type)->depth + 1);
  return (struct operand){ .type = type_pointer (p->scope, operand.type),
                           .value = operand.value,
                           .unknown = operand.unknown };
}

/* unary: primary suffixes | "(" (cast | group) | measure
        | "__builtin_offsetof" offsetof | "__extension__" unary
        | ("+" | "-" | "~" | "!" | "*" | "&") operand  */
static struct operand
parse_unary (struct parser *p)
{
  int kind = p->in.token.kind;
  enum keyword keyword = p->in.token.keyword;
  bool is_measure
      = keyword >= KEYWORD_SIZEOF && keyword <= KEYWORD_GNU_ALIGNOF;
  if (!is_measure && keyword != KEYWORD_OFFSETOF
      && keyword != KEYWORD_EXTENSION
      && (kind >= TOKEN_END || !strchr ("(+-~!*&", kind)))
    return parse_suffixes (p, parse_primary (p));

  struct operand result;
  parser_enter (p);
  lexer_advance (p);
  if (is_measure)
    result = parse_measure (p, keyword);
  else if (keyword)
    result
        = keyword == KEYWORD_OFFSETOF ? parse_offsetof (p) : parse_unary (p);
  else if (kind == '(')
    result = parser_at_type (p) ? parse_cast (p) : parse_group (p);
  else if (kind == '*' || kind == '&')
    result = (kind == '*' ? dereference : address_of) (p, parse_operand (p));
  else
    result = number (
        p, constant_unary (p, kind, value_of (p, parse_operand (p))));
  parser_leave (p);
  return result;
}

/* 0 for a token that is no binary operator.  */
static int
precedence_of (int kind)
{
  static const uint8_t levels[TOKEN_OR + 1] = {
    [TOKEN_OR] = 2,
    [TOKEN_AND] = 3,
    ['|'] = 4,
    ['^'] = 5,
    ['&'] = 6,
    [TOKEN_EQUAL] = 7,
    [TOKEN_NOT_EQUAL] = 7,
    ['<'] = 8,
    ['>'] = 8,
    [TOKEN_LESS_EQUAL] = 8,
    [TOKEN_GREATER_EQUAL] = 8,
    [TOKEN_SHIFT_LEFT] = 9,
    [TOKEN_SHIFT_RIGHT] = 9,
    ['+'] = 10,
    ['-'] = 10,
    ['*'] = 11,
    ['/'] = 11,
    ['%'] = 11,
  };
  return levels[kind];
}

/* binary: unary {operator unary}, with operators that bind tighter than LEVEL
 */
static struct operand
parse_binary (struct parser *p, int level)
{
  struct operand left = parse_unary (p);
  for (int precedence;
       (precedence = precedence_of (p->in.token.kind)) > level;)
    {
      int operation = p->in.token.kind;
      check_macro (p, left, precedence);
      struct constant a = value_of (p, left);
      bool is_decided
          = operation == (constant_is_true (a) ? TOKEN_OR : TOKEN_AND);
      lexer_advance (p);
      p->unevaluated += is_decided;
      struct operand right = parse_binary (p, precedence);
      struct constant b = value_of (p, right);
      p->unevaluated -= is_decided;
      bool associates = operation == '+' || precedence <= precedence_of ('&');
      check_macro (p, right, precedence + !associates);
      left = number (p, constant_binary (p, operation, a, b));
      left.precedence = precedence;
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

/* expression: binary ["?" expression ":" expression]  */
static struct operand
parse_expression (struct parser *p)
{
  struct operand operand = parse_binary (p, PRECEDENCE_CONDITIONAL);
  if (!parser_accept (p, '?'))
    return operand;
  check_macro (p, operand, PRECEDENCE_CONDITIONAL + 1);
  bool is_true = constant_is_true (value_of (p, operand));
  struct constant yes = parse_branch (p, is_true);
  parser_expect (p, ':');
  struct constant no = parse_branch (p, !is_true);
  operand = number (p, constant_cast (p, is_true ? yes : no,
                                      constant_common_kind (yes, no)));
  operand.precedence = PRECEDENCE_CONDITIONAL;
  return operand;
}

/* constant: expression, whose value is a number known now  */
struct constant
parse_constant (struct parser *p)
{
  return value_of (p, parse_expression (p));
}

struct symbol
parse_macro_value (struct parser *p)
{
  struct operand operand = parse_expression (p);
  struct constant value = value_of (p, operand);
  struct symbol symbol
      = constant_symbol (p->scope->scalars[value.kind], value);
  symbol.precedence = (uint8_t)operand.precedence;
  return symbol;
}

struct constant
parse_integer (struct parser *p)
{
  return constant_need_integer (p, parse_constant (p));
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
