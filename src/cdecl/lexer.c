/* Splits C text into tokens.  */

#include "parser.h"

static bool
is_digit (char c)
{
  return c >= '0' && c <= '9';
}

static bool
is_word (char c)
{
  __extension__ static const bool words[UCHAR_MAX + 1]
      = { ['0' ... '9'] = true,
          ['A' ... 'Z'] = true,
          ['a' ... 'z'] = true,
          ['_'] = true };
  return words[(unsigned char)c];
}

static bool
is_newline (char c)
{
  return c == '\n' || c == '\r';
}

static bool
skip (struct lexer *in, const char *text)
{
  if (*in->cursor != *text || strncmp (in->cursor, text, strlen (text)) != 0)
    return false;
  in->cursor += strlen (text);
  return true;
}

static bool
skip_newline (struct lexer *in)
{
  if (!is_newline (*in->cursor))
    return false;
  in->cursor += 1 + (in->cursor[0] == '\r' && in->cursor[1] == '\n');
  in->line += in->line < INT_MAX;
  return true;
}

/* A backslash joins its line to the next.  */
static bool
skip_splice (struct lexer *in)
{
  if (*in->cursor != '\\')
    return false;
  const char *after = in->cursor + 1 + strspn (in->cursor + 1, " \t");
  if (!is_newline (*after))
    return false;
  in->cursor = after;
  return skip_newline (in);
}

static void
begin_token (struct lexer *in)
{
  in->token.line = in->line;
  in->token.file = in->file;
  in->token.start = in->cursor;
}

static bool
skip_comment (struct parser *p)
{
  struct lexer *in = &p->in;
  if (skip (in, "//"))
    {
      while (*in->cursor && !is_newline (*in->cursor))
        if (!skip_splice (in))
          in->cursor++;
      return true;
    }
  begin_token (in);
  if (!skip (in, "/*"))
    return false;
  while (!skip (in, "*/"))
    if (!*in->cursor)
      parser_fail (p, "unterminated comment");
    else if (!skip_newline (in))
      in->cursor++;
  return true;
}

/* In UTF-8: the byte-order mark, and the no-break and zero-width spaces that
   come with text copied from a web page.  */
static bool
skip_wide_blank (struct lexer *in)
{
  return skip (in, "\xef\xbb\xbf") || skip (in, "\xc2\xa0")
         || skip (in, "\xe2\x80\xaf") || skip (in, "\xe2\x80\x8b");
}

/* Skips whatever separates tokens, directives included.  */
static void
skip_space (struct parser *p)
{
  struct lexer *in = &p->in;
  for (;;)
    {
      while (*in->cursor == ' ')
        in->cursor++;
      if (is_word (*in->cursor))
        return;
      switch (*in->cursor)
        {
        case '\t':
        case '\f':
        case '\v':
          in->cursor++;
          break;
        case '\n':
        case '\r':
          if (in->is_in_directive)
            return;
          skip_newline (in);
          break;
        case '#':
          if (in->is_in_directive)
            return;
          begin_token (in);
          in->cursor++;
          parse_directive (p);
          break;
        case '/':
          if (!skip_comment (p))
            return;
          break;
        default:
          if ((unsigned char)*in->cursor < '\\'
              || (!skip_splice (in) && !skip_wide_blank (in)))
            return;
        }
    }
}

static void
read_quoted (struct parser *p)
{
  struct lexer *in = &p->in;
  char quote = *in->cursor++;
  for (; *in->cursor != quote; in->cursor++)
    {
      if (*in->cursor == '\\' && in->cursor[1])
        in->cursor++;
      if (!*in->cursor || is_newline (*in->cursor))
        parser_fail (p, "missing closing %c", quote);
    }
  in->cursor++;
}

void
lexer_skip_line (struct parser *p)
{
  struct lexer *in = &p->in;
  while (*in->cursor && !is_newline (*in->cursor))
    if (*in->cursor == '"')
      read_quoted (p);
    else if (!skip_splice (in) && !skip_comment (p))
      in->cursor++;
}

/* Reads what C calls a preprocessing number, valid or not.  */
static void
read_number (struct lexer *in)
{
  bool is_hex = skip (in, "0x") || skip (in, "0X");
  while (is_word (*in->cursor) || *in->cursor == '.'
         || (*in->cursor == '\'' && is_word (in->cursor[1])))
    {
      bool is_exponent = (*in->cursor++ | 0x20) == (is_hex ? 'p' : 'e');
      if (is_exponent && (*in->cursor == '+' || *in->cursor == '-'))
        in->cursor++;
    }
}

