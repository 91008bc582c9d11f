/* The functions on raw memory and on its lifetime.  */

#include "api.h"
#include "convert/convert.h"

size_t
api_check_size (lua_State *L, int index, const char *function)
{
  uint64_t size;
  if (LIKELY (store_number (L, index, KIND_INT64, &size) && size <= MAX_SIZE))
    return (size_t)size;
  struct site site = { .function = function, .argument = index };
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

/* CDATA is the value at INDEX, or NULL if that is something else.  */
HOT_INLINE struct region
check_region (lua_State *L, int index, const struct cdata *cdata,
              const char *function, bool is_written)
{
  struct region region
      = { NULL, SIZE_MAX, { .function = function, .argument = index } };
  if (!cdata && !is_written && lua_type (L, index) == LUA_TSTRING)
    {
      region.address = (char *)lua_tolstring (L, index, &region.extent);
      region.extent++;
      return region;
    }
  const struct state *state = cdata ? cdata->type->state : first_upvalue (L);
  const struct ctype *type
      = is_written ? state->void_pointer : state->const_void_pointer;
  if (cdata)
    {
      region.address = convert_cdata (L, index, cdata, type, &region.site);
      region.extent = cdata_extent (L, index, cdata);
      return region;
    }
  luaL_checkany (L, index);
  region.address = convert_pointer (L, index, type, &region.site);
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

static __attribute__ ((noinline)) int
string_of_any (lua_State *L, const struct cdata *cdata)
{
  struct region source = check_region (L, 1, cdata, "string", false);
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
api_string (lua_State *L)
{
  /* Most calls bring a lone pointer, of the same type as the last one.  Only
     then does its metatable land at index 2.  */
  struct state *state = first_upvalue (L);
  const struct cdata *cdata = lua_touserdata (L, 1);
  if (UNLIKELY (!cdata || !lua_getmetatable (L, 1)))
    return string_of_any (L, NULL);
  const void *metatable = lua_topointer (L, 2);
  if (UNLIKELY (!metatable || metatable != state->text_metatable))
    {
      cdata = pop_mark (L) == LUA_TBOOLEAN ? cdata : NULL;
      if (!cdata || cdata->type->shape.kind != KIND_POINTER
          || ctype_is_function_pointer (cdata->type) || lua_gettop (L) != 1)
        return string_of_any (L, cdata);
      state->text_metatable = metatable;
    }
  lua_pushstring (L, cdata->address);
  return 1;
}

static int
api_copy (lua_State *L)
{
  struct region destination
      = check_region (L, 1, cdata_test (L, 1), "copy", true);
  struct region source = check_region (L, 2, cdata_test (L, 2), "copy", false);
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
  struct region destination
      = check_region (L, 1, cdata_test (L, 1), "fill", true);
  size_t size = api_check_size (L, 2, "fill");
  uint64_t byte = 0;
  if (!lua_isnoneornil (L, 3) && !convert_try_integer (L, 3, &byte))
    luaL_typeerror (L, 3, "integer");
  check_span (L, &destination, size);
  if (size)
    memset (destination.address, (uint8_t)byte, size);
  return 0;
}

const luaL_Reg api_memory_functions[] = {
  { "string", api_string },
  { "copy", api_copy },
  { "fill", api_fill },
  { NULL, NULL },
};
