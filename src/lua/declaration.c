/* Parses declarations at file scope, and binds their names.  */

#include "parser.h"

#include <string.h>

/* Whether declaring B after A changes nothing that matters.  */
static bool
repeats (const struct symbol *a, const struct symbol *b)
{
  if (a->kind != b->kind)
    return false;
  if (a->kind == SYMBOL_FUNCTION)
    return ctype_alike (a->type, b->type);
  if (a->kind == SYMBOL_VARIABLE && a->type->shape.kind == KIND_ARRAY
      && b->type->shape.kind == KIND_ARRAY)
    return a->type->target->fingerprint == b->type->target->fingerprint;
  return a->type->fingerprint == b->type->fingerprint
         && a->value.bits == b->value.bits && a->value.real == b->value.real;
}

void
parser_declare (struct parser *p, struct name *name, struct symbol symbol)
{
  const struct symbol *old = &name->symbol;
  if (old->is_default)
    {
      /* Type names that were read earlier may now mean something else.  */
      lua_newtable (p->L);
      lua_rawseti (p->L, LUA_REGISTRYINDEX,
                   p->state->tables[TABLE_TYPE_TEXTS]);
    }
  else if (old->kind != SYMBOL_NONE)
    {
      if (!repeats (old, &symbol))
        parser_fail (
            p, "attempt to redefine '%s', declared earlier with type '%s'",
            name->text, ctype_push_text (p->L, old->type));
      if (!symbol.label)
        return;
    }
  parser_save_name (p, name);
  name->symbol = symbol;
}

bool
parse_static_assert (struct parser *p)
{
  if (p->token.keyword != KEYWORD_STATIC_ASSERT)
    return false;
  lexer_advance (p);
  parser_expect (p, '(');
  if (parse_integer (p).bits == 0)
    parser_fail (p, "static assertion failed");
  parser_skip_group (p, '(', ')');
  return true;
}

static void
declare_typedef (struct parser *p, const struct declarator *declarator)
{
  struct ctype *type = declarator->type;
  struct ctype *plain = type->plain;
  if (plain->tag != TAG_NONE && !plain->name && !plain->alias)
    plain->alias = declarator->name;
  if (declarator->attributes.align)
    type = ctype_aligned (p->L, type, declarator->attributes.align);
  parser_declare (p, declarator->name,
                  (struct symbol){ .kind = SYMBOL_TYPEDEF, .type = type });
}

struct constant
parse_value (struct parser *p, const struct declarator *declarator)
{
  struct ctype *type = declarator->type;
  if (!type->is_const || !kind_is_number (type->shape.kind))
    parser_fail (p, "only a const number can have a value, and '%s' is '%s'",
                 declarator->name->text, ctype_push_text (p->L, type));
  parser_expect (p, '=');
  return constant_cast (p, parse_constant (p), type->shape.kind);
}

static void
declare_constant (struct parser *p, const struct declarator *declarator)
{
  parser_declare (p, declarator->name,
                  (struct symbol){ .kind = SYMBOL_CONSTANT,
                                   .type = declarator->type,
                                   .value = parse_value (p, declarator) });
}

static void
declare_external (struct parser *p, const struct declarator *declarator,
                  enum keyword storage)
{
  enum kind kind = declarator->type->shape.kind;
  if (kind == KIND_VOID || declarator->type->shape.is_variable)
    parser_fail (p, "variable '%s' cannot be '%s'", declarator->name->text,
                 ctype_push_text (p->L, declarator->type));
  if (storage == KEYWORD_STATIC && kind != KIND_FUNCTION)
    parser_fail (p, "static '%s' needs to be const and have a value",
                 declarator->name->text);
  struct symbol symbol
      = { .kind = kind == KIND_FUNCTION ? SYMBOL_FUNCTION : SYMBOL_VARIABLE,
          .type = declarator->type,
          .label = declarator->label };
  parser_declare (p, declarator->name, symbol);
}

static void
parse_declaration (struct parser *p, enum keyword storage)
{
  struct specifiers specifiers = parse_specifiers (p, storage == KEYWORD_NONE);
  if (storage == KEYWORD_NONE)
    storage = specifiers.storage;
  if (p->token.kind != ';' && p->token.kind != TOKEN_END)
    do
      {
        struct declarator declarator
            = parse_declarator (p, &specifiers, DECLARATOR_NAMED);
        if (storage == KEYWORD_TYPEDEF)
          declare_typedef (p, &declarator);
        else if (p->token.kind == '=')
          declare_constant (p, &declarator);
        else
          declare_external (p, &declarator, storage);
        /* Headers define inline functions; only the prototype matters.  */
        if (declarator.type->shape.kind == KIND_FUNCTION
            && parser_accept (p, '{'))
          {
            parser_skip_group (p, '{', '}');
            return;
          }
      }
    while (parser_accept (p, ','));
  if (p->token.kind != TOKEN_END)
    parser_expect (p, ';');
}

/* What follows `extern': perhaps "C", and then perhaps a block.  */
static void
parse_extern (struct parser *p)
{
  if (p->token.kind != TOKEN_STRING)
    {
      parse_declaration (p, KEYWORD_EXTERN);
      return;
    }
  if (strncmp (p->token.start, "\"C\"", 3) != 0)
    parser_expected (p, "\"C\"");
  lexer_advance (p);
  if (!parser_accept (p, '{'))
    return;
  parser_enter (p);
  parse_declarations (p);
  parser_leave (p);
  parser_expect (p, '}');
}

void
parse_declarations (struct parser *p)
{
  while (p->token.kind != TOKEN_END && p->token.kind != '}')
    if (p->token.keyword == KEYWORD_EXTERN)
      {
        lexer_advance (p);
        parse_extern (p);
      }
    else if (!parser_accept (p, ';') && !parse_static_assert (p))
      parse_declaration (p, KEYWORD_NONE);
}
