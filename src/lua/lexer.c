/* Splits C text into tokens.  */

#include "data/cdata.h"
#include "parser.h"

#include <stdio.h>
#include <string.h>

static bool
is_digit (char c)
{
  return c >= '0' && c <= '9';
}

static bool
is_word (char c)
{
  return is_digit (c) || c == '_' || (c >= 'a' && c <= 'z')
         || (c >= 'A' && c <= 'Z');
}

static bool
is_one_of (char c, const char *set)
{
  return c && strchr (set, c);
}

static bool
skip (struct parser *p, const char *text)
{
  if (*p->cursor != *text || strncmp (p->cursor, text, strlen (text)) != 0)
    return false;
  p->cursor += strlen (text);
  return true;
}

static bool
skip_newline (struct parser *p)
{
  if (!skip (p, "\r\n") && !skip (p, "\n") && !skip (p, "\r"))
    return false;
  if (p->line < INT_MAX)
    p->line++;
  return true;
}

/* A backslash joins its line to the next.  */
static bool
skip_splice (struct parser *p)
{
  if (*p->cursor != '\\')
    return false;
  const char *after = p->cursor + 1 + strspn (p->cursor + 1, " \t");
  if (!is_one_of (*after, "\r\n"))
    return false;
  p->cursor = after;
  return skip_newline (p);
}

static bool
skip_comment (struct parser *p)
{
  if (skip (p, "//"))
    {
      while (p->cursor < p->end && !skip_newline (p))
        if (!skip_splice (p))
          p->cursor++;
      return true;
    }
  if (!skip (p, "/*"))
    return false;
  while (!skip (p, "*/"))
    if (p->cursor == p->end)
      parser_fail (p, "unterminated comment");
    else if (!skip_newline (p))
      p->cursor++;
  return true;
}

static bool
skip_blank (struct parser *p)
{
  /* In UTF-8: the byte-order mark, and the no-break and zero-width spaces
     that come with text copied from a web page.  */
  static const char *const blanks[]
      = { " ",        "\t",           "\f",          "\v", "\xef\xbb\xbf",
          "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x8b" };
  for (size_t i = 0; i < COUNT_OF (blanks); i++)
    if (skip (p, blanks[i]))
      return true;
  return false;
}

static void
read_quoted (struct parser *p)
{
  char quote = *p->cursor++;
  for (; *p->cursor != quote; p->cursor++)
    {
      if (*p->cursor == '\\' && p->cursor[1])
        p->cursor++;
      if (!*p->cursor || is_one_of (*p->cursor, "\r\n"))
        parser_fail (p, "missing closing %c", quote);
    }
  p->cursor++;
}

/* Reads what C calls a preprocessing number, valid or not.  */
static void
read_number (struct parser *p)
{
  bool is_hex = skip (p, "0x") || skip (p, "0X");
  while (is_word (*p->cursor) || *p->cursor == '.')
    {
      bool is_exponent = is_one_of (*p->cursor++, is_hex ? "pP" : "eE");
      if (is_exponent && is_one_of (*p->cursor, "+-"))
        p->cursor++;
    }
}

/* A $ stands for the next argument: a type, an integer or an identifier.  */
static void
read_parameter (struct parser *p)
{
  if (p->next_parameter > p->last_parameter)
    parser_fail (p, "no argument for '$'");
  int index = p->next_parameter++;
  int is_integer = 0;
  if (lua_type (p->L, index) == LUA_TSTRING)
    {
      size_t length;
      const char *text = lua_tolstring (p->L, index, &length);
      p->token.name = name_intern (p->L, p->state, text, length);
      p->token.kind = TOKEN_NAME;
    }
  else if ((p->token.type = cdata_type_of (p->L, index)))
    p->token.kind = TOKEN_TYPE;
  else
    {
      lua_Integer value = lua_tointegerx (p->L, index, &is_integer);
      if (!is_integer)
        parser_fail (p, "'$' needs a C type, an integer or a name, got %s",
                     luaL_typename (p->L, index));
      p->token.kind = TOKEN_NUMBER;
      p->token.value
          = (struct constant){ .kind = value == (int32_t)value ? KIND_INT32
                                                               : KIND_INT64,
                               .bits = (uint64_t)value };
    }
}

