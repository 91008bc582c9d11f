/* Parses declarators.  C writes them inside out, so each is first read into
   a list of steps, which then build the type from the specifiers outward.  */

#include "parser.h"

enum
{
  MAX_LABEL = 1024
};

struct step
{
  struct step *next;
  ffi_cdecl_kind kind; /* a pointer, an array, a function, or void for none */
  bool is_const, is_atomic, is_variadic;
  bool is_unprototyped, is_block;
  bool is_run_time_length;
  size_t count;
  struct parameter_name *last_parameter;
  struct attribute *attributes; /* for the type that the step gives */
};

struct parameter_name
{
  const struct parameter_name *previous;
  const struct name *name;
  ctype *type;
};

struct reader
{
  struct parser *p;
  struct declarator result;
  /* Steps are read from the name outward, the reverse of how they apply.  */
  struct step *steps;
  int count;
  struct attribute *attributes; /* in brackets after the name */
};

static struct step *
new_step (struct reader *r, ffi_cdecl_kind kind)
{
  parser_check_depth (r->p, ++r->count);
  struct step *step = scope_scratch (r->p->scope, sizeof *step);
  step->kind = kind;
  return step;
}

static void
push_step (struct step **list, struct step *step)
{
  step->next = *list;
  *list = step;
}

static ctype *
adjust_parameter (ffi_cdecl_scope *scope, ctype *type)
{
  if (type->kind == FFI_CDECL_ARRAY)
    return type_pointer (scope, type->target);
  if (type->kind == FFI_CDECL_FUNCTION)
    return type_pointer (scope, type);
  bool is_transparent = node_of (type)->variation.is_transparent;
  return is_transparent ? type_vary (
             scope, type, (struct variation){ .is_transparent = true })
                        : type->plain;
}

/* parameter: specifiers declarator
   False for the void of an empty list.  */
static bool
parse_parameter (struct parser *p, struct step *function)
{
  struct specifiers specifiers = parse_specifiers (p, false);
  struct declarator declarator
      = parse_declarator (p, &specifiers, DECLARATOR_PARAMETER);
  if (declarator.type->kind == FFI_CDECL_VOID)
    {
      if (function->count || declarator.name || p->in.token.kind != ')')
        parser_fail (p, "a parameter cannot be void");
      return false;
    }
  if (function->count++ == MAX_PARAMETERS)
    parser_fail (p, "more than %d parameters", MAX_PARAMETERS);
  struct parameter_name *parameter
      = scope_scratch (p->scope, sizeof *parameter);
  *parameter = (struct parameter_name){ p->parameters, declarator.name,
                                        adjust_parameter (p->scope,
                                                          declarator.type) };
  p->parameters = function->last_parameter = parameter;
  return true;
}

/* parameters: ["void" | {parameter ","} (parameter | "...")] ")"  */
static void
parse_parameters (struct reader *r)
{
  struct parser *p = r->p;
  struct step *step = new_step (r, FFI_CDECL_FUNCTION);
  const struct parameter_name *outer = p->parameters;
  parser_enter (p);
  step->is_unprototyped = p->in.token.kind == ')';
  if (!step->is_unprototyped)
    do
      step->is_variadic = parser_accept (p, TOKEN_ELLIPSIS);
    while (!step->is_variadic && parse_parameter (p, step)
           && parser_accept (p, ','));
  parser_leave (p);
  p->parameters = outer;
  parser_expect (p, ')');
  push_step (&r->steps, step);
}

static bool
is_parameter (const struct parser *p, const struct name *name)
{
  const struct parameter_name *parameter = p->parameters;
  while (parameter && parameter->name != name)
    parameter = parameter->previous;
  return parameter;
}

/* Whether the brackets that open here hold a lone star or name a parameter. */
static bool
has_run_time_length (struct parser *p)
{
  struct lexer start = p->in;
  bool found = false;
  lexer_advance (p);
  if (parser_accept (p, '*'))
    found = p->in.token.kind == ']';
  for (; !found && p->in.token.kind != ']' && p->in.token.kind != TOKEN_END;
       lexer_advance (p))
    found = p->in.token.name && is_parameter (p, p->in.token.name);
  p->in = start;
  return found;
}

/* length: "[" [constant | "?"] "]"
   A parameter's first is really a pointer's, and may hold `static 4'.  */
static void
parse_length (struct reader *r)
{
  struct parser *p = r->p;
  struct step *step = new_step (r, FFI_CDECL_ARRAY);
  bool is_in_parameter = r->result.form == DECLARATOR_PARAMETER;
  step->count = LENGTH_UNKNOWN;
  step->is_run_time_length
      = is_in_parameter && r->steps && has_run_time_length (p);
  if (step->is_run_time_length || (is_in_parameter && !r->steps))
    parser_skip_group (p);
  else
    {
      lexer_advance (p);
      if (parser_accept (p, '?'))
        step->count = LENGTH_VARIABLE;
      else if (p->in.token.kind != ']')
        step->count = parse_size (p, "array size");
    }
  parser_expect (p, ']');
  push_step (&r->steps, step);
}

