/* Fills C data of any type from Lua values.  The rules are LuaJIT's, but for
   one thing: NULL is nil here, so a nil in a table ends nothing.  Tables are
   read raw, so no Lua code runs.  */

#include "convert/initialize.h"
#include "convert/flat.h"

#include <alloca.h>

/* Where a run of initializers comes from.  */
struct source
{
  lua_State *L;
  enum
  {
    FROM_ARGUMENTS,
    FROM_SEQUENCE, /* a table, by position */
    FROM_NAMES     /* a table, by name or else by position */
  } form;
  int table;
  lua_Integer next; /* a stack index, or a key */
  int last;         /* the last argument's stack index */
  int top;          /* of the stack, with what has been read left on it */
  int floor;        /* the stack's top at the start */
  struct site site;
};

/* An initializer, which is missing if it is of kind LUA_TNONE.  */
struct initializer
{
  int index;
  int lua_kind;
};

/* The elements to fill.  TYPE's target is theirs.  */
struct elements
{
  const struct ctype *type;
  char *address;
  size_t length;
};

enum
{
  /* Popping values in batches saves a call into Lua for each.  */
  BATCH = 8,
  HEADROOM = BATCH + 2 + FLAT_HEADROOM,
  /* How many more holes than entries make a table worth traversing.  */
  SPARSE = 8
};

static void fill (lua_State *L, int index, const struct object *object,
                  const struct site *site);

/* The stack index that the next value read from a table will have.  */
HOT_INLINE int
next_slot (struct source *source)
{
  if (source->top - source->floor >= BATCH)
    lua_settop (source->L, source->top = source->floor);
  return ++source->top;
}

HOT_INLINE struct initializer
value_at (struct source *source, lua_Integer position)
{
  if (source->form == FROM_ARGUMENTS)
    {
      source->site.argument++;
      return (struct initializer){ (int)position,
                                   position > source->last
                                       ? LUA_TNONE
                                       : lua_type (source->L, (int)position) };
    }
  int slot = next_slot (source);
  int lua_kind = lua_rawgeti (source->L, source->table, position);
  return (struct initializer){ slot,
                               lua_kind == LUA_TNIL ? LUA_TNONE : lua_kind };
}

HOT_INLINE bool
is_given (struct initializer value)
{
  return value.lua_kind != LUA_TNONE;
}

HOT_INLINE struct initializer
value_for (struct source *source, const struct field *field, bool has_position)
{
  lua_State *L = source->L;
  lua_Integer position = source->next;
  source->next += has_position;
  if (source->form == FROM_NAMES)
    {
      int slot = next_slot (source);
      push_ref (L, field->name->ref);
      int lua_kind = lua_rawget (L, source->table);
      if (LIKELY (lua_kind != LUA_TNIL))
        return (struct initializer){ slot, lua_kind };
    }
  return has_position ? value_at (source, position)
                      : (struct initializer){ 0, LUA_TNONE };
}

HOT_INLINE void
fill_field (struct source *source, struct initializer value,
            const struct field *field, const struct object *record)
{
  char *address = record->address + field->offset;
  if (LIKELY (value.lua_kind == LUA_TNUMBER
              && store_known_number (source->L, value.index, field->number,
                                     address)))
    return;
  source->site.field = field->name->text;
  if (field->is_bitfield)
    convert_bitfield (source->L, value.index, field, record->address,
                      &source->site);
  else
    fill (source->L, value.index,
          &(struct object){ field->type, address, record->length },
          &source->site);
}

/* The members of an anonymous member count as the record's own.  A union
   takes one initializer, and only its first member has a position.  Returns
   whether any initializer was found.  */
