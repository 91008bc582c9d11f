/* The scalar types, and random aggregates of them.  The compiler confirms each
   layout with static assertions.  */

#include "model.h"
#include <float.h>

/* A libffi that MSVC built aborts on complex types.  */
#define COMPLEX_TRAITS                                                        \
  (HOST_IS_MS || !HAS_COMPLEX_TYPES ? HAS_UNPREPARABLE : 0)

#define BASIC(c_type, type_code, its_traits, ...)                             \
  {                                                                           \
    .name = #c_type, .code = (type_code), .size = sizeof (c_type),            \
    .align = _Alignof(c_type), .traits = (its_traits), __VA_ARGS__            \
  }
#define INTEGER(c_type, type_code) BASIC (c_type, type_code, HAS_INTEGER, )
#define COMPLEX(c_type, part, its_traits)                                     \
  BASIC (c_type _Complex, FFI_TYPE_COMPLEX, (its_traits) | COMPLEX_TRAITS,    \
         .lane = &scalars[part])
#define INT128(c_name, type_code)                                             \
  {                                                                           \
    .name = #c_name, .code = (type_code), .size = 16, .align = 16,            \
    .traits = HAS_INTEGER | HAS_UNPREPARABLE                                  \
  }
#define VECTOR(c_name, part, bytes)                                           \
  {                                                                           \
    .name = #c_name, .code = CODE_VECTOR, .size = (bytes), .align = (bytes),  \
    .traits = HAS_UNPREPARABLE | ((bytes) < 8 ? HAS_INTEGER : HAS_FLOAT),     \
    .lane = &scalars[part]                                                    \
  }

struct type scalars[SCALARS] = {
  [POINTER] = INTEGER (void *, FFI_TYPE_POINTER),
  [SINT64] = INTEGER (long long, FFI_TYPE_SINT64),
  [SINT32] = INTEGER (int, FFI_TYPE_SINT32),
  [DOUBLE] = BASIC (double, FFI_TYPE_DOUBLE, HAS_FLOAT, ),
  [UINT32] = INTEGER (unsigned, FFI_TYPE_UINT32),
  [FLOAT] = BASIC (float, FFI_TYPE_FLOAT, HAS_FLOAT, ),
  [UINT64] = INTEGER (unsigned long long, FFI_TYPE_UINT64),
  [SINT8] = INTEGER (signed char, FFI_TYPE_SINT8),
  [UINT8] = INTEGER (unsigned char, FFI_TYPE_UINT8),
  [SINT16] = INTEGER (short, FFI_TYPE_SINT16),
  [UINT16] = INTEGER (unsigned short, FFI_TYPE_UINT16),
#if APPLE_ARM64
  [LONG_DOUBLE] = BASIC (double, FFI_TYPE_DOUBLE, HAS_FLOAT, ),
  [COMPLEX_LONG_DOUBLE] = COMPLEX (double, DOUBLE, HAS_FLOAT),
#else
  [LONG_DOUBLE] = BASIC (long double, CODE_LONG_DOUBLE, HAS_LONG_DOUBLE, ),
  [COMPLEX_LONG_DOUBLE] = COMPLEX (long double, LONG_DOUBLE, HAS_LONG_DOUBLE),
#endif
  [COMPLEX_FLOAT] = COMPLEX (float, FLOAT, HAS_FLOAT),
  [COMPLEX_DOUBLE] = COMPLEX (double, DOUBLE, HAS_FLOAT),
  [PLAIN_INT] = BASIC (signed, FFI_TYPE_INT, HAS_INTEGER | HAS_UNPREPARABLE, ),
  [COMPLEX_SINT16] = COMPLEX (short, SINT16, HAS_INTEGER),
  [COMPLEX_SINT32] = COMPLEX (int, SINT32, HAS_INTEGER),
  [SINT128] = INT128 (__int128_t, CODE_SINT128),
  [UINT128] = INT128 (__uint128_t, CODE_UINT128),
  [FIRST_VECTOR] = VECTOR (v4sf, FLOAT, 16),
  VECTOR (v2df, DOUBLE, 16),
  VECTOR (v4si, SINT32, 16),
  VECTOR (v2di, SINT64, 16),
  VECTOR (v16qi, UINT8, 16),
  VECTOR (v2sf, FLOAT, 8),
  VECTOR (v4hi, SINT16, 8),
  VECTOR (v2si, UINT32, 8),
  VECTOR (v4qi, SINT8, 4),
  VECTOR (v2hi, UINT16, 4),
  VECTOR (v2qi, UINT8, 2),
  VECTOR (v1df, DOUBLE, 8),
  VECTOR (v1di, SINT64, 8),
  VECTOR (v1sf, FLOAT, 4),
  VECTOR (v1si, SINT32, 4),
};

