/* Parses declarations at file scope, and binds their names.  */

#include "parser.h"

static bool
has_unknown_length (ctype *type)
{
  return type->kind == FFI_CDECL_ARRAY && !type->is_complete;
}

/* Whether B may be declared after A.  */
static bool
symbols_agree (const struct symbol *a, const struct symbol *b)
{
  ctype *x = a->base.type, *y = b->base.type;
  if (a->base.role != b->base.role)
    return false;
  if (a->base.role == FFI_CDECL_IS_CONSTANT)
    return values_agree (&a->base, &b->base)
           && (a->base.integer >= 0
               || kind_is_signed (a->value_kind)
                      == kind_is_signed (b->value_kind));
  bool is_partial
      = a->base.role == FFI_CDECL_IS_FUNCTION
            ? a->is_unprototyped || b->is_unprototyped
            : x->kind == y->kind && a->base.role != FFI_CDECL_IS_TYPEDEF
                  && (has_unknown_length (x) || has_unknown_length (y));
  return is_partial ? types_agree (x->target, y->target) : types_agree (x, y);
}

/* Gives SYMBOL what OLD already said.  Returns whether it says more.  */
static bool
merge (struct symbol *symbol, const struct symbol *old)
{
  ffi_cdecl_symbol *base = &symbol->base;
  if (base->role != FFI_CDECL_IS_FUNCTION
      && base->role != FFI_CDECL_IS_VARIABLE)
    return false;
  bool completes = (old->is_unprototyped && !symbol->is_unprototyped)
                   || (has_unknown_length (old->base.type)
                       && !has_unknown_length (base->type));
  if (!completes)
    {
      base->type = old->base.type;
      symbol->is_unprototyped = old->is_unprototyped;
    }
  if (!base->label || (base->label == old->base.name && old->base.label))
    base->label = old->base.label;
  return completes || base->label != old->base.label;
}

/* Someone who types `typedef int ssize_t;' means the system's.  A compiler's
   output means what it says, so there a conflict would spoil its layouts.  */
static void
check_predefined (struct parser *p, const struct symbol *own, ctype *type)
{
  if (p->in.token.file && own->base.type->size != type->size)
    parser_fail (p,
                 "'%s' has %zu bytes on this target, not %zu: preprocess the "
                 "text for it",
                 own->base.name, own->base.type->size, type->size);
}

struct symbol *
parser_declare (struct parser *p, struct name *name, struct symbol symbol)
{
  const struct symbol *old = name->symbol;
  if (old && !old->is_default)
    {
      if (old->is_predefined && symbol.base.role == FFI_CDECL_IS_TYPEDEF)
        {
          check_predefined (p, old, symbol.base.type);
          return NULL;
        }
      if (!symbols_agree (old, &symbol))
        parser_fail (
            p, "attempt to redefine '%.200s', declared earlier with %s '%s'",
            name->text,
            old->base.role == FFI_CDECL_IS_CONSTANT ? "a value of type"
                                                    : "type",
            SPELL (old->base.type));
      if (!merge (&symbol, old))
        return NULL;
    }
  return name_bind (p->scope, name, &symbol);
}

/* static-assert: "_Static_assert" "(" constant ["," {string}] ")"  */
bool
parse_static_assert (struct parser *p)
{
  if (p->in.token.keyword != KEYWORD_STATIC_ASSERT)
    return false;
  lexer_advance (p);
  parser_expect (p, '(');
  if (parse_integer (p).bits == 0)
    parser_fail (p, "static assertion failed");
  if (parser_accept (p, ','))
    while (parser_accept (p, TOKEN_STRING))
      continue;
  parser_expect (p, ')');
  return true;
}

static void
declare_typedef (struct parser *p, const struct declarator *declarator)
{
  ctype *type = declarator->type;
  struct symbol symbol
      = { .base = { .role = FFI_CDECL_IS_TYPEDEF, .type = type } };
  struct node *plain = node_of (type->plain);
  if (parser_declare (p, declarator->name, symbol)
      && (type->is_enum || kind_is_record (type->kind)) && !type->tag
      && !plain->alias)
    {
      scope_save (p->scope, &plain->alias, sizeof plain->alias);
      plain->alias = declarator->name->text;
    }
}

static bool
can_have_value (ctype *type)
{
  return type->is_const && type->is_complete && kind_is_number (type->kind);
}

/* value: "=" constant  */
struct symbol
parse_value (struct parser *p, const struct declarator *declarator)
{
  ctype *type = declarator->type;
  if (!can_have_value (type))
    parser_fail (p,
                 "only a const number can have a value, and '%.200s' is '%s'",
                 declarator->name->text, SPELL (type));
  parser_expect (p, '=');
  return constant_symbol (type,
                          constant_cast (p, parse_constant (p), type->kind));
}

