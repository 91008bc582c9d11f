/* Random types and signatures.  A batch follows from its seed alone, so the
   step that writes it as C and the step that runs it share no file.  */

#ifndef MODEL_H
#define MODEL_H

#include "check.h"
#include <stdbool.h>

enum
{
  MAX_ARGS = 40,
  MAX_MEMBERS = 6,
  MAX_SIZE = 512,
  AGGREGATES = 120
};

/* With PLAIN_LIBFFI the program calls libffi alone, and is run with something
   preloaded that must make it as right as a back end.  It then has only the
   types that libffi can be told of.  */
#ifndef PLAIN_LIBFFI
#define PLAIN_LIBFFI 0
#endif

#if defined FFIPLAN_APPLE_ARM64 || (defined __APPLE__ && defined __aarch64__)
#define APPLE_ARM64 1
#else
#define APPLE_ARM64 0
#endif

/* The library's own convention, and its handlers'.  */
#ifdef _WIN64
#define HOST_IS_MS true
#else
#define HOST_IS_MS false
#endif

/* The convention of the batch's functions: Microsoft x64, or the default.  */
extern bool ms_abi;

/* Type codes that an older <ffi.h>, or MSVC's, lacks.  */
enum
{
  CODE_LONG_DOUBLE = sizeof (long double) > 8 ? 4 : FFI_TYPE_DOUBLE,
  CODE_UINT128 = 16,
  CODE_SINT128 = 17,
  CODE_VECTOR = 18
};

/* What a type is, or holds at any depth.  */
enum trait
{
  HAS_UNPREPARABLE = 1 << 0, /* what ffi_prep_cif may crash on */
  HAS_BIT_FIELD = 1 << 1,
  HAS_PACKED = 1 << 2,
  HAS_FLEXIBLE = 1 << 3,
  HAS_INTEGER = 1 << 4,
  HAS_FLOAT = 1 << 5,
  HAS_LONG_DOUBLE = 1 << 6,
  HAS_PACKED_NESTING = 1 << 7, /* an aggregate or array in a packed one, or an
                                  array of packed ones */
  HAS_LONE_REAL = 1 << 8,      /* a vector of one float or double */
  HAS_EMPTY_ARRAY = 1 << 9,    /* an array of empty structs */
  HAS_FLOAT_STRUCT_IN_UNION = 1 << 10
};

struct member
{
  struct type *type;
  size_t count; /* 0 for a flexible array */
  size_t bits;  /* 0 unless a bit-field */
  size_t align;
  size_t offset; /* in bits */
};

struct type
{
  char name[32];
  size_t size, align;
  struct type *lane; /* of a vector or complex type */

  unsigned traits;
  unsigned short code;
  bool is_union;
  bool by_offsets; /* described with ffi_call_plan_type_alloc */
  size_t pack;     /* the limit on members' alignment, or 0 */
  size_t aligned;  /* the attribute on the whole, or 0 */
  size_t member_count;
  struct member members[MAX_MEMBERS];

  unsigned char mask[MAX_SIZE]; /* the bits that are no padding */
  ffi_type *descriptor;
};

struct signature
{
  struct type *result;
  unsigned count;
  unsigned fixed; /* less than COUNT if variadic */
  struct type *args[MAX_ARGS];
};

/* random.c */
void random_seed (uint64_t seed);
uint64_t random_bits (void);
size_t random_below (size_t limit);
bool chance (size_t percent);

/* types.c */
enum scalar
{
  /* The commonest come first.  */
  POINTER,
  SINT64,
  SINT32,
  DOUBLE,
  UINT32,
  FLOAT,
  UINT64,
  SINT8,
  UINT8,
  SINT16,
  UINT16,
  LONG_DOUBLE,
  COMPLEX_FLOAT,
  COMPLEX_DOUBLE,
  COMPLEX_LONG_DOUBLE,
  /* From here on, only for a back end.  */
  PLAIN_INT,
  COMPLEX_SINT16,
  COMPLEX_SINT32,
  SINT128,
  UINT128,
  FIRST_VECTOR,
  SCALARS = FIRST_VECTOR + 15
};
extern struct type scalars[SCALARS], aggregates[AGGREGATES];
extern struct type void_type, empty_type;
void make_types (void);
struct type *random_plain_scalar (void);
struct type *random_scalar (void);
bool is_integer (const struct type *type); /* of up to 64 bits */
bool is_signed (const struct type *type);
bool is_aggregate (const struct type *type);
bool is_ms_by_address (const struct type *type);

/* signatures.c */
void random_signature (struct signature *signature, bool for_clang);

/* exclusions.c */
bool is_excluded (const struct signature *signature, bool for_clang);

/* emit.c */
void emit_batch (FILE *out, const struct signature *signatures, size_t count);
void print_signature (FILE *out, const struct signature *signature);

/* descriptors.c */
bool is_preparable (const struct signature *signature);
void prepare_cif (ffi_cif *cif, const struct signature *signature);
ffi_call_plan *intern_signature (const struct signature *signature);
void wipe_descriptors (void);

/* run.c */
size_t run_batch (const char *library, const char *title,
                  const struct signature *signatures, size_t count);

#endif