struct type aggregates[AGGREGATES];
struct type void_type = { .name = "void", .code = FFI_TYPE_VOID, .align = 1 };
struct type empty_type
    = { .name = "empty", .code = FFI_TYPE_STRUCT, .align = 1 };

bool
is_aggregate (const struct type *type)
{
  return type->code == FFI_TYPE_STRUCT;
}

bool
is_ms_by_address (const struct type *type)
{
  return type->size > 8 || type->size & (type->size - 1);
}

bool
is_integer (const struct type *type)
{
  return type->traits & HAS_INTEGER && type->size <= 8 && !type->lane
         && !is_aggregate (type);
}

bool
is_signed (const struct type *type)
{
  return type->code == FFI_TYPE_SINT8 || type->code == FFI_TYPE_SINT16
         || type->code == FFI_TYPE_SINT32 || type->code == FFI_TYPE_INT;
}

struct type *
random_plain_scalar (void)
{
  return &scalars[random_below (chance (50) ? UINT64 : LONG_DOUBLE)];
}

struct type *
random_scalar (void)
{
  /* A libffi that MSVC built has none of the others.  */
  if (chance (65) || (HOST_IS_MS && !NATIVE))
    return random_plain_scalar ();
  return &scalars[random_below (NATIVE && !PLAIN_LIBFFI ? SCALARS
                                                        : PLAIN_INT)];
}

static void
mask_scalar (struct type *type)
{
  bool x87 = LDBL_MANT_DIG == 64 && type->traits & HAS_LONG_DOUBLE;
  for (size_t i = 0; i < type->size; i++)
    type->mask[i] = x87 && i % sizeof (long double) >= 10 ? 0 : 0xff;
}

static size_t
round_up (size_t value, size_t unit)
{
  return (value + unit - 1) / unit * unit;
}

/* Places the members of TYPE.  Returns whether it fits in LIMIT bytes.  */
static bool
lay_out (struct type *type, size_t limit)
{
  size_t end = 0;
  type->align = type->aligned ? type->aligned : 1;
  for (size_t i = 0; i < type->member_count; i++)
    {
      struct member *member = &type->members[i];
      size_t unit = 8 * member->align;
      size_t at = type->is_union ? 0 : end;
      if (!member->bits || (!type->pack && at % unit + member->bits > unit))
        at = round_up (at, unit);
      member->offset = at;
      at += member->bits ? member->bits
                         : 8 * member->type->size * member->count;
      end = at > end ? at : end;
      type->align = member->align > type->align ? member->align : type->align;
    }
  type->size = round_up (end, 8 * type->align) / 8;
  return type->size > 0 && type->size <= limit;
}

static void
mask_aggregate (struct type *type)
{
  for (size_t i = 0; i < type->member_count; i++)
    {
      const struct member *member = &type->members[i];
      size_t at = member->offset;
      size_t size = member->type->size;
      if (member->bits)
        for (size_t bit = at; bit < at + member->bits; bit++)
          type->mask[bit / 8] |= (unsigned char)(1U << bit % 8);
      else
        for (size_t byte = 0; byte < size * member->count; byte++)
          type->mask[at / 8 + byte] |= member->type->mask[byte % size];
    }
}

/* A member's type: often THEME, which makes float aggregates and byte arrays
   common, or one of the MADE aggregates so far.  */
static struct type *
random_member_type (struct type *theme, size_t made)
{
  if (made && chance (25))
    {
      struct type *nested = &aggregates[random_below (made)];
      if (!(nested->traits & HAS_FLEXIBLE))
        return nested;
    }
  if (NATIVE && chance (2))
    return &empty_type;
  return theme && chance (90) ? theme : random_scalar ();
}

