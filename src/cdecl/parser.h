/* What the parts of the parser share.  It descends recursively with one token
   in hand.  Above each function stands the rule that it parses, where [x] is
   optional, {x} repeats, and a quoted word is a token.  */

#ifndef CDECL_PARSER_H
#define CDECL_PARSER_H

#include "type.h"

/* A single punctuation character stands for itself.  */
enum token_kind
{
  TOKEN_END = 256, /* of the text, or of a directive's line */
  TOKEN_NAME,
  TOKEN_KEYWORD,
  TOKEN_NUMBER,
  TOKEN_STRING,
  TOKEN_TYPE, /* a $ that stands for a type */
  TOKEN_ELLIPSIS,
  TOKEN_ARROW,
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
  KEYWORD_TYPEOF_UNQUAL,
  KEYWORD_TYPEOF,
  KEYWORD_CONST,
  KEYWORD_ATOMIC,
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
  KEYWORD_THREAD_LOCAL,
  KEYWORD_EXTENSION,
  KEYWORD_ASM,
  KEYWORD_SIZEOF,
  KEYWORD_ALIGNOF,
  KEYWORD_GNU_ALIGNOF,
  KEYWORD_OFFSETOF,
  KEYWORD_STATIC_ASSERT,
  /* These are names to the lexer, since a header may declare them.  */
  KEYWORD_PLAIN_COMPLEX,
  KEYWORD_PLAIN_THREAD_LOCAL,
  KEYWORD_CONSTEXPR,
  KEYWORD_NULLPTR,
  KEYWORD_SIZED_TYPE /* such as __int64, which may follow `unsigned' */
};

/* An integer, extended to 64 bits as its kind demands, or a real.  */
struct constant
{
  ffi_cdecl_kind kind;
  uint64_t bits;
  long double real;
};

struct token
{
  int kind;
  enum keyword keyword;
  int line;
  const char *file; /* the quoted name in the last line marker, or NULL */
  const char *start;
  struct name *name;
  ctype *type;
  struct constant value; /* set only for a number */
};

/* What #pragma pack has set.  */
struct packing
{
  const struct packing *pushed;
  const struct name *name; /* under which that was pushed */
  size_t limit;            /* 0 for none */
};

/* Where the lexer is.  Putting a copy back reads the same tokens again.  */
struct lexer
{
  const char *cursor; /* just after the token */
  const char *file;
  int line;
  int previous_line; /* of the token before */
  bool is_in_directive;
  bool is_skipping; /* names and numbers are not worked out */
  struct token token;
  const ffi_cdecl_argument *argument; /* for the next $ */
  size_t arguments_left;
  struct packing packing;
};

struct parser
{
  ffi_cdecl_scope *scope;
  struct lexer in;
  const char *text;
  int nesting;
  int unevaluated;     /* inside an operand whose value does not count */
  bool is_type_name;   /* the whole text is one */
  bool wants_result;   /* so a declarator needs no name */
  ctype *result;       /* of the last declarator */
  struct body *record; /* the innermost being defined, or NULL */
  const struct parameter_name *parameters; /* those in scope */
};

enum attribute_kind
{
  ATTRIBUTE_IGNORED,
  ATTRIBUTE_ALIGNED,
  ATTRIBUTE_ALIGNAS,
  ATTRIBUTE_PACKED,
  ATTRIBUTE_MODE,
  ATTRIBUTE_VECTOR_SIZE,
  ATTRIBUTE_TRANSPARENT,
  ATTRIBUTE_RETURNS_STRING,
  ATTRIBUTE_FOREIGN,
  ATTRIBUTE_REFUSED
};

/* In the order that gcc applies them, which matters.  */
struct attribute
{
  struct attribute *next;
  enum attribute_kind kind;
  size_t value;
  const struct mode *mode;
};

struct specifiers
{
  ctype *type;
  enum keyword storage;
  struct attribute *attributes;
  bool is_thread_local;
  bool has_tag; /* the type came as `struct tag', with a body or not */
};

enum declarator_form
{
  DECLARATOR_TYPE_NAME,
  DECLARATOR_TYPEDEF,
  DECLARATOR_OBJECT,
  DECLARATOR_MEMBER,
  DECLARATOR_PARAMETER
};

struct declarator
{
  enum declarator_form form;
  struct name *name;
  ctype *type;
  const char *label;
  size_t alignment; /* asked of the thing declared, or 0 */
  bool is_packed;
  bool is_unprototyped;
  bool is_bitfield;
  size_t width;
};

/* parser.c */
INTERNAL _Noreturn void parser_fail (struct parser *p, const char *format, ...)
    PRINTF (2, 3);
INTERNAL _Noreturn void parser_expected (struct parser *p, const char *what);
INTERNAL void parser_expect (struct parser *p, char punctuation);
INTERNAL void parser_check_depth (struct parser *p, int depth);
INTERNAL void parser_enter (struct parser *p);
INTERNAL void parser_leave (struct parser *p);
/* Skips from an opening bracket to its match, and leaves that in hand.  */
INTERNAL void parser_skip_group (struct parser *p);

/* lexer.c */
INTERNAL void lexer_advance (struct parser *p);
/* Skips a directive's text, up to the end of its line.  */
INTERNAL void lexer_skip_line (struct parser *p);

static inline bool
parser_accept (struct parser *p, int kind)
{
  if (p->in.token.kind != kind)
    return false;
  lexer_advance (p);
  return true;
}

/* Whether TOKEN is KEYWORD, one of those that a declaration takes over.  */
static inline bool
is_soft_keyword (const struct token *token, enum keyword keyword)
{
  return token->name && token->name->keyword == keyword
         && !token->name->symbol;
}