static bool
fill_fields (struct source *source, const struct object *object,
             bool has_positions)
{
  const struct record *record = object->type->shape.record;
  const struct field *end = record->fields + record->count;
  bool is_union = object->type->tag == TAG_UNION;
  char *base = object->address;
  lua_Integer start = source->next;
  bool found = false;
  for (const struct field *field = record->fields; field < end; field++)
    {
      if (LIKELY (field->name))
        {
          struct initializer value = value_for (source, field, has_positions);
          if (LIKELY (is_given (value)))
            {
              fill_field (source, value, field, object);
              found = true;
            }
        }
      else if (!field->is_bitfield)
        found |= fill_fields (
            source, &(struct object){ field->type, base + field->offset, 0 },
            has_positions);
      if (is_union && found)
        break;
      if (is_union && source->next != start)
        has_positions = false;
    }
  return found;
}

static _Noreturn void
reject_excess (const struct source *source, const struct ctype *type)
{
  site_fail (source->L, &source->site, "too many initializers for '%s'",
             ctype_push_text (source->L, type));
}

HOT_INLINE void
fill_element (struct source *source, struct initializer value,
              const struct elements *array, size_t position)
{
  const struct ctype *element = array->type->target;
  char *address = array->address + position * element->shape.size;
  if (UNLIKELY (value.lua_kind != LUA_TNUMBER
                || !store_known_number (source->L, value.index,
                                        element->shape.kind, address)))
    fill (source->L, value.index, &(struct object){ element, address, 0 },
          &source->site);
}

/* Steps a traversal of TABLE, whose last key is on top of the stack, to the
   next integer key.  Leaves that key and its value there.  */
static bool
next_integer_key (lua_State *L, int table, lua_Integer *key)
{
  for (; lua_next (L, table); lua_pop (L, 1))
    if (lua_isinteger (L, -2))
      {
        *key = lua_tointeger (L, -2);
        return true;
      }
  return false;
}

/* Fills the elements from DONE on, in time that grows with the table and not
   with the array.  Pops the key to go on from, and returns how many it filled.
 */
static size_t
fill_sparse (struct source *source, const struct elements *array, size_t done)
{
  lua_State *L = source->L;
  int value = source->top + 2;
  size_t found = 0;
  for (lua_Integer key; next_integer_key (L, source->table, &key);
       lua_pop (L, 1))
    if (key >= source->next + (lua_Integer)done)
      {
        if ((uint64_t)(key - source->next) >= array->length)
          reject_excess (source, array->type);
        fill_element (source,
                      (struct initializer){ value, lua_type (L, value) },
                      array, (size_t)(key - source->next));
        found++;
      }
  return found;
}

/* Returns whether the first element was the only one given.  */
static bool
fill_elements_from_table (struct source *source, const struct elements *array)
{
  size_t done = 0;
  size_t found = 0;
  bool has_first = false;
  for (; done < array->length && done - found <= found + SPARSE; done++)
    {
      struct initializer value
          = value_at (source, source->next + (lua_Integer)done);
      if (LIKELY (is_given (value)))
        {
          fill_element (source, value, array, done);
          has_first |= done == 0;
          found++;
        }
    }
  lua_Integer beyond = source->next + (lua_Integer)done;
  bool is_full = found == array->length;
  if (is_full && is_given (value_at (source, beyond)))
    reject_excess (source, array->type);
  /* With every element given, only excess is left to find.  Lua traverses a
     list in order, so the search need not pass the elements again.  */
  if (is_full && found)
    lua_pushinteger (source->L, beyond - 1);
  else
    lua_pushnil (source->L);
  found += fill_sparse (source, array, done);
  return has_first && found == 1;
}

static struct elements
elements_of (const struct object *array)
{
  size_t length = array->type->length;
  return (struct elements){ array->type, array->address,
                            length == LENGTH_VARIABLE  ? array->length
                            : length == LENGTH_UNKNOWN ? 0
                                                       : length };
}

/* Gives every element the value of the first.  Not so for pointers, where
   { p, NULL } could not be told from { p }.  */
static void
repeat_first (const struct elements *array)
{
  const struct shape *element = &array->type->target->shape;
  if (element->kind == KIND_POINTER)
    return;
  size_t total = array->length * element->size;
  for (size_t done = element->size; done < total; done *= 2)
    memcpy (array->address + done, array->address,
            done < total - done ? done : total - done);
}

