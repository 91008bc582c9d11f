/* What the parts of the declaration parser share.  It descends recursively
   with one token in hand and never backs up, so its time is linear.  */

#ifndef FFIPLAN_LUA_PARSER_H
#define FFIPLAN_LUA_PARSER_H

#include "ctype.h"

/* A single punctuation character stands for itself.  */
enum token_kind
{
  TOKEN_END = 256,
  TOKEN_NAME,
  TOKEN_KEYWORD,
  TOKEN_NUMBER,
  TOKEN_STRING,
  TOKEN_TYPE, /* a $ that stands for a type */
  TOKEN_ELLIPSIS,
  TOKEN_SHIFT_LEFT,
  TOKEN_SHIFT_RIGHT,
  TOKEN_LESS_EQUAL,
  TOKEN_GREATER_EQUAL,
  TOKEN_EQUAL,
  TOKEN_NOT_EQUAL,
  TOKEN_AND,
  TOKEN_OR
};

enum keyword
{
  KEYWORD_NONE,
  /* Words that add up to an arithmetic type.  */
  KEYWORD_VOID,
  KEYWORD_BOOL,
  KEYWORD_CHAR,
  KEYWORD_INT,
  KEYWORD_FLOAT,
  KEYWORD_DOUBLE,
  KEYWORD_SHORT,
  KEYWORD_LONG,
  KEYWORD_SIGNED,
  KEYWORD_UNSIGNED,
  KEYWORD_COMPLEX,
  /* Other words that may start a type name.  */
  KEYWORD_STRUCT,
  KEYWORD_UNION,
  KEYWORD_ENUM,
  KEYWORD_CONST,
  KEYWORD_IGNORED,
  KEYWORD_ATTRIBUTE,
  KEYWORD_DECLSPEC,
  KEYWORD_ALIGNAS,
  KEYWORD_CONVENTION,
  KEYWORD_UNSUPPORTED,
  /* The rest.  */
  KEYWORD_TYPEDEF,
  KEYWORD_EXTERN,
  KEYWORD_STATIC,
  KEYWORD_ASM,
  KEYWORD_SIZEOF,
  KEYWORD_ALIGNOF,
  KEYWORD_STATIC_ASSERT
};

struct token
{
  int kind;
  enum keyword keyword;
  int line;
  const char *start;
  size_t length;
  struct name *name;
  struct ctype *type;
  struct constant value;
};

struct parser
{
  lua_State *L;
  struct state *state;
  const char *cursor;
  const char *end; /* holds a NUL, as after any Lua string */
  int line;
  struct token token;
  int previous_line; /* of the token before */
  int nesting;
  int unevaluated;       /* inside an operand whose value does not count */
  const char *type_text; /* the whole input, if it is a type name */
  int next_parameter;    /* stack indices of the values for $ */
  int last_parameter;
  struct arena scratch;
  int scratch_anchor;
  struct change *changes;         /* to take back on failure */
  struct ctype *result;           /* of a type name */
  struct scoped_constant **scope; /* of the record being defined, or NULL */
};

struct attributes
{
  size_t align;
  size_t integer_size; /* from mode (...) */
  bool is_packed;
};

struct specifiers
{
  struct ctype *type;
  enum keyword storage;
  struct attributes attributes;
  bool is_anonymous_record; /* defined here, with no tag */
};

enum declarator_form
{
  DECLARATOR_NAMED,
  DECLARATOR_ABSTRACT,
  DECLARATOR_PARAMETER /* the name is optional */
};

struct declarator
{
  struct name *name;
  struct ctype *type;
  struct attributes attributes; /* the specifiers' and its own */
  const char *label;
};

/* parser.c */
INTERNAL _Noreturn void parser_fail (struct parser *p, const char *format,
                                     ...);
INTERNAL _Noreturn void parser_expected (struct parser *p, const char *what);
INTERNAL bool parser_accept (struct parser *p, int kind);
INTERNAL void parser_expect (struct parser *p, char punctuation);
INTERNAL void parser_enter (struct parser *p);
INTERNAL void parser_leave (struct parser *p);
INTERNAL void parser_check_depth (struct parser *p, int depth);
/* Skips to just after the CLOSE that matches an OPEN already read.  */
INTERNAL void parser_skip_group (struct parser *p, char open, char close);
/* Zeroed memory that lasts until the parse ends.  */
INTERNAL void *parser_alloc (struct parser *p, size_t size);
/* Call these before changing a name or defining a type.  */
INTERNAL void parser_save_name (struct parser *p, struct name *name);
INTERNAL void parser_save_type (struct parser *p, struct ctype *type);

/* lexer.c */
INTERNAL void lexer_advance (struct parser *p);

/* literal.c: all read the current token's text.  */
INTERNAL struct constant literal_number (struct parser *p);
INTERNAL struct constant literal_character (struct parser *p);
INTERNAL size_t literal_string_length (struct parser *p);

/* expression.c */
INTERNAL struct constant parse_constant (struct parser *p);
INTERNAL struct constant parse_integer (struct parser *p);
/* A size, length or width.  WHAT names it in errors.  */
INTERNAL size_t parse_size (struct parser *p, const char *what);
INTERNAL struct constant constant_cast (struct parser *p,
                                        struct constant value, enum kind kind);

static inline bool
constant_is_negative (struct constant value)
{
  return kind_is_signed (value.kind) && (int64_t)value.bits < 0;
}

/* attribute.c: adds any attributes at hand.  Returns whether it found one.  */
INTERNAL bool parse_attributes (struct parser *p,
                                struct attributes *attributes);

/* specifier.c */
INTERNAL bool parser_at_type (const struct parser *p);
INTERNAL struct specifiers parse_specifiers (struct parser *p,
                                             bool allow_storage);

/* tagged.c: a struct, union or enum specifier.  */
INTERNAL void parse_tagged (struct parser *p, struct specifiers *specifiers);

/* declarator.c */
INTERNAL struct declarator
parse_declarator (struct parser *p, const struct specifiers *specifiers,
                  enum declarator_form form);
INTERNAL struct ctype *parse_type_name (struct parser *p);

/* declaration.c */
INTERNAL void parse_declarations (struct parser *p);
/* What follows the declarator of a constant.  */
INTERNAL struct constant parse_value (struct parser *p,
                                      const struct declarator *declarator);
INTERNAL bool parse_static_assert (struct parser *p);
INTERNAL void parser_declare (struct parser *p, struct name *name,
                              struct symbol symbol);

#endif
