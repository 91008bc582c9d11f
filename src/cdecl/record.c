/* Parses the body of a struct or union.  */

#include "parser.h"

enum
{
  /* Counting those of anonymous members, which can double at each level.  */
  MAX_MEMBERS = 1 << 20
};

struct listed_member
{
  struct listed_member *previous;
  ffi_cdecl_member member;
};

struct listed_constant
{
  struct listed_constant *previous;
  ffi_cdecl_symbol constant;
};

/* What has been read so far, newest first.  */
struct body
{
  ffi_cdecl_type *type; /* has the counts */
  struct listed_member *members;
  struct listed_constant *constants;
};

static const char *
member_text (const char *name)
{
  return name ? name : "<unnamed>";
}

static void
check_bitfield (struct parser *p, const struct declarator *d, const char *name)
{
  ffi_cdecl_kind kind = d->type->kind;
  const char *problem = NULL;
  if (kind != FFI_CDECL_BOOL && !kind_is_integer (kind)
      && !kind_is_int128 (kind))
    problem = "is not an integer";
  else if (d->width > (kind == FFI_CDECL_BOOL ? 1 : d->type->size * 8))
    problem = "is wider than its type";
  else if (d->width == 0 && name)
    problem = "has zero width";
  if (problem)
    parser_fail (p, "bit-field '%.200s' %s", member_text (name), problem);
}

static void
add_member (struct parser *p, const struct declarator *d)
{
  struct body *body = p->record;
  const char *name = d->name ? d->name->text : NULL;
  if (!type_is_sized (d->type) && d->type->kind != FFI_CDECL_ARRAY)
    parser_fail (p, "member '%.200s' has type '%s', whose size is unknown",
                 member_text (name), SPELL (d->type));
  if (!type_is_sized (d->type) && body->type->kind == FFI_CDECL_UNION)
    parser_fail (p, "a union cannot hold a flexible array");
  if (body->members && !type_is_sized (body->members->member.type))
    parser_fail (p, "flexible array '%.200s' is not the last member",
                 member_text (body->members->member.name));
  if (d->is_bitfield)
    check_bitfield (p, d, name);
  struct listed_member *listed = scope_scratch (p->scope, sizeof *listed);
  *listed = (struct listed_member){ body->members,
                                    { .type = d->type,
                                      .name = name,
                                      .alignment = (unsigned)d->alignment,
                                      .is_packed = d->is_packed,
                                      .is_bitfield = d->is_bitfield,
                                      .width = (uint8_t)d->width } };
  body->members = listed;
  body->type->count++;
}

void
record_add_constant (struct parser *p, const struct name *name,
                     const struct symbol *symbol)
{
  struct body *body = p->record;
  if (!body)
    return;
  struct listed_constant *listed = scope_scratch (p->scope, sizeof *listed);
  *listed = (struct listed_constant){ body->constants, symbol->base };
  listed->constant.name = name->text;
  body->constants = listed;
  body->type->constant_count++;
}

/* A struct or union that has no declarator lends its members to the outer one.
   That a typedef's name may is from Microsoft's C, and gcc -fms-extensions. */
static void
add_anonymous (struct parser *p, const struct specifiers *specifiers)
{
  ctype *type = specifiers->type;
  if (type->is_enum)
    return;
  /* Compilers disagree on whether `struct tag;' takes room.  */
  if (!kind_is_record (type->kind) || specifiers->has_tag)
    parser_fail (p, "member of type '%s' has no name", SPELL (type));
  struct declarator d = { .type = type };
  for (const struct attribute *a = specifiers->attributes; a; a = a->next)
    if (a->kind == ATTRIBUTE_ALIGNAS)
      d.alignment = larger (d.alignment, a->value);
  add_member (p, &d);
}

/* member-line: specifiers [declarator {"," declarator}] ";"
              | "static" specifiers declarator value {"," declarator value} ";"
 */
