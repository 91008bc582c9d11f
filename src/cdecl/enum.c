/* Parses the body of an enum, and picks its integer type.  */

#include "parser.h"

struct range
{
  int64_t least; /* 0 if none is negative */
  uint64_t most; /* 0 if none is positive */
};

/* An enumerator whose type waits for the enum's.  */
struct wide_enumerator
{
  struct wide_enumerator *previous;
  struct symbol *symbol;
};

static bool
holds (struct range range, size_t size, bool is_signed)
{
  uint64_t most = UINT64_MAX >> (64 - size * 8 + is_signed);
  return range.most <= most
         && (range.least == 0
             || (is_signed && ~(uint64_t)range.least <= most));
}

static struct range
widen (struct range range, struct constant value)
{
  if (!constant_is_negative (value))
    range.most = value.bits > range.most ? value.bits : range.most;
  else if ((int64_t)value.bits < range.least)
    range.least = (int64_t)value.bits;
  return range;
}

static bool
kind_holds (const struct parser *p, ffi_cdecl_kind kind, struct range range)
{
  return kind == FFI_CDECL_BOOL ? range.least == 0 && range.most <= 1
                                : holds (range, p->scope->scalars[kind]->size,
                                         kind_is_signed (kind));
}

static bool
fits (const struct parser *p, struct constant value, ffi_cdecl_kind kind)
{
  return kind_holds (p, kind, widen ((struct range){ 0, 0 }, value));
}

/* It has the type of VALUE, or a wider one if it must.  */
static struct constant
successor (struct parser *p, struct constant value)
{
  bool is_negative = constant_is_negative (value);
  struct constant next
      = { .kind = is_negative ? FFI_CDECL_INT64 : FFI_CDECL_UINT64,
          .bits = value.bits + 1 };
  if (next.bits == 0 && !is_negative)
    parser_fail (p, "enumerator does not fit in 64 bits");
  if (fits (p, next, value.kind))
    next.kind = value.kind;
  else if (value.kind == FFI_CDECL_INT32)
    next.kind = FFI_CDECL_INT64;
  return next;
}

/* As in gcc, it is unsigned unless a value is negative.  */
static ffi_cdecl_kind
choose_integer (struct parser *p, struct node *body, struct range range,
                const struct attribute *attributes)
{
  bool is_signed = range.least < 0;
  if (!holds (range, 8, is_signed))
    parser_fail (p, "no integer type holds every enumerator");
  bool is_aligned = false;
  ctype *moded = NULL;
  /* gcc ignores `aligned' here, except that it rules out a later `packed'.  */
  for (const struct attribute *a = attributes; a; a = a->next)
    if (a->kind == ATTRIBUTE_PACKED)
      body->is_packed_enum |= !is_aligned;
    else if (a->kind == ATTRIBUTE_ALIGNED)
      is_aligned = true;
    else if (a->kind == ATTRIBUTE_MODE)
      moded = apply_to_type (
          p, p->scope->scalars[integer_kind (4, !is_signed)], a);
    else
      parser_fail (p, "this attribute does not suit an enum");
  if (moded && moded->size > 8)
    parser_fail (p, "an enum cannot have the type '%s'", SPELL (moded));
  if (moded)
    return moded->kind;
  size_t size = body->is_packed_enum ? 1 : sizeof (int);
  while (!holds (range, size, is_signed))
    size *= 2;
  return integer_kind (size, !is_signed);
}

/* enum-body: enumerator {"," enumerator} [","] "}" attributes
   enumerator: name brackets attributes ["=" constant]
   An enumerator is an int if it fits, and else has the enum's type.  */
int
parse_enum_body (struct parser *p, struct node *body, ctype *type,
                 struct attribute *attributes)
{
  bool is_fixed = body->type.is_complete;
  struct range range = { 0, 0 };
  struct constant value = { .kind = FFI_CDECL_INT32, .bits = UINT64_MAX };
  struct wide_enumerator *wide = NULL;
  size_t count = 0;
  do
    {
      struct name *name = p->in.token.name;
      if (!parser_accept (p, TOKEN_NAME))
        parser_expected (p, "an enumerator");
      parse_brackets (p);
      parse_attributes (p);
      value
          = parser_accept (p, '=') ? parse_integer (p) : successor (p, value);
      range = widen (range, value);
      if (is_fixed || fits (p, value, FFI_CDECL_INT32))
        value.kind = is_fixed ? body->type.kind : FFI_CDECL_INT32;
      if (is_fixed && !kind_holds (p, value.kind, range))
        parser_fail (p, "'%.200s' does not fit in the enum's type",
                     name->text);

      struct symbol symbol = constant_symbol (type, value);
      struct symbol *added = parser_declare (p, name, symbol);
      if (added && type->count)
        parser_fail (p, "attempt to redefine '%s'", SPELL (type));
      if (added && value.kind != FFI_CDECL_INT32)
        {
          struct wide_enumerator *entry
              = scope_scratch (p->scope, sizeof *entry);
          *entry = (struct wide_enumerator){ wide, added };
          wide = entry;
        }
      record_add_constant (p, name, &symbol);
      count++;
    }
  while (parser_accept (p, ',') && p->in.token.kind != '}');

  int line = p->in.token.line;
  parser_expect (p, '}');
  attributes = attributes_join (attributes, parse_attributes (p));
  ffi_cdecl_kind kind = is_fixed ? body->type.kind
                                 : choose_integer (p, body, range, attributes);
  if (!kind_holds (p, kind, range))
    parser_fail (p, "the enum's mode is too small for its enumerators");
  body->type = *p->scope->scalars[kind];
  body->type.is_enum = true;
  body->type.count = count;
  for (; wide; wide = wide->previous)
    wide->symbol->value_kind = (uint8_t)kind;
  return line;
}
