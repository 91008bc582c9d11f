/* Calls C functions.  */

#ifndef FFIPLAN_LUA_CALL_H
#define FFIPLAN_LUA_CALL_H

#include "call/signature.h"
#include "convert/convert.h"

/* A call leaves at most one value on the Lua stack for each fixed argument.
   With up to this many, the room that Lua gives every C function is enough. */
enum
{
  MAX_UNCHECKED_ARGUMENTS = 6
};

/* The function of TYPE at ADDRESS.  NAME may be NULL.  */
static inline struct cfunction
call_describe (const struct ctype *type, void *address, const char *name)
{
  return (struct cfunction){ .signature = type->signature,
                             .state = type->state,
                             .result = type->signature->result,
                             .address = address,
                             .name = name,
                             .returns_string = type->returns_string };
}

static inline struct site
call_site (const struct cfunction *function, int argument)
{
  return (struct site){ .function = function->name,
                        .anonymous = function->signature->type,
                        .argument = argument };
}

/* Pushes a Lua function that calls FUNCTION.  */
INTERNAL void call_push_function (lua_State *L, struct cfunction function);

/* The same for a function that returns a string.  What it pushes is no C
   function to the rest of the module.  */
INTERNAL void call_push_string_function (lua_State *L,
                                         struct cfunction function);

/* Makes any call, with the arguments that follow stack index BASE.  */
INTERNAL int call_any (lua_State *L, const struct cfunction *function,
                       int base);

/* The __call of a function pointer.  */
INTERNAL int call_pointer (lua_State *L);

#endif
