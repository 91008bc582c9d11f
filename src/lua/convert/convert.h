/* Converts between Lua values and C data.  Stack indices are absolute.

   Each rule is written once:

     number.c       Lua values to numbers and bit-fields
     address.c      Lua values, strings among them, to pointers
     initialize.c   tables, strings and lists to structs, unions and arrays
     argument.c     what only the argument of a call may be
     push.c         C data to Lua values
     cast.c         what ffi.cast allows besides

   Any other code that converts is a fast path, under FAST_PATHS.  */

#ifndef FFIPLAN_LUA_CONVERT_H
#define FFIPLAN_LUA_CONVERT_H

#include "convert/number.h"
#include "data/cdata.h"
#include "types/record.h"

/* Where a value was going, for the message if it cannot go there.  */
struct site
{
  const char *function;          /* its name, or NULL to use ... */
  const struct ctype *anonymous; /* ... its type, or NULL if not in a call */
  int argument;                  /* from 1, or 0 for the result */
  int callback; /* a registry reference to the function that gave it, or 0 */
  const char *field;
};

INTERNAL const char *site_push_function (lua_State *L,
                                         const struct site *site);
INTERNAL _Noreturn void site_fail (lua_State *L, const struct site *site,
                                   const char *format, ...);

/* Pushes the C type of the value at INDEX, or else its Lua type.  */
INTERNAL const char *convert_push_type_text (lua_State *L, int index);
INTERNAL _Noreturn void convert_fail (lua_State *L, int index,
                                      const struct ctype *type,
                                      const struct site *site);

/* For a number, truncated, whether Lua's own or boxed.  */
INTERNAL bool convert_try_integer (lua_State *L, int index, uint64_t *bits);

/* Raises an error if TYPE is no number.  */
INTERNAL void convert_number (lua_State *L, int index,
                              const struct ctype *type, void *destination,
                              const struct site *site);

/* Converts a number of kind FROM to a real of kind TO.  */
INTERNAL void convert_real (enum kind from, const void *source, enum kind to,
                            void *destination);

/* BASE is the address of the record.  */
INTERNAL void convert_bitfield (lua_State *L, int index,
                                const struct field *field, void *base,
                                const struct site *site);

static inline bool
takes_bytes (const struct ctype *target)
{
  return target->shape.kind == KIND_VOID || ctype_is_byte (target);
}

/* Whether a Lua string converts to a pointer to TARGET.  */
static inline bool
takes_string (const struct ctype *target)
{
  return target->is_const && takes_bytes (target);
}

/* The address of the value at INDEX, whatever its type, if it has one.  */
INTERNAL bool convert_try_address (lua_State *L, int index, void **address);

/* Whether the value at INDEX is a Lua function, which becomes a callback as a
   TYPE.  */
INTERNAL bool convert_needs_callback (lua_State *L, int index,
                                      const struct ctype *type);

/* TYPE is a pointer.  The first returns false if the value does not suit it,
   and the second raises an error.  */
INTERNAL bool convert_try_pointer (lua_State *L, int index,
                                   const struct ctype *type, void **address,
                                   const struct site *site);
INTERNAL void *convert_pointer (lua_State *L, int index,
                                const struct ctype *type,
                                const struct site *site);

/* Pushes a copy of the TYPE at SOURCE.  */
INTERNAL void convert_push (lua_State *L, struct ctype *type,
                            const void *source);

/* Pushes what reading the TYPE at ADDRESS gives.  A struct or an array is a
   reference that reaches EXTENT bytes and keeps the value at OWNER alive.  */
INTERNAL void convert_push_place (lua_State *L, struct ctype *type,
                                  void *address, size_t extent, int owner);

/* Pushes the value at INDEX as ffi.cast converts it.  May leave other values
   under it.  */
INTERNAL void convert_cast (lua_State *L, int index, struct ctype *type,
                            const struct site *site);

#endif
