/* Where gcc puts the members of a struct or union.  */

#include "type.h"

struct position
{
  size_t offset;
  unsigned bit;
};

static size_t
bytes_used (struct position position)
{
  return position.offset + (position.bit != 0);
}

static struct position
next_boundary (struct position position, size_t alignment)
{
  return (struct position){ align_up (bytes_used (position), alignment), 0 };
}

static size_t
limited (size_t alignment, struct layout_rules rules)
{
  return rules.limit ? smaller (alignment, rules.limit) : alignment;
}

/* A bit-field may touch no more units of its type's alignment than the type
   itself does.  */
static bool
straddles (struct position position, const ffi_cdecl_member *member)
{
  size_t unit = larger (member->type->alignment, 1);
  size_t end = position.offset % unit * 8 + position.bit + member->width;
  return (end + unit * 8 - 1) / (unit * 8) > member->type->size / unit;
}

/* The alignment of the plain integer that gcc takes a bit-field for, because
   it is as wide as one and starts where one could; or 0.  */
static size_t
whole_integer_alignment (struct position position,
                         const ffi_cdecl_member *member)
{
  size_t size = member->width / 8U;
  if (member->width % 8 || (size & (size - 1)) || position.bit
      || (member->is_packed && size > 1))
    return 0;
  size_t alignment = smaller (size, target_biggest_alignment ());
  if (position.offset % alignment)
    return 0;
  return size == 8 && !member->alignment ? _Alignof(struct { int64_t i; })
                                         : alignment;
}

/* Returns where MEMBER starts, and sets how it aligns its record.  */
static struct position
place_bitfield (ffi_cdecl_member *member, struct position position,
                struct layout_rules rules)
{
  size_t natural = member->type->alignment;
  size_t own = larger (member->alignment, 1);
  if (member->width == 0)
    {
      /* Neither kind of packing affects this one.  */
      member->is_packed = false;
      own = larger (own, natural);
      position = next_boundary (position, own);
    }
  else
    {
      size_t whole = whole_integer_alignment (position, member);
      own = limited (larger (own, whole), rules);
      if (member->alignment)
        position = next_boundary (position, own);
      if (!whole && !member->is_packed && !rules.limit
          && straddles (position, member))
        position = next_boundary (position, natural);
      if (rules.limit || !member->is_packed)
        own = larger (own, limited (natural, rules));
    }
  member->alignment
      = member->name || target_padding_aligns () ? (unsigned)own : 1;
  return position;
}

/* Places MEMBER at or after POSITION, and returns where it ends.  */
static struct position
place_member (ffi_cdecl_member *member, struct position position,
              struct layout_rules rules)
{
  member->is_packed |= rules.is_packed;
  if (member->is_bitfield)
    {
      position = place_bitfield (member, position, rules);
      member->offset = position.offset;
      member->bit = (uint8_t)position.bit;
      unsigned bits = position.bit + member->width;
      return (struct position){ position.offset + bits / 8, bits % 8 };
    }
  size_t natural = member->is_packed ? 1 : member->type->alignment;
  member->alignment
      = (unsigned)limited (larger (natural, member->alignment), rules);
  member->offset = next_boundary (position, member->alignment).offset;
  return (struct position){ member->offset + member->type->size, 0 };
}

static bool
is_user_aligned (const ffi_cdecl_member *member)
{
  return node_of (member->type)->is_user_aligned
         || (member->alignment
             && (member->is_bitfield || member->is_packed
                 || member->alignment >= member->type->alignment));
}

static bool
has_values (const ffi_cdecl_member *member)
{
  ctype *element = type_innermost (member->type)->plain;
  return member->is_bitfield ? member->name != NULL
                             : member->type->size
                                   && (!kind_is_record (element->kind)
                                       || node_of (element)->has_values);
}

bool
lay_out (struct node *body, ffi_cdecl_member *members,
         struct layout_rules rules)
{
  ffi_cdecl_type *type = &body->type;
  const struct position start = { 0, 0 };
  struct position end = start;
  type->alignment = larger (rules.alignment, 1);
  body->is_user_aligned = rules.alignment;
  for (size_t i = 0; i < type->count; i++)
    {
      ffi_cdecl_member *member = &members[i];
      body->is_user_aligned |= is_user_aligned (member);
      body->has_values |= has_values (member);
      body->has_empty_array |= node_of (member->type)->has_empty_array;
      end = place_member (member, type->kind == FFI_CDECL_UNION ? start : end,
                          rules);
      type->size = larger (type->size, bytes_used (end));
      type->alignment = larger (type->alignment, member->alignment);
      type->is_variable = member->type->is_variable;
      body->depth
          = (uint8_t)larger (body->depth, node_of (member->type)->depth + 1U);
      if (type->size > MAX_SIZE - MAX_ALIGNMENT)
        return false;
    }
  type->size = align_up (type->size, type->alignment);
  type->members = members;
  type->is_complete = true;
  type->alignment = target_record_alignment (body);
  return true;
}
