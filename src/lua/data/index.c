/* Reads and writes fields and elements.  read_any and write_any serve every
   type and key; the other metamethods are fast paths.  */

#include "data/index.h"
#include "callback/callback.h"
#include "convert/initialize.h"
#include "data/array.h"
#include "data/pointer.h"

enum
{
  SELF = 1,
  KEY,
  VALUE
};

/* A field or an element of SELF.  */
struct place
{
  struct ctype *type;
  char *address;
  bool is_const;
  const struct field *field;  /* or NULL */
  const struct ctype *record; /* the field's */
};

static struct place
field_place (const struct cdata *self, const struct ctype *record,
             const struct field *field)
{
  return (struct place){ field->type, (char *)self->address + field->offset,
                         field->is_const || record->is_const, field, record };
}

static struct place
element_place (lua_State *L, const struct cdata *self, uint64_t index)
{
  struct ctype *element = self->type->target;
  size_t length = array_reach (self);
  if (length != UNBOUNDED && index >= length)
    raise_error (L, "index %I is out of bounds for '%s' of length %I",
                 (lua_Integer)index, ctype_push_text (L, self->type),
                 (lua_Integer)length);
  return (struct place){ element,
                         pointer_advance (self->address, element, index),
                         element->is_const, NULL, NULL };
}

/* Whether no other member of RECORD lies after FIELD.  */
static bool
is_last (const struct ctype *record, const struct field *field)
{
  size_t offset = 0;
  while (record->tag != TAG_UNION && record->shape.record->count)
    {
      const struct field *tail = record_tail (record);
      offset += tail->offset;
      if (tail->name || tail->is_bitfield)
        break;
      record = tail->type;
    }
  return field->offset >= offset;
}

/* How far a reference to PLACE may reach.  A struct or an element reaches as
   far as its parent, since it is how Lua says &parent[i].  A member array is
   held to its size, unless it may be a tail of some other length: T[], T[0], a
   last T[1], or any last array in memory that C owns.  */
HOT_INLINE size_t
extent_of (const struct cdata *self, const struct place *place)
{
  const struct shape *shape = &place->type->shape;
  size_t extent = cdata_extent (self);
  if (place->field && shape->kind == KIND_ARRAY && shape->size
      && !((extent == UNBOUNDED || place->type->length == 1)
           && is_last (place->record, place->field)))
    return shape->size;
  if (extent == UNBOUNDED)
    return UNBOUNDED;
  return extent
         - (place->field && shape->is_variable
                ? place->record->shape.size
                : (size_t)(place->address - (char *)self->address));
}

static bool
has_elements (const struct ctype *type)
{
  return type->shape.kind == KIND_POINTER || type->shape.kind == KIND_ARRAY;
}

static bool
find_place (lua_State *L, const struct cdata *self, struct place *place)
{
  const struct ctype *type = self->type;
  uint64_t index;
  if (has_elements (type) && ctype_is_sized (type->target)
      && convert_try_integer (L, KEY, &index))
    {
      *place = element_place (L, self, index);
      return true;
    }
  const struct ctype *record
      = type->shape.kind == KIND_POINTER ? type->target : type;
  bool is_part = type->tag == TAG_COMPLEX
                 && convert_try_integer (L, KEY, &index) && index < 2;
  const struct field *field = is_part ? &type->shape.record->fields[index]
                                      : record_find (L, record, KEY);
  if (field)
    *place = field_place (self, record, field);
  return field != NULL;
}

static _Noreturn void
reject_key (lua_State *L, const struct ctype *type)
{
  if (lua_type (L, KEY) == LUA_TSTRING)
    {
      if (type->shape.kind == KIND_POINTER
          && type->target->shape.kind == KIND_RECORD)
        type = type->target;
      raise_error (L, "'%s' has no member named '%s'",
                   ctype_push_text (L, type), lua_tostring (L, KEY));
    }
  const char *text = ctype_push_text (L, type);
  if (type->target && !ctype_is_sized (type->target))
    raise_error (L, "'%s' cannot be indexed: the size of '%s' is unknown",
                 text, ctype_push_text (L, type->target));
  raise_error (L, "'%s' cannot be indexed with '%s'", text,
               convert_push_type_text (L, KEY));
}