static void
parse_member_line (struct parser *p)
{
  struct specifiers specifiers = parse_specifiers (p, true);
  if (specifiers.storage && specifiers.storage != KEYWORD_STATIC)
    parser_fail (p, "'%s' is not allowed here",
                 specifiers.storage == KEYWORD_EXTERN ? "extern" : "typedef");
  if (!specifiers.storage && p->in.token.kind == ';')
    add_anonymous (p, &specifiers);
  else
    do
      {
        struct declarator d
            = parse_declarator (p, &specifiers, DECLARATOR_MEMBER);
        if (!specifiers.storage)
          add_member (p, &d);
        else if (!d.name)
          parser_expected (p, "a name");
        else
          {
            struct symbol symbol = parse_value (p, &d);
            record_add_constant (p, d.name, &symbol);
          }
      }
    while (parser_accept (p, ','));
  parser_expect (p, ';');
}

/* Stamps each name that RECORD has, and so finds one that comes twice.  */
static void
check_names (struct parser *p, ctype *record, size_t *total)
{
  *total += record->count;
  if (*total > MAX_MEMBERS)
    parser_fail (p, "more than %d members", MAX_MEMBERS);
  for (size_t i = 0; i < record->count; i++)
    {
      const ffi_cdecl_member *member = &record->members[i];
      if (!member->name)
        {
          if (!member->is_bitfield)
            check_names (p, member->type, total);
          continue;
        }
      struct name *name = name_of (member->name);
      if (name->stamp == p->scope->stamp)
        parser_fail (p, "duplicate member '%.200s'", name->text);
      name->stamp = p->scope->stamp;
    }
}

static ffi_cdecl_member *
keep_lists (ffi_cdecl_scope *scope, struct body body)
{
  size_t i = body.type->constant_count;
  ffi_cdecl_symbol *constants
      = i ? scope_keep (scope, i * sizeof *constants) : NULL;
  for (; i && body.constants; body.constants = body.constants->previous)
    constants[--i] = body.constants->constant;
  body.type->constants = constants;

  i = body.type->count;
  ffi_cdecl_member *members = scope_keep (scope, i * sizeof *members);
  for (; body.members; body.members = body.members->previous)
    members[--i] = body.members->member;
  return members;
}

/* record-body: {member-line | static-assert | ";"} "}" attributes  */
int
parse_record_body (struct parser *p, struct node *node,
                   struct attribute *attributes)
{
  struct token *token = &p->in.token;
  struct body body = { &node->type, NULL, NULL }, *outer = p->record;
  p->record = &body;
  while (token->kind != '}' && token->kind != TOKEN_END)
    if (token->kind == ';' || token->keyword == KEYWORD_EXTENSION)
      lexer_advance (p);
    else if (!parse_static_assert (p))
      parse_member_line (p);
  p->record = outer;

  int line = token->line;
  struct layout_rules rules = { .limit = p->in.packing.limit };
  bool wants_transparent = false;
  parser_expect (p, '}');
  for (const struct attribute *a
       = attributes_join (attributes, parse_attributes (p));
       a; a = a->next)
    if (a->kind == ATTRIBUTE_ALIGNED || a->kind == ATTRIBUTE_ALIGNAS)
      rules.alignment = a->value;
    else if (a->kind == ATTRIBUTE_PACKED)
      rules.is_packed = true;
    else if (a->kind == ATTRIBUTE_TRANSPARENT)
      wants_transparent = true;
    else
      parser_fail (p, "this attribute does not suit a struct or union");

  int next_line = token->line;
  token->line = line;
  if (!lay_out (node, keep_lists (p->scope, body), rules))
    parser_fail (p, "type is too large");
  node->type.is_transparent
      = wants_transparent && can_be_transparent (&node->type);
  p->scope->stamp++;
  check_names (p, &node->type, &(size_t){ 0 });
  token->line = next_line;
  return line;
}
