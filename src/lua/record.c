/* Structs and unions: where their members lie, and finding one by name.  */

#include "record.h"

/* Arm's ABIs let a bit-field with no name align its record; x86's do not.  */
struct padding_probe
{
  char first;
  int : 0;
};
#define PADDING_ALIGNS (_Alignof(struct padding_probe) > 1)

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
next_boundary (struct position position, size_t align)
{
  return (struct position){ align_up (bytes_used (position), align), 0 };
}

static size_t
larger (size_t a, size_t b)
{
  return a > b ? a : b;
}

/* A bit-field may touch no more units of its type's alignment than the type
   itself does.  */
static bool
straddles (struct position position, const struct member *member)
{
  size_t unit = larger (member->type->shape.align, 1);
  size_t end = position.offset % unit * 8 + position.bit + member->width;
  return (end + unit * 8 - 1) / (unit * 8) > member->type->shape.size / unit;
}

/* Places MEMBER at or after POSITION, and returns where it ends.  */
static struct position
place (struct field *field, const struct member *member,
       struct position position, bool is_packed)
{
  const struct shape *shape = &member->type->shape;
  bool is_break = member->is_bitfield && member->width == 0;
  is_packed = (is_packed || member->is_packed) && !is_break;
  size_t align = larger (is_packed ? 1 : shape->align, member->align);

  if (!member->is_bitfield || is_break)
    position = next_boundary (position, align);
  else
    {
      if (member->align)
        position = next_boundary (position, member->align);
      if (!is_packed && straddles (position, member))
        position = next_boundary (position, shape->align);
    }

  bool is_number = !member->is_bitfield && kind_is_number (shape->kind);
  bool is_padding = member->is_bitfield && !member->name;
  *field = (struct field){
    .key = member->name ? member->name->key : NULL,
    .type = member->type,
    .offset = position.offset,
    .number = is_number ? shape->kind : KIND_VOID,
    .is_const = member->type->is_const,
    .is_bitfield = member->is_bitfield,
    .bit = (uint8_t)position.bit,
    .width = member->width,
    .name = member->name,
    .align = is_padding && !PADDING_ALIGNS ? 1 : (unsigned)align,
    .is_packed = is_packed,
  };
  if (!member->is_bitfield)
    return (struct position){ position.offset + shape->size, 0 };
  unsigned bits = position.bit + member->width;
  return (struct position){ position.offset + bits / 8, bits % 8 };
}

static const struct record *
anonymous_record (const struct field *field)
{
  return field->name ? NULL : field->type->shape.record;
}

/* Makes FIELD, or the fields of an anonymous member, findable.  Returns a
   name that was already taken, or NULL.  */
static const struct name *
add_names (struct record *record, struct field field)
{
  if (field.name)
    {
      struct field *slot = record_slot (record, field.key);
      if (slot->key)
        return field.name;
      *slot = field;
      return NULL;
    }
  const struct record *inner = anonymous_record (&field);
  for (size_t i = 0; inner && i < inner->count; i++)
    {
      struct field member = inner->fields[i];
      member.offset += field.offset;
      member.is_const |= field.is_const;
      const struct name *taken = add_names (record, member);
      if (taken)
        return taken;
    }
  return NULL;
}

static const char *
index_names (lua_State *L, struct state *state, struct record *record)
{
  for (size_t i = 0; i < record->count; i++)
    {
      const struct record *inner = anonymous_record (&record->fields[i]);
      record->named_count += inner ? inner->named_count : 1;
    }
  /* Small records get sparse tables, so that a miss, as every method is,
     usually ends at the first slot.  */
  size_t size = record->named_count > 1 ? 16 : 4;
  while (size < record->named_count * 2)
    size *= 2;
  record->mask = size - 1;
  record->slots = state_alloc (L, state, size * sizeof *record->slots);
  for (size_t i = 0; i < record->count; i++)
    {
      const struct name *taken = add_names (record, record->fields[i]);
      if (taken)
        return lua_pushfstring (L, "duplicate member '%s'", taken->text);
    }
  return NULL;
}

static uint64_t
fingerprint_of (enum tag tag, const struct shape *shape)
{
  uint64_t print
      = fingerprint_mix (fingerprint_mix (tag, shape->size), shape->align);
  for (size_t i = 0; i < shape->record->count; i++)
    {
      const struct field *field = &shape->record->fields[i];
      const uint64_t parts[]
          = { (uintptr_t)field->key, field->type->fingerprint, field->offset,
              field->bit, field->width };
      for (size_t part = 0; part < COUNT_OF (parts); part++)
        print = fingerprint_mix (print, parts[part]);
    }
  return print;
}