static int
read_argument (struct parser *p)
{
  struct token *token = &p->in.token;
  if (!p->in.arguments_left)
    parser_fail (p, "no argument for '$'");
  p->in.arguments_left--;
  const ffi_cdecl_argument *argument = p->in.argument++;
  token->type = argument->type;
  if (argument->type)
    return TOKEN_TYPE;
  if (argument->name)
    {
      token->name
          = name_intern (p->scope, argument->name, strlen (argument->name));
      return TOKEN_NAME;
    }
  int64_t value = argument->integer;
  token->value
      = (struct constant){ .kind = value == (int32_t)value ? FFI_CDECL_INT32
                                                           : FFI_CDECL_INT64,
                           .bits = (uint64_t)value };
  return TOKEN_NUMBER;
}

static _Noreturn void
reject_character (struct parser *p)
{
  unsigned char byte = (unsigned char)*p->in.cursor;
  if (byte >= 0xfe)
    parser_fail (p, "binary or UTF-16 text: save it as UTF-8");
  if (byte >= 0x80)
    parser_fail (p,
                 "non-ASCII character (byte 0x%02X) outside a comment: retype "
                 "quotes, dashes and names in ASCII",
                 byte);
  if (byte == '\\' && (p->in.cursor[1] | 0x20) == 'u')
    parser_fail (p, "non-ASCII character (%.*s) in a name: retype it in ASCII",
                 p->in.cursor[1] == 'u' ? 6 : 10, p->in.cursor);
  if (byte < ' ' || byte == 0x7f)
    parser_fail (p, "stray control character 0x%02X", byte);
  parser_fail (p, "stray '%c'", byte);
}

static int
read_word (struct parser *p)
{
  struct lexer *in = &p->in;
  const char *end = in->cursor;
  while (is_word (*end))
    end++;
  in->cursor = end;
  /* An accented letter is the cause to report, rather than the part of a name
     before it.  */
  if (((signed char)*end < 0 && !skip_wide_blank (in))
      || (*end == '\\' && (end[1] | 0x20) == 'u'))
    reject_character (p);
  in->cursor = end;
  if (in->is_skipping)
    return TOKEN_NAME;
  struct name *name = name_intern (p->scope, in->token.start,
                                   (size_t)(end - in->token.start));
  in->token.name = name;
  if (!name->keyword || name->keyword >= KEYWORD_PLAIN_COMPLEX)
    return TOKEN_NAME;
  in->token.keyword = (enum keyword)name->keyword;
  return TOKEN_KEYWORD;
}

static int
read_operator (struct parser *p)
{
  static const struct
  {
    char text[4];
    int kind;
  } compounds[] = { { "...", TOKEN_ELLIPSIS },     { "->", TOKEN_ARROW },
                    { "<<", TOKEN_SHIFT_LEFT },    { ">>", TOKEN_SHIFT_RIGHT },
                    { "<=", TOKEN_LESS_EQUAL },    { "==", TOKEN_EQUAL },
                    { ">=", TOKEN_GREATER_EQUAL }, { "!=", TOKEN_NOT_EQUAL },
                    { "&&", TOKEN_AND },           { "||", TOKEN_OR } };
  for (size_t i = 0; i < COUNT_OF (compounds); i++)
    if (skip (&p->in, compounds[i].text))
      return compounds[i].kind;
  if (!strchr ("<>:.?=+-/%&|^~!", *p->in.cursor))
    reject_character (p);
  return *p->in.cursor++;
}

/* L'x', u'x', U'x' or u8'x'.  */
static bool
at_prefixed_character (const struct lexer *in)
{
  const char *c = in->cursor;
  return (*c == 'L' || *c == 'u' || *c == 'U')
         && c[1 + (*c == 'u' && c[1] == '8')] == '\'';
}

static int
read_token (struct parser *p)
{
  struct lexer *in = &p->in;
  char first = *in->cursor;
  if (is_word (first) && !is_digit (first) && !at_prefixed_character (in))
    return read_word (p);
  switch (first)
    {
    case '(':
    case ')':
    case '[':
    case ']':
    case '{':
    case '}':
    case ',':
    case ';':
    case '*':
      return *in->cursor++;
    case '\0':
    case '\n':
    case '\r':
      return TOKEN_END;
    case '"':
      read_quoted (p);
      return TOKEN_STRING;
    case '$':
      in->cursor++;
      return read_argument (p);
    case 'L':
    case 'u':
    case 'U':
    case '\'':
      in->cursor = strchr (in->cursor, '\'');
      read_quoted (p);
      if (!in->is_skipping)
        in->token.value = literal_character (p);
      return TOKEN_NUMBER;
    default:
      if (!is_digit (in->cursor[first == '.']))
        return read_operator (p);
      read_number (in);
      if (!in->is_skipping)
        in->token.value = literal_number (p);
      return TOKEN_NUMBER;
    }
}

void
lexer_advance (struct parser *p)
{
  struct token *token = &p->in.token;
  int previous_line = token->line;
  skip_space (p);
  p->in.previous_line = previous_line;
  begin_token (&p->in);
  token->keyword = KEYWORD_NONE;
  token->name = NULL;
  token->type = NULL;
  token->kind = read_token (p);
}
