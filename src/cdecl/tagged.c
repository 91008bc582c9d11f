/* Parses struct, union and enum specifiers, down to their bodies.  */

#include "parser.h"

static ffi_cdecl_type
incomplete_type (enum keyword keyword)
{
  return (ffi_cdecl_type){ .kind = keyword == KEYWORD_STRUCT ? FFI_CDECL_STRUCT
                                   : keyword == KEYWORD_UNION
                                       ? FFI_CDECL_UNION
                                       : FFI_CDECL_UINT32,
                           .is_enum = keyword == KEYWORD_ENUM,
                           .alignment = 1 };
}

/* Outside a declaration, a new tag by itself is most likely misspelled.  */
static bool
may_add_tag (const struct parser *p)
{
  return p->in.token.kind == '{'
         || !(p->is_type_name
              || (p->wants_result && p->in.token.kind == TOKEN_END));
}

static ctype *
find_or_add_tag (struct parser *p, ffi_cdecl_type wanted, struct name *name)
{
  if (!name->tag)
    {
      if (!may_add_tag (p))
        parser_fail (p, "undeclared tag '%.200s'", name->text);
      wanted.tag = name->text;
      name_set_tag (p->scope, name, &type_new (p->scope, wanted)->type);
    }
  if (wanted.is_enum ? !name->tag->is_enum : name->tag->kind != wanted.kind)
    parser_fail (p, "'%.200s' is already declared as '%s'", name->text,
                 SPELL (name->tag));
  return name->tag;
}

/* underlying: [":" specifiers]
   In a struct, the colon may start a width instead.  */
static void
parse_underlying (struct parser *p, ffi_cdecl_type *body)
{
  if (p->in.token.kind != ':')
    return;
  struct lexer colon = p->in;
  lexer_advance (p);
  if (p->record && !parser_at_type (p))
    {
      p->in = colon;
      return;
    }
  parser_enter (p);
  ctype *type = parse_specifiers (p, false).type;
  parser_leave (p);
  if ((!kind_is_integer (type->kind) && type->kind != FFI_CDECL_BOOL)
      || !type->is_complete)
    parser_fail (p, "an enum cannot have the type '%s'", SPELL (type));
  *body = *p->scope->scalars[type->kind];
  body->is_enum = true;
}

static _Noreturn void
reject_redefinition (struct parser *p, ctype *type)
{
  parser_fail (p, "attempt to redefine '%s'", SPELL (type));
}

/* Gives TYPE its BODY, or checks that it has one like it.  An enum that was
   declared with an underlying type has a size, but no enumerators yet.  */
static void
define_tagged (struct parser *p, ctype *type, struct node *body)
{
  if (type->is_complete)
    {
      bool lacks_list = type->is_enum && (!type->count || !body->type.count);
      if (lacks_list ? type->kind != body->type.kind
                     : !bodies_agree (type, &body->type))
        reject_redefinition (p, type);
      if (type->count || !body->type.count)
        return;
    }
  parser_check_depth (p, body->depth);
  type_complete (p->scope, type, body);
  if (type->tag)
    name_bind (p->scope, name_of (type->tag),
               &(struct symbol){
                   .base = { .role = FFI_CDECL_IS_TAG, .type = type } });
}

/* body: "{" (record-body | enum-body)  */
static void
parse_body (struct parser *p, ctype *type, struct node *body,
            struct attribute *attributes)
{
  bool *is_being_defined = &node_of (type)->is_being_defined;
  if (*is_being_defined)
    reject_redefinition (p, type);
  scope_save (p->scope, is_being_defined, sizeof *is_being_defined);
  *is_being_defined = true;
  parser_enter (p);
  lexer_advance (p);
  int line = type->is_enum ? parse_enum_body (p, body, type, attributes)
                           : parse_record_body (p, body, attributes);
  parser_leave (p);
  *is_being_defined = false;
  int next_line = p->in.token.line;
  p->in.token.line = line;
  define_tagged (p, type, body);
  p->in.token.line = next_line;
}

/* tagged: ("struct" | "union") brackets attributes [name] [body]
         | "enum" brackets attributes [name] underlying [body]  */
void
parse_tagged (struct parser *p, struct specifiers *specifiers)
{
  const ffi_cdecl_type incomplete = incomplete_type (p->in.token.keyword);
  struct node body = { .type = incomplete };
  lexer_advance (p);
  struct attribute *attributes = parse_brackets (p);
  attributes = attributes_join (attributes, parse_attributes (p));
  struct name *name = p->in.token.name;
  specifiers->has_tag = parser_accept (p, TOKEN_NAME);
  if (incomplete.is_enum)
    parse_underlying (p, &body.type);
  bool has_body = p->in.token.kind == '{';
  if (!specifiers->has_tag && !has_body)
    parser_expected (p, "a tag or '{'");
  ctype *type = specifiers->has_tag ? find_or_add_tag (p, incomplete, name)
                                    : &type_new (p->scope, incomplete)->type;
  specifiers->type = type;
  if (has_body)
    parse_body (p, type, &body, attributes);
  else if (body.type.is_complete)
    define_tagged (p, type, &body);
}
