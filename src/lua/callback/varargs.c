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

struct varargs *
varargs_test (lua_State *L, int index)
{
  return luaL_testudata (L, index, METATABLE);
}

bool
varargs_try_pass (lua_State *L, int index, const struct ctype *type,
                  void **argument, const struct site *site)
{
  struct varargs *varargs = varargs_test (L, index);
  const struct ctype *target = type->target;
  if (target->shape.kind == KIND_POINTER)
    target = target->target;
  /* A header that is pasted may define x86-64's own element.  */
  if (!varargs
      || (target->shape.kind != KIND_VOID
          && target->shape.kind != KIND_RECORD))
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
