/* Describes types to the library, which alone knows how they are passed.  */

#include "call/signature.h"
#include "convert/convert.h"

#include <errno.h>

/* A record being described, and the outermost one for messages.  */
struct request
{
  lua_State *L;
  const struct ctype *outer;
  const struct site *site;
};

static const char unsupported[] = "not supported on this target";

static ffi_type *describe (const struct request *request,
                           const struct ctype *type);

static _Noreturn void
refuse (const struct request *request, const char *reason)
{
  /* Describing it again at every call would take memory each time.  */
  if (request->outer->shape.record)
    request->outer->shape.record->refusal = reason;
  site_fail (request->L, request->site, "cannot pass '%s' by value: %s",
             ctype_push_text (request->L, request->outer), reason);
}

static void
release (void *slot)
{
  ffi_call_plan_type_free (*(ffi_type **)slot);
}

static ffi_type *
compose (const struct request *request, size_t size, size_t align,
         const ffi_call_plan_member *members, size_t count)
{
  struct state *state = request->outer->state;
  ffi_type **slot = state_alloc (request->L, state, sizeof (ffi_type *));
  state_defer (request->L, state, PHASE_PLANS, release, slot);
  *slot = ffi_call_plan_type_alloc (size, align, members, count);
  if (!*slot && errno == ENOMEM)
    raise_error (request->L, "not enough memory");
  if (!*slot)
    refuse (request, unsupported);
  return *slot;
}

/* TYPE as a member that attributes have aligned to ALIGN, if that can be said.
 */
static ffi_type *
realigned (const struct request *request, ffi_type *type, size_t align)
{
  /* That packing lowers an ordinary alignment shows in the offsets.  */
  if (type->alignment == align
      || (type->alignment > align && type->alignment <= sizeof (int64_t)))
    return type;
  if (type->type == FFI_TYPE_STRUCT)
    return type->size % align
               ? type
               : compose (request, type->size, align,
                          &(ffi_call_plan_member){ type, 0, 1 }, 1);
  ffi_type *copy
      = state_alloc (request->L, request->outer->state, sizeof *copy);
  *copy = *type;
  copy->alignment = (unsigned short)align;
  return copy;
}

/* The size of the narrowest integer that holds a bit-field.  */
static size_t
unit_of (const struct field *field)
{
  size_t size = 1;
  while (size * 8 < field->width)
    size *= 2;
  return size;
}

/* A bit-field is the bytes that it touches, except that gcc takes it for a
   plain integer in a union, and where it exactly fills one.  */
static ffi_call_plan_member
describe_bitfield (const struct request *request, const struct ctype *record,
                   const struct field *field)
{
  size_t unit = unit_of (field);
  bool is_integer = record->tag == TAG_UNION
                        ? unit <= record->shape.size
                        : field->width == unit * 8 && field->bit == 0
                              && field->offset % unit == 0
                              && !field->is_packed;
  if (!is_integer && field->width == 0)
    return (ffi_call_plan_member){ NULL, 0, 0 };
  ffi_type *type = describe (
      request,
      record->state->scalars[integer_kind (is_integer ? unit : 1, true)]);
  if (field->align > field->type->shape.align)
    type = realigned (request, type, field->align);
  return (ffi_call_plan_member){
    type, field->offset, is_integer ? 1 : (field->bit + field->width + 7U) / 8
  };
}

/* Whether packing has made a union smaller than one of those integers.  Where
   it lies would then matter, in a way that no member can say.  */
static bool
cuts_an_integer (const struct ctype *type)
{
  for (size_t i = 0; type->tag == TAG_UNION && i < type->shape.record->count;
       i++)
    if (unit_of (&type->shape.record->fields[i]) > type->shape.size)
      return true;
  return false;
}

static const struct ctype *
element_of (const struct field *field)
{
  const struct ctype *type = field->type;
  while (type->shape.kind == KIND_ARRAY)
    type = type->target;
  return type;
}

