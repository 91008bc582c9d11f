/* The fast path for the commonest table: numbers for a flat struct, which is
   small and has no other kind of member.  */

#ifndef FFIPLAN_LUA_FLAT_H
#define FFIPLAN_LUA_FLAT_H

#include "convert/convert.h"

enum
{
  MAX_FLAT_FIELDS = 8,
  /* The free slots that reading one needs on the Lua stack.  */
  FLAT_HEADROOM = MAX_FLAT_FIELDS + 2
};

HOT_INLINE bool
flat_applies (const struct ctype *type)
{
  const struct record *record = type->shape.record;
  return FAST_PATHS && record && record->is_flat
         && record->count <= MAX_FLAT_FIELDS;
}

/* Fills the zeroed RECORD at BASE as initialize would, or returns false having
   done only part of that.  If it succeeds, it may leave values on the stack,
   and takes their count from *SPARE.  */
HOT_INLINE bool
flat_read (lua_State *L, int table, const struct record *record, char *base,
           int *spare)
{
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
          if (UNLIKELY (found == LUA_TNIL))
            {
              lua_pop (L, 1);
              found = lua_rawgeti (L, table, field - record->fields + 1);
            }
        }
      else if (field != record->fields)
        found = lua_rawgeti (L, table, pushed++);
      if (LIKELY (found == LUA_TNUMBER) ? UNLIKELY (
              !store_known_number (L, -1, field->number, base + field->offset))
                                        : found != LUA_TNIL)
        break;
    }
  if (pushed > *spare || UNLIKELY (field != end))
    lua_pop (L, pushed);
  else
    *spare -= pushed;
  return field == end;
}

#endif
