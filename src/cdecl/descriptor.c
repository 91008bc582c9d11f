/* Describes types to libffi-plan, which alone knows how they are passed.  */

#include "descriptor.h"

#include <errno.h>

/* A record's descriptors, made when first needed.  */
struct passing
{
  ffi_type *as_member;
  ffi_type *as_value;
};

static const char unsupported[] = "not supported on this target";

static ffi_type *describe (const struct request *request, ctype *type);

void
refuse (const struct request *request, const char *reason)
{
  scope_fail (request->scope, ENOTSUP, "cannot pass '%s' by value: %s",
              SPELL (request->outer), reason);
}

static void
release_layout (void *layout)
{
  ffi_call_plan_type_free (layout);
}

ffi_type *
compose (const struct request *request, size_t size, size_t alignment,
         const ffi_call_plan_member *members, size_t count)
{
  void **layout = scope_own (request->scope, release_layout);
  *layout = ffi_call_plan_type_alloc (size, alignment, members, count);
  if (!*layout && errno == ENOMEM)
    scope_out_of_memory (request->scope);
  if (!*layout)
    refuse (request, unsupported);
  return *layout;
}

/* TYPE as a member that attributes have given ALIGNMENT, if that can be said.
 */
static ffi_type *
realigned (const struct request *request, ffi_type *type, size_t alignment)
{
  /* That packing lowers an ordinary alignment shows in the offsets.  */
  if (type->alignment == alignment
      || (type->alignment > alignment && type->alignment <= sizeof (void *)))
    return type;
  if (type->type == FFI_TYPE_STRUCT)
    return type->size % alignment
               ? type
               : compose (request, type->size, alignment,
                          &(ffi_call_plan_member){ type, 0, 1 }, 1);
  ffi_type *copy = scope_keep (request->scope, sizeof *copy);
  *copy = *type;
  copy->alignment = (unsigned short)alignment;
  return copy;
}

/* The size of the narrowest integer that holds a bit-field.  */
static size_t
unit_of (const ffi_cdecl_member *member)
{
  size_t size = 1;
  while (size * 8 < member->width)
    size *= 2;
  return size;
}

/* A bit-field is the bytes that it touches, except that gcc takes it for a
   plain integer in a union, and where it exactly fills one.  */
static ffi_call_plan_member
describe_bitfield (const struct request *request, ctype *record,
                   const ffi_cdecl_member *member)
{
  size_t unit = unit_of (member);
  bool is_integer = record->kind == FFI_CDECL_UNION
                        ? unit <= record->size
                        : member->width == unit * 8 && member->bit == 0
                              && member->offset % unit == 0
                              && !member->is_packed;
  if (kind_is_int128 (member->type->kind))
    describe (request, member->type);
  if (!is_integer && member->width == 0)
    return (ffi_call_plan_member){ NULL, 0, 0 };
  ffi_type *type = describe (
      request,
      request->scope->scalars[integer_kind (is_integer ? unit : 1, true)]);
  if (member->alignment > member->type->plain->alignment)
    type = realigned (request, type, member->alignment);
  return (ffi_call_plan_member){
    type, member->offset,
    is_integer ? 1 : (member->bit + member->width + 7U) / 8
  };
}

/* Whether packing has made a union smaller than one of those integers.  Where
   it lies would then matter, in a way that no member can say.  */
static bool
cuts_an_integer (ctype *type)
{
  for (size_t i = 0; type->kind == FFI_CDECL_UNION && i < type->count; i++)
    if (unit_of (&type->members[i]) > type->size)
      return true;
  return false;
}

/* Has no type if the member is nothing to a call.  */
static ffi_call_plan_member
describe_member (const struct request *request, ctype *record,
                 const ffi_cdecl_member *member)
{
  if (member->is_bitfield)
    return describe_bitfield (request, record, member);
  ctype *element = type_innermost (member->type);
  if (element->size == 0)
    return (ffi_call_plan_member){ node_of (member->type)->has_empty_array
                                       ? &ffi_type_uint8
                                       : NULL,
                                   member->offset, 0 };
  if (cuts_an_integer (element))
    refuse (request, "compilers disagree on a packed union of bit-fields");
  return (ffi_call_plan_member){
    realigned (request, describe (request, element), member->alignment),
    member->offset, member->type->size / element->size
  };
}

/* Arm's ABIs place a record by its members' alignment, which no part may
   carry: only a scalar can be aligned to more than its size.  The first scalar
   is then listed once more, on top of itself, with that ALIGNMENT.  */
