/* libffi-plan-cdecl: call plans, layouts and constants from C declarations.
   SPDX-License-Identifier: MIT  */

#ifndef FFI_PLAN_CDECL_H
#define FFI_PLAN_CDECL_H

#include <ffi_plan.h>
#include <stdbool.h>

FFIPLAN_BEGIN_C

/* A scope holds declarations, and owns all that is got from it.  One thread at
   a time may use it; any may use its plans.  */
typedef struct ffi_cdecl_scope ffi_cdecl_scope;
typedef struct ffi_cdecl_type ffi_cdecl_type;

typedef enum
{
  FFI_CDECL_VOID,
  FFI_CDECL_BOOL,
  FFI_CDECL_INT8,
  FFI_CDECL_UINT8,
  FFI_CDECL_INT16,
  FFI_CDECL_UINT16,
  FFI_CDECL_INT32,
  FFI_CDECL_UINT32,
  FFI_CDECL_INT64,
  FFI_CDECL_UINT64,
  FFI_CDECL_FLOAT,
  FFI_CDECL_DOUBLE,
  FFI_CDECL_LONG_DOUBLE,
  FFI_CDECL_INT128,
  FFI_CDECL_UINT128,
  FFI_CDECL_FLOAT16,
  FFI_CDECL_FLOAT128,
  FFI_CDECL_COMPLEX,
  FFI_CDECL_VECTOR,
  FFI_CDECL_POINTER,
  FFI_CDECL_ARRAY,
  FFI_CDECL_STRUCT,
  FFI_CDECL_UNION,
  FFI_CDECL_FUNCTION
} ffi_cdecl_kind;

/* A member of a struct or union, or a parameter, which has only a type.  */
typedef struct
{
  const ffi_cdecl_type *type;
  const char *name; /* NULL for an anonymous member and for padding */
  size_t offset;
  unsigned alignment;
  bool is_packed, is_bitfield;
  uint8_t bit, width; /* from OFFSET, in the order that bits are allocated */
} ffi_cdecl_member;

typedef enum
{
  FFI_CDECL_IS_FUNCTION,
  FFI_CDECL_IS_VARIABLE,
  FFI_CDECL_IS_CONSTANT,
  FFI_CDECL_IS_TYPEDEF,
  FFI_CDECL_IS_TAG /* the definition of a struct, union or enum */
} ffi_cdecl_role;

typedef struct
{
  ffi_cdecl_role role;
  const char *name;
  const char *label; /* for dlsym; NULL if no library can have it */
  const ffi_cdecl_type *type;
  int64_t integer; /* a constant is one of these, as its type says */
  double real;
  long double long_real __attribute__ ((packed)); /* REAL, not rounded */
} ffi_cdecl_symbol;

/* Each type exists once in a scope, so addresses compare them.  */
struct ffi_cdecl_type
{
  ffi_cdecl_kind kind; /* of an enum, its integer's */
  bool is_complete;    /* has a size */
  bool is_const, is_enum;
  bool is_variable;    /* T[?], or a struct that ends in one */
  bool is_transparent; /* a union that is passed as its first member */
  bool is_variadic, returns_string;
  bool is_foreign; /* a function with a convention that no plan has */
  size_t size, alignment;
  const char *tag;
  const ffi_cdecl_type *plain;  /* without qualifiers and attributes */
  const ffi_cdecl_type *target; /* pointee, element or result */
  size_t count;                 /* of elements, members or parameters */
  const ffi_cdecl_member *members;
  size_t constant_count; /* declared inside a struct or union */
  const ffi_cdecl_symbol *constants;
};

typedef struct
{
  const char *file; /* from a line marker, or NULL */
  int line;         /* 0 if the cause is not in the text */
  const char *cause;
} ffi_cdecl_error;

/* Returns NULL if memory runs out.  Freeing accepts NULL.  */
ffi_cdecl_scope *ffi_cdecl_scope_alloc (void);
void ffi_cdecl_scope_free (ffi_cdecl_scope *scope);

/* A function that fails returns -1 or NULL, changes nothing, and sets errno
   and this error.  Given NULL for a type, it fails and keeps the error.  */
const ffi_cdecl_error *ffi_cdecl_get_error (const ffi_cdecl_scope *scope);

int ffi_cdecl_declare (ffi_cdecl_scope *scope, const char *text);

/* TEXT is a declared name, a type name, or declarations, of which the last
   gives the type.  */
const ffi_cdecl_type *ffi_cdecl_get_type (ffi_cdecl_scope *scope,
                                          const char *text);

/* TYPE is a function or points to one.  A variadic one gets no more than its
   fixed arguments.  */
ffi_call_plan *ffi_cdecl_get_plan (ffi_cdecl_scope *scope,
                                   const ffi_cdecl_type *type, ffi_abi abi);
ffi_type *ffi_cdecl_get_ffi_type (ffi_cdecl_scope *scope,
                                  const ffi_cdecl_type *type);

/* Looks inside anonymous members too, and counts the offset from TYPE.  */
int ffi_cdecl_get_member (ffi_cdecl_scope *scope, const ffi_cdecl_type *type,
                          const char *name, ffi_cdecl_member *member);

/* A function, variable, constant or typedef.  */
const ffi_cdecl_symbol *ffi_cdecl_get_symbol (ffi_cdecl_scope *scope,
                                              const char *name);

/* Everything declared, oldest first, until the scope next changes.  */
const ffi_cdecl_symbol *const *
ffi_cdecl_list_symbols (const ffi_cdecl_scope *scope, size_t *count);

/* Writes TYPE as C spells it, cut short if SIZE requires.  Returns BUF.  */
char *ffi_cdecl_spell (const ffi_cdecl_type *type, char *buf, size_t size);

/* What a $ in the text stands for: a type, else a name, else an integer.  */
typedef struct
{
  const ffi_cdecl_type *type;
  const char *name;
  int64_t integer;
} ffi_cdecl_argument;

int ffi_cdecl_declare_with (ffi_cdecl_scope *scope, const char *text,
                            const ffi_cdecl_argument *arguments, size_t count);

/* TEXT is a type name and nothing else.  */
const ffi_cdecl_type *
ffi_cdecl_get_type_with (ffi_cdecl_scope *scope, const char *text,
                         const ffi_cdecl_argument *arguments, size_t count);

FFIPLAN_END_C

#endif
