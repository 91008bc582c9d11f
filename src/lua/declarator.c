/* Parses declarators.  C writes them inside out, so each is first read into
   a list of steps, which then build the type from the specifiers outward.  */

#include "parser.h"

#include <string.h>

struct step
{
  struct step *next;
  enum kind kind; /* a pointer, an array or a function */
  bool is_const;
  size_t align;
  size_t length;
  struct ctype **parameters;
  int count;
  bool is_variadic;
};

struct reader
{
  struct parser *p;
  enum declarator_form form;
  struct declarator result;
  /* Steps are read from the name outward, the reverse of how they apply.  */
  struct step *steps;
  int count;
};

static struct step *
new_step (struct reader *r, enum kind kind)
{
  parser_check_depth (r->p, ++r->count);
  struct step *step = parser_alloc (r->p, sizeof *step);
  step->kind = kind;
  return step;
}

static void
push (struct step **list, struct step *step)
{
  step->next = *list;
  *list = step;
}

/* NULL for the void of an empty list.  */
static struct ctype *
parse_parameter (struct parser *p, bool is_first)
{
  struct specifiers specifiers = parse_specifiers (p, false);
  struct declarator declarator
      = parse_declarator (p, &specifiers, DECLARATOR_PARAMETER);
  struct ctype *type = declarator.type;
  switch (type->shape.kind)
    {
    case KIND_VOID:
      if (!is_first || declarator.name || p->token.kind != ')')
        parser_fail (p, "a parameter cannot be void");
      return NULL;
    case KIND_ARRAY:
      return ctype_pointer (p->L, type->target);
    case KIND_FUNCTION:
      return ctype_pointer (p->L, type);
    default:
      return type->plain;
    }
}

/* What follows the opening parenthesis.  */
static void
parse_parameters (struct reader *r)
{
  struct parser *p = r->p;
  struct step *step = new_step (r, KIND_FUNCTION);
  struct ctype *types[MAX_ARGUMENTS];
  parser_enter (p);
  if (p->token.kind != ')')
    do
      {
        step->is_variadic = parser_accept (p, TOKEN_ELLIPSIS);
        struct ctype *type
            = step->is_variadic ? NULL : parse_parameter (p, step->count == 0);
        if (!type)
          break;
        if (step->count == MAX_ARGUMENTS)
          parser_fail (p, "more than %d parameters", MAX_ARGUMENTS);
        types[step->count++] = type;
      }
    while (parser_accept (p, ','));
  parser_leave (p);
  parser_expect (p, ')');
  size_t size = (size_t)step->count * sizeof (struct ctype *);
  step->parameters = memcpy (parser_alloc (p, size), types, size);
  push (&r->steps, step);
}

/* What follows the opening bracket.  */
static void
parse_length (struct reader *r)
{
  struct parser *p = r->p;
  struct step *step = new_step (r, KIND_ARRAY);
  step->length = LENGTH_UNKNOWN;
  /* This array is really a pointer, and may hold `static 4' or `n'.  */
  if (r->form == DECLARATOR_PARAMETER && !r->steps)
    parser_skip_group (p, '[', ']');
  else
    {
      if (parser_accept (p, '?'))
        step->length = LENGTH_VARIABLE;
      else if (p->token.kind != ']')
        step->length = parse_size (p, "array size");
      parser_expect (p, ']');
    }
  push (&r->steps, step);
}

/* What follows the star.  */
static struct step *
parse_pointer (struct reader *r)
{
  struct parser *p = r->p;
  struct step *step = new_step (r, KIND_POINTER);
  struct attributes attributes = { 0 };
  for (;; lexer_advance (p))
    {
      parse_attributes (p, &attributes);
      if (p->token.keyword == KEYWORD_CONST)
        step->is_const = true;
      else if (p->token.keyword != KEYWORD_IGNORED)
        break;
    }
  step->align = attributes.align;
  return step;
}

static void parse_level (struct reader *r);

/* After a parenthesis where a name could stand: a nested declarator, or the
   parameters of a function that has no name.  */
static void
parse_parenthesized (struct reader *r)
{
  struct parser *p = r->p;
  parse_attributes (p, &r->result.attributes);
  if (r->form != DECLARATOR_NAMED
      && (parser_at_type (p) || p->token.kind == ')'
          || p->token.kind == TOKEN_ELLIPSIS))
    {
      parse_parameters (r);
      return;
    }
  parser_enter (p);
  parse_level (r);
  parser_leave (p);
  parser_expect (p, ')');
}

