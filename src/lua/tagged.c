/* Parses struct, union and enum specifiers.  */

#include "parser.h"
#include "record.h"
#include "types/metatable.h"

static const char *
member_text (const struct member *member)
{
  return member->name ? member->name->text : "<unnamed>";
}

static void
parse_width (struct parser *p, struct member *member)
{
  const struct shape *shape = &member->type->shape;
  size_t width = parse_size (p, "bit-field width");
  if (shape->kind != KIND_BOOL && !kind_is_integer (shape->kind))
    parser_fail (p, "bit-field '%s' is not an integer", member_text (member));
  /* gcc and clang lay these out differently.  */
  if (shape->align != member->type->plain->shape.align)
    parser_fail (p, "bit-field '%s' of a realigned type is not supported",
                 member_text (member));
  if (width > (shape->kind == KIND_BOOL ? 1 : shape->size * 8))
    parser_fail (p, "bit-field '%s' is wider than its type",
                 member_text (member));
  if (width == 0 && member->name)
    parser_fail (p, "bit-field '%s' has zero width", member_text (member));
  member->is_bitfield = true;
  member->width = (uint8_t)width;
}

struct member_list
{
  struct member *first;
  struct member *last;
};

static void
parse_member (struct parser *p, struct member_list *list,
              const struct specifiers *specifiers, bool has_declarator)
{
  struct declarator declarator
      = { .type = specifiers->type, .attributes = specifiers->attributes };
  if (has_declarator)
    declarator = parse_declarator (p, specifiers, DECLARATOR_NAMED);
  struct member *member = parser_alloc (p, sizeof *member);
  member->name = declarator.name;
  member->type = declarator.type;
  if (!ctype_is_sized (member->type) && member->type->shape.kind != KIND_ARRAY)
    parser_fail (p, "member '%s' has type '%s', whose size is unknown",
                 member_text (member), ctype_push_text (p->L, member->type));
  if (parser_accept (p, ':'))
    {
      parse_width (p, member);
      parse_attributes (p, &declarator.attributes);
    }
  member->align = declarator.attributes.align;
  member->is_packed = declarator.attributes.is_packed;

  if (list->last && !ctype_is_sized (list->last->type))
    parser_fail (p, "flexible array '%s' is not the last member",
                 member_text (list->last));
  *(list->last ? &list->last->next : &list->first) = member;
  list->last = member;
}

static void
add_to_scope (struct parser *p, const struct name *name, struct constant value)
{
  struct scoped_constant *constant
      = state_alloc (p->L, p->state, sizeof *constant);
  *constant = (struct scoped_constant){ *p->scope, name, value };
  *p->scope = constant;
}

static void
parse_member_line (struct parser *p, struct member_list *list)
{
  struct specifiers specifiers = parse_specifiers (p, true);
  if (specifiers.storage && specifiers.storage != KEYWORD_STATIC)
    parser_fail (p, "'%s' is not allowed here",
                 specifiers.storage == KEYWORD_EXTERN ? "extern" : "typedef");
  if (specifiers.storage)
    do
      {
        struct declarator declarator
            = parse_declarator (p, &specifiers, DECLARATOR_NAMED);
        add_to_scope (p, declarator.name, parse_value (p, &declarator));
      }
    while (parser_accept (p, ','));
  else if (p->token.kind != ';')
    do
      parse_member (p, list, &specifiers, p->token.kind != ':');
    while (parser_accept (p, ','));
  else if (specifiers.is_anonymous_record)
    parse_member (p, list, &specifiers, false);
  /* Compilers disagree on whether a named record takes room here.  */
  else if (specifiers.type->tag != TAG_ENUM)
    parser_fail (p, "member of type '%s' has no name",
                 ctype_push_text (p->L, specifiers.type));
  parser_expect (p, ';');
}

/* Reads the closing brace and its attributes.  Returns the brace's line.  */
static int
parse_closing (struct parser *p, struct attributes *attributes)
{
  int line = p->token.line;
  parser_expect (p, '}');
  parse_attributes (p, attributes);
  return line;
}

static void
parse_record_body (struct parser *p, struct ctype *type,
                   struct attributes attributes)
{
  struct member_list list = { NULL, NULL };
  struct scoped_constant *constants = NULL, **outer = p->scope;
  p->scope = &constants;
  while (p->token.kind != '}' && p->token.kind != TOKEN_END)
    if (!parser_accept (p, ';') && !parse_static_assert (p))
      parse_member_line (p, &list);
  p->scope = outer;
  int line = parse_closing (p, &attributes);