/* Has no type if the field takes no room.  */
static ffi_call_plan_member
describe_field (const struct request *request, const struct ctype *record,
                const struct field *field)
{
  if (field->is_bitfield)
    return describe_bitfield (request, record, field);
  const struct ctype *element = element_of (field);
  size_t size = element->shape.size;
  if (size == 0)
    return (ffi_call_plan_member){ NULL, 0, 0 };
  if (cuts_an_integer (element))
    refuse (request, "compilers disagree on a packed union of bit-fields");
  return (ffi_call_plan_member){
    realigned (request, describe (request, element), field->align),
    field->offset, field->type->shape.size / size
  };
}

/* Only a scalar can be aligned to more than its size.  So for such a record,
   its first scalar is listed once more, on top of itself, to carry ALIGN.  */
static ffi_call_plan_member
first_scalar (const struct request *request, const struct ctype *record,
              size_t offset, size_t align)
{
  for (size_t i = 0; i < record->shape.record->count; i++)
    {
      const struct field *field = &record->shape.record->fields[i];
      ffi_call_plan_member member = describe_field (request, record, field);
      if (!member.type || !member.count)
        continue;
      if (member.type->type == FFI_TYPE_STRUCT)
        return first_scalar (request, element_of (field),
                             offset + member.offset, align);
      return (ffi_call_plan_member){ realigned (request, member.type, align),
                                     offset + member.offset, 1 };
    }
  return (ffi_call_plan_member){ NULL, 0, 0 };
}

static ffi_type *
describe_record (const struct request *request, const struct ctype *type)
{
  struct record *record = type->shape.record;
  if (record->descriptor)
    return record->descriptor;
  if (record->refusal)
    refuse (request, record->refusal);
  luaL_checkstack (request->L, LUA_MINSTACK, NULL);
  ffi_call_plan_member *members
      = lua_newuserdatauv (request->L, 2 * record->count * sizeof *members, 0);
  size_t count = 0;
  for (size_t i = 0; i < record->count; i++)
    {
      const struct field *field = &record->fields[i];
      ffi_call_plan_member member = describe_field (request, type, field);
      if (!member.type)
        continue;
      members[count++] = member;
      if (member.count && member.type->type == FFI_TYPE_STRUCT
          && member.type->alignment < field->align)
        {
          members[count] = first_scalar (request, element_of (field),
                                         field->offset, field->align);
          count += members[count].type != NULL;
        }
    }
  record->descriptor = compose (request, type->shape.size,
                                type->plain->shape.align, members, count);
  lua_pop (request->L, 1);
  return record->descriptor;
}

static ffi_type *
describe_complex (const struct request *request, const struct ctype *type)
{
#ifdef FFI_TARGET_HAS_COMPLEX_TYPE
  static ffi_type *const complexes[]
      = { &ffi_type_complex_float, &ffi_type_complex_double,
          &ffi_type_complex_longdouble };
  (void)request;
  return complexes[type->shape.record->fields->number - KIND_FLOAT];
#else
  (void)type;
  refuse (request, unsupported);
#endif
}

static ffi_type *
describe (const struct request *request, const struct ctype *type)
{
  /* In the order of enum kind.  */
  static ffi_type *const scalars[]
      = { &ffi_type_void,       &ffi_type_uint8,  &ffi_type_sint8,
          &ffi_type_uint8,      &ffi_type_sint16, &ffi_type_uint16,
          &ffi_type_sint32,     &ffi_type_uint32, &ffi_type_sint64,
          &ffi_type_uint64,     &ffi_type_float,  &ffi_type_double,
          &ffi_type_longdouble, &ffi_type_pointer };
  if (type->shape.kind != KIND_RECORD)
    return scalars[type->shape.kind];
  return type->tag == TAG_COMPLEX ? describe_complex (request, type)
                                  : describe_record (request, type);
}

ffi_type *
descriptor_of (lua_State *L, const struct ctype *type, const struct site *site)
{
  struct request request = { L, type, site };
  if (type->shape.kind != KIND_VOID && !ctype_is_sized (type))
    refuse (&request, "its size is unknown");
  if (type->shape.kind == KIND_RECORD && type->shape.size == 0)
    refuse (&request, "it is empty");
  return describe (&request, type);
}
