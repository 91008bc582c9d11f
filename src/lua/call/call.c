/* Calls C functions.  */

#include "call/call.h"
#include "call/invoke.h"
#include "call/result.h"
#include "call/shortcut.h"
#include "call/variadic.h"
#include "convert/argument.h"

#include <alloca.h>

/* Runs before the first call, and before one with the wrong count.  */
static __attribute__ ((noinline)) void
check_call (lua_State *L, const struct cfunction *function, int count)
{
  struct signature *signature = function->signature;
  struct site site = call_site (function, 0);
  int most = signature->is_variadic ? MAX_ARGUMENTS : signature->count;
  if (count < signature->count || count > most)
    raise_error (L,
                 "wrong number of arguments to '%s' (expected %s%d, got %d)",
                 site_push_function (L, &site),
                 !signature->is_variadic ? ""
                 : count > most          ? "at most "
                                         : "at least ",
                 count > most ? most : signature->count, count);
  signature_prepare (L, signature, &site);
}

int
call_any (lua_State *L, const struct cfunction *function, int base)
{
  struct signature *signature = function->signature;
  int fixed = signature->count;
  int count = lua_gettop (L) - base;
  int extra = count - fixed;
  if (UNLIKELY (!signature->prepared.plan || extra < 0 || count > MAX_ARGUMENTS
                || (extra && !signature->is_variadic)))
    check_call (L, function, count);
  if (fixed > MAX_UNCHECKED_ARGUMENTS)
    luaL_checkstack (L, fixed + LUA_MINSTACK, NULL);

  union value slots[MAX_ARGUMENTS];
  void *arguments[MAX_ARGUMENTS];
  size_t scratch = STACK_SCRATCH;
  for (int i = 0; i < fixed; i++)
    {
      struct parameter *parameter = &signature->parameters[i];
      int index = base + 1 + i;
      if (FAST_PATHS
          && LIKELY (arguments[i]
                     = shortcut_expected (L, index, parameter,
                                          parameter->expectation, &slots[i])))
        continue;
      struct site site = call_site (function, i + 1);
      struct copy copy = argument_measure (L, index, parameter->type, &site);
      void *room = NULL;
      if (copy.room && copy.room <= scratch)
        {
          scratch -= copy.room;
          room = alloca (copy.room);
        }
      arguments[i] = argument_convert (L, index, parameter->type, &copy, room,
                                       &slots[i], &site);
      if (FAST_PATHS)
        shortcut_learn (L, index, parameter, arguments[i]);
    }

  union value scalar = { 0 };
  void *result = result_place (L, function, &scalar);
  ffi_call_plan *plan = signature->prepared.plan;
  struct variadic_overflow overflow;
  overflow.prepared.plan = NULL;
  if (extra)
    plan = variadic_pass (L, function, base + fixed + 1, extra, slots + fixed,
                          arguments + fixed, &overflow);
  bool succeeded = invoke (L, function->state, plan, function->address, result,
                           arguments);
  if (UNLIKELY (overflow.prepared.plan))
    signature_release (&overflow.prepared);
  return LIKELY (succeeded) ? result_push (L, function, &scalar)
                            : lua_error (L);
}

static int
call_function (lua_State *L)
{
  return call_any (L, first_upvalue (L), 0);
}

int
call_pointer (lua_State *L)
{
  const struct cdata *self = lua_touserdata (L, 1);
  if (!self->address)
    raise_error (L, "attempt to call a callback that has been freed");
  struct cfunction function
      = call_describe (self->type->target, self->address, NULL);
  return call_any (L, &function, 1);
}

/* Lua gives the address of a light userdata sooner, so the first upvalue is
   one, and the third holds what it points to.  */
static void
push_marked (lua_State *L, struct cfunction function, const void *mark)
{
  struct cfunction *kept = lua_newuserdatauv (L, sizeof *kept, 0);
  *kept = function;
  lua_pushlightuserdata (L, kept);
  lua_pushlightuserdata (L, (void *)mark);
  lua_rotate (L, -3, 2);
  lua_CFunction body = shortcut_select (kept);
  lua_pushcclosure (L, body ? body : call_function, 3);
}

void
call_push_function (lua_State *L, struct cfunction function)
{
  push_marked (L, function, &cfunction_mark);
}

void
call_push_string_function (lua_State *L, struct cfunction function)
{
  function.returns_string = true;
  push_marked (L, function, NULL);
}