/* pointer: ("*" | "^") {qualifier | brackets | attributes}  */
static struct step *
parse_pointer (struct reader *r)
{
  struct parser *p = r->p;
  struct step *step = new_step (r, FFI_CDECL_POINTER);
  step->is_block = p->in.token.kind == '^';
  for (;;)
    {
      lexer_advance (p);
      skip_brackets (p);
      step->attributes
          = attributes_join (parse_attributes (p), step->attributes);
      enum keyword keyword = p->in.token.keyword;
      if (keyword < KEYWORD_CONST || keyword > KEYWORD_IGNORED)
        return step;
      step->is_const |= keyword == KEYWORD_CONST;
      step->is_atomic |= keyword == KEYWORD_ATOMIC;
    }
}

static bool
needs_name (const struct reader *r)
{
  enum declarator_form form = r->result.form;
  return form == DECLARATOR_TYPEDEF || form == DECLARATOR_MEMBER
         || (form == DECLARATOR_OBJECT && !r->p->wants_result);
}

static void parse_level (struct reader *r);

/* parenthesized: attributes (level ")" | parameters)
   The second is for a function that has no name.  */
static void
parse_parenthesized (struct reader *r)
{
  struct parser *p = r->p;
  struct attribute *attributes = parse_attributes (p);
  if (!needs_name (r)
      && (parser_at_type (p) || parser_at_brackets (p)
          || p->in.token.kind == ')' || p->in.token.kind == TOKEN_ELLIPSIS))
    {
      if (attributes)
        parser_fail (p, "put this attribute after its parameter");
      parse_parameters (r);
      return;
    }
  parser_enter (p);
  parse_level (r);
  parser_leave (p);
  /* So that `int (off_t, int)' names its real fault.  */
  if (p->in.token.kind != ')' && r->result.name && !r->steps)
    parser_fail (
        p,
        "unknown type name '%.200s' (declare it first; macros are not "
        "expanded)",
        r->result.name->text);
  parser_expect (p, ')');
  if (attributes)
    {
      push_step (&r->steps, new_step (r, FFI_CDECL_VOID));
      r->steps->attributes = attributes;
    }
}

/* level: {pointer} [name brackets | "(" parenthesized]
          {"(" parameters | length | brackets}  */
static void
parse_level (struct reader *r)
{
  struct parser *p = r->p;
  const struct token *token = &p->in.token;
  struct step *pointers = NULL;
  while (token->kind == '*' || token->kind == '^')
    push_step (&pointers, parse_pointer (r));

  if (token->kind == '&')
    parser_fail (p, "C++ references are not supported: use a pointer");
  if (parser_accept (p, '('))
    parse_parenthesized (r);
  else if (token->kind == TOKEN_NAME && r->result.form != DECLARATOR_TYPE_NAME)
    {
      r->result.name = token->name;
      lexer_advance (p);
      r->attributes = parse_brackets (p);
    }
  else if (needs_name (r))
    parser_expected (p, "a name");

  for (;;)
    if (parser_accept (p, '('))
      parse_parameters (r);
    else if (parser_at_brackets (p))
      skip_brackets (p);
    else if (token->kind == '[')
      parse_length (r);
    else
      break;

  while (pointers)
    {
      struct step *step = pointers;
      pointers = step->next;
      push_step (&r->steps, step);
    }
}

ctype *
array_of (struct parser *p, ctype *element, size_t length)
{
  if (!type_is_sized (element))
    parser_fail (p, "array of '%s', whose size is unknown", SPELL (element));
  if (element->size % element->alignment)
    parser_fail (p, "array elements are aligned to more than their size");
  if (length < LENGTH_VARIABLE && element->size
      && length > MAX_SIZE / element->size)
    parser_fail (p, "array size is too large");
  return type_array (p->scope, element, length);
}

static ctype *
function_returning (struct parser *p, ctype *result, const struct step *step)
{
  if (result->kind == FFI_CDECL_ARRAY || result->kind == FFI_CDECL_FUNCTION)
    parser_fail (p, "a function cannot return '%s'", SPELL (result));
  ffi_cdecl_member parameters[MAX_PARAMETERS];
  const struct parameter_name *parameter = step->last_parameter;
  for (size_t i = step->count; i--; parameter = parameter->previous)
    parameters[i].type = parameter->type;
  return type_function (p->scope,
                        &(ffi_cdecl_type){ .target = result->plain,
                                           .count = step->count,
                                           .members = parameters,
                                           .is_variadic = step->is_variadic });
}