const char *
record_define (lua_State *L, struct ctype *type, const struct member *members,
               bool is_packed, size_t align)
{
  struct record *record = state_alloc (L, type->state, sizeof *record);
  for (const struct member *member = members; member; member = member->next)
    record->count++;
  record->fields
      = state_alloc (L, type->state, record->count * sizeof *record->fields);

  struct shape shape = { .kind = KIND_RECORD,
                         .is_complete = true,
                         .align = larger (align, 1),
                         .record = record };
  struct position end = { 0, 0 };

  record->is_flat = type->tag != TAG_UNION;
  struct field *field = record->fields;
  for (const struct member *member = members; member;
       member = member->next, field++)
    {
      struct position start
          = type->tag == TAG_UNION ? (struct position){ 0, 0 } : end;
      end = place (field, member, start, is_packed);
      shape.size = larger (shape.size, bytes_used (end));
      shape.align = larger (shape.align, field->align);
      shape.is_variable = member->type->shape.is_variable;
      record->is_flat &= field->number != KIND_VOID;

      if (shape.depth <= member->type->shape.depth)
        shape.depth = member->type->shape.depth + 1;
      if (shape.size > MAX_SIZE - MAX_ALIGNMENT)
        return "type is too large";
    }
  shape.size = align_up (shape.size, shape.align);

  const char *problem = index_names (L, type->state, record);
  if (problem)
    return problem;
  if (!type->name)
    type->fingerprint = fingerprint_of (type->tag, &shape);
  ctype_reshape (type, shape);
  return NULL;
}

const struct field *
record_find (lua_State *L, const struct ctype *type, int index)
{
  const struct name *name = name_find (L, type->state, index);
  if (!name || !type->shape.record)
    return NULL;
  const struct field *slot = record_slot (type->shape.record, name->key);
  return slot->key ? slot : NULL;
}

bool
record_push_constant (lua_State *L, const struct ctype *type, int index)
{
  if (type->shape.kind == KIND_POINTER)
    type = type->target;
  if (!type->shape.record || !type->shape.record->constants)
    return false;
  const struct name *name = name_find (L, type->state, index);
  for (const struct scoped_constant *constant = type->shape.record->constants;
       constant; constant = constant->next)
    if (constant->name == name)
      return constant_push (L, constant->value), true;
  return false;
}

/* The part of a bit-field that lies in one byte.  */
struct slice
{
  size_t offset;
  unsigned mask;        /* as wide as the part, at bit 0 */
  unsigned byte_shift;  /* where the part lies in the byte */
  unsigned value_shift; /* and in the value */
};

/* The slice that starts *DONE bits into FIELD.  Advances *DONE past it.  */
static struct slice
next_slice (const struct field *field, unsigned *done)
{
  unsigned start = field->bit + *done;
  unsigned width = 8 - start % 8;
  if (width > field->width - *done)
    width = field->width - *done;
  struct slice slice
      = { field->offset + start / 8, (1U << width) - 1, start % 8, *done };
  *done += width;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  slice.byte_shift = 8 - start % 8 - width;
  slice.value_shift = field->width - *done;
#endif
  return slice;
}

uint64_t
bitfield_load (const struct field *field, const void *base)
{
  const uint8_t *bytes = base;
  uint64_t value = 0;
  for (unsigned done = 0; done < field->width;)
    {
      struct slice slice = next_slice (field, &done);
      value |= (uint64_t)((unsigned)bytes[slice.offset] >> slice.byte_shift
                          & slice.mask)
               << slice.value_shift;
    }
  return extend_bits (value, field->width,
                      kind_is_signed (field->type->shape.kind));
}

void
bitfield_store (const struct field *field, void *base, uint64_t value)
{
  uint8_t *bytes = base;
  for (unsigned done = 0; done < field->width;)
    {
      struct slice slice = next_slice (field, &done);
      unsigned kept = bytes[slice.offset] & ~(slice.mask << slice.byte_shift);
      bytes[slice.offset]
          = (uint8_t)(kept
                      | (value >> slice.value_shift & slice.mask)
                            << slice.byte_shift);
    }
}
