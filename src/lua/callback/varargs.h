/* The further arguments of a variadic callback, as a Lua value.  */

#ifndef FFIPLAN_LUA_VARARGS_H
#define FFIPLAN_LUA_VARARGS_H

#include "convert/convert.h"

struct varargs;

/* Pushes a value for the va_list at SOURCE.  */
INTERNAL struct varargs *varargs_push (lua_State *L, void *source);

/* To be called when the callback returns.  */
INTERNAL void varargs_expire (struct varargs *varargs);

/* NULL if the value at INDEX is something else.  */
INTERNAL struct varargs *varargs_test (lua_State *L, int index);

/* If the value at INDEX is one, and TYPE is that of a va_list parameter, gives
   a fresh va_list of its arguments.  */
INTERNAL bool varargs_try_pass (lua_State *L, int index,
                                const struct ctype *type, void **argument,
                                const struct site *site);

#endif