static ffi_call_plan_member
first_scalar (const struct request *request, ctype *record, size_t offset,
              size_t alignment)
{
  for (size_t i = 0; i < record->count; i++)
    {
      const ffi_cdecl_member *member = &record->members[i];
      ffi_call_plan_member part = describe_member (request, record, member);
      if (!part.type || !part.count)
        continue;
      if (part.type->type == FFI_TYPE_STRUCT)
        return first_scalar (request, type_innermost (member->type),
                             offset + part.offset, alignment);
      return (ffi_call_plan_member){ realigned (request, part.type, alignment),
                                     offset + part.offset, 1 };
    }
  return (ffi_call_plan_member){ NULL, 0, 0 };
}

/* There a bit-field counts with its type's alignment, even if it is packed. */
static size_t
passing_alignment (const struct request *request, ctype *record,
                   const ffi_cdecl_member *member)
{
  size_t declared = member->type->alignment;
  if (!member->is_bitfield || !target_padding_aligns ()
      || declared <= sizeof (void *))
    return member->alignment;
  if (record->plain->alignment < declared)
    refuse (request, "compilers disagree on its packed bit-field");
  return larger (member->alignment,
                 smaller (declared, record->plain->alignment));
}

static struct passing *
describe_record (const struct request *request, ctype *type)
{
  ffi_cdecl_scope *scope = request->scope;
  struct node *node = node_of (type->plain);
  if (node->passing)
    return node->passing;
  ffi_call_plan_member *parts
      = scope_scratch (scope, (type->count + 1) * sizeof *parts);
  size_t count = 0, wanted = 1, carried = 1;
  for (size_t i = 0; i < type->count; i++)
    {
      wanted = larger (wanted,
                       passing_alignment (request, type, &type->members[i]));
      parts[count] = describe_member (request, type, &type->members[i]);
      if (parts[count].type)
        carried = larger (carried, parts[count++].type->alignment);
    }
  if (carried < wanted)
    {
      parts[count] = first_scalar (request, type, 0, wanted);
      count += parts[count].type != NULL;
    }
  struct passing *passing = scope_keep (scope, sizeof *passing);
  passing->as_member
      = compose (request, type->size, type->plain->alignment, parts, count);
  scope_save (scope, &node->passing, sizeof (struct passing *));
  return node->passing = passing;
}

static ffi_type *
describe_complex (const struct request *request, ctype *part)
{
#ifdef FFI_TARGET_HAS_COMPLEX_TYPE
  static ffi_type *const complexes[]
      = { &ffi_type_complex_float, &ffi_type_complex_double,
          &ffi_type_complex_longdouble };
  if (kind_is_real (part->kind))
    return complexes[part->kind - FFI_CDECL_FLOAT];
#endif
  (void)part;
  refuse (request, unsupported);
}

static ffi_type *
describe (const struct request *request, ctype *type)
{
  /* In the order of the kinds.  */
  static ffi_type *const scalars[]
      = { &ffi_type_void,      &ffi_type_uint8,  &ffi_type_sint8,
          &ffi_type_uint8,     &ffi_type_sint16, &ffi_type_uint16,
          &ffi_type_sint32,    &ffi_type_uint32, &ffi_type_sint64,
          &ffi_type_uint64,    &ffi_type_float,  &ffi_type_double,
          &ffi_type_longdouble };
  if (type->kind < COUNT_OF (scalars))
    return scalars[type->kind];
  if (type->kind == FFI_CDECL_POINTER)
    return &ffi_type_pointer;
  if (type->kind == FFI_CDECL_COMPLEX)
    return describe_complex (request, type->target);
  if (kind_is_record (type->kind))
    return describe_record (request, type)->as_member;
  refuse (request, type->kind == FFI_CDECL_ARRAY
                       ? "C passes a pointer to an array's elements"
                       : "128-bit integers, _Float16, _Float128 and vectors "
                         "go only by pointer");
}

ffi_type *
descriptor_of (ffi_cdecl_scope *scope, ctype *type)
{
  struct request request = { scope, type };
  if (type->kind == FFI_CDECL_FUNCTION)
    refuse (&request, "C passes a pointer to a function");
  if (type->kind != FFI_CDECL_VOID && !type_is_sized (type))
    refuse (&request, "its size is unknown");
  if (!kind_is_record (type->kind))
    return describe (&request, type);
  if (!node_of (type->plain)->has_values)
    refuse (&request, "it is empty");
  struct passing *passing = describe_record (&request, type);
  if (!passing->as_value)
    {
      scope_save (scope, &passing->as_value, sizeof (void *));
      passing->as_value = describe_value (&request, type, passing->as_member);
    }
  return passing->as_value;
}