/* initializer: "=" anything, up to a "," or ";" outside brackets  */
static void
skip_initializer (struct parser *p)
{
  const struct token *token = &p->in.token;
  while (token->kind != ',' && token->kind != ';' && token->kind != TOKEN_END)
    {
      if (token->kind == '(' || token->kind == '[' || token->kind == '{')
        parser_skip_group (p);
      lexer_advance (p);
    }
}

/* A static function keeps its label, since a library may export it too.  */
static void
declare_object (struct parser *p, const struct declarator *declarator,
                const struct specifiers *specifiers)
{
  ctype *type = declarator->type;
  bool is_function = type->kind == FFI_CDECL_FUNCTION;
  if (type->kind == FFI_CDECL_VOID || type->is_variable)
    parser_fail (p, "variable '%.200s' cannot be '%s'", declarator->name->text,
                 SPELL (type));
  bool is_private = specifiers->is_thread_local
                    || (specifiers->storage == KEYWORD_STATIC && !is_function);
  const char *label
      = declarator->label ? declarator->label : declarator->name->text;
  parser_declare (
      p, declarator->name,
      (struct symbol){ .base = { .role = is_function ? FFI_CDECL_IS_FUNCTION
                                                     : FFI_CDECL_IS_VARIABLE,
                                 .type = type,
                                 .label = is_private ? NULL : label },
                       .is_unprototyped
                       = is_function && declarator->is_unprototyped });
}

/* definition: declarator [value | initializer]  */
static struct declarator
parse_definition (struct parser *p, const struct specifiers *specifiers)
{
  bool is_typedef = specifiers->storage == KEYWORD_TYPEDEF;
  struct declarator declarator = parse_declarator (
      p, specifiers, is_typedef ? DECLARATOR_TYPEDEF : DECLARATOR_OBJECT);
  if (!declarator.name)
    {
      p->result = declarator.type;
      p->scope->definitions++;
      return declarator;
    }
  if (is_typedef)
    declare_typedef (p, &declarator);
  else if (p->in.token.kind != '=')
    declare_object (p, &declarator, specifiers);
  else if (specifiers->storage == KEYWORD_STATIC
           && !can_have_value (declarator.type))
    {
      declare_object (p, &declarator, specifiers);
      skip_initializer (p);
    }
  else
    parser_declare (p, declarator.name, parse_value (p, &declarator));
  p->result = declarator.name->symbol->base.type;
  return declarator;
}

/* declaration: specifiers [definition {"," definition}] ";"
              | specifiers declarator "{" anything "}"
   Leaves its last token in hand.  The text's last needs no semicolon.  */
static void
parse_declaration (struct parser *p)
{
  const struct token *token = &p->in.token;
  struct specifiers specifiers = parse_specifiers (p, true);
  if (p->wants_result
          ? specifiers.storage == KEYWORD_TYPEDEF && token->kind == ';'
          : token->kind == ';' || token->kind == TOKEN_END)
    return;
  do
    if (parse_definition (p, &specifiers).type->kind == FFI_CDECL_FUNCTION
        && token->kind == '{')
      {
        parser_skip_group (p);
        return;
      }
  while (parser_accept (p, ','));
  if (token->kind != TOKEN_END && token->kind != ';')
    parser_expected (p, "';'");
}

/* A declaration that only repeats what is known leaves nothing behind.  */
static void
parse_and_settle (struct parser *p)
{
  ffi_cdecl_scope *scope = p->scope;
  struct checkpoint start = scope_checkpoint (scope);
  size_t definitions = scope->definitions;
  parse_declaration (p);
  if (scope->definitions == definitions)
    scope_go_back (scope, &start);
  arena_release (&scope->scratch, start.scratch);
  lexer_advance (p);
}

/* extern: "extern" (declaration | '"C"' ["{" declarations "}"])  */
static void
parse_extern (struct parser *p)
{
  lexer_advance (p);
  if (p->in.token.kind != TOKEN_STRING)
    {
      parse_and_settle (p);
      return;
    }
  if (strncmp (p->in.token.start, "\"C\"", 3) != 0)
    parser_expected (p, "\"C\"");
  lexer_advance (p);
  if (!parser_accept (p, '{'))
    return;
  parser_enter (p);
  parse_declarations (p);
  parser_leave (p);
  parser_expect (p, '}');
}

/* assembly: "__asm__" "(" anything ")"  */
static void
skip_assembly (struct parser *p)
{
  lexer_advance (p);
  if (p->in.token.kind != '(')
    parser_expected (p, "'('");
  parser_skip_group (p);
  lexer_advance (p);
}

/* declarations: {declaration | extern | static-assert | assembly | ";"}  */
void
parse_declarations (struct parser *p)
{
  const struct token *token = &p->in.token;
  while (token->kind != TOKEN_END && token->kind != '}')
    if (token->keyword == KEYWORD_EXTERN)
      parse_extern (p);
    else if (token->keyword == KEYWORD_ASM)
      skip_assembly (p);
    else if (token->kind == ';' || token->keyword == KEYWORD_EXTENSION)
      lexer_advance (p);
    else if (!parse_static_assert (p))
      parse_and_settle (p);
}
