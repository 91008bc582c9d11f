/* One metatable for each type, built from the type and its metatype.  */

#include "types/metatable.h"
#include "call/call.h"
#include "call/signature.h"
#include "convert/convert.h"
#include "data/array.h"
#include "data/index.h"
#include "data/pointer.h"
#include "finalizer.h"
#include "types/record.h"

#include <stdio.h>

static const struct ctype *
subject_of (const struct ctype *type)
{
  return (type->shape.kind == KIND_POINTER ? type->target : type)->plain;
}

bool
metatype_get (lua_State *L, const struct ctype *type, const char *event)
{
  int metatype = subject_of (type)->metatype;
  if (!metatype)
    return false;
  push_ref (L, metatype);
  lua_pushstring (L, event);
  bool found = lua_rawget (L, -2) != LUA_TNIL;
  lua_remove (L, -2);
  lua_pop (L, !found);
  return found;
}

static bool
metatype_has (lua_State *L, const struct ctype *type, const char *event)
{
  bool found = metatype_get (L, type, event);
  lua_pop (L, found);
  return found;
}

void
metatype_set (lua_State *L, struct ctype *plain, int index)
{
  lua_pushvalue (L, index);
  plain->metatype = luaL_ref (L, LUA_REGISTRYINDEX);
  plain->has_finalizer = metatype_has (L, plain, "__gc");
  plain->has_constructor = metatype_has (L, plain, "__new");
  metatable_refresh (L, plain);
}

static int
describe_complex (lua_State *L, const struct cdata *cdata)
{
  for (int i = 0; i < 2; i++)
    {
      const struct field *part = &cdata->type->shape.record->fields[i];
      push_number (L, part->number, (char *)cdata->address + part->offset);
    }
  char text[64];
  (void)snprintf (text, sizeof text, "%.14g%+.14gi", lua_tonumber (L, -2),
                  lua_tonumber (L, -1));
  lua_pushstring (L, text);
  return 1;
}

static int
describe (lua_State *L)
{
  const struct cdata *cdata = lua_touserdata (L, 1);
  if (cdata->type->tag == TAG_COMPLEX)
    return describe_complex (L, cdata);
  if (metatype_get (L, cdata->type, "__name")
      && lua_type (L, -1) == LUA_TSTRING)
    {
      lua_pushfstring (L, "%s: %p", lua_tostring (L, -1), cdata->address);
      return 1;
    }
  const char *type = ctype_push_text (L, cdata->type);
  if (push_number (L, cdata->type->shape.kind, cdata->address))
    luaL_tolstring (L, -1, NULL);
  else if (cdata->address)
    lua_pushfstring (L, "cdata<%s>: %p", type, cdata->address);
  else
    lua_pushfstring (L, "cdata<%s>: NULL", type);
  return 1;
}

static void
set_function (lua_State *L, const char *event, lua_CFunction function)
{
  lua_pushcfunction (L, function);
  lua_setfield (L, -2, event);
}

static void
inherit (lua_State *L, const struct ctype *type, const char *event)
{
  if (metatype_get (L, type, event))
    lua_setfield (L, -2, event);
}

static int
call_with_object (lua_State *L)
{
  lua_pushvalue (L, lua_upvalueindex (1));
  lua_pushvalue (L, 1);
  lua_call (L, 1, 1);
  return 1;
}

/* Lua passes these events a second argument, which a C function of the object
   alone would refuse.  */
static void
inherit_unary (lua_State *L, const struct ctype *type, const char *event)
{
  if (!metatype_get (L, type, event))
    return;
  const struct cfunction *function = cfunction_test (L, -1);
  if (function && function->signature->count == 1)
    lua_pushcclosure (L, call_with_object, 1);
  lua_setfield (L, -2, event);
}

static void
set_indexing (lua_State *L, const struct ctype *type)
{
  bool has_methods = metatype_get (L, type, "__index");
  if (has_methods && !lua_istable (L, -1))
    {
      lua_pop (L, 1);
      has_methods = false;
    }
  /* With no field to look for, Lua finds a method by itself, and a method
     call enters C only once.  */
  const struct record *record = subject_of (type)->shape.record;
  if (!has_methods || (record && (record->named_count || record->constants)))
    lua_pushcclosure (L, index_reader (type, has_methods), has_methods);
  lua_setfield (L, -2, "__index");
  set_function (L, "__newindex", index_writer (type));
}

/* Fills the table on top of the stack.  */
static void
fill (lua_State *L, const struct ctype *type, bool is_finalizing)
{
  static const char *const unary[] = { "__unm", "__bnot", "__len", "__close" };
  static const char *const inherited[]
      = { "__mul",    "__div",  "__idiv",     "__mod",   "__pow",
          "__band",   "__bor",  "__bxor",     "__shl",   "__shr",
          "__concat", "__call", "__tostring", "__pairs", "__name" };
  set_indexing (L, type);
  set_mark (L, &cdata_mark);
  /* Hiding the metamethods lets them trust their first argument.  */
  lua_pushliteral (L, "ffi");
  lua_setfield (L, -2, "__metatable");
  ctype_push_text (L, type);
  lua_setfield (L, -2, "__name");
  set_function (L, "__tostring", describe);
  finalizer_add_events (L, type, is_finalizing);
  if (ctype_is_function_pointer (type))
    set_function (L, "__call", call_pointer);
  if (type->shape.kind == KIND_ARRAY)
    luaL_setfuncs (L, array_metamethods, 0);

  /* What C defines for pointers comes before a metatype's operators.  */
  for (const luaL_Reg *operation = pointer_operations; operation->name;
       operation++)
    {
      set_function (L, operation->name, operation->func);
      if (type->shape.kind == KIND_RECORD)
        inherit (L, type, operation->name);
    }
  for (size_t i = 0; i < COUNT_OF (inherited); i++)
    inherit (L, type, inherited[i]);
  for (size_t i = 0; i < COUNT_OF (unary); i++)
    inherit_unary (L, type, unary[i]);
}

int
metatable_ref (lua_State *L, struct ctype *type, bool is_finalizing)
{
  int *ref = is_finalizing ? &type->finalizing_metatable : &type->metatable;
  if (!*ref)
    {
      luaL_checkstack (L, LUA_MINSTACK, NULL);
      lua_createtable (L, 1, 16);
      fill (L, type, is_finalizing);
      const void *address = lua_topointer (L, -1);
      if (*ref) /* a finalizer got there first */
        lua_pop (L, 1);
      else
        {
          *ref = luaL_ref (L, LUA_REGISTRYINDEX);
          type->metatable_address = address;
        }
    }
  return *ref;
}

static void
refill (lua_State *L, const struct ctype *type, int ref, bool is_finalizing)
{
  if (!ref)
    return;
  luaL_checkstack (L, LUA_MINSTACK, NULL);
  push_ref (L, ref);
  fill (L, type, is_finalizing);
  lua_pop (L, 1);
}

static void
refresh_variants (lua_State *L, const struct ctype *type)
{
  for (; type; type = type->next_variant)
    {
      refill (L, type, type->metatable, false);
      refill (L, type, type->finalizing_metatable, true);
    }
}

void
metatable_refresh (lua_State *L, struct ctype *plain)
{
  refresh_variants (L, plain);
  for (const struct ctype *type = plain; type; type = type->next_variant)
    refresh_variants (L, type->pointer);
}
