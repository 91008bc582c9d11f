/* The further arguments of a variadic callback, as a Lua value.  C uses up a
   va_list that it is given, so each call gets a copy.  */

#include "callback/varargs.h"

#include <stdarg.h>

#define METATABLE "ffiplan.va_list"

struct varargs
{
  va_list *source; /* NULL once the callback has returned */
  va_list copy;
};

struct varargs *
varargs_push (lua_State *L, void *source)
{
  struct varargs *varargs = lua_newuserdatauv (L, sizeof *varargs, 0);
  varargs->source = source;
  luaL_newmetatable (L, METATABLE);
  lua_setmetatable (L, -2);
  return varargs;
}

void
varargs_expire (struct varargs *varargs)
{
  varargs->source = NULL;
}

bool
varargs_try_pass (lua_State *L, int index, void **argument,
                  const struct site *site)
{
  struct varargs *varargs = luaL_testudata (L, index, METATABLE);
  if (!varargs)
    return false;
  if (!varargs->source)
    site_fail (L, site, "the callback that got this va_list has returned");
  /* Where variadic closures exist, a va_list is plain data.  A large one is an
     array or is passed by reference.  */
  memcpy (&varargs->copy, varargs->source, sizeof (va_list));
  *argument = sizeof (va_list) > sizeof (void *)
                  ? (void *)&varargs->copy
                  : LOAD (void *, &varargs->copy);
  return true;
}
