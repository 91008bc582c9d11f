/* Starts a parse, and reports its failure with everything taken back.  */

#include "parser.h"
#include "cdef.h"

#include <stdarg.h>

enum
{
  MAX_QUOTED = 48
};

/* A name as it was, or a type that was still incomplete.  */
struct change
{
  struct change *previous;
  struct name *name;
  struct name old_name;
  struct ctype *type;
  struct shape old_shape;
};

void *
parser_alloc (struct parser *p, size_t size)
{
  return arena_alloc (p->L, &p->scratch, p->scratch_anchor, size);
}

static struct change *
new_change (struct parser *p)
{
  struct change *change = parser_alloc (p, sizeof *change);
  change->previous = p->changes;
  p->changes = change;
  return change;
}

void
parser_save_name (struct parser *p, struct name *name)
{
  struct change *change = new_change (p);
  change->name = name;
  change->old_name = *name;
}

void
parser_save_type (struct parser *p, struct ctype *type)
{
  struct change *change = new_change (p);
  change->type = type;
  change->old_shape = type->shape;
}

static void
take_back (struct parser *p)
{
  for (struct change *change = p->changes; change; change = change->previous)
    if (change->name)
      *change->name = change->old_name;
    else
      {
        change->type->is_being_defined = false;
        ctype_reshape (change->type, change->old_shape);
      }
}

static const char *
push_quoted (lua_State *L, const char *text, size_t length)
{
  const char *start
      = lua_pushlstring (L, text, length < MAX_QUOTED ? length : MAX_QUOTED);
  return lua_pushfstring (L, "'%s%s'", start,
                          length > MAX_QUOTED ? "..." : "");
}

void
parser_fail (struct parser *p, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  const char *cause = lua_pushvfstring (p->L, format, arguments);
  va_end (arguments);
  if (p->type_text)
    raise_error (
        p->L, "bad C type %s: %s",
        push_quoted (p->L, p->type_text, (size_t)(p->end - p->type_text)),
        cause);
  raise_error (p->L, "cdef: line %d: %s", p->token.line, cause);
}

void
parser_expected (struct parser *p, const char *what)
{
  if (p->token.kind != TOKEN_END)
    parser_fail (p, "expected %s before %s", what,
                 push_quoted (p->L, p->token.start, p->token.length));
  p->token.line = p->previous_line;
  parser_fail (p, "expected %s at the end of the text", what);
}

bool
parser_accept (struct parser *p, int kind)
{
  if (p->token.kind != kind)
    return false;
  lexer_advance (p);
  return true;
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
parser_skip_group (struct parser *p, char open, char close)
{
  for (int depth = 0; p->token.kind != TOKEN_END; lexer_advance (p))
    if (p->token.kind == open)
      parser_check_depth (p, ++depth);
    else if (p->token.kind == close && depth-- == 0)
      break;
  parser_expect (p, close);
}

/* The arguments are those for $, the anchor of the scratch, and the parser. */
static int
parse_protected (lua_State *L)
{
  struct parser *p = lua_touserdata (L, -1);
  p->scratch_anchor = p->last_parameter + 1;
  lexer_advance (p);
  if (p->type_text)
    p->result = parse_type_name (p);
  else
    parse_declarations (p);
  if (p->token.kind != TOKEN_END)
    parser_expected (p, "the end of the text");
  if (p->next_parameter <= p->last_parameter)
    parser_fail (p, "more arguments than '$' signs");
  return 0;
}

static struct ctype *
parse (lua_State *L, struct state *state, int index, int parameters,
       bool is_type)
{
  size_t length;
  const char *text = lua_tolstring (L, index, &length);
  /* Enough for most type names, which then make next to no garbage.  */
  _Alignas(max_align_t) char scratch[1024];
  struct parser p = { .L = L,
                      .state = state,
                      .cursor = text,
                      .end = text + length,
                      .line = 1,
                      .token.line = 1,
                      .type_text = is_type ? text : NULL,
                      .next_parameter = 1,
                      .last_parameter = parameters,
                      .scratch = { scratch, sizeof scratch } };
  luaL_checkstack (L, parameters + LUA_MINSTACK, NULL);
  /* The list of changes must outlive an error, so its anchor is held here.  */
  lua_newtable (L);
  lua_pushcfunction (L, parse_protected);
  for (int i = 1; i <= parameters; i++)
    lua_pushvalue (L, index + i);
  lua_pushvalue (L, -2 - parameters);
  lua_pushlightuserdata (L, &p);
  int status = lua_pcall (L, parameters + 2, 0, 0);
  if (status == LUA_OK)
    {
      lua_pop (L, 1);
      return p.result;
    }
  /* Running out of memory must leave nothing half declared either.  */
  take_back (&p);
  if (status == LUA_ERRRUN)
    raise_error (L, "%s", lua_tostring (L, -1));
  lua_error (L);
  __builtin_unreachable ();
}

void
cdef_declare (lua_State *L, struct state *state, int index, int parameters)
{
  parse (L, state, index, parameters, false);
}

struct ctype *
cdef_type (lua_State *L, struct state *state, int index, int parameters)
{
  return parse (L, state, index, parameters, true);
}