/* Positions start at 0 if the table has that index, and otherwise at 1.  */
HOT_INLINE struct source
open_table (lua_State *L, int table, const struct site *site)
{
  luaL_checkstack (L, HEADROOM, NULL);
  int top = lua_gettop (L);
  return (struct source){ .L = L,
                          .form = FROM_SEQUENCE,
                          .table = table,
                          .next = lua_rawgeti (L, table, 0) == LUA_TNIL,
                          .top = top + 1,
                          .floor = top,
                          .site = *site };
}

static void
fill_from_table (lua_State *L, int table, const struct object *object,
                 const struct site *site)
{
  struct source source = open_table (L, table, site);
  if (object->type->shape.kind == KIND_ARRAY)
    {
      struct elements array = elements_of (object);
      if (fill_elements_from_table (&source, &array)
          && !object->type->shape.is_variable)
        repeat_first (&array);
    }
  else
    {
      if (source.next == 1 && !is_given (value_at (&source, 1)))
        source.form = FROM_NAMES;
      fill_fields (&source, object, true);
    }
  lua_settop (L, source.floor);
}

uint64_t
initialize_length (lua_State *L, int table)
{
  luaL_checkstack (L, 2, NULL);
  lua_Integer last = 0;
  bool has_zero = false;
  lua_pushnil (L);
  for (lua_Integer key; next_integer_key (L, table, &key); lua_pop (L, 1))
    {
      has_zero |= key == 0;
      last = key > last ? key : last;
    }
  return (uint64_t)last + has_zero;
}

void
initialize_elements (lua_State *L, int table, const struct ctype *pointer,
                     void *address, size_t length, const struct site *site)
{
  struct source source = open_table (L, table, site);
  fill_elements_from_table (&source,
                            &(struct elements){ pointer, address, length });
  lua_settop (L, source.floor);
}

static size_t
size_of (const struct object *object)
{
  return cdata_size (object->type, object->length);
}

/* Copies a string into an array of bytes, or data of the object's type.  */
static bool
try_copy (lua_State *L, int index, const struct object *object)
{
  const struct ctype *type = object->type;
  bool is_array = type->shape.kind == KIND_ARRAY;
  size_t size = size_of (object);
  if (is_array && ctype_is_byte (type->target)
      && lua_type (L, index) == LUA_TSTRING)
    {
      size_t length;
      const char *text = lua_tolstring (L, index, &length);
      memcpy (object->address, text, length < size ? length + 1 : size);
      /* A flexible member has no room at all, which is no mere truncation.  */
      return size || !length;
    }
  const struct cdata *cdata = cdata_test (L, index);
  if (!cdata || cdata->type->shape.kind != type->shape.kind)
    return false;
  const struct ctype *from = cdata->type;
  if (!(is_array ? ctype_alike (from->target, type->target)
                 : ctype_alike (from, type))
      || (from->shape.is_variable ? cdata_extent (cdata) : from->shape.size)
             != size)
    return false;
  memmove (object->address, cdata->address, size);
  return true;
}

/* A number is a real part, and the complex types convert to each other.  */
static void
fill_complex (lua_State *L, int index, const struct object *object,
              const struct site *site)
{
  const struct field *to = object->type->shape.record->fields;
  const struct cdata *cdata = cdata_test (L, index);
  if (!cdata || cdata->type->tag != TAG_COMPLEX)
    {
      convert_number (L, index, to->type, object->address, site);
      return;
    }
  const struct field *from = cdata->type->shape.record->fields;
  for (int part = 0; part < 2; part++)
    convert_real (from[part].number,
                  (char *)cdata->address + from[part].offset, to[part].number,
                  object->address + to[part].offset);
}

