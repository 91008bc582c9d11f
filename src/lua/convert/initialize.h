/* Fills C data of any type from Lua values.  */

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

/* How many elements the table at INDEX gives an array, holes included.  */
INTERNAL uint64_t initialize_length (lua_State *L, int table);

/* Fills LENGTH elements at ADDRESS, which are all zeros, from such a table.
   POINTER is the type that points to them.  */
INTERNAL void initialize_elements (lua_State *L, int table,
                                   const struct ctype *pointer, void *address,
                                   size_t length, const struct site *site);

/* Like initialize, but the value may refer to the memory, and an error leaves
   the memory as it was.  */
INTERNAL void assign (lua_State *L, int index, const struct ctype *type,
                      void *address, const struct site *site);

#endif
