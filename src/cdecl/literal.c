/* The values and types of number and character literals.  */

#include "parser.h"

#include <locale.h>
#include <stdlib.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

enum
{
  NOT_A_DIGIT = 16
};

static unsigned
digit_value (char c)
{
  if (c >= '0' && c <= '9')
    return (unsigned)(c - '0');
  c |= 0x20;
  return c >= 'a' && c <= 'f' ? (unsigned)(c - 'a' + 10) : NOT_A_DIGIT;
}

static _Noreturn void
reject_literal (struct parser *p, const char *problem)
{
  parser_fail (p, "%s: %.*s", problem, quoted_length (p), p->in.token.start);
}

/* As strtod, but the point is a point in any locale.  */
static long double
read_real (struct parser *p, const char *text, ffi_cdecl_kind kind, char **end)
{
  locale_t plain = newlocale (LC_ALL_MASK, "C", (locale_t)0);
  if (!plain)
    scope_out_of_memory (p->scope);
  locale_t own = uselocale (plain);
  long double value = kind == FFI_CDECL_FLOAT    ? strtof (text, end)
                      : kind == FFI_CDECL_DOUBLE ? strtod (text, end)
                                                 : strtold (text, end);
  uselocale (own);
  freelocale (plain);
  return value;
}

static struct constant
real_literal (struct parser *p)
{
  char suffix = p->in.cursor[-1] | 0x20;
  ffi_cdecl_kind kind = suffix == 'f'   ? FFI_CDECL_FLOAT
                        : suffix == 'l' ? FFI_CDECL_LONG_DOUBLE
                                        : FFI_CDECL_DOUBLE;
  struct arena mark = p->scope->scratch;
  const char *c = p->in.token.start;
  char *text = scope_scratch (p->scope, (size_t)(p->in.cursor - c) + 1), *end;
  for (end = text; c < p->in.cursor; c++)
    if (*c != '\'')
      *end++ = *c;
  long double value = read_real (p, text, kind, &end);
  if (strlen (end) != (kind != FFI_CDECL_DOUBLE))
    reject_literal (p, "malformed number");
  arena_release (&p->scope->scratch, mark);
  return (struct constant){ .kind = kind, .real = value };
}

/* The first type that holds VALUE, among those that its SUFFIX allows.  */
static ffi_cdecl_kind
integer_literal_kind (struct parser *p, uint64_t value, const char *suffix,
                      bool is_decimal)
{
  bool is_unsigned = false;
  size_t size = 0;
  for (; suffix < p->in.cursor; suffix++)
    if ((*suffix | 0x20) == 'u' && !is_unsigned)
      is_unsigned = true;
    else if ((*suffix | 0x20) == 'l' && !size)
      {
        bool is_doubled = suffix[1] == suffix[0];
        size = is_doubled ? sizeof (long long) : sizeof (long);
        suffix += is_doubled;
      }
    else
      reject_literal (p, "malformed number");

  if (size < 8 && value <= INT32_MAX)
    return integer_kind (4, is_unsigned);
  if (size < 8 && value <= UINT32_MAX && (is_unsigned || !is_decimal))
    return FFI_CDECL_UINT32;
  return integer_kind (8, is_unsigned || value > INT64_MAX);
}

struct constant
literal_number (struct parser *p)
{
  const char *c = p->in.token.start;
  unsigned base = 10;
  if (c[0] == '0')
    base = (c[1] | 0x20) == 'x' ? 16 : (c[1] | 0x20) == 'b' ? 2 : 8;
  for (const char *mark = c; mark < p->in.cursor; mark++)
    if (*mark == '.' || (*mark | 0x20) == (base == 16 ? 'p' : 'e'))
      return real_literal (p);

  if (base == 16 || base == 2)
    c += 2;
  if (digit_value (*c) >= base)
    reject_literal (p, "malformed number");
  uint64_t value = 0;
  for (; digit_value (*c) < base;
       c += 1 + (c[1] == '\'' && digit_value (c[2]) < base))
    if (__builtin_mul_overflow (value, base, &value)
        || __builtin_add_overflow (value, digit_value (*c), &value))
      reject_literal (p, "integer does not fit in 64 bits");
  return (struct constant){ .kind
                            = integer_literal_kind (p, value, c, base == 10),
                            .bits = value };
}

/* Reads one character or escape at *TEXT, no larger than LIMIT.  */
static uint32_t
read_character (struct parser *p, const char **text, uint32_t limit)
{
  static const char escapes[] = "abefnrtv\\'\"?";
  static const char meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
  const char *c = *text;
  uint64_t value = 0;
  if ((unsigned char)*c >= 0x80)
    reject_literal (p, "non-ASCII character literal");
  if (*c != '\\')
    value = (unsigned char)*c++;
  else if (strchr (escapes, *++c))
    value = (unsigned char)meanings[strchr (escapes, *c++) - escapes];
  else
    {
      unsigned base = *c == 'x' ? 16 : 8;
      const char *first = c += base == 16;
      for (; digit_value (*c) < base && (base == 16 || c < first + 3)
             && value <= limit;
           c++)
        value = value * base + digit_value (*c);
      if (c == first || value > limit)
        reject_literal (p, "bad escape sequence");
    }
  *text = c;
  return (uint32_t)value;
}

size_t
literal_string_length (struct parser *p)
{
  size_t length = 0;
  for (const char *c = p->in.token.start + 1; c < p->in.cursor - 1; length++)
    if (*c == '\\')
      read_character (p, &c, UCHAR_MAX);
    else
      c++;
  return length;
}

struct constant
literal_character (struct parser *p)
{
  const char *start = p->in.token.start, *c = strchr (start, '\'') + 1;
  bool has_prefix = *start != '\'';
  ffi_cdecl_kind kind = !has_prefix       ? INTEGER_KIND (char)
                        : *start == 'L'   ? INTEGER_KIND (wchar_t)
                        : *start == 'U'   ? FFI_CDECL_UINT32
                        : start[1] == '8' ? FFI_CDECL_UINT8
                                          : FFI_CDECL_UINT16;
  uint32_t limit = UINT32_MAX >> (32 - 8 * p->scope->scalars[kind]->size);
  struct constant value = { .kind = FFI_CDECL_UINT64 };
  int count = 0;
  for (; c < p->in.cursor - 1; count++)
    value.bits = value.bits << 8 | read_character (p, &c, limit);
  if (count == 0 || count > (has_prefix ? 1 : 4))
    reject_literal (p, "malformed character literal");
  if (count == 1)
    value = constant_cast (p, value, kind);
  return has_prefix ? value : constant_cast (p, value, FFI_CDECL_INT32);
}