/* How much of the token in hand a message quotes.  */
static inline int
quoted_length (const struct parser *p)
{
  return (int)smaller ((size_t)(p->in.cursor - p->in.token.start), 48);
}

/* directive.c: what follows a #, up to the end of its line.  */
INTERNAL void parse_directive (struct parser *p);

/* literal.c: all read the text of the token in hand.  */
INTERNAL struct constant literal_number (struct parser *p);
INTERNAL struct constant literal_character (struct parser *p);
INTERNAL size_t literal_string_length (struct parser *p);

/* constant.c */
INTERNAL struct constant
constant_cast (struct parser *p, struct constant value, ffi_cdecl_kind kind);
INTERNAL struct constant constant_unary (struct parser *p, int operation,
                                         struct constant value);
INTERNAL struct constant constant_binary (struct parser *p, int operation,
                                          struct constant a,
                                          struct constant b);
INTERNAL ffi_cdecl_kind constant_common_kind (struct constant a,
                                              struct constant b);
INTERNAL struct constant constant_need_integer (struct parser *p,
                                                struct constant value);

static inline bool
constant_is_negative (struct constant value)
{
  return kind_is_signed (value.kind) && (int64_t)value.bits < 0;
}

static inline bool
constant_is_true (struct constant value)
{
  return kind_is_real (value.kind) ? value.real != 0 : value.bits != 0;
}

static inline struct symbol
constant_symbol (ctype *type, struct constant value)
{
  return (struct symbol){ .base = { .role = FFI_CDECL_IS_CONSTANT,
                                    .type = type,
                                    .integer = (int64_t)value.bits,
                                    .real = (double)value.real,
                                    .long_real = value.real },
                          .value_kind = (uint8_t)value.kind };
}

/* expression.c */
INTERNAL struct constant parse_constant (struct parser *p);
INTERNAL struct constant parse_integer (struct parser *p);
/* A size, length or width.  WHAT names it in errors.  */
INTERNAL size_t parse_size (struct parser *p, const char *what);
INTERNAL struct symbol parse_macro_value (struct parser *p);
INTERNAL ctype *parse_typeof (struct parser *p);
/* What _Alignof gives.  */
INTERNAL size_t least_alignment (ctype *type);

/* attribute.c */
INTERNAL struct attribute *parse_attribute_run (struct parser *p);

static inline struct attribute *
parse_attributes (struct parser *p)
{
  enum keyword keyword = p->in.token.keyword;
  return keyword >= KEYWORD_ATTRIBUTE && keyword <= KEYWORD_CONVENTION
             ? parse_attribute_run (p)
             : NULL;
}

static inline bool
parser_at_brackets (const struct parser *p)
{
  return p->in.token.kind == '['
         && p->in.cursor[strspn (p->in.cursor, " \t")] == '[';
}

/* C23's [[attributes]].  The second is for where they belong to a type that is
   already made, and refuses any that would change it.  */
INTERNAL struct attribute *parse_brackets (struct parser *p);
INTERNAL void skip_brackets (struct parser *p);

/* FIRST and then REST.  Changes the end of FIRST.  */
INTERNAL struct attribute *attributes_join (struct attribute *first,
                                            struct attribute *rest);

/* effect.c: what attributes do to a type, and to a thing declared.  */
INTERNAL const struct mode *find_mode (const char *text, size_t length);
INTERNAL ctype *apply_to_type (struct parser *p, ctype *type,
                               const struct attribute *attribute);
INTERNAL void apply_to_declarator (struct parser *p, struct declarator *d,
                                   const struct attribute *attributes);
INTERNAL bool can_be_transparent (ctype *type);

/* Only a declaration can realign a packed enum.  */
static inline bool
is_ignored_on_enum (ctype *type, const struct attribute *attribute)
{
  return attribute->kind == ATTRIBUTE_ALIGNED
         && node_of (type->plain)->is_packed_enum;
}

/* specifier.c */
INTERNAL bool parser_at_type (const struct parser *p);
INTERNAL struct specifiers parse_specifiers (struct parser *p,
                                             bool allow_storage);
INTERNAL ctype *make_atomic (struct parser *p, ctype *type);

/* tagged.c */
INTERNAL void parse_tagged (struct parser *p, struct specifiers *specifiers);

/* record.c and enum.c fill in the node.  Both take the attributes before the
   brace, and return the line of the closing one.  */
INTERNAL int parse_record_body (struct parser *p, struct node *node,
                                struct attribute *attributes);
INTERNAL int parse_enum_body (struct parser *p, struct node *body, ctype *type,
                              struct attribute *attributes);
/* Adds a constant to the record being defined, if there is one.  */
INTERNAL void record_add_constant (struct parser *p, const struct name *name,
                                   const struct symbol *symbol);

/* declarator.c */
INTERNAL struct declarator
parse_declarator (struct parser *p, const struct specifiers *specifiers,
                  enum declarator_form form);
INTERNAL ctype *parse_type_name (struct parser *p);
INTERNAL ctype *array_of (struct parser *p, ctype *element, size_t length);

/* declaration.c */
INTERNAL void parse_declarations (struct parser *p);
INTERNAL struct symbol parse_value (struct parser *p,
                                    const struct declarator *declarator);
INTERNAL bool parse_static_assert (struct parser *p);
/* Returns NULL if NAME already had that meaning.  */
INTERNAL struct symbol *parser_declare (struct parser *p, struct name *name,
                                        struct symbol symbol);

#endif
