/* The keywords, and the names that need no declaration.  */

#include "cdef.h"
#include "parser.h"
#include "record.h"

#include <stdarg.h>
#include <string.h>
#include <sys/types.h>

static struct name *
intern (lua_State *L, struct state *state, const char *text)
{
  return name_intern (L, state, text, strlen (text));
}

static void
add_keywords (lua_State *L, struct state *state)
{
  static const char *const spellings[] = {
    [KEYWORD_VOID] = "void",
    [KEYWORD_BOOL] = "_Bool",
    [KEYWORD_CHAR] = "char",
    [KEYWORD_INT] = "int",
    [KEYWORD_FLOAT] = "float",
    [KEYWORD_DOUBLE] = "double",
    [KEYWORD_SHORT] = "short",
    [KEYWORD_LONG] = "long",
    [KEYWORD_SIGNED] = "signed __signed __signed__",
    [KEYWORD_UNSIGNED] = "unsigned",
    [KEYWORD_COMPLEX] = "complex _Complex __complex __complex__",
    [KEYWORD_STRUCT] = "struct",
    [KEYWORD_UNION] = "union",
    [KEYWORD_ENUM] = "enum",
    [KEYWORD_CONST] = "const __const __const__",
    [KEYWORD_IGNORED]
    = ("volatile __volatile __volatile__ restrict __restrict __restrict__ "
       "inline __inline __inline__ register _Noreturn __extension__ _Nullable "
       "_Nonnull _Null_unspecified"),
    [KEYWORD_ATTRIBUTE] = "__attribute __attribute__",
    [KEYWORD_DECLSPEC] = "__declspec",
    [KEYWORD_ALIGNAS] = "_Alignas alignas",
    [KEYWORD_CONVENTION] = "__cdecl __stdcall __fastcall __thiscall",
    [KEYWORD_UNSUPPORTED] = ("_Atomic _BitInt _Float16 _Float128 __float128 "
                             "__int128 __int128_t __uint128_t _Thread_local "
                             "__thread typeof __typeof __typeof__ _Pragma"),
    [KEYWORD_TYPEDEF] = "typedef",
    [KEYWORD_EXTERN] = "extern",
    [KEYWORD_STATIC] = "static",
    [KEYWORD_ASM] = "asm __asm __asm__",
    [KEYWORD_SIZEOF] = "sizeof",
    [KEYWORD_ALIGNOF] = "_Alignof alignof __alignof __alignof__",
    [KEYWORD_STATIC_ASSERT] = "_Static_assert static_assert",
  };
  for (int keyword = KEYWORD_VOID; keyword < (int)COUNT_OF (spellings);
       keyword++)
    for (const char *word = spellings[keyword]; *word;
         word += strspn (word, " "))
      {
        size_t length = strcspn (word, " ");
        name_intern (L, state, word, length)->keyword = keyword;
        word += length;
      }
}

static struct symbol *
add_typedef (lua_State *L, struct state *state, const char *text,
             struct ctype *type)
{
  struct name *name = intern (L, state, text);
  name->symbol = (struct symbol){ .kind = SYMBOL_TYPEDEF, .type = type };
  return &name->symbol;
}

#define INTEGER(type)                                                         \
  {                                                                           \
#type, sizeof(type), (type)-1> 0                                          \
  }
#define INTEGERS(stem) INTEGER (stem##_t), INTEGER (u##stem##_t)
#define WIDTHS(stem)                                                          \
  INTEGERS (stem##8), INTEGERS (stem##16), INTEGERS (stem##32),               \
      INTEGERS (stem##64)

static void
add_integers (lua_State *L, struct state *state)
{
  static const struct
  {
    const char *name;
    size_t size;
    bool is_unsigned;
  } integers[] = {
    WIDTHS (int),      WIDTHS (int_least),  WIDTHS (int_fast),
    INTEGERS (intptr), INTEGERS (intmax),   INTEGER (size_t),
    INTEGER (ssize_t), INTEGER (ptrdiff_t), INTEGER (wchar_t),
  };
  for (size_t i = 0; i < COUNT_OF (integers); i++)
    add_typedef (L, state, integers[i].name,
                 state->scalars[integer_kind (integers[i].size,
                                              integers[i].is_unsigned)]);
}

/* Headers older than <stdbool.h> define these three themselves.  */
static void
add_booleans (lua_State *L, struct state *state)
{
  add_typedef (L, state, "bool", state->scalars[KIND_BOOL])->is_default = true;
  for (unsigned value = 0; value < 2; value++)
    intern (L, state, value ? "true" : "false")->symbol
        = (struct symbol){ .kind = SYMBOL_CONSTANT,
                           .is_default = true,
                           .type = state->scalars[KIND_INT32],
                           .value = { .kind = KIND_INT32, .bits = value } };
}

/* Opaque.  One larger than a pointer is passed by address, like an array.  */
static void
add_va_list (lua_State *L, struct state *state)
{
  struct ctype *type = state->void_pointer;
  if (sizeof (va_list) > sizeof (void *))
    type = ctype_array (L, type, sizeof (va_list) / type->shape.size);
  add_typedef (L, state, "va_list", type);
  add_typedef (L, state, "__gnuc_va_list", type);
  add_typedef (L, state, "__builtin_va_list", type);
}

static void
add_complex (lua_State *L, struct state *state, enum kind kind,
             const char *text)
{
  struct member im
      = { .name = intern (L, state, "im"), .type = state->scalars[kind] };
  struct member re
      = { .next = &im, .name = intern (L, state, "re"), .type = im.type };
  state->complexes[kind]
      = ctype_tagged (L, state, TAG_COMPLEX, intern (L, state, text));
  record_define (L, state->complexes[kind], &re, false, 0);
}

void
cdef_predefine (lua_State *L, struct state *state)
{
  ctype_add_scalars (L, state);
  add_keywords (L, state);
  add_integers (L, state);
  add_booleans (L, state);
  add_va_list (L, state);
  add_complex (L, state, KIND_FLOAT, "float");
  add_complex (L, state, KIND_DOUBLE, "double");
  add_complex (L, state, KIND_LONG_DOUBLE, "long double");
}
