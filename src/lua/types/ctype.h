/* C types as the module uses them: mirrors of the declarations library's, with
   what Lua needs added.  Each exists once, so addresses compare them.  */

#ifndef FFIPLAN_LUA_CTYPE_H
#define FFIPLAN_LUA_CTYPE_H

#include "types/name.h"

#include <ffi_plan_cdecl.h>
#include <limits.h>

enum
{
  MAX_NESTING = 100,
  MAX_ARGUMENTS = 127,
  MAX_ALIGNMENT = 32768
};

#define MAX_SIZE ((size_t)PTRDIFF_MAX)

/* Array lengths that are not numbers: T[] and T[?].  */
#define LENGTH_UNKNOWN SIZE_MAX
#define LENGTH_VARIABLE (SIZE_MAX - 1)

#define INTEGER_KIND(type) integer_kind (sizeof (type), (type)-1 > 0)

enum tag
{
  TAG_NONE,
  TAG_STRUCT,
  TAG_UNION,
  TAG_ENUM,
  TAG_COMPLEX, /* a record of re and im */
  TAG_OPAQUE   /* a record with no fields, for what Lua has no value for */
};

/* What a definition adds to a struct, union or enum that was only named.  */
struct shape
{
  enum kind kind;
  bool is_complete;
  bool is_variable; /* T[?], or a struct that ends in one */
  size_t size;      /* without the variable part */
  size_t align;
  struct record *record;
};

struct ctype
{
  struct shape shape;
  struct ctype *target; /* pointee, element or result */
  size_t length;
  bool is_const;
  bool returns_string; /* a function whose char * comes back as a string */
  enum tag tag;
  struct signature *signature;
  struct state *state;
  const ffi_cdecl_type *source;
  struct ctype *next_unfilled;

  /* A variant is its plain type made const, or aligned by a typedef.  */
  struct ctype *plain;
  struct ctype *next_variant;

  /* T *, const T and T[], or NULL until needed.  */
  struct ctype *pointer, *constant, *open_array;

  /* Registry references, or 0 until needed.  */
  int metatable;
  int finalizing_metatable;
  int metatype;                  /* on the plain type only */
  int object;                    /* what ffi.typeof returns */
  const void *metatable_address; /* of either of those */
  const void *cast_from; /* the metatable of the data last cast to it */
  bool has_finalizer;    /* the metatype has __gc */
  bool has_constructor;  /* and __new */
};

static inline bool
kind_is_integer (enum kind kind)
{
  return kind >= KIND_INT8 && kind <= KIND_UINT64;
}

static inline bool
kind_is_signed (enum kind kind)
{
  return kind_is_integer (kind) && (kind - KIND_INT8) % 2 == 0;
}

static inline bool
kind_is_real (enum kind kind)
{
  return kind >= KIND_FLOAT && kind <= KIND_LONG_DOUBLE;
}

static inline bool
kind_is_number (enum kind kind)
{
  return kind >= KIND_BOOL && kind <= KIND_LONG_DOUBLE;
}

static inline bool
kind_is_aggregate (enum kind kind)
{
  return kind == KIND_ARRAY || kind == KIND_RECORD;
}

static inline enum kind
integer_kind (size_t size, bool is_unsigned)
{
  return (enum kind) (KIND_INT8 + 2 * __builtin_ctzl (size) + is_unsigned);
}

/* The low WIDTH bits of BITS, from 1 to 64, extended to 64.  */
static inline uint64_t
extend_bits (uint64_t bits, unsigned width, bool is_signed)
{
  uint64_t sign = (uint64_t)1 << (width - 1) % 64;
  bits &= sign | (sign - 1);
  return is_signed ? (bits ^ sign) - sign : bits;
}

/* Truncates toward zero.  False if no 64-bit integer holds the result.  */
static inline bool
real_to_bits (double real, uint64_t *bits)
{
  if (!(real >= -0x1p63 && real < 0x1p64))
    return false;
  *bits = real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
  return true;
}

static inline bool
ctype_is_function_pointer (const struct ctype *type)
{
  return type->shape.kind == KIND_POINTER
         && type->target->shape.kind == KIND_FUNCTION;
}

static inline bool
ctype_is_byte (const struct ctype *type)
{
  return type->shape.kind == KIND_INT8 || type->shape.kind == KIND_UINT8;
}

/* Whether TYPE has one size, known now.  */
static inline bool
ctype_is_sized (const struct ctype *type)
{
  return type->shape.is_complete && !type->shape.is_variable;
}

/* The type that TEXT names, where $ stands for TYPE.  Stores it in *KEPT.  */
INTERNAL struct ctype *ctype_derive (lua_State *L, const struct ctype *type,
                                     const char *text, struct ctype **kept);

static inline struct ctype *
ctype_const (lua_State *L, struct ctype *type)
{
  return type->constant ? type->constant
                        : ctype_derive (L, type, "const $", &type->constant);
}

static inline struct ctype *
ctype_pointer (lua_State *L, struct ctype *type)
{
  return LIKELY (type->pointer)
             ? type->pointer
             : ctype_derive (L, type, "$ *", &type->pointer);
}

static inline struct ctype *
ctype_open_array (lua_State *L, struct ctype *type)
{
  return type->open_array ? type->open_array
                          : ctype_derive (L, type, "$[]", &type->open_array);
}

/* Whether a pointer to FROM converts to a pointer to TO without a cast.  */
INTERNAL bool ctype_pointee_converts (const struct ctype *from,
                                      const struct ctype *to);

/* Whether A and B have one representation, qualifiers aside.  */
INTERNAL bool ctype_alike (const struct ctype *a, const struct ctype *b);

/* Pushes TYPE as C spells it, cut short if very long.  */
INTERNAL const char *ctype_push_text (lua_State *L, const struct ctype *type);

#endif
