/* Without an ABI's rules a layout can be passed only if libffi
   can describe it.  */

#include "plan/layout.h"

#if !FFIPLAN_NATIVE

/* libffi misplaces what is aligned beyond its own scalars.  */
static bool
is_overaligned (const ffi_type *type)
{
  return type->alignment > type->size
         || type->alignment > ffi_type_longdouble.alignment;
}

/* libffi also misplaces a packed scalar.  */
static bool
is_packed (const ffi_type *type)
{
  const ffi_type *const scalars[] = { &ffi_type_uint16, &ffi_type_uint32,
                                      &ffi_type_uint64, &ffi_type_longdouble };
  size_t size = type->type == FFI_TYPE_COMPLEX ? type->size / 2 : type->size;
  for (size_t i = 0; i < sizeof scalars / sizeof (ffi_type *); i++)
    if (type->type != FFI_TYPE_STRUCT && size == scalars[i]->size)
      return type->alignment < scalars[i]->alignment;
  return false;
}

static bool
holds_long_double (const ffi_type *type)
{
  if (type->type == FFI_TYPE_STRUCT && type->elements)
    for (ffi_type *const *member = type->elements; *member; member++)
      if (holds_long_double (*member))
        return true;
  return type->type == TYPE_LONGDOUBLE;
}

/* On x86-64 it looks for a lone one's result in the wrong registers, and on
   POWER it pads such arguments wrongly.  */
static bool
misplaces_long_double (const ffi_type *member, const ffi_type *type)
{
  size_t largest_misplaced = 0;
#if defined __x86_64__
  largest_misplaced = 16;
#elif defined __powerpc64__
  largest_misplaced = STAND_INS;
#endif
  return type->size <= largest_misplaced && holds_long_double (member);
}

bool
ffiplan_summarize (struct layout *layout, const ffi_call_plan_member *members,
                   size_t count)
{
  const ffi_type *type = &layout->type;
  ffi_type **element = layout->elements;
  if (!type->size || is_overaligned (type))
    return false;
  if (type->size > STAND_INS)
    {
      *element = &ffi_type_uint8;
      return true;
    }

  size_t end = 0;
  size_t alignment = 1;
  for (const ffi_call_plan_member *m = members; m < members + count; m++)
    {
      if (!m->count || !m->type->size || is_overaligned (m->type)
          || is_packed (m->type) || misplaces_long_double (m->type, type)
          || m->offset != round_up (end, m->type->alignment))
        return false;
      for (size_t i = 0; i < m->count; i++)
        *element++ = m->type;
      end = m->offset + m->count * m->type->size;
      if (m->type->alignment > alignment)
        alignment = m->type->alignment;
    }
  return alignment == type->alignment
         && round_up (end, alignment) == type->size;
}

#endif
