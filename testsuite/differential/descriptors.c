/* Describes the model's types as a binding would.  Even the scalars are copies
   of libffi's.  Nothing is freed: a process runs one batch.  */

#include "model.h"

static ffi_type *descriptor (struct type *type);

static void *
allocate (size_t count, size_t size)
{
  void *memory = calloc (count, size);
  CHECK (memory != NULL);
  return memory;
}

static ffi_type *
new_descriptor (const struct type *type, size_t align)
{
  ffi_type *made = allocate (1, sizeof *made);
  *made = (ffi_type){ type->size, (unsigned short)align, type->code, NULL };
  if (type->lane)
    {
      size_t lanes
          = type->code == CODE_VECTOR ? type->size / type->lane->size : 1;
      made->elements = allocate (lanes + 1, sizeof (ffi_type *));
      for (size_t i = 0; i < lanes; i++)
        made->elements[i] = descriptor (type->lane);
    }
  return made;
}

/* A scalar member carries the alignment that it has in PARENT, unless its
   offset and the alignment of PARENT say it all.  */
static ffi_type *
member_descriptor (const struct type *parent, const struct member *member)
{
  if (is_aggregate (member->type) || member->align == member->type->align
      || (parent->by_offsets && parent->pack && !parent->aligned))
    return descriptor (member->type);
  return new_descriptor (member->type, member->align);
}

static ffi_type *
describe_by_elements (const struct type *type)
{
  size_t count = 0;
  for (size_t i = 0; i < type->member_count; i++)
    count += type->members[i].count;
  ffi_type *made = new_descriptor (type, type->align);
  ffi_type **next = made->elements = allocate (count + 1, sizeof (ffi_type *));
  for (size_t i = 0; i < type->member_count; i++)
    {
      ffi_type *element = member_descriptor (type, &type->members[i]);
      for (size_t j = 0; j < type->members[i].count; j++)
        *next++ = element;
    }
  return made;
}

static ffi_type *
describe_by_offsets (const struct type *type)
{
  ffi_call_plan_member members[MAX_MEMBERS];
  for (size_t i = 0; i < type->member_count; i++)
    {
      const struct member *member = &type->members[i];
      size_t first = member->offset / 8;
      if (member->bits)
        members[i]
            = (ffi_call_plan_member){ &ffi_type_uint8, first,
                                      (member->offset + member->bits + 7) / 8
                                          - first };
      else
        members[i] = (ffi_call_plan_member){ member_descriptor (type, member),
                                             first, member->count };
    }
  ffi_type *made = ffi_call_plan_type_alloc (type->size, type->align, members,
                                             type->member_count);
  CHECK (made != NULL);
  return made;
}

static ffi_type *
descriptor (struct type *type)
{
  if (type == &void_type)
    return &ffi_type_void;
  if (!type->descriptor)
    type->descriptor = !is_aggregate (type)
                           ? new_descriptor (type, type->align)
                       : type->by_offsets ? describe_by_offsets (type)
                                          : describe_by_elements (type);
  return type->descriptor;
}

void
prepare_cif (ffi_cif *cif, ffi_type **types, const struct signature *signature)
{
  unsigned count = signature->count;
  unsigned traits = signature->result->traits;
  ffi_type *result = descriptor (signature->result);
  for (unsigned i = 0; i < count; i++)
    {
      types[i] = descriptor (signature->args[i]);
      traits |= signature->args[i]->traits;
    }

  if (traits & HAS_UNPREPARABLE)
    *cif = (ffi_cif){ .abi = FFI_DEFAULT_ABI,
                      .nargs = count,
                      .arg_types = types,
                      .rtype = result };
  /* cffi prepares variadic calls with ffi_prep_cif.  */
  else if (signature->fixed < count && (!NATIVE || count % 2))
    CHECK_EQ (ffi_prep_cif_var (cif, FFI_DEFAULT_ABI, signature->fixed, count,
                                result, types),
              FFI_OK);
  else
    CHECK_EQ (ffi_prep_cif (cif, FFI_DEFAULT_ABI, count, result, types),
              FFI_OK);
}
