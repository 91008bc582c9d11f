/* Describes the model's types as a binding would.  Even the scalars are copies
   of libffi's.  */

#include "model.h"

/* Everything made since the last wipe.  */
static struct block
{
  struct block *older;
  size_t size;
  ffi_type *layout; /* or else the memory follows */
} * newest;

static ffi_type *descriptor (struct type *type);

static void *
allocate (size_t count, size_t size)
{
  struct block *block = calloc (1, sizeof *block + count * size);
  CHECK (block != NULL);
  *block = (struct block){ newest, count * size, NULL };
  newest = block;
  return block + 1;
}

void
wipe_descriptors (void)
{
  void *(*volatile fill) (void *, int, size_t) = memset;
  for (struct block *older; newest; newest = older)
    {
      older = newest->older;
      fill (newest + 1, 0xa5, newest->size);
      if (!PLAIN_LIBFFI && newest->layout)
        {
          fill (newest->layout, 0xa5, sizeof (ffi_type));
          ffi_call_plan_type_free (newest->layout);
        }
      free (newest);
    }
  for (size_t i = 0; i < SCALARS; i++)
    scalars[i].descriptor = NULL;
  for (size_t i = 0; i < AGGREGATES; i++)
    aggregates[i].descriptor = NULL;
  empty_type.descriptor = NULL;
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
  allocate (0, 0);
  return newest->layout = made;
}

static ffi_type *
descriptor (struct type *type)
{
  if (type == &void_type)
    return &ffi_type_void;
  if (!type->descriptor)
    type->descriptor
        = !is_aggregate (type) ? new_descriptor (type, type->align)
          : !PLAIN_LIBFFI && type->by_offsets ? describe_by_offsets (type)
                                              : describe_by_elements (type);
  return type->descriptor;
}

bool
is_preparable (const struct signature *signature)
{
  unsigned traits = signature->result->traits;
  for (unsigned i = 0; i < signature->count; i++)
    traits |= signature->args[i]->traits;
  return !(traits & HAS_UNPREPARABLE);
}

static ffi_abi
choose_abi (const struct signature *signature)
{
#ifdef __x86_64__
  /* The two differ only in long double, and the compilers' is FFI_GNUW64's. */
  bool gnu
      = signature->count % 2 || signature->result == &scalars[LONG_DOUBLE];
  for (unsigned i = 0; i < signature->count; i++)
    gnu |= signature->args[i] == &scalars[LONG_DOUBLE];
  if (ms_abi)
    return gnu ? FFI_GNUW64 : FFI_WIN64;
#endif
  (void)signature;
  return FFI_DEFAULT_ABI;
}

/* A cif with only its public fields filled in.  */
static ffi_cif
describe (const struct signature *signature)
{
  ffi_type **types = allocate (signature->count, sizeof (ffi_type *));
  for (unsigned i = 0; i < signature->count; i++)
    types[i] = descriptor (signature->args[i]);
  ffi_cif cif = { .abi = choose_abi (signature),
                  .nargs = signature->count,
                  .arg_types = types,
                  .rtype = descriptor (signature->result) };
#if APPLE_ARM64
  if (signature->fixed < signature->count)
    cif.aarch64_nfixedargs = signature->fixed;
#endif
  return cif;
}

/* cffi prepares variadic calls with ffi_prep_cif, where that works.  */
static bool
is_declared_variadic (const struct signature *signature)
{
  return signature->fixed < signature->count
         && (!NATIVE || APPLE_ARM64 || signature->count % 3);
}

void
prepare_cif (ffi_cif *cif, const struct signature *signature)
{
  *cif = describe (signature);
  if (!is_preparable (signature))
    return;
  CHECK_EQ (is_declared_variadic (signature)
                ? ffi_prep_cif_var (cif, cif->abi, signature->fixed,
                                    cif->nargs, cif->rtype, cif->arg_types)
                : ffi_prep_cif (cif, cif->abi, cif->nargs, cif->rtype,
                                cif->arg_types),
            FFI_OK);
}

#if !PLAIN_LIBFFI
ffi_call_plan *
intern_signature (const struct signature *signature)
{
  ffi_cif cif = describe (signature);
  return is_declared_variadic (signature)
             ? ffi_call_plan_intern_var (cif.abi, signature->fixed, cif.nargs,
                                         cif.rtype, cif.arg_types)
             : ffi_call_plan_intern (cif.abi, cif.nargs, cif.rtype,
                                     cif.arg_types);
}
#endif