HOT_INLINE int
read_place (lua_State *L, const struct cdata *self, struct place place)
{
  struct ctype *type = place.type;
  if (place.field && place.field->is_bitfield)
    {
      uint64_t bits = bitfield_load (place.field, self->address);
      if (type->shape.kind == KIND_BOOL)
        lua_pushboolean (L, bits != 0);
      else
        lua_pushinteger (L, (lua_Integer)bits);
      return 1;
    }
  if (place.is_const && kind_is_aggregate (type->shape.kind))
    type = ctype_const (L, type);
  convert_push_place (L, type, place.address, extent_of (self, &place), SELF);
  return 1;
}

bool
index_try_metatype (lua_State *L, const struct ctype *type)
{
  if (record_push_constant (L, type, KEY))
    return true;
  if (!metatype_get (L, type, "__index"))
    return false;
  if (lua_isfunction (L, -1))
    {
      lua_insert (L, SELF);
      lua_call (L, 2, 1);
      return true;
    }
  lua_pushvalue (L, KEY);
  return lua_gettable (L, -2) != LUA_TNIL;
}

static int
read_any (lua_State *L)
{
  const struct cdata *self = lua_touserdata (L, SELF);
  struct place place;
  lua_settop (L, KEY);
  if (has_elements (self->type) && lua_tointeger (L, KEY) == 1)
    array_refuse_ipairs (L, self);
  if (find_place (L, self, &place))
    return read_place (L, self, place);
  if (ctype_is_function_pointer (self->type) && callback_push_method (L, KEY))
    return 1;
  if (index_try_metatype (L, self->type))
    return 1;
  reject_key (L, self->type);
}

static int
write_place (lua_State *L, const struct cdata *self, struct place place)
{
  struct site site = { .field = place.field ? place.field->name->text : NULL };
  if (place.is_const)
    site_fail (L, &site, "attempt to write to constant location%s",
               self->type->tag == TAG_COMPLEX
                   ? " (assign the whole complex number instead)"
                   : "");
  if (place.field && place.field->is_bitfield)
    convert_bitfield (L, VALUE, place.field, self->address, &site);
  else
    assign (L, VALUE, place.type, place.address, &site);
  return 0;
}

static int
write_any (lua_State *L)
{
  const struct cdata *self = lua_touserdata (L, SELF);
  struct place place;
  if (find_place (L, self, &place))
    return write_place (L, self, place);
  if (!metatype_get (L, self->type, "__newindex"))
    reject_key (L, self->type);
  bool is_function = lua_isfunction (L, -1);
  lua_insert (L, SELF);
  if (is_function)
    lua_call (L, 3, 0);
  else
    lua_settable (L, SELF);
  return 0;
}

/* What bounds the index of an element.  */
enum bound
{
  BY_NOTHING,
  BY_LENGTH,
  BY_EXTENT
};

/* Whether the key is an index that is surely in bounds.  */
HOT_INLINE bool
find_element (lua_State *L, const struct cdata *self, enum bound bound,
              uint64_t *index)
{
  if (UNLIKELY (!lua_isinteger (L, KEY)))
    return false;
  *index = (uint64_t)lua_tointeger (L, KEY);
  if (bound != BY_EXTENT)
    return bound == BY_NOTHING || *index < self->type->length;
  size_t end;
  return *index < MAX_SIZE
         && !__builtin_mul_overflow (*index + 1,
                                     self->type->target->shape.size, &end)
         && end <= ((const struct bounded_cdata *)self)->extent;
}

HOT_INLINE int
read_element (lua_State *L, enum bound bound)
{
  const struct cdata *self = lua_touserdata (L, SELF);
  uint64_t index;
  if (UNLIKELY (!find_element (L, self, bound, &index)))
    return read_any (L);
  if (UNLIKELY (index == 1))
    array_refuse_ipairs (L, self);
  struct ctype *element = self->type->target;
  char *address = pointer_advance (self->address, element, index);
  if (LIKELY (push_number (L, element->shape.kind, address)))
    return 1;
  return read_place (L, self,
                     (struct place){ .type = element, .address = address });
}

