/* Finds homogeneous aggregates.  Where compilers differ this follows gcc.  */

#include "abi/aapcs64-classify.h"
#include "abi/descriptor.h"
#include "abi/lowering.h"

#if FFIPLAN_NATIVE

#define LARGEST_HOMOGENEOUS (16 * MOST_PIECES)

static enum base
merge_bases (enum base a, enum base b)
{
  enum base higher = a > b ? a : b;
  if (a == b || a == BASE_NOTHING || b == BASE_NOTHING || higher > BASE_OTHER)
    return higher;
  return BASE_OTHER;
}

/* Padding or a fifth member makes an aggregate an ordinary one.  */
static enum base
check_aggregate (enum base base, size_t size, bool padded)
{
  if (base == BASE_NOTHING && size)
    return BASE_OTHER;
  if (is_homogeneous (base)
      && (padded || size > (size_t)MOST_PIECES * op_bytes (base_op (base))))
    return BASE_OTHER;
  return base;
}

static enum base
base_of_scalar (const ffi_type *type)
{
  unsigned op = scalar_op (type);
  if (op != OP_NONE && type->size == op_bytes (op))
    return op == OP_SSE32   ? BASE_FLOAT
           : op == OP_SSE64 ? BASE_DOUBLE
                            : BASE_OTHER;

  switch (type->type)
    {
    case TYPE_LONGDOUBLE:
      return type->size == 8 ? BASE_DOUBLE : BASE_QUAD;
    case TYPE_UINT128:
    case TYPE_SINT128:
      return BASE_OTHER;
    case TYPE_VECTOR:
      return type->size == 8    ? BASE_VECTOR8
             : type->size == 16 ? BASE_VECTOR16
                                : BASE_OTHER;
    default:
      return BASE_UNKNOWN;
    }
}

static const ffi_type *
first_element (const ffi_type *type)
{
  return type->elements ? type->elements[0] : NULL;
}

/* An empty struct counts for nothing, but an array of no elements spoils a
   homogeneous aggregate.  Only the array has elements or an alignment.  */
static enum base
base_of_zero_size (const ffi_type *type)
{
  const ffi_type *first = first_element (type);
  while (first && first->type == FFI_TYPE_STRUCT && !first->size)
    first = first_element (first);
  bool has_elements = first && first->type != FFI_TYPE_VOID;
  return has_elements || type->alignment > 1 ? BASE_OTHER : BASE_NOTHING;
}

/* A large struct that lists no element, or an integer first, is passed by
   reference whatever else it holds.  */
static enum base
base_of_unlisted (const ffi_type *type)
{
  const ffi_type *first = first_element (type);
  return type->size > 16 && (!first || base_of_scalar (first) == BASE_OTHER)
             ? BASE_OTHER
             : BASE_UNKNOWN;
}

/* Recursion enters only smaller members, so it is at most 64 deep.  */
static enum base
base_of_member (const ffi_type *type)
{
  enum base base = BASE_NOTHING;
  size_t size = type->size;
  bool padded = false;
  if (!size)
    return base_of_zero_size (type);

  while (type && type->type == FFI_TYPE_STRUCT && !summary_of (type))
    {
      if (!elements_fill (type))
        return base_of_unlisted (type);
      const ffi_type *whole = NULL;
      size_t filled = 0;
      for (ffi_type *const *member = type->elements; *member; member++)
        {
          filled += (*member)->size;
          if ((*member)->size == size)
            whole = *member;
          else
            base = merge_bases (base, base_of_member (*member));
        }
      padded = filled != size;
      type = whole;
    }

  if (type && type->type == FFI_TYPE_STRUCT)
    base = merge_bases (base, summary_of (type)->base);
  else if (type && type->type == FFI_TYPE_COMPLEX)
    base = merge_bases (base, first_element (type)
                                  ? base_of_scalar (first_element (type))
                                  : BASE_UNKNOWN);
  else if (type)
    base = merge_bases (base, base_of_scalar (type));
  return check_aggregate (base, size, padded);
}

/* Past 16 bytes, only a few sizes can be homogeneous.  */
static bool
is_too_large (size_t size)
{
  return size > 16 && size != 24 && size != 32 && size != 48 && size != 64;
}

enum base
ffiplan_classify_aapcs64 (const ffi_type *type)
{
  if (type->type == FFI_TYPE_VOID || !type->size)
    return BASE_NOTHING;
  if (type->type == FFI_TYPE_STRUCT && is_too_large (type->size))
    return BASE_OTHER;
  return base_of_member (type);
}

size_t
ffiplan_natural_alignment (const ffi_type *type)
{
  if (type->type != FFI_TYPE_STRUCT)
    return passing_alignment (type);

  size_t alignment = 1;
  if (summary_of (type))
    alignment = summary_of (type)->alignment;
  else
    for (ffi_type *const *member = type->elements; *member; member++)
      if ((*member)->alignment > alignment)
        alignment = (*member)->alignment;
  return alignment < type->alignment ? alignment : type->alignment;
}

/* The members of a union may overlap, but together must cover it.  */
static enum base
base_of_members (const ffi_call_plan_member *members, size_t count,
                 size_t size)
{
  enum base base = BASE_NOTHING;
  bool covered[LARGEST_HOMOGENEOUS] = { false };
  if (is_too_large (size))
    return BASE_OTHER;

  for (size_t i = 0; i < count; i++)
    {
      const ffi_call_plan_member *member = &members[i];
      base = merge_bases (base, member->count ? base_of_member (member->type)
                                              : BASE_OTHER);
      for (size_t at = 0; at < member->count * member->type->size; at++)
        covered[member->offset + at] = true;
    }

  bool padded = false;
  for (size_t at = 0; at < size; at++)
    padded |= !covered[at];

  /* Members that overlap only in part make no run of one type either.  */
  for (size_t i = 0; is_homogeneous (base) && i < count; i++)
    padded |= members[i].type->size
              && members[i].offset % op_bytes (base_op (base));
  return check_aggregate (base, size, padded);
}

/* Elements that make libffi's own classifier agree, as far as any can.  */
static void
list_stand_ins (ffi_type **elements, enum base base, size_t size)
{
  /* Even an empty struct needs one, or libffi reads past the list.  */
  static ffi_type nothing = { 0, 1, FFI_TYPE_VOID, NULL };
  static ffi_type no_bytes = { 0, 1, FFI_TYPE_UINT8, NULL };
  if (!is_homogeneous (base))
    {
      elements[0] = size                   ? &ffi_type_uint8
                    : base == BASE_NOTHING ? &nothing
                                           : &no_bytes;
      return;
    }

  ffi_type *element = base == BASE_FLOAT ? &ffi_type_float
                      : base < BASE_QUAD ? &ffi_type_double
                                         : &ffi_type_longdouble;
  for (size_t i = 0; i < size / element->size; i++)
    elements[i] = element;
}

bool
ffiplan_summarize_aapcs64 (struct layout *layout,
                           const ffi_call_plan_member *members, size_t count,
                           ffi_type **stand_ins)
{
  enum base base = base_of_members (members, count, layout->type.size);
  layout->summary.base = (uint16_t)base;
  layout->summary.alignment = 1;
  for (size_t i = 0; i < count; i++)
    if (members[i].type->alignment > layout->summary.alignment)
      layout->summary.alignment = members[i].type->alignment;
  if (stand_ins)
    list_stand_ins (stand_ins, base, layout->type.size);
  return base != BASE_UNKNOWN;
}

#endif