/* *IS_RUN_TIME tells that TYPE is an array whose size only a call knows.  */
static ctype *
apply_step (struct parser *p, const struct step *step, ctype *type,
            bool *is_run_time)
{
  if (step->kind == FFI_CDECL_VOID)
    return type;
  bool was_run_time = *is_run_time;
  *is_run_time = step->kind == FFI_CDECL_ARRAY
                 && (was_run_time || step->is_run_time_length);
  if (step->kind == FFI_CDECL_ARRAY)
    return was_run_time ? type_array (p->scope, type, LENGTH_UNKNOWN)
                        : array_of (p, type, step->count);
  if (step->kind == FFI_CDECL_FUNCTION)
    return function_returning (p, type, step);
  if (step->is_block && type->kind != FFI_CDECL_FUNCTION)
    parser_fail (p, "'^' needs a function, not '%s'", SPELL (type));
  /* A block is the address of an object, so it must not look callable.  */
  type = type_pointer (
      p->scope, step->is_block ? p->scope->scalars[FFI_CDECL_VOID] : type);
  if (step->is_atomic)
    type = make_atomic (p, type);
  return step->is_const ? type_const (p->scope, type) : type;
}

/* Returns the attributes that wait for a function, as in `char *ATTR f ()'. */
static struct attribute *
apply_steps (struct reader *r)
{
  struct declarator *d = &r->result;
  struct attribute *waiting = NULL;
  bool is_run_time = false;
  for (const struct step *step = r->steps; step; step = step->next)
    {
      d->type = apply_step (r->p, step, d->type, &is_run_time);
      parser_check_depth (r->p, node_of (d->type)->depth);
      if (step->kind != FFI_CDECL_VOID)
        d->is_unprototyped = step->is_unprototyped;
      for (struct attribute *a = step->attributes, *next; a; a = next)
        {
          next = a->next;
          ctype *callee
              = d->type->kind == FFI_CDECL_POINTER ? d->type->target : d->type;
          if (a->kind >= ATTRIBUTE_RETURNS_STRING
              && callee->kind != FFI_CDECL_FUNCTION)
            {
              a->next = waiting;
              waiting = a;
            }
          /* What gcc makes of this depends on the types that it met before. */
          else if (a->kind == ATTRIBUTE_ALIGNED
                   && node_of (d->type)->variation.is_atomic)
            parser_fail (r->p, "'aligned' inside the declarator of an _Atomic "
                               "is not supported: put it after");
          else if (!is_ignored_on_enum (d->type, a))
            d->type = apply_to_type (r->p, d->type, a);
        }
    }
  return waiting;
}

/* label: "__asm__" "(" string {string} ")"  */
static const char *
parse_label (struct parser *p)
{
  char *label = scope_scratch (p->scope, MAX_LABEL);
  size_t length = 0;
  lexer_advance (p);
  parser_expect (p, '(');
  for (; p->in.token.kind == TOKEN_STRING; lexer_advance (p))
    {
      size_t part = (size_t)(p->in.cursor - p->in.token.start) - 2;
      if (part > MAX_LABEL - length)
        parser_fail (p, "symbol name is over %d bytes", MAX_LABEL);
      memcpy (label + length, p->in.token.start + 1, part);
      length += part;
    }
  if (length == 0)
    parser_expected (p, "a symbol name");
  parser_expect (p, ')');
#ifdef __APPLE__
  /* dlsym adds the underscore that Mach-O's symbols start with.  */
  if (*label == '_')
    label++, length--;
#endif
  return name_intern (p->scope, label, length)->text;
}

/* declarator: attributes level attributes [label | ":" constant] attributes
   Only a member has a width, and with one it needs no level.  */
struct declarator
parse_declarator (struct parser *p, const struct specifiers *specifiers,
                  enum declarator_form form)
{
  struct reader r
      = { .p = p, .result = { .form = form, .type = specifiers->type } };
  struct declarator *d = &r.result;
  struct attribute *before = parse_attributes (p);
  if (form != DECLARATOR_MEMBER || p->in.token.kind != ':')
    parse_level (&r);
  struct attribute *after
      = attributes_join (r.attributes, parse_attributes (p));
  if (p->in.token.keyword == KEYWORD_ASM)
    d->label = parse_label (p);
  else if (form == DECLARATOR_MEMBER && parser_accept (p, ':'))
    {
      d->is_bitfield = true;
      d->width = parse_size (p, "bit-field width");
    }
  after = attributes_join (after, parse_attributes (p));

  struct attribute *waiting = apply_steps (&r);
  if (waiting || after || before || specifiers->attributes)
    {
      apply_to_declarator (p, d, waiting);
      apply_to_declarator (p, d, after);
      apply_to_declarator (p, d, before);
      apply_to_declarator (p, d, specifiers->attributes);
    }
  return r.result;
}

/* type-name: specifiers declarator  */
ctype *
parse_type_name (struct parser *p)
{
  struct specifiers specifiers = parse_specifiers (p, false);
  return parse_declarator (p, &specifiers, DECLARATOR_TYPE_NAME).type;
}
