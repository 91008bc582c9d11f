/* What only an argument may be: a table where C wants a pointer, a member
   where it wants a transparent union, and a struct that is passed from where
   it lies.  */

#include "convert/argument.h"

static struct copy
copy_of (const struct ctype *type, size_t count)
{
  return (struct copy){ type, count,
                        count * type->shape.size + type->shape.align };
}

struct copy
argument_measure (lua_State *L, int index, const struct ctype *type,
                  const struct site *site)
{
  const struct ctype *copied = argument_table_type (type);
  if (!copied)
    return (struct copy){ 0 };
  if (!lua_istable (L, index))
    {
      if (type->shape.kind == KIND_POINTER)
        return (struct copy){ 0 };
      const struct cdata *cdata = cdata_test (L, index);
      return cdata && cdata->type->plain == type->plain ? (struct copy){ 0 }
                                                        : copy_of (type, 1);
    }
  if (kind_is_aggregate (copied->shape.kind))
    return copy_of (copied, 1);
  uint64_t length = initialize_length (L, index);
  if (length >= (MAX_SIZE - MAX_ALIGNMENT) / copied->shape.size)
    site_fail (L, site, "the table's last index is too large");
  /* A zero follows the numbers, so a table of characters is a string.  */
  return copy_of (copied, (size_t)length + 1);
}

/* A transparent union takes what any of its pointers would.  Failing that,
   it takes what its first member would.  */
static void
fill_transparent (lua_State *L, int index, const struct ctype *type,
                  void *address, const struct site *site)
{
  const struct record *record = type->shape.record;
  for (size_t i = 0; i < record->count; i++)
    {
      const struct ctype *member = record->fields[i].type;
      if (member->shape.kind == KIND_POINTER
          && convert_try_pointer (L, index, member, address, site))
        return;
    }
  initialize (L, index, record->fields->type, address, site);
}

static void *
make_copy (lua_State *L, int index, const struct ctype *type,
           const struct copy *copy, void *room, const struct site *site)
{
  const struct shape *shape = &copy->type->shape;
  void *address = align_pointer (
      LIKELY (room) ? room : lua_newuserdatauv (L, copy->room, 0),
      shape->align);
  if (shape->record && shape->record->is_transparent
      && !lua_istable (L, index))
    fill_transparent (L, index, type, address, site);
  else if (kind_is_aggregate (shape->kind))
    initialize (L, index, copy->type, address, site);
  else
    initialize_elements (L, index, type,
                         memset (address, 0, copy->count * shape->size),
                         copy->count - 1, site);
  return address;
}

void *
argument_convert (lua_State *L, int index, const struct ctype *type,
                  const struct copy *copy, void *room, union value *slot,
                  const struct site *site)
{
  switch (type->shape.kind)
    {
    case KIND_RECORD:
      return copy->type
                 ? make_copy (L, index, type, copy, room, site)
                 : ((const struct cdata *)lua_touserdata (L, index))->address;
    case KIND_POINTER:
      slot->pointer = copy->type ? make_copy (L, index, type, copy, room, site)
                                 : convert_pointer (L, index, type, site);
      return slot;
    default:
      convert_number (L, index, type, slot, site);
      return slot;
    }
}
