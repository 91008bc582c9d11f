/* Starts a parse, and reports where it failed.  */

#include "parser.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

/* QUOTED is a string literal, after its opening quote.  */
static const char *
unquote_file (ffi_cdecl_scope *scope, const char *quoted)
{
  size_t length = 0;
  for (; *quoted != '"' && length < sizeof scope->file - 1; quoted++)
    {
      quoted += *quoted == '\\';
      scope->file[length++] = *quoted;
    }
  scope->file[length] = '\0';
  return scope->file;
}

void
parser_fail (struct parser *p, const char *format, ...)
{
  ffi_cdecl_scope *scope = p->scope;
  va_list arguments;
  va_start (arguments, format);
  vsnprintf (scope->cause, sizeof scope->cause, format, arguments);
  va_end (arguments);
  const char *file = p->in.token.file;
  scope->error = (ffi_cdecl_error){ file ? unquote_file (scope, file) : NULL,
                                    p->in.token.line, scope->cause };
  scope_abort (scope, EINVAL);
}

void
parser_expected (struct parser *p, const char *what)
{
  if (p->in.token.kind != TOKEN_END)
    parser_fail (p, "expected %s before '%.*s'", what, quoted_length (p),
                 p->in.token.start);
  p->in.token.line = p->in.previous_line;
  parser_fail (p, "expected %s at the end of the %s", what,
               p->in.is_in_directive ? "line" : "text");
}

void
parser_expect (struct parser *p, char punctuation)
{
  if (!parser_accept (p, punctuation))
    parser_expected (p, (char[]){ '\'', punctuation, '\'', '\0' });
}

void
parser_check_depth (struct parser *p, int depth)
{
  if (depth > MAX_NESTING)
    parser_fail (p, "nested more than %d levels deep", MAX_NESTING);
}

void
parser_enter (struct parser *p)
{
  parser_check_depth (p, ++p->nesting);
}

void
parser_leave (struct parser *p)
{
  p->nesting--;
}

void
parser_skip_group (struct parser *p)
{
  int open = p->in.token.kind;
  char close = open == '(' ? ')' : open == '[' ? ']' : '}';
  p->in.is_skipping = true;
  for (int depth = 1; depth;)
    {
      lexer_advance (p);
      if (p->in.token.kind == TOKEN_END)
        parser_expect (p, close);
      depth += (p->in.token.kind == open) - (p->in.token.kind == close);
      parser_check_depth (p, depth);
    }
  p->in.is_skipping = false;
}

/* A lone name of a function, variable or constant.  */
static bool
parse_declared_name (struct parser *p)
{
  const struct name *name = p->in.token.name;
  if (!name || (!name->symbol && name->keyword))
    return false;
  struct lexer start = p->in;
  lexer_advance (p);
  if (p->in.token.kind != TOKEN_END)
    p->in = start;
  else if (name->symbol)
    p->result = name->symbol->base.type;
  else
    name_reject (p->scope, name->text);
  return p->result;
}

/* text: declarations | type-name | name  */
static void
parse_text (ffi_cdecl_scope *scope, void *parser)
{
  struct parser *p = parser;
  scope_need_text (scope, p->text, "text");
  lexer_advance (p);
  if (p->is_type_name)
    p->result = parse_type_name (p);
  else if (!p->wants_result || !parse_declared_name (p))
    parse_declarations (p);
  if (p->in.token.kind != TOKEN_END)
    parser_expected (p, "the end of the text");
  if (p->wants_result && !p->result)
    parser_expected (p, "a type");
  if (p->in.arguments_left)
    parser_fail (p, "more arguments than '$' signs");
}

static struct parser
new_parser (ffi_cdecl_scope *scope, const char *text,
            const ffi_cdecl_argument *arguments, size_t count)
{
  return (struct parser){ .scope = scope,
                          .text = text,
                          .in = { .cursor = text,
                                  .line = 1,
                                  .token.line = 1,
                                  .argument = arguments,
                                  .arguments_left = count } };
}

int
ffi_cdecl_declare_with (ffi_cdecl_scope *scope, const char *text,
                        const ffi_cdecl_argument *arguments, size_t count)
{
  struct parser p = new_parser (scope, text, arguments, count);
  return scope_transact (scope, parse_text, &p) ? 0 : -1;
}

int
ffi_cdecl_declare (ffi_cdecl_scope *scope, const char *text)
{
  return ffi_cdecl_declare_with (scope, text, NULL, 0);
}

const ffi_cdecl_type *
ffi_cdecl_get_type_with (ffi_cdecl_scope *scope, const char *text,
                         const ffi_cdecl_argument *arguments, size_t count)
{
  struct parser p = new_parser (scope, text, arguments, count);
  p.is_type_name = true;
  return scope_transact (scope, parse_text, &p) ? p.result : NULL;
}

const ffi_cdecl_type *
ffi_cdecl_get_type (ffi_cdecl_scope *scope, const char *text)
{
  struct parser p = new_parser (scope, text, NULL, 0);
  p.wants_result = true;
  return scope_transact (scope, parse_text, &p) ? p.result : NULL;
}
