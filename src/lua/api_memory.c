/* The functions on raw memory and on its lifetime.  */

#include "api.h"
#include "convert.h"

size_t
api_check_size (lua_State *L, int index, const char *function)
{
  struct site site = { .function = function, .argument = index };
  uint64_t size;
  bool is_number = lua_type (L, index) == LUA_TNUMBER;
  bool fits = convert_try_integer (L, index, &size);
  if (!fits && !is_number)
    site_fail (L, &site, "size expected, got %s", luaL_typename (L, index));
  if (is_number && lua_tonumber (L, index) < 0)
    site_fail (L, &site, "size is negative");
  if (!fits || size > MAX_SIZE)
    site_fail (L, &site, "size is too large");
  return (size_t)size;
}

struct region
{
  char *address;
  size_t extent; /* SIZE_MAX if unknown */
  struct site site;
};

static struct region
check_region (lua_State *L, int index, const char *function, bool is_written)
{
  const struct state *state = first_upvalue (L);
  struct region region
      = { NULL, SIZE_MAX, { .function = function, .argument = index } };
  struct ctype *target = state->scalars[KIND_VOID];
  luaL_checkany (L, index);
  region.address = convert_pointer (
      L, index,
      ctype_pointer (L, is_written ? target : ctype_const (L, target)),
      &region.site);
  if (lua_type (L, index) == LUA_TSTRING)
    region.extent = (size_t)lua_rawlen (L, index) + 1;
  else if (cdata_test (L, index))
    region.extent = cdata_extent (L, index);
  return region;
}

static void
check_span (lua_State *L, const struct region *region, size_t size)
{
  if (size && !region->address)
    site_fail (L, &region->site, "NULL pointer");
  if (size > region->extent)
    site_fail (L, &region->site, "%I bytes do not fit in its %I",
               (lua_Integer)size, (lua_Integer)region->extent);
}

static int
api_string (lua_State *L)
{
  /* Most calls bring a lone pointer, of the same type as the last one.  */
  struct state *state = first_upvalue (L);
  const struct cdata *cdata = lua_touserdata (L, 1);
  if (LIKELY (cdata && lua_gettop (L) == 1 && lua_getmetatable (L, 1)))
    {
      const void *metatable = lua_topointer (L, 2);
      if (UNLIKELY (metatable != state->text_metatable) && cdata_test (L, 1)
          && cdata->type->shape.kind == KIND_POINTER)
        state->text_metatable = metatable;
      if (LIKELY (metatable == state->text_metatable && cdata->address))
        {
          lua_pushstring (L, cdata->address);
          return 1;
        }
      lua_pop (L, 1);
    }

  struct region source = check_region (L, 1, "string", false);
  size_t size;
  if (!lua_isnoneornil (L, 2))
    check_span (L, &source, size = api_check_size (L, 2, "string"));
  else if (!source.address)
    site_fail (L, &source.site, "NULL pointer");
  else if (source.extent == SIZE_MAX)
    size = strlen (source.address);
  else
    {
      const char *end = memchr (source.address, 0, source.extent);
      size = end ? (size_t)(end - source.address) : source.extent;
    }
  lua_pushlstring (L, source.address, size);
  return 1;
}

static int
api_copy (lua_State *L)
{
  struct region destination = check_region (L, 1, "copy", true);
  struct region source = check_region (L, 2, "copy", false);
  bool is_whole_string
      = lua_isnoneornil (L, 3) && lua_type (L, 2) == LUA_TSTRING;
  size_t size
      = is_whole_string ? source.extent : api_check_size (L, 3, "copy");
  check_span (L, &destination, size);
  check_span (L, &source, size);
  if (size)
    memmove (destination.address, source.address, size);
  return 0;
}

static int
api_fill (lua_State *L)
{
  struct region destination = check_region (L, 1, "fill", true);
  size_t size = api_check_size (L, 2, "fill");
  uint64_t byte = 0;
  if (!lua_isnoneornil (L, 3) && !convert_try_integer (L, 3, &byte))
    luaL_typeerror (L, 3, "integer");
  check_span (L, &destination, size);
  if (size)
    memset (destination.address, (uint8_t)byte, size);
  return 0;
}

/* Lets nil through, so that ffi.gc (C.malloc (n), C.free) can be checked
   afterwards.  */
static int
api_gc (lua_State *L)
{
  const struct cdata *callable = cdata_test (L, 2);
  luaL_argexpected (L, lua_isnil (L, 1) || cdata_test (L, 1), 1, "cdata");
  luaL_argexpected (
      L,
      lua_isnil (L, 2) || lua_isfunction (L, 2)
          || (callable && ctype_is_function_pointer (callable->type)),
      2, "function or nil");
  if (!lua_isnil (L, 1))
    cdata_set_finalizer (L, 1, 2);
  lua_settop (L, 1);
  return 1;
}

const luaL_Reg api_memory_functions[] = {
  { "string", api_string }, { "copy", api_copy }, { "fill", api_fill },
  { "gc", api_gc },         { NULL, NULL },
};