static _Noreturn void
reject_character (struct parser *p)
{
  unsigned char byte = (unsigned char)*p->cursor;
  if (byte == '#')
    {
      char directive[16] = "";
      (void)sscanf (p->cursor + 1 + strspn (p->cursor + 1, " \t"), "%15[a-z]",
                    directive);
      parser_fail (
          p, "preprocessor line '#%s' is not supported: %s", directive,
          strcmp (directive, "pragma") == 0
              ? "remove it, and for 'pack' use __attribute__ ((packed))"
              : "remove it, or run the text through 'cc -E -P'");
    }
  if (byte == 0 || byte >= 0xfe)
    parser_fail (p, "binary or UTF-16 text: save it as UTF-8");
  char code[8];
  (void)snprintf (code, sizeof code, "0x%02X", byte);
  if (byte >= 0x80)
    parser_fail (p,
                 "non-ASCII character (byte %s) outside a comment: retype "
                 "quotes, dashes and names in ASCII",
                 code);
  if (byte < ' ' || byte == 0x7f)
    parser_fail (p, "stray control character %s", code);
  parser_fail (p, "stray '%c'", byte);
}

static void
read_word (struct parser *p)
{
  while (is_word (*p->cursor))
    p->cursor++;
  /* An accented letter or UTF-16 is the cause to report, rather than the part
     of a name before it.  */
  const char *end = p->cursor;
  if (end < p->end && (signed char)*end <= 0 && !skip_blank (p))
    reject_character (p);
  p->cursor = end;
  p->token.name = name_intern (p->L, p->state, p->token.start,
                               (size_t)(end - p->token.start));
  p->token.keyword = (enum keyword)p->token.name->keyword;
  p->token.kind = p->token.keyword ? TOKEN_KEYWORD : TOKEN_NAME;
}

static int
read_punctuation (struct parser *p)
{
  /* In the order of enum token_kind.  */
  static const char *const compounds[]
      = { "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||" };
  for (size_t i = 0; i < COUNT_OF (compounds); i++)
    if (skip (p, compounds[i]))
      return TOKEN_ELLIPSIS + (int)i;
  if (!is_one_of (*p->cursor, "()[]{}<>;:,.?=+-*/%&|^~!"))
    reject_character (p);
  return *p->cursor++;
}

void
lexer_advance (struct parser *p)
{
  p->previous_line = p->token.line;
  do
    p->token = (struct token){ .line = p->line, .start = p->cursor };
  while (!is_word (*p->cursor)
         && (skip_blank (p) || skip_newline (p) || skip_comment (p)
             || skip_splice (p)));

  char first = *p->cursor;
  if (p->cursor == p->end)
    p->token.kind = TOKEN_END;
  else if (is_digit (first) || (first == '.' && is_digit (p->cursor[1])))
    {
      read_number (p);
      p->token.kind = TOKEN_NUMBER;
      p->token.value = literal_number (p);
    }
  else if (first == '\'' || (first == 'L' && p->cursor[1] == '\''))
    {
      skip (p, "L");
      read_quoted (p);
      p->token.kind = TOKEN_NUMBER;
      p->token.value = literal_character (p);
    }
  else if (first == '"')
    {
      read_quoted (p);
      p->token.kind = TOKEN_STRING;
    }
  else if (is_word (first))
    {
      read_word (p);
    }
  else if (skip (p, "$"))
    read_parameter (p);
  else
    p->token.kind = read_punctuation (p);
  p->token.length = (size_t)(p->cursor - p->token.start);
}
