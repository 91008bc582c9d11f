/* Arithmetic on constants, with C's types and conversions.  */

#include "parser.h"

static unsigned
width_of (const struct parser *p, ffi_cdecl_kind kind)
{
  return (unsigned)p->scope->scalars[kind]->size * 8;
}

static struct constant
truth (bool value)
{
  return (struct constant){ .kind = FFI_CDECL_INT32, .bits = value };
}

/* An operation with no value is an error only where its value counts.  */
static struct constant
undefined (struct parser *p, ffi_cdecl_kind kind, const char *problem)
{
  if (!p->unevaluated)
    parser_fail (p, "%s in a constant expression", problem);
  return (struct constant){ .kind = kind };
}

static struct constant
integer (const struct parser *p, ffi_cdecl_kind kind, uint64_t bits)
{
  uint64_t sign = (uint64_t)1 << (width_of (p, kind) - 1) % 64;
  bits &= sign | (sign - 1);
  return (struct constant){
    .kind = kind, .bits = kind_is_signed (kind) ? (bits ^ sign) - sign : bits
  };
}

static struct constant
real (ffi_cdecl_kind kind, long double value)
{
  /* On i386, gcc may round only what it stores.  */
  volatile float as_float = (float)value;
  volatile double as_double = (double)value;
  return (struct constant){ .kind = kind,
                            .real = kind == FFI_CDECL_FLOAT    ? as_float
                                    : kind == FFI_CDECL_DOUBLE ? as_double
                                                               : value };
}

/* A result that was first rounded to a long double could be off by a bit.  */
#define REAL_RESULT(a, op, b)                                                 \
  real ((a).kind, (a).kind == FFI_CDECL_LONG_DOUBLE                           \
                      ? (a).real op (b).real                                  \
                      : (double)(a).real op (double) (b).real)

struct constant
constant_cast (struct parser *p, struct constant value, ffi_cdecl_kind kind)
{
  if (kind == FFI_CDECL_BOOL)
    return (struct constant){ .kind = kind, .bits = constant_is_true (value) };
  if (kind_is_real (kind))
    {
      if (kind_is_real (value.kind))
        return real (kind, value.real);
      return real (kind, constant_is_negative (value)
                             ? (long double)(int64_t)value.bits
                             : (long double)value.bits);
    }
  if (!kind_is_real (value.kind))
    return integer (p, kind, value.bits);
  if (!(value.real >= -0x1p63 && value.real < 0x1p64))
    return undefined (p, kind, "overflow");
  return integer (p, kind,
                  value.real < 0 ? (uint64_t)(int64_t)value.real
                                 : (uint64_t)value.real);
}

static ffi_cdecl_kind
promoted (ffi_cdecl_kind kind)
{
  return kind < FFI_CDECL_INT32 ? FFI_CDECL_INT32 : kind;
}

/* The kinds are in the order of the usual arithmetic conversions.  */
ffi_cdecl_kind
constant_common_kind (struct constant a, struct constant b)
{
  return promoted (a.kind > b.kind ? a.kind : b.kind);
}

struct constant
constant_need_integer (struct parser *p, struct constant value)
{
  if (kind_is_real (value.kind))
    parser_fail (p, "expected an integer, not a floating-point number");
  return value;
}

static struct constant
shift (struct parser *p, int operation, struct constant a, struct constant b)
{
  ffi_cdecl_kind kind = promoted (constant_need_integer (p, a).kind);
  if (constant_need_integer (p, b).bits >= width_of (p, kind))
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
  if (constant_need_integer (p, b).bits == 0)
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

struct constant
constant_binary (struct parser *p, int operation, struct constant a,
                 struct constant b)
{
  if (operation == TOKEN_SHIFT_LEFT || operation == TOKEN_SHIFT_RIGHT)
    return shift (p, operation, a, b);
  ffi_cdecl_kind kind = constant_common_kind (a, b);
  a = constant_cast (p, a, kind);
  b = constant_cast (p, b, kind);
  bool is_real = kind_is_real (kind);
  bool is_equal = is_real ? a.real == b.real : a.bits == b.bits;
  switch (operation)
    {
    case '+':
      return is_real ? REAL_RESULT (a, +, b)
                     : integer (p, kind, a.bits + b.bits);
    case '-':
      return is_real ? REAL_RESULT (a, -, b)
                     : integer (p, kind, a.bits - b.bits);
    case '*':
      return is_real ? REAL_RESULT (a, *, b)
                     : integer (p, kind, a.bits * b.bits);
    case '/':
      return is_real ? REAL_RESULT (a, /, b) : divide (p, operation, a, b);
    case '%':
      return divide (p, operation, a, b);
    case '&':
      return integer (p, kind, constant_need_integer (p, a).bits & b.bits);
    case '|':
      return integer (p, kind, constant_need_integer (p, a).bits | b.bits);
    case '^':
      return integer (p, kind, constant_need_integer (p, a).bits ^ b.bits);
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
      return truth (constant_is_true (a) && constant_is_true (b));
    default:
      return truth (constant_is_true (a) || constant_is_true (b));
    }
}

struct constant
constant_unary (struct parser *p, int operation, struct constant value)
{
  ffi_cdecl_kind kind = promoted (value.kind);
  switch (operation)
    {
    case '-':
      return kind_is_real (kind) ? real (kind, -value.real)
                                 : integer (p, kind, -value.bits);
    case '~':
      return integer (p, kind, ~constant_need_integer (p, value).bits);
    case '!':
      return truth (!constant_is_true (value));
    default:
      return constant_cast (p, value, kind);
    }
}