static void
parse_level (struct reader *r)
{
  struct parser *p = r->p;
  struct step *pointers = NULL;
  parse_attributes (p, &r->result.attributes);
  while (parser_accept (p, '*'))
    push (&pointers, parse_pointer (r));

  if (p->token.kind == '&')
    parser_fail (p, "C++ references are not supported: use a pointer");
  if (parser_accept (p, '('))
    parse_parenthesized (r);
  else if (p->token.kind == TOKEN_NAME && r->form != DECLARATOR_ABSTRACT)
    {
      r->result.name = p->token.name;
      lexer_advance (p);
    }
  else if (r->form == DECLARATOR_NAMED)
    parser_expected (p, "a name");

  for (;;)
    if (parser_accept (p, '('))
      parse_parameters (r);
    else if (parser_accept (p, '['))
      parse_length (r);
    else
      break;

  while (pointers)
    {
      struct step *step = pointers;
      pointers = step->next;
      push (&r->steps, step);
    }
}

static struct ctype *
array_of (struct parser *p, struct ctype *element, size_t length)
{
  const struct shape *shape = &element->shape;
  if (!ctype_is_sized (element))
    parser_fail (p, "array of '%s', whose size is unknown",
                 ctype_push_text (p->L, element));
  if (shape->size % shape->align)
    parser_fail (p, "array elements are aligned to more than their size");
  if (length < LENGTH_VARIABLE && shape->size
      && length > MAX_SIZE / shape->size)
    parser_fail (p, "array size is too large");
  return ctype_array (p->L, element, length);
}

static struct ctype *
apply_step (struct parser *p, const struct step *step, struct ctype *type)
{
  if (step->kind == KIND_ARRAY)
    return array_of (p, type, step->length);
  if (step->kind == KIND_FUNCTION)
    {
      if (type->shape.kind == KIND_ARRAY || type->shape.kind == KIND_FUNCTION)
        parser_fail (p, "a function cannot return '%s'",
                     ctype_push_text (p->L, type));
      return ctype_function (p->L, type->plain, step->parameters, step->count,
                             step->is_variadic);
    }
  type = ctype_pointer (p->L, type);
  if (step->align)
    type = ctype_aligned (p->L, type, step->align);
  return step->is_const ? ctype_const (p->L, type) : type;
}

static struct ctype *
apply_mode (struct parser *p, struct ctype *type, size_t size)
{
  if (!kind_is_integer (type->shape.kind))
    parser_fail (p, "attribute 'mode' needs an integer type");
  struct ctype *resized
      = p->state
            ->scalars[integer_kind (size, !kind_is_signed (type->shape.kind))];
  return type->is_const ? ctype_const (p->L, resized) : resized;
}

/* __asm__ ("a" "b") gives the symbol another name.  */
static const char *
parse_label (struct parser *p)
{
  enum
  {
    MAX_LABEL = 1024
  };
  char *label = parser_alloc (p, MAX_LABEL);
  size_t length = 0;
  lexer_advance (p);
  parser_expect (p, '(');
  for (; p->token.kind == TOKEN_STRING; lexer_advance (p))
    {
      size_t part = p->token.length - 2;
      if (part > MAX_LABEL - length)
        parser_fail (p, "symbol name is over %d bytes", MAX_LABEL);
      memcpy (label + length, p->token.start + 1, part);
      length += part;
    }
  if (length == 0)
    parser_expected (p, "a symbol name");
  parser_expect (p, ')');
  return name_intern (p->L, p->state, label, length)->text;
}

struct declarator
parse_declarator (struct parser *p, const struct specifiers *specifiers,
                  enum declarator_form form)
{
  struct reader r
      = { .p = p, .form = form, .result.attributes = specifiers->attributes };
  parse_level (&r);
  parse_attributes (p, &r.result.attributes);
  if (p->token.keyword == KEYWORD_ASM)
    {
      r.result.label = parse_label (p);
      parse_attributes (p, &r.result.attributes);
    }

  struct ctype *type = specifiers->type;
  for (const struct step *step = r.steps; step; step = step->next)
    {
      type = apply_step (p, step, type);
      parser_check_depth (p, type->shape.depth);
    }
  size_t size = r.result.attributes.integer_size;
  r.result.type = size ? apply_mode (p, type, size) : type;
  return r.result;
}

struct ctype *
parse_type_name (struct parser *p)
{
  struct specifiers specifiers = parse_specifiers (p, false);
  struct declarator declarator
      = parse_declarator (p, &specifiers, DECLARATOR_ABSTRACT);
  size_t align = declarator.attributes.align;
  return align ? ctype_aligned (p->L, declarator.type, align)
               : declarator.type;
}
