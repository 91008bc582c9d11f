/* What a target's ABI sees in a C type that a list of members cannot say.  */

#include "descriptor.h"

#if defined __x86_64__

/* gcc classes an array of length 0 that starts inside a word as if its first
   element were there, as far as that word goes.  */
struct phantoms
{
  bool has_integer[2]; /* in each word */
  size_t steps_left;
};

/* TYPE lies at OFFSET.  WORD_END is 0, or it is inside such an array and only
   what starts before there counts.  */
static void
find_phantoms (const struct request *request, struct phantoms *found,
               ctype *type, size_t offset, size_t word_end)
{
  if (type->size == 0 && (offset % 8 == 0 || !type_is_sized (type)))
    return;
  if (!found->steps_left--)
    refuse (request, "it has too many members");
  if (kind_is_record (type->kind))
    for (size_t i = 0; i < type->count; i++)
      {
        const ffi_cdecl_member *member = &type->members[i];
        size_t start = offset + member->offset;
        if (!member->is_bitfield)
          find_phantoms (request, found, member->type, start, word_end);
        else if (word_end && (member->width > 8 || !member->width))
          refuse (request, "compilers disagree on its array of length 0");
        else if (start < word_end)
          found->has_integer[start / 8] = true;
      }
  else if (type->kind == FFI_CDECL_ARRAY && type->count == 0)
    {
      if (offset % 8 + type->target->size > 16)
        refuse (request, "compilers disagree on its array of length 0");
      find_phantoms (request, found, type->target, offset,
                     word_end ? word_end : align_up (offset, 8));
    }
  else if (type->kind == FFI_CDECL_ARRAY)
    {
      /* What it finds in the first element, gcc repeats for every word.  */
      struct phantoms first = { .steps_left = found->steps_left };
      find_phantoms (request, &first, type->target, offset, word_end);
      found->steps_left = first.steps_left;
      found->has_integer[0] |= first.has_integer[0];
      found->has_integer[1] |= first.has_integer[1];
      if (first.has_integer[0] && offset + type->target->size <= 8
          && offset + type->size > 8 && !word_end)
        found->has_integer[1] = true;
    }
  else if (word_end)
    {
      ctype *scalar = type->kind == FFI_CDECL_COMPLEX ? type->target : type;
      if (offset & (scalar->size - 1))
        refuse (request, "compilers disagree on its array of length 0");
      if (offset < word_end && !kind_is_real (scalar->kind))
        found->has_integer[offset / 8] = true;
    }
}

/* Which word such an array is in shows only in the outermost record.  */
ffi_type *
describe_value (const struct request *request, ctype *record, ffi_type *whole)
{
  struct phantoms found = { .steps_left = 1 << 20 };
  if (record->size <= 16)
    find_phantoms (request, &found, record, 0, 0);
  ffi_call_plan_member parts[3] = { { whole, 0, 1 } };
  size_t count = 1;
  for (size_t word = 0; word < 2; word++)
    if (found.has_integer[word])
      parts[count++] = (ffi_call_plan_member){ &ffi_type_uint8, word * 8, 1 };
  return count == 1
             ? whole
             : compose (request, whole->size, whole->alignment, parts, count);
}

#elif defined __s390__

/* Only a struct whose one member is a real, or such a struct, goes in a
 * floating-point register.  A union or an array does not.  */
ffi_type *
describe_value (const struct request *request, ctype *record, ffi_type *whole)
{
  ctype *inner = record;
  while (inner->kind == FFI_CDECL_STRUCT && inner->count == 1)
    inner = inner->members->type;
  if (record->size > 8 || kind_is_real (inner->kind) || whole->alignment < 4)
    return whole;
  ffi_call_plan_member words
      = { whole->alignment == 8 ? &ffi_type_uint64 : &ffi_type_uint32, 0,
          whole->size / whole->alignment };
  return compose (request, whole->size, whole->alignment, &words, 1);
}

#elif defined __riscv || defined __loongarch__ || defined __mips__            \
    || defined __sparc__

static bool
has_union (ctype *type)
{
  type = type_innermost (type);
  for (size_t i = 0; type->kind == FFI_CDECL_STRUCT && i < type->count; i++)
    if (type->members[i].type->size && has_union (type->members[i].type))
      return true;
  return type->kind == FFI_CDECL_UNION;
}

/* libffi takes a union of one real for a struct, which these pass otherwise.
 */
ffi_type *
describe_value (const struct request *request, ctype *record, ffi_type *whole)
{
  if (record->size <= 32 && has_union (record))
    refuse (request, "libffi cannot describe a union");
  return whole;
}

#else

ffi_type *
describe_value (const struct request *request, ctype *record, ffi_type *whole)
{
  (void)request, (void)record;
  return whole;
}

#endif