static struct member
random_member (const struct type *parent, struct type *type, size_t limit)
{
  struct member member = { .type = type, .count = 1, .align = type->align };
  bool may_have_bits
      = NATIVE && parent->pack <= !parent->is_union && is_integer (type);
  if (parent->pack && parent->pack < member.align)
    member.align = parent->pack;

  if (chance (20))
    member.count = 2 + random_below (chance (70) ? 3 : limit / 2);
  else if (may_have_bits && type != &scalars[POINTER] && chance (15))
    member.bits = 1 + random_below (8 * type->size);
  else if (NATIVE && !parent->pack && !is_aggregate (type) && chance (5))
    member.align <<= 1 + random_below (2);
  return member;
}

/* Sums up the members of TYPE.  Returns false if the library's interface
   cannot express what the compiler goes by.  */
static bool
inherit_traits (struct type *type)
{
  type->traits = type->pack ? HAS_PACKED : 0;
  type->by_offsets = type->is_union || (NATIVE && chance (15));
  for (size_t i = 0; i < type->member_count; i++)
    {
      const struct member *member = &type->members[i];
      const struct type *inner = member->type;
      unsigned own = 0;
      if (member->bits)
        own |= HAS_BIT_FIELD;
      if (member->count == 0)
        own |= HAS_FLEXIBLE;
      if ((type->pack && is_aggregate (inner))
          || (member->count > 1 && inner->traits & HAS_PACKED))
        own |= HAS_PACKED_NESTING;
      if (type->is_union && is_aggregate (inner) && inner->traits & HAS_FLOAT)
        own |= HAS_FLOAT_STRUCT_IN_UNION;
      /* An element list cannot tell these.  */
      type->by_offsets |= own != 0;
      if (inner == &empty_type && member->count > 1)
        own |= HAS_EMPTY_ARRAY;
#ifdef __aarch64__
      /* libffi follows the first element of an empty struct there.  */
      if (inner == &empty_type)
        own |= HAS_UNPREPARABLE;
#endif
      type->traits |= own | inner->traits;

      /* gcc treats some bit-fields as whole integers, which packing can
         misalign, while the library is told of bytes.  And only a scalar's
         descriptor can be given its packed alignment.  */
      if (type->pack && is_aggregate (inner)
          && (inner->traits & HAS_BIT_FIELD || type->aligned))
        return false;
    }
  return true;
}

static bool
try_aggregate (struct type *type, size_t made, size_t limit)
{
  static const enum scalar themes[]
      = { FLOAT, FLOAT, DOUBLE, DOUBLE, UINT8, UINT8, SINT16 };
  struct type *theme = NULL;
  if (chance (45))
    theme = chance (70) ? &scalars[themes[random_below (COUNT_OF (themes))]]
                        : random_scalar ();

  *type = (struct type){ .code = FFI_TYPE_STRUCT };
  if (NATIVE)
    {
      type->is_union = chance (12);
      type->pack = chance (10) ? 1 : chance (3) ? 2U << random_below (2) : 0;
      type->aligned = chance (8) ? 8U << random_below (4) : 0;
    }
  type->member_count = 1 + random_below (MAX_MEMBERS);
  for (size_t i = 0; i < type->member_count; i++)
    type->members[i]
        = random_member (type, random_member_type (theme, made), limit);

  struct member *last = &type->members[type->member_count - 1];
  if (NATIVE && !type->is_union && last->count > 1 && chance (12))
    last->count = 0;
  return inherit_traits (type) && lay_out (type, limit)
         && !(PLAIN_LIBFFI
              && (type->by_offsets || type->traits & HAS_UNPREPARABLE));
}

void
make_types (void)
{
  for (size_t i = 0; i < SCALARS; i++)
    {
      struct type *type = &scalars[i];
      mask_scalar (type);
      if (type->lane && type->lane->size == type->size
          && !is_integer (type->lane))
        type->traits |= HAS_LONE_REAL;
    }
  for (size_t i = 0; i < AGGREGATES; i++)
    {
      /* The rules are thickest for what may fit in registers.  */
      size_t limit = chance (65) ? 16 : chance (70) ? 64 : MAX_SIZE;
      while (!try_aggregate (&aggregates[i], i, limit))
        continue;
      snprintf (aggregates[i].name, sizeof aggregates[i].name, "t%zu", i);
      mask_aggregate (&aggregates[i]);
    }
}