  const char *problem
      = type->tag == TAG_UNION && list.last
                && !ctype_is_sized (list.last->type)
            ? "a union cannot hold a flexible array"
            : record_define (p->L, type, list.first, attributes.is_packed,
                             attributes.align);
  if (problem)
    {
      p->token.line = line;
      parser_fail (p, "%s", problem);
    }
  type->shape.record->constants = constants;
  parser_check_depth (p, type->shape.depth);
  metatable_refresh (p->L, type);
}

struct range
{
  int64_t least; /* 0 if none is negative */
  uint64_t most; /* 0 if none is positive */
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

struct enumerator
{
  struct enumerator *previous;
  struct name *name;
};

static struct constant
successor (struct parser *p, struct constant value)
{
  bool is_negative = constant_is_negative (value);
  if (++value.bits == 0 && !is_negative)
    parser_fail (p, "enumerator does not fit in 64 bits");
  value.kind = is_negative ? KIND_INT64 : KIND_UINT64;
  return value;
}

/* As in gcc: an enumerator is an int if it fits, else of the enum's type,
   which is unsigned unless a value is negative.  */
static void
parse_enum_body (struct parser *p, struct ctype *type,
                 struct attributes attributes)
{
  struct range range = { 0, 0 };
  struct constant value = { .kind = KIND_INT32, .bits = UINT64_MAX };
  struct enumerator *wide = NULL;
  do
    {
      struct name *name = p->token.name;
      if (!parser_accept (p, TOKEN_NAME))
        parser_expected (p, "an enumerator");
      parse_attributes (p, &(struct attributes){ 0 });
      value
          = parser_accept (p, '=') ? parse_integer (p) : successor (p, value);
      range = widen (range, value);
      if (holds (widen ((struct range){ 0, 0 }, value), 4, true))
        value.kind = KIND_INT32;
      else
        {
          struct enumerator *enumerator = parser_alloc (p, sizeof *enumerator);
          *enumerator = (struct enumerator){ wide, name };
          wide = enumerator;
        }
      parser_declare (p, name,
                      (struct symbol){ .kind = SYMBOL_CONSTANT,
                                       .type = type,
                                       .value = value });
      if (p->scope)
        add_to_scope (p, name, value);
    }
  while (parser_accept (p, ',') && p->token.kind != '}');

  bool is_signed = range.least < 0;
  if (!holds (range, 8, is_signed))
    parser_fail (p, "no integer type holds every enumerator");
  parse_closing (p, &attributes);
  if (attributes.align || attributes.integer_size)
    parser_fail (p, "only 'packed' is supported on an enum");
  size_t size = attributes.is_packed ? 1 : sizeof (int);
  while (!holds (range, size, is_signed))
    size *= 2;
  ctype_reshape (type,
                 p->state->scalars[integer_kind (size, !is_signed)]->shape);
  for (; wide; wide = wide->previous)
    wide->name->symbol.value.kind = type->shape.kind;
}

static struct ctype *
find_or_add_tag (struct parser *p, enum tag tag, struct name *name)
{
  if (!name->tag)
    {
      /* Outside cdef, a tag that is new is most likely misspelled.  */
      if (p->type_text && p->token.kind != '{')
        parser_fail (p, "undeclared tag '%s'", name->text);
      parser_save_name (p, name);
      name->tag = ctype_tagged (p->L, p->state, tag, name);
    }
  if (name->tag->tag != tag)
    parser_fail (p, "'%s' is already declared as '%s'", name->text,
                 ctype_push_text (p->L, name->tag));
  return name->tag;
}

void
parse_tagged (struct parser *p, struct specifiers *specifiers)
{
  enum tag tag = p->token.keyword == KEYWORD_STRUCT  ? TAG_STRUCT
                 : p->token.keyword == KEYWORD_UNION ? TAG_UNION
                                                     : TAG_ENUM;
  struct attributes attributes = { 0 };
  lexer_advance (p);
  parse_attributes (p, &attributes);

  struct ctype *type;
  if (p->token.kind == '{')
    type = ctype_tagged (p->L, p->state, tag, NULL);
  else if (p->token.kind == TOKEN_NAME)
    {
      struct name *name = p->token.name;
      lexer_advance (p);
      type = find_or_add_tag (p, tag, name);
    }
  else
    parser_expected (p, "a tag or '{'");
  specifiers->type = type;
  specifiers->is_anonymous_record = !type->name && tag != TAG_ENUM;
  if (p->token.kind != '{')
    return;

  if (type->shape.is_complete || type->is_being_defined)
    parser_fail (p, "attempt to redefine '%s'", ctype_push_text (p->L, type));
  parser_save_type (p, type);
  type->is_being_defined = true;
  parser_enter (p);
  lexer_advance (p);
  (tag == TAG_ENUM ? parse_enum_body : parse_record_body) (p, type,
                                                           attributes);
  parser_leave (p);
  type->is_being_defined = false;
}
