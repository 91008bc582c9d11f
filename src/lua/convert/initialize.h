/* Fills C data of any type from Lua values, by LuaJIT's rules.  */

#ifndef FFIPLAN_LUA_INITIALIZE_H
#define FFIPLAN_LUA_INITIALIZE_H

#include "convert/convert.h"

/* How much of the C stack one operation may use for copies of tables.  */
enum
{
  STACK_SCRATCH = 16384
};

/* Memory to fill.  No initializer refers to it.  */
struct object
{
  const struct ctype *type;
  char *address;
  size_t length; /* of the type's T[?], if it has one */
};

/* Writes every byte of a TYPE at ADDRESS from the value at INDEX.  */
INTERNAL void initialize (lua_State *L, int index, const struct ctype *type,
                          void *address, const struct site *site);

/* Fills an OBJECT that is all zeros from the COUNT values at FIRST, as
   ffi.new does.  SITE names the first.  */
INTERNAL void initialize_list (lua_State *L, int first, int count,
                               const struct object *object,
                               const struct site *site);

/* Like initialize, but the value may refer to the memory, and an error leaves
   the memory as it was.  */
INTERNAL void assign (lua_State *L, int index, const struct ctype *type,
                      void *address, const struct site *site);

/* The values of a flat record fit in the stack room that a call leaves.  */
enum
{
  MAX_FLAT_FIELDS = 8,
  MAX_FLAT_SIZE = 64
};

/* Does what initialize does for the commonest table: a plain number for each
   member of a small struct.  Returns false for any other.  On success, up to
   SPARE values may be left on the stack, above its TOP.  */
HOT_INLINE bool
initialize_flat (lua_State *L, int table, int top, const struct ctype *type,
                 char base[MAX_FLAT_SIZE], int spare)
{
  const struct record *record = type->shape.record;
  if (UNLIKELY (!record->is_flat || record->count > MAX_FLAT_FIELDS
                || type->shape.size > MAX_FLAT_SIZE))
    return false;
  memset (base, 0, MAX_FLAT_SIZE);
  if (UNLIKELY (lua_rawgeti (L, table, 0) != LUA_TNIL))
    {
      lua_pop (L, 1);
      return false;
    }
  int found = lua_rawgeti (L, table, 1);
  bool is_named = found == LUA_TNIL;
  int pushed = 2;
  const struct field *field = record->fields;
  const struct field *end = field + record->count;
  for (; field < end; field++)
    {
      if (is_named)
        {
          push_ref (L, field->name->ref);
          found = lua_rawget (L, table);
          pushed++;
        }
      else if (field != record->fields)
        found = lua_rawgeti (L, table, pushed++);
      if (UNLIKELY (found != LUA_TNUMBER))
        break;
      if (LIKELY (field->number == KIND_DOUBLE))
        STORE (double, base + field->offset, lua_tonumber (L, top + pushed));
      else if (!store_number (L, top + pushed, field->number,
                              base + field->offset))
        break;
    }
  if (pushed > spare || UNLIKELY (field != end))
    lua_pop (L, pushed);
  return field == end;
}

#endif
