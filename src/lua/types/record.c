/* Structs and unions: their fields, and finding one by name.  */

#include "types/record.h"
#include "types/mirror.h"

static const struct record *
anonymous_record (const struct field *field)
{
  return field->name ? NULL : field->type->shape.record;
}

/* Makes FIELD, or the fields of an anonymous member, findable.  */
static void
add_names (struct record *record, struct field field)
{
  if (field.name)
    *record_slot (record, field.key) = field;
  const struct record *inner = anonymous_record (&field);
  for (size_t i = 0; inner && i < inner->count; i++)
    {
      struct field member = inner->fields[i];
      member.offset += field.offset;
      member.is_const |= field.is_const;
      add_names (record, member);
    }
}

static void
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
    add_names (record, record->fields[i]);
}

static struct field
field_of (lua_State *L, struct state *state, ffi_cdecl_member member)
{
  struct ctype *type = mirror_filled (L, state, member.type);
  bool is_const = type->is_const;
  /* Lua has no value for over 64 bits, so those count as padding.  */
  if (member.is_bitfield && type->tag == TAG_OPAQUE)
    {
      type = state->scalars[integer_kind (8, member.type->kind
                                                 == FFI_CDECL_UINT128)];
      if (member.width > 64)
        member.name = NULL;
    }
  const struct name *name
      = member.name ? name_intern (L, state, member.name) : NULL;
  bool is_number = !member.is_bitfield && kind_is_number (type->shape.kind);
  return (struct field){ .key = name ? name->key : NULL,
                         .type = type,
                         .offset = member.offset,
                         .number = is_number ? type->shape.kind : KIND_VOID,
                         .is_const = is_const,
                         .is_bitfield = member.is_bitfield,
                         .bit = member.bit,
                         .width = member.width,
                         .name = name };
}

static int
new_constants (lua_State *L, const ffi_cdecl_type *source)
{
  luaL_checkstack (L, 3, NULL);
  lua_newtable (L);
  for (size_t i = 0; i < source->constant_count; i++)
    {
      constant_push (L, constant_of (&source->constants[i]));
      lua_setfield (L, -2, source->constants[i].name);
    }
  return luaL_ref (L, LUA_REGISTRYINDEX);
}

struct record *
record_new (lua_State *L, struct state *state, const ffi_cdecl_type *source)
{
  const ffi_cdecl_member *members = source->members;
  ffi_cdecl_member parts[2] = { { .name = "re" }, { .name = "im" } };
  if (source->kind == FFI_CDECL_COMPLEX)
    {
      parts[0].type = parts[1].type = source->target;
      parts[1].offset = source->target->size;
      members = parts;
    }
  struct record *record = state_alloc (L, state, sizeof *record);
  record->count = members ? source->count : 0;
  record->fields
      = state_alloc (L, state, record->count * sizeof *record->fields);
  record->is_flat = members && source->kind != FFI_CDECL_UNION;
  record->is_transparent = source->is_transparent;
  for (size_t i = 0; i < record->count; i++)
    {
      record->fields[i] = field_of (L, state, members[i]);
      record->is_flat &= record->fields[i].number != KIND_VOID;
    }
  index_names (L, state, record);
  if (source->constant_count)
    record->constants = new_constants (L, source);
  return record;
}

const struct field *
record_find (lua_State *L, const struct ctype *type, int index)
{
  const struct name *name = state_get (L, type->state, TABLE_NAMES, index);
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
  index = lua_absindex (L, index);
  push_ref (L, type->shape.record->constants);
  lua_pushvalue (L, index);
  bool found = lua_rawget (L, -2) != LUA_TNIL;
  lua_remove (L, -2);
  lua_pop (L, !found);
  return found;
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
