/* Makes, compares and lays out types.  */

#ifndef CDECL_TYPE_H
#define CDECL_TYPE_H

#include "scope.h"

#include <float.h>

/* Array lengths that are not numbers: T[] and T[?].  */
#define LENGTH_UNKNOWN SIZE_MAX
#define LENGTH_VARIABLE (SIZE_MAX - 1)

#define INTEGER_KIND(type) integer_kind (sizeof (type), (type)-1 > 0)
#define QUAD_KIND                                                             \
  (LDBL_MANT_DIG == 113 ? FFI_CDECL_LONG_DOUBLE : FFI_CDECL_FLOAT128)

/* How a variant differs from its plain type.  */
struct variation
{
  uint16_t alignment; /* set by an attribute, or 0 */
  bool is_const, is_atomic, is_transparent;
};

/* A type, with what only the library sees of it.  */
struct node
{
  struct link link;
  ffi_cdecl_type type;
  struct variation variation;
  uint8_t depth;        /* bounds every recursion over a type */
  bool is_user_aligned; /* by an attribute on it or on a part */
  bool is_being_defined;
  bool is_packed_enum;
  bool has_values;      /* a record that is more than padding */
  bool has_empty_array; /* is one, or holds one at any depth */
  struct node *variant; /* the next, of a type that was once incomplete */
  union
  {
    const char *alias;  /* the first typedef of a type with no tag */
    struct plan *plans; /* of a function */
  };
  struct passing *passing; /* of a record */
};

static inline struct node *
node_of (ctype *type)
{
  return (struct node *)((uintptr_t)type - offsetof (struct node, type));
}

static inline bool
kind_is_integer (ffi_cdecl_kind kind)
{
  return kind >= FFI_CDECL_INT8 && kind <= FFI_CDECL_UINT64;
}

static inline bool
kind_is_int128 (ffi_cdecl_kind kind)
{
  return kind == FFI_CDECL_INT128 || kind == FFI_CDECL_UINT128;
}

static inline bool
kind_is_signed (ffi_cdecl_kind kind)
{
  return kind == FFI_CDECL_INT128
         || (kind_is_integer (kind) && (kind - FFI_CDECL_INT8) % 2 == 0);
}

static inline bool
kind_is_real (ffi_cdecl_kind kind)
{
  return kind >= FFI_CDECL_FLOAT && kind <= FFI_CDECL_LONG_DOUBLE;
}

/* The kinds that a constant can have.  */
static inline bool
kind_is_number (ffi_cdecl_kind kind)
{
  return kind >= FFI_CDECL_BOOL && kind <= FFI_CDECL_LONG_DOUBLE;
}

static inline bool
kind_is_record (ffi_cdecl_kind kind)
{
  return kind == FFI_CDECL_STRUCT || kind == FFI_CDECL_UNION;
}

static inline ffi_cdecl_kind
integer_kind (size_t size, bool is_unsigned)
{
  int first = size == 16 ? FFI_CDECL_INT128
                         : FFI_CDECL_INT8 + 2 * __builtin_ctzl (size);
  return (ffi_cdecl_kind)(first + is_unsigned);
}

/* Whether TYPE has one size, known now.  */
static inline bool
type_is_sized (ctype *type)
{
  return type->is_complete && !type->is_variable;
}

static inline size_t
type_length (ctype *array)
{
  return array->is_variable   ? LENGTH_VARIABLE
         : array->is_complete ? array->count
                              : LENGTH_UNKNOWN;
}

/* What remains of TYPE once its arrays are taken away.  */
static inline ctype *
type_innermost (ctype *type)
{
  while (type->kind == FFI_CDECL_ARRAY)
    type = type->target;
  return type;
}

/* type.c */
INTERNAL struct node *type_new (ffi_cdecl_scope *scope, ffi_cdecl_type type);
INTERNAL ctype *type_vary (ffi_cdecl_scope *scope, ctype *type,
                           struct variation variation);
INTERNAL ctype *type_const (ffi_cdecl_scope *scope, ctype *type);
INTERNAL ctype *type_aligned (ffi_cdecl_scope *scope, ctype *type,
                              size_t alignment);
INTERNAL ctype *type_pointer (ffi_cdecl_scope *scope, ctype *target);
INTERNAL ctype *type_complex (ffi_cdecl_scope *scope, ctype *part);
/* For both, the caller has checked the size.  */
INTERNAL ctype *type_array (ffi_cdecl_scope *scope, ctype *element,
                            size_t length);
INTERNAL ctype *type_vector (ffi_cdecl_scope *scope, ctype *element,
                             size_t size);
/* Reads the result, parameters and flags of FUNCTION.  */
INTERNAL ctype *type_function (ffi_cdecl_scope *scope, ctype *function);
/* Gives a plain struct, union or enum and its variants the body of BODY.  */
INTERNAL void type_complete (ffi_cdecl_scope *scope, ctype *type,
                             const struct node *body);

/* target.c: what the compiler that builds this library does.  */
INTERNAL void target_add_scalars (ffi_cdecl_scope *scope);
INTERNAL size_t target_biggest_alignment (void);
INTERNAL size_t target_atomic_alignment (size_t size);
INTERNAL size_t target_vector_alignment (ctype *element, size_t size);
/* What __alignof__ gives, which on i386 may be more than a member needs.  */
INTERNAL size_t target_preferred_alignment (ctype *type);
INTERNAL size_t target_record_alignment (const struct node *record);
INTERNAL bool target_padding_aligns (void);

/* compare.c: whether B may be declared where A was.  */
INTERNAL bool types_agree (ctype *a, ctype *b);
INTERNAL bool values_agree (const ffi_cdecl_symbol *a,
                            const ffi_cdecl_symbol *b);
/* For two bodies of one struct, whose members' names count too.  */
INTERNAL bool bodies_agree (ctype *a, ctype *b);

/* What lays out a struct or union, besides its members.  */
struct layout_rules
{
  bool is_packed;
  size_t alignment; /* from an attribute, or 0 */
  size_t limit;     /* from #pragma pack, or 0 */
};

/* layout.c: places the members of BODY as gcc does.  They come with what their
   attributes ask for, if anything.  False if the size is too large.  */
INTERNAL bool lay_out (struct node *body, ffi_cdecl_member *members,
                       struct layout_rules rules);

/* member.c: finds NAME in a record, or in its anonymous members.  */
INTERNAL bool member_find (ctype *record, const struct name *name,
                           ffi_cdecl_member *found);

/* descriptor.c: the ffi_type of a value of TYPE.  */
INTERNAL ffi_type *descriptor_of (ffi_cdecl_scope *scope, ctype *type);

/* TYPE as text, until the end of the enclosing block.  */
#define SPELL(type) ffi_cdecl_spell (type, (char[256]){ 0 }, 256)

#endif
