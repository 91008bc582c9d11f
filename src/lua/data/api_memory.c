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

/* The memory that an argument of a function gives.  */
struct region
{
  char *address;
  size_t extent;
};

/* An argument that is read takes what a const void * does, and one that is
   written what a void * does.  */
static __attribute__ ((noinline)) struct region
check_any_region (lua_State *L, int index, const char *function,
                  bool is_written)
{
  const struct state *state = first_upvalue (L);
  const struct cdata *cdata = cdata_test (L, index);
  struct region region
      = { convert_pointer (
              L, index,
              is_written ? state->void_pointer : state->const_void_pointer,
              &(struct site){ .function = function, .argument = index }),
          cdata ? cdata_extent (cdata) : UNBOUNDED };
  if (lua_type (L, index) == LUA_TSTRING)
    region.extent = (size_t)lua_rawlen (L, index) + 1;
  return region;
}

/* May leave values on the stack.  */
HOT_INLINE struct region
check_region (lua_State *L, int index, const char *function, bool is_written)
{
  const struct cdata *cdata = FAST_PATHS ? cdata_peek (L, index) : NULL;
  const struct ctype *target = cdata ? cdata->type->target : NULL;
  if (LIKELY (target && cdata->address && !(is_written && target->is_const)))
    return (struct region){ cdata->address, cdata_extent (cdata) };
  return check_any_region (L, index, function, is_written);
}

HOT_INLINE void
check_span (lua_State *L, int index, const char *function,
            struct region region, size_t size)
{
  if (UNLIKELY (size && !region.address))
    site_fail (L, &(struct site){ .function = function, .argument = index },
               "NULL pointer");
  if (UNLIKELY (size > region.extent))
    site_fail (L, &(struct site){ .function = function, .argument = index },
               "%I bytes do not fit in its %I", (lua_Integer)size,
               (lua_Integer)region.extent);
}

/* Each function reads its other arguments before its regions, which may leave
   values where an absent argument would be.  */

static int
api_string (lua_State *L)
{
  int count = lua_gettop (L);
  if (UNLIKELY (count < 1))
    luaL_checkany (L, 1);
  uint64_t size = UNBOUNDED;
  if (count > 1
      && !(store_number (L, 2, KIND_INT64, &size) && size <= MAX_SIZE))
    size = lua_isnil (L, 2) ? UNBOUNDED : api_check_size (L, 2, "string");
  struct region source = check_region (L, 1, "string", false);
  if (size != UNBOUNDED)
    check_span (L, 1, "string", source, (size_t)size);
  else if (UNLIKELY (!source.address))
    check_span (L, 1, "string", source, 1);
  else if (source.extent == UNBOUNDED)
    return lua_pushstring (L, source.address), 1;
  else
    {
      const char *end = memchr (source.address, 0, source.extent);
      size = end ? (size_t)(end - source.address) : source.extent;
    }
  lua_pushlstring (L, source.address, (size_t)size);
  return 1;
}

static int
api_copy (lua_State *L)
{
  int source_kind = lua_type (L, 2);
  if (UNLIKELY (source_kind == LUA_TNONE))
    luaL_checkany (L, 2);
  bool is_string = source_kind == LUA_TSTRING;
  bool is_whole = is_string && lua_isnoneornil (L, 3);
  size_t size = is_whole ? 0 : api_check_size (L, 3, "copy");
  struct region destination = check_region (L, 1, "copy", true);
  struct region source;
  if (FAST_PATHS && is_string)
    {
      source.address = (char *)lua_tolstring (L, 2, &source.extent);
      source.extent++;
    }
  else
    source = check_region (L, 2, "copy", false);
  if (is_whole)
    size = source.extent;
  check_span (L, 1, "copy", destination, size);
  check_span (L, 2, "copy", source, size);
  if (size)
    memmove (destination.address, source.address, size);
  return 0;
}

static int
api_fill (lua_State *L)
{
  size_t size = api_check_size (L, 2, "fill");
  uint64_t byte = 0;
  if (!lua_isnoneornil (L, 3) && !convert_try_integer (L, 3, &byte))
    luaL_argerror (L, 3, "integer expected");
  struct region destination = check_region (L, 1, "fill", true);
  check_span (L, 1, "fill", destination, size);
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
