/* The facts of the target, asked of the compiler that builds this library.  */

#include "type.h"

/* Some targets align a member less than a lone variable.  */
#define MEMBER_ALIGNMENT(type)                                                \
  _Alignof(struct {                                                           \
    char first;                                                               \
    type second;                                                              \
  })
#define SCALAR(type)                                                          \
  {                                                                           \
    sizeof (type), MEMBER_ALIGNMENT (type)                                    \
  }

size_t
target_biggest_alignment (void)
{
  /* Unlike __BIGGEST_ALIGNMENT__, this does not grow with -mavx.  */
  return _Alignof(struct { char c __attribute__ ((aligned)); });
}

void
target_add_scalars (ffi_cdecl_scope *scope)
{
  size_t widest = smaller (16, target_biggest_alignment ());
  const struct
  {
    size_t size, alignment;
  } scalars[LAST_SCALAR + 1] = {
    [FFI_CDECL_VOID] = { 0, 1 },
    [FFI_CDECL_BOOL] = SCALAR (bool),
    [FFI_CDECL_INT8] = SCALAR (int8_t),
    [FFI_CDECL_UINT8] = SCALAR (uint8_t),
    [FFI_CDECL_INT16] = SCALAR (int16_t),
    [FFI_CDECL_UINT16] = SCALAR (uint16_t),
    [FFI_CDECL_INT32] = SCALAR (int32_t),
    [FFI_CDECL_UINT32] = SCALAR (uint32_t),
    [FFI_CDECL_INT64] = SCALAR (int64_t),
    [FFI_CDECL_UINT64] = SCALAR (uint64_t),
    [FFI_CDECL_FLOAT] = SCALAR (float),
    [FFI_CDECL_DOUBLE] = SCALAR (double),
    [FFI_CDECL_LONG_DOUBLE] = SCALAR (long double),
    [FFI_CDECL_INT128] = { 16, widest },
    [FFI_CDECL_UINT128] = { 16, widest },
    [FFI_CDECL_FLOAT16] = { 2, 2 },
    [FFI_CDECL_FLOAT128] = { 16, widest },
  };
  for (int kind = 0; kind <= LAST_SCALAR; kind++)
    {
      ffi_cdecl_type type = { .kind = (ffi_cdecl_kind)kind,
                              .is_complete = kind != FFI_CDECL_VOID,
                              .size = scalars[kind].size,
                              .alignment = scalars[kind].alignment };
      scope->scalars[kind] = &type_new (scope, type)->type;
    }
}

/* Only the sizes that an instruction can exchange gain alignment.  */
size_t
target_atomic_alignment (size_t size)
{
  return size == 0 || size > 16 || (size & (size - 1))
             ? 1
             : smaller (size, target_biggest_alignment ());
}

size_t
target_vector_alignment (ctype *element, size_t size)
{
  typedef char largest __attribute__ ((vector_size (MAX_ALIGNMENT)));
  typedef int two_ints __attribute__ ((vector_size (8)));
  struct probe
  {
    char first;
    largest second;
  };
  /* Without MMX, i386 takes this one for a long long.  */
  if (size == 8 && kind_is_integer (element->kind))
    return MEMBER_ALIGNMENT (two_ints);
  return smaller (size, offsetof (struct probe, second));
}

/* Whether gcc holds TYPE as it holds an integer or a double.  */
static bool
has_integer_mode (ctype *type)
{
  if (type->kind == FFI_CDECL_COMPLEX || type->kind == FFI_CDECL_VECTOR)
    return type->target->kind != FFI_CDECL_FLOAT;
  if (type->kind == FFI_CDECL_ARRAY && type->count == 1)
    return has_integer_mode (type->target);
  for (size_t i = 0; kind_is_record (type->kind) && i < type->count; i++)
    {
      ctype *member = type->members[i].type;
      if (!member->is_complete || (member->size & (member->size - 1)))
        return false;
      if (type->kind == FFI_CDECL_STRUCT && member->size == type->size
          && !type->members[i].is_bitfield)
        return has_integer_mode (member);
    }
  return true;
}

/* On i386, a record that only an atomic member aligns to 8 is itself placed
 * like a long long.  */
size_t
target_record_alignment (const struct node *record)
{
  ctype *type = &record->type;
  size_t limit = MEMBER_ALIGNMENT (int64_t);
  return type->size == 8 && type->alignment > limit && !record->is_user_aligned
                 && has_integer_mode (type)
             ? limit
             : type->alignment;
}

size_t
target_preferred_alignment (ctype *type)
{
  ctype *unit = type_innermost (type);
  if (unit->kind == FFI_CDECL_COMPLEX)
    unit = unit->target;
  return unit->size == 8 && !kind_is_record (unit->kind)
                 && !node_of (type)->is_user_aligned
             ? larger (type->alignment, __alignof__(int64_t))
             : type->alignment;
}

/* Arm's ABIs let a bit-field with no name align its record; x86's do not.  */
bool
target_padding_aligns (void)
{
  return _Alignof(struct {
           char first;
           int : 0;
         })
         > 1;
}
