/* A libFuzzer target: parses its input as declarations and as a type name,
   then uses each type that comes of it.  */

#include <lauxlib.h>
#include <lualib.h>
#include <stdint.h>
#include <stdlib.h>

int luaopen_ffiplan (lua_State *L);
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static const char script[]
    = "local ffi, text = ... "
      "local function use(name) "
      "  local T = ffi.typeof(name) "
      "  local _ = tostring(T), ffi.alignof(T) "
      "  if ffi.sizeof(T, 2) > 4096 then return end "
      "  pcall(ffi.new, T, 2, { 1, { 1 } }) "
      "  pcall(ffi.new, T, { 1, { 1 } }) "
      "  local F = ffi.typeof('$ (*) ($)', T, T) "
      "  ffi.cast(F, function(v) return v end)(ffi.new(T)) "
      "end "
      "local ok, problem = pcall(ffi.cdef, text) "
      "assert(ok or problem:find '^cdef: ', problem) "
      "pcall(use, text) "
      "if ok then "
      "  for word in text:gmatch '[%w_]+' do "
      "    local _ = pcall(use, word) or pcall(use, 'struct ' .. word) "
      "  end "
      "end";

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  lua_State *L = luaL_newstate ();
  luaL_requiref (L, "_G", luaopen_base, 0);
  luaL_requiref (L, "string", luaopen_string, 0);
  luaL_loadstring (L, script);
  luaL_requiref (L, "ffiplan", luaopen_ffiplan, 0);
  lua_pushlstring (L, (const char *)data, size);
  if (lua_pcall (L, 2, 0, 0) != LUA_OK)
    {
      fprintf (stderr, "%s\n", lua_tostring (L, -1));
      abort ();
    }
  lua_close (L);
  return 0;
}
