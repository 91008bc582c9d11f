/* Types whose members lie at given offsets.  */

#include "plan/layout.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

static bool
is_power_of_two (size_t n)
{
  return n && !(n & (n - 1));
}

static bool
is_empty_struct (const ffi_type *type)
{
  if (type->type != FFI_TYPE_STRUCT || type->size || !type->elements)
    return false;
  const ffi_type *first = type->elements[0];
  return !first || (!first->size && !is_composite (first));
}

static bool
member_fits (const ffi_call_plan_member *member, size_t size)
{
  ffi_type *type = member->type;
  if (!type || type->type == FFI_TYPE_VOID || member->offset > size)
    return false;

  /* libffi fails on an empty struct, and wipes its alignment.  */
  if (is_empty_struct (type))
    return true;

  /* A struct or vector that no cif has met yet has neither size nor alignment.
     libffi lays out a vector only as a member.  */
  if (is_composite (type) && !type->size && !type->alignment)
    {
      ffi_type *only_member[] = { type, NULL };
      ffi_type holder = { 0, 0, FFI_TYPE_STRUCT, only_member };
      ffi_get_struct_offsets (FFI_DEFAULT_ABI, &holder, NULL);
    }
  if (!is_power_of_two (type->alignment))
    return false;
  return !type->size || member->count <= (size - member->offset) / type->size;
}

static bool
is_possible (size_t size, size_t alignment,
             const ffi_call_plan_member *members, size_t count)
{
  if (!is_power_of_two (alignment) || alignment > USHRT_MAX
      || size > PTRDIFF_MAX || size % alignment || (count && !members))
    return false;
  for (size_t i = 0; i < count; i++)
    if (!member_fits (&members[i], size))
      return false;
  return true;
}

static ffi_type *
fail (int error)
{
  errno = error;
  return NULL;
}

ffi_type *
ffi_call_plan_type_alloc (size_t size, size_t alignment,
                          const ffi_call_plan_member *members, size_t count)
{
  if (!is_possible (size, alignment, members, count))
    return fail (EINVAL);
  struct layout *layout = calloc (1, sizeof *layout);
  if (!layout)
    return fail (ENOMEM);

  layout->type = (ffi_type){ size, (unsigned short)alignment, FFI_TYPE_STRUCT,
                             layout->elements };
  if (!ffiplan_summarize (layout, members, count))
    {
      free (layout);
      return fail (ENOTSUP);
    }

  if (size && !is_composite (layout->elements[0]))
    {
      layout->marker = *layout->elements[0];
      layout->marker.elements = layout->elements;
      layout->elements[0] = &layout->marker;
    }
  return &layout->type;
}

void
ffi_call_plan_type_free (ffi_type *type)
{
  free (type);
}