/* Leaves alone what the value does not mention.  */
static void
fill (lua_State *L, int index, const struct object *object,
      const struct site *site)
{
  const struct ctype *type = object->type;
  if (type->shape.kind == KIND_POINTER)
    STORE (void *, object->address, convert_pointer (L, index, type, site));
  else if (!kind_is_aggregate (type->shape.kind))
    convert_number (L, index, type, object->address, site);
  else if (lua_istable (L, index) && type->tag != TAG_OPAQUE)
    {
      if (flat_applies (type)
          && flat_read (L, index, type->shape.record, object->address,
                        &(int){ 0 }))
        return;
      /* Empty records can nest into more members than could be visited.  */
      if (type->shape.size || type->shape.kind == KIND_ARRAY
          || type->shape.is_variable)
        fill_from_table (L, index, object, site);
    }
  else if (try_copy (L, index, object))
    return;
  else if (type->tag == TAG_COMPLEX)
    fill_complex (L, index, object, site);
  else
    convert_fail (L, index, type, site);
}

void
initialize (lua_State *L, int index, const struct ctype *type, void *address,
            const struct site *site)
{
  memset (address, 0, type->shape.size);
  fill (L, index, &(struct object){ type, address, 0 }, site);
}

void
initialize_list (lua_State *L, int first, int count,
                 const struct object *object, const struct site *site)
{
  const struct ctype *type = object->type;
  bool is_aggregate = kind_is_aggregate (type->shape.kind);
  if (count == 0)
    return;
  if (count == 1
      && (!is_aggregate || type->tag == TAG_COMPLEX || type->tag == TAG_OPAQUE
          || lua_istable (L, first)))
    {
      fill (L, first, object, site);
      return;
    }
  if (count == 1 && try_copy (L, first, object))
    return;

  struct source source = { .L = L,
                           .form = FROM_ARGUMENTS,
                           .next = first,
                           .last = first + count - 1,
                           .site = *site };
  source.site.argument--;
  if (type->shape.kind == KIND_ARRAY)
    {
      struct elements array = elements_of (object);
      for (size_t i = 0; i < array.length && source.next <= source.last; i++)
        fill_element (&source, value_at (&source, source.next++), &array, i);
      if (count == 1)
        repeat_first (&array);
    }
  else if (is_aggregate)
    fill_fields (&source, object, true);
  else
    value_at (&source, source.next++);
  source.site.field = NULL;
  if (is_given (value_at (&source, source.next)))
    reject_excess (&source, type);
}

/* A const member of TYPE, at any depth, or NULL.  */
static const struct field *
const_member (const struct ctype *type)
{
  while (type->shape.kind == KIND_ARRAY)
    type = type->target;
  struct record *record = type->shape.record;
  if (!record || record->is_assignable)
    return NULL;
  for (size_t i = 0; i < record->count; i++)
    {
      const struct field *field = &record->fields[i];
      if (field->is_bitfield && !field->name)
        continue;
      if (field->is_const || (field = const_member (field->type)))
        return field;
    }
  record->is_assignable = true;
  return NULL;
}

void
assign (lua_State *L, int index, const struct ctype *type, void *address,
        const struct site *site)
{
  if (!ctype_is_sized (type))
    site_fail (L, site, "cannot assign to '%s', whose size is unknown",
               ctype_push_text (L, type));
  const struct field *constant = const_member (type);
  if (constant)
    site_fail (L, site,
               "attempt to write to constant location: '%s' has the const "
               "member '%s'",
               ctype_push_text (L, type),
               constant->name ? constant->name->text : "(anonymous)");
  if (!kind_is_aggregate (type->shape.kind)
      || (!lua_istable (L, index) && type->tag != TAG_COMPLEX))
    {
      fill (L, index, &(struct object){ type, address, 0 }, site);
      return;
    }
  size_t size = type->shape.size;
  void *copy = size <= STACK_SCRATCH ? alloca (size + 1)
                                     : lua_newuserdatauv (L, size, 0);
  initialize (L, index, type, copy, site);
  memcpy (address, copy, size);
}
