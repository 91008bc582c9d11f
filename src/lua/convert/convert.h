/* Converts between Lua values and C data.  Stack indices are absolute.  */

#ifndef FFIPLAN_LUA_CONVERT_H
#define FFIPLAN_LUA_CONVERT_H

#include "convert/number.h"
#include "data/cdata.h"
#include "record.h"

/* Where a value was going, for the message if it cannot go there.  */
struct site
{
  const char *function;          /* its name, or NULL to use ... */
  const struct ctype *anonymous; /* ... its type, or NULL if not in a call */
  int argument;                  /* from 1, or 0 for the result */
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

/* The address of the value at INDEX, whatever its type, if it has one.  */
INTERNAL bool convert_try_address (lua_State *L, int index, void **address);

/* TYPE is a pointer, and the value must suit it.  */
INTERNAL void *convert_pointer (lua_State *L, int index,
                                const struct ctype *type,
                                const struct site *site);

/* The same, for a value known to be CDATA.  */
INTERNAL void *convert_cdata (lua_State *L, int index,
                              const struct cdata *cdata,
                              const struct ctype *type,
                              const struct site *site);

/* TYPE is a number or a pointer.  */
INTERNAL void convert_scalar (lua_State *L, int index,
                              const struct ctype *type, void *destination,
                              const struct site *site);

/* BASE is the address of the record.  */
INTERNAL void convert_bitfield (lua_State *L, int index,
                                const struct field *field, void *base,
                                const struct site *site);

/* Pushes the value of TYPE at SOURCE.  A struct or an array is a reference
   tied to the value at OWNER, or a copy if OWNER is 0.  */
INTERNAL void convert_push (lua_State *L, struct ctype *type, void *source,
                            int owner);

/* Pushes the value at INDEX as ffi.cast converts it.  */
INTERNAL void convert_cast (lua_State *L, int index, struct ctype *type,
                            const struct site *site);

#endif
