/* The keywords, and the names that need no declaration.  */

#include "parser.h"

#include <stdarg.h>
#include <sys/types.h>

static struct name *
intern_text (ffi_cdecl_scope *scope, const char *text)
{
  return name_intern (scope, text, strlen (text));
}

static void
add_keywords (ffi_cdecl_scope *scope)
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
    [KEYWORD_COMPLEX] = "_Complex __complex __complex__",
    [KEYWORD_STRUCT] = "struct",
    [KEYWORD_UNION] = "union",
    [KEYWORD_ENUM] = "enum",
    [KEYWORD_TYPEOF_UNQUAL]
    = "typeof_unqual __typeof_unqual __typeof_unqual__",
    [KEYWORD_TYPEOF] = "typeof __typeof __typeof__",
    [KEYWORD_CONST] = "const __const __const__",
    [KEYWORD_ATOMIC] = "_Atomic",
    [KEYWORD_IGNORED]
    = ("volatile __volatile __volatile__ restrict __restrict __restrict__ "
       "inline __inline __inline__ register _Noreturn _Nullable _Nonnull "
       "_Nullable_result _Null_unspecified"),
    [KEYWORD_ATTRIBUTE] = "__attribute __attribute__",
    [KEYWORD_DECLSPEC] = "__declspec",
    [KEYWORD_ALIGNAS] = "_Alignas alignas",
    [KEYWORD_CONVENTION]
    = "__cdecl __stdcall __fastcall __thiscall __vectorcall __regcall",
    [KEYWORD_UNSUPPORTED] = ("_BitInt _Decimal32 _Decimal64 _Decimal128 "
                             "_Pragma __auto_type __ptr32 __seg_fs __seg_gs"),
    [KEYWORD_TYPEDEF] = "typedef",
    [KEYWORD_EXTERN] = "extern",
    [KEYWORD_STATIC] = "static",
    [KEYWORD_THREAD_LOCAL] = "_Thread_local __thread",
    [KEYWORD_EXTENSION] = "__extension__",
    [KEYWORD_ASM] = "asm __asm __asm__",
    [KEYWORD_SIZEOF] = "sizeof",
    [KEYWORD_ALIGNOF] = "_Alignof alignof",
    [KEYWORD_GNU_ALIGNOF] = "__alignof __alignof__",
    [KEYWORD_OFFSETOF] = "__builtin_offsetof",
    [KEYWORD_STATIC_ASSERT] = "_Static_assert static_assert",
    [KEYWORD_PLAIN_COMPLEX] = "complex",
    [KEYWORD_PLAIN_THREAD_LOCAL] = "thread_local",
    [KEYWORD_CONSTEXPR] = "constexpr",
    [KEYWORD_NULLPTR] = "nullptr",
  };
  for (size_t keyword = KEYWORD_VOID; keyword < COUNT_OF (spellings);
       keyword++)
    for (const char *word = spellings[keyword]; *word;
         word += strspn (word, " "))
      {
        size_t length = strcspn (word, " ");
        name_intern (scope, word, length)->keyword = (uint8_t)keyword;
        word += length;
      }
}

static struct name *
add_typedef (ffi_cdecl_scope *scope, const char *text, ctype *type)
{
  struct name *name = intern_text (scope, text);
  name_bind (
      scope, name,
      &(struct symbol){ .base = { .role = FFI_CDECL_IS_TYPEDEF, .type = type },
                        .is_predefined = true });
  return name;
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
add_integers (ffi_cdecl_scope *scope)
{
  static const struct
  {
    const char *name;
    size_t size;
    bool is_unsigned;
  } integers[] = {
    WIDTHS (int),
    WIDTHS (int_least),
    WIDTHS (int_fast),
    INTEGERS (intptr),
    INTEGERS (intmax),
    INTEGER (size_t),
    INTEGER (ssize_t),
    INTEGER (ptrdiff_t),
    INTEGER (wchar_t),
    { "__int128_t", 16, false },
    { "__uint128_t", 16, true },
  };
  for (size_t i = 0; i < COUNT_OF (integers); i++)
    add_typedef (scope, integers[i].name,
                 scope->scalars[integer_kind (integers[i].size,
                                              integers[i].is_unsigned)]);
}

/* Keywords to some compilers, which headers define for the others.  */
static void
add_sized_types (ffi_cdecl_scope *scope)
{
  static const struct
  {
    const char *name;
    ffi_cdecl_kind kind;
  } types[] = {
    { "__int8", FFI_CDECL_INT8 },
    { "__int16", FFI_CDECL_INT16 },
    { "__int32", FFI_CDECL_INT32 },
    { "__int64", FFI_CDECL_INT64 },
    { "__int128", FFI_CDECL_INT128 },
    { "_Float16", FFI_CDECL_FLOAT16 },
    { "__fp16", FFI_CDECL_FLOAT16 },
    { "__bf16", FFI_CDECL_FLOAT16 },
    { "_Float32", FFI_CDECL_FLOAT },
    { "_Float64", FFI_CDECL_DOUBLE },
    { "_Float32x", FFI_CDECL_DOUBLE },
    { "_Float64x", LDBL_MANT_DIG == 64 ? FFI_CDECL_LONG_DOUBLE : QUAD_KIND },
    { "__float80", LDBL_MANT_DIG == 64 ? FFI_CDECL_LONG_DOUBLE : QUAD_KIND },
    { "_Float128", QUAD_KIND },
    { "__float128", QUAD_KIND },
  };
  for (size_t i = 0; i < COUNT_OF (types); i++)
    add_typedef (scope, types[i].name, scope->scalars[types[i].kind])->keyword
        = KEYWORD_SIZED_TYPE;
}

/* Headers older than <stdbool.h> define these three themselves.  */
static void
add_booleans (ffi_cdecl_scope *scope)
{
  add_typedef (scope, "bool", scope->scalars[FFI_CDECL_BOOL])
      ->symbol->is_default
      = true;
  for (unsigned value = 0; value < 2; value++)
    {
      struct symbol symbol = constant_symbol (
          scope->scalars[FFI_CDECL_INT32],
          (struct constant){ .kind = FFI_CDECL_INT32, .bits = value });
      symbol.is_predefined = symbol.is_default = true;
      name_bind (scope, intern_text (scope, value ? "true" : "false"),
                 &symbol);
    }
}

/* Opaque.  One larger than a pointer is passed by address, like an array.  */
static void
add_va_list (ffi_cdecl_scope *scope)
{
  ctype *type = type_pointer (scope, scope->scalars[FFI_CDECL_VOID]);
  if (sizeof (va_list) > sizeof (void *))
    type = type_array (scope, type, sizeof (va_list) / type->size);
  add_typedef (scope, "va_list", type);
  add_typedef (scope, "__gnuc_va_list", type);
  add_typedef (scope, "__builtin_va_list", type);
}

void
predefine (ffi_cdecl_scope *scope)
{
  target_add_scalars (scope);
  add_keywords (scope);
  add_integers (scope);
  add_sized_types (scope);
  add_booleans (scope);
  add_va_list (scope);
}
