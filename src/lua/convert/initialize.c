/* Fills C data of any type from Lua values, by LuaJIT's rules.  Tables are
   read raw, so no Lua code runs and nothing is allocated.  */

#include "convert/initialize.h"

#include <alloca.h>

/* Where a run of initializers comes from.  */
struct source
{
  lua_State *L;
  enum
  {
    FROM_ARGUMENTS,
    FROM_SEQUENCE,
    FROM_NAMES
  } form;
  int table;
  lua_Integer next; /* a stack index, or a key */
  int last;         /* the last argument's stack index */
  int top;          /* of the stack, with what has been read left on it */
  int floor;        /* the stack's top at the start */
  bool is_spent;
  struct site site;
};

/* Popping values in batches saves a call into Lua for each.  */
enum
{
  BATCH = 8,
  HEADROOM = BATCH + 8
};

static void fill (lua_State *L, int index, const struct object *object,
                  const struct site *site);

/* The stack index of the next initializer, or 0 if there is none.  */
HOT_INLINE int
next_value (struct source *source, const struct name *name)
{
  lua_State *L = source->L;
  if (source->form == FROM_ARGUMENTS)
    {
      source->is_spent = source->next > source->last;
      source->site.argument++;
      return source->is_spent ? 0 : (int)source->next++;
    }
  if (source->top - source->floor >= BATCH)
    lua_settop (L, source->top = source->floor);
  source->top++;
  if (source->form == FROM_NAMES)
    {
      push_ref (L, name->ref);
      return lua_rawget (L, source->table) == LUA_TNIL ? 0 : source->top;
    }
  source->is_spent
      = lua_rawgeti (L, source->table, source->next++) == LUA_TNIL;
  return source->is_spent ? 0 : source->top;
}

static void
fill_field (struct source *source, int index, const struct field *field,
            char *base, size_t length)
{
  source->site.field = field->name->text;
  if (field->is_bitfield)
    convert_bitfield (source->L, index, field, base, &source->site);
  else
    fill (source->L, index,
          &(struct object){ field->type, base + field->offset, length },
          &source->site);
}

/* The members of an anonymous member count as the record's own.  A union
   takes one initializer.  Returns whether any was found.  */
static bool
fill_fields (struct source *source, const struct ctype *type, char *base,
             size_t length)
{
  const struct record *record = type->shape.record;
  const struct field *end = record->fields + record->count;
  bool found = false;
  for (const struct field *field = record->fields;
       field < end && !source->is_spent; field++)
    {
      if (LIKELY (field->name))
        {
          int index = next_value (source, field->name);
          if (!index)
            continue;
          if (!store_number (source->L, index, field->number,
                             base + field->offset))
            fill_field (source, index, field, base, length);
        }
      else if (field->is_bitfield
               || !fill_fields (source, field->type, base + field->offset, 0))
        continue;
      found = true;
      if (type->tag == TAG_UNION)
        break;
    }
  return found;
}

static size_t
element_count (const struct object *array)
{
  size_t length = array->type->length;
  return length == LENGTH_VARIABLE  ? array->length
         : length == LENGTH_UNKNOWN ? 0
                                    : length;
}

static _Noreturn void
reject_excess (struct source *source, const struct ctype *type)
{
  site_fail (source->L, &source->site, "too many initializers for '%s'",
             ctype_push_text (source->L, type));
}

/* A lone initializer fills every element, unless it is in a table for T[?]. */
static void
fill_elements (struct source *source, const struct object *array)
{
  const struct ctype *element = array->type->target;
  size_t size = element->shape.size;
  size_t length = element_count (array);
  size_t count = 0;
  for (int index; (index = next_value (source, NULL)); count++)
    {
      if (count == length)
        reject_excess (source, array->type);
      char *address = array->address + count * size;
      if (!store_number (source->L, index, element->shape.kind, address))
        fill (source->L, index, &(struct object){ element, address, 0 },
              &source->site);
    }
  if (count != 1
      || (source->form != FROM_ARGUMENTS && array->type->shape.is_variable))
    return;
  for (size_t done = size, total = length * size; done < total; done *= 2)
    memcpy (array->address + done, array->address,
            done < total - done ? done : total - done);
}

static void
fill_from_table (lua_State *L, int table, const struct object *object,
                 const struct site *site)
{
  luaL_checkstack (L, HEADROOM, NULL);
  int top = lua_gettop (L);
  struct source source = { .L = L,
                           .form = FROM_SEQUENCE,
                           .table = table,
                           .top = top + 1,
                           .floor = top,
                           .site = *site };
  source.next = lua_rawgeti (L, table, 0) == LUA_TNIL;
  if (object->type->shape.kind == KIND_ARRAY)
    fill_elements (&source, object);
  else
    {
      if (source.next == 1)
        {
          source.top++;
          if (lua_rawgeti (L, table, 1) == LUA_TNIL)
            source.form = FROM_NAMES;
        }
      fill_fields (&source, object->type, object->address, object->length);
    }
  lua_settop (L, top);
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
      return true;
    }
  const struct cdata *cdata = cdata_test (L, index);
  if (!cdata || cdata->type->shape.kind != type->shape.kind)
    return false;
  const struct ctype *from = cdata->type;
  if (!(is_array ? ctype_alike (from->target, type->target)
                 : ctype_alike (from, type))
      || cdata_size (from, from->shape.is_variable ? cdata_length (cdata) : 0)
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
      convert_scalar (L, index, to->type, object->address, site);
      return;
    }
  const struct field *from = cdata->type->shape.record->fields;
  for (int part = 0; part < 2; part++)
    {
      push_number (L, from[part].number,
                   (char *)cdata->address + from[part].offset);
      store_number (L, -1, to[part].number, object->address + to[part].offset);
      lua_pop (L, 1);
    }
}

/* Leaves alone what the value does not mention.  */
static void
fill (lua_State *L, int index, const struct object *object,
      const struct site *site)
{
  const struct ctype *type = object->type;
  if (!kind_is_aggregate (type->shape.kind))
    convert_scalar (L, index, type, object->address, site);
  else if (lua_istable (L, index))
    {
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
      && (!is_aggregate || type->tag == TAG_COMPLEX || lua_istable (L, first)))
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
    fill_elements (&source, object);
  else if (is_aggregate)
    fill_fields (&source, type, object->address, object->length);
  else
    next_value (&source, NULL);
  source.site.field = NULL;
  if (next_value (&source, NULL))
    reject_excess (&source, type);
}

void
assign (lua_State *L, int index, const struct ctype *type, void *address,
        const struct site *site)
{
  if (!ctype_is_sized (type))
    site_fail (L, site, "cannot assign to '%s', whose size is unknown",
               ctype_push_text (L, type));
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