HOT_INLINE int
write_element (lua_State *L, enum bound bound)
{
  const struct cdata *self = lua_touserdata (L, SELF);
  uint64_t index;
  if (UNLIKELY (!find_element (L, self, bound, &index)))
    return write_any (L);
  struct ctype *element = self->type->target;
  char *address = pointer_advance (self->address, element, index);
  if (LIKELY (store_number (L, VALUE, element->shape.kind, address)))
    return 0;
  return write_place (L, self,
                      (struct place){ .type = element, .address = address });
}

/* Lua interns short strings, so their addresses find a field.  */
HOT_INLINE int
read_field (lua_State *L, bool is_pointer, bool has_methods)
{
  const struct cdata *self = lua_touserdata (L, SELF);
  const struct ctype *record = is_pointer ? self->type->target : self->type;
  const void *key = lua_topointer (L, KEY);
  if (UNLIKELY (!key || !record->shape.record))
    return read_any (L);
  const struct field *field = record_slot (record->shape.record, key);
  if (LIKELY (field->key))
    {
      if (LIKELY (push_number (L, field->number,
                               (char *)self->address + field->offset)))
        return 1;
      return read_place (L, self, field_place (self, record, field));
    }
  if (has_methods)
    {
      lua_pushvalue (L, KEY);
      if (LIKELY (lua_rawget (L, lua_upvalueindex (1)) != LUA_TNIL))
        return 1;
    }
  return read_any (L);
}

HOT_INLINE int
write_field (lua_State *L, bool is_pointer)
{
  const struct cdata *self = lua_touserdata (L, SELF);
  const struct ctype *record = is_pointer ? self->type->target : self->type;
  if (UNLIKELY (!record->shape.record))
    return write_any (L);
  const struct field *field
      = record_slot (record->shape.record, lua_topointer (L, KEY));
  if (UNLIKELY (!field->key))
    return write_any (L);
  if (LIKELY (!field->is_const
              && store_number (L, VALUE, field->number,
                               (char *)self->address + field->offset)))
    return 0;
  return write_place (L, self, field_place (self, record, field));
}

#define METAMETHOD(name, body)                                                \
  static int name (lua_State *L) { return body; }

METAMETHOD (read_array, read_element (L, BY_LENGTH))
METAMETHOD (read_open_array, read_element (L, BY_EXTENT))
METAMETHOD (read_pointer, read_element (L, BY_NOTHING))
METAMETHOD (write_array, write_element (L, BY_LENGTH))
METAMETHOD (write_open_array, write_element (L, BY_EXTENT))
METAMETHOD (write_pointer, write_element (L, BY_NOTHING))
METAMETHOD (read_record, read_field (L, false, false))
METAMETHOD (read_record_pointer, read_field (L, true, false))
METAMETHOD (read_object, read_field (L, false, true))
METAMETHOD (read_object_pointer, read_field (L, true, true))
METAMETHOD (write_record, write_field (L, false))
METAMETHOD (write_record_pointer, write_field (L, true))

lua_CFunction
index_reader (const struct ctype *type, bool has_methods)
{
  if (!FAST_PATHS)
    return read_any;
  if (type->shape.kind == KIND_RECORD)
    return has_methods ? read_object : read_record;
  if (type->shape.kind == KIND_ARRAY)
    return ctype_is_sized (type) ? read_array : read_open_array;
  if (type->shape.kind != KIND_POINTER)
    return read_any;
  if (type->target->shape.kind == KIND_RECORD)
    return has_methods ? read_object_pointer : read_record_pointer;
  return ctype_is_sized (type->target) ? read_pointer : read_any;
}

lua_CFunction
index_writer (const struct ctype *type)
{
  if (!FAST_PATHS || type->is_const)
    return write_any;
  if (type->shape.kind == KIND_RECORD)
    return write_record;
  if (type->shape.kind == KIND_ARRAY)
    return ctype_is_sized (type) ? write_array : write_open_array;
  if (type->shape.kind != KIND_POINTER || type->target->is_const)
    return write_any;
  if (type->target->shape.kind == KIND_RECORD)
    return write_record_pointer;
  return ctype_is_sized (type->target) ? write_pointer : write_any;
}
