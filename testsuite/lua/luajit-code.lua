-- Written for LuaJIT.  With ffiplan.compat it must print the same.
-- luacheck: std luajit, ignore 143

if not rawget(_G, "jit") then
  require "ffiplan.compat"
end
local ffi = require "ffi"

local function show(...)
  local values = { ... }
  for i = 1, select("#", ...) do
    values[i] = tostring(values[i])
  end
  print(table.concat(values, " "))
end

local function fails(...)
  return not pcall(...)
end

show(require "bit" == bit, require "jit" == jit, rawget(_G, "ffi"),
  require "jit.opt" == jit.opt, jit.os == ffi.os, jit.arch == ffi.arch,
  jit.version_num, jit.version:match "^LuaJIT 2%.1")
show(jit.off(), jit.off(show, true), jit.flush(), jit.opt.start "hotloop=10")
show((jit.status()))

local numbers = { 0, 1, -1, 5, 31, 32, 33, -33, 255, 0x12345678, 0x7fffffff,
  0x80000000, 0xffffffff, 0x100000005, -0x80000001, 2 ^ 40 + 7, -2 ^ 50 - 1,
  0.5, 1.5, 2.5, -1.5, 2.7, -2.7, 2 ^ 32 + 0.75, "12", "0x10", "3.5" }
local seed = 1
for _ = 1, 8 do
  seed = (seed * 69069 + 1) % 0x100000000
  numbers[#numbers + 1] = seed
end
for _, a in ipairs(numbers) do
  show(bit.tobit(a), bit.bnot(a), bit.bswap(a), bit.tohex(a), bit.band(a))
  for _, name in ipairs { "band", "bor", "bxor", "lshift", "rshift", "arshift",
    "rol", "ror" } do
    local results = {}
    for i, b in ipairs(numbers) do
      results[i] = bit[name](a, b)
    end
    show(name, unpack(results))
  end
  show(bit.bxor(a, 1, 2, 4), bit.band(a, -2, 0xff), bit.bor(a, 1, 0x100))
  for _, digits in ipairs { 0, 1, 3, -4, 8, -8, 12, -16 } do
    show(bit.tohex(a, digits) .. ".")
  end
end
show(fails(bit.band), fails(bit.band, 1, nil), fails(bit.lshift, 1),
  fails(bit.tobit, "x"), fails(bit.bnot, {}), fails(bit.bor, true))

ffi.cdef [[
  int abs (int);
  typedef struct { int count, items[3]; } list;
]]
local List = ffi.metatype("list", {
  __ipairs = function(list)
    return function(_, i)
      if i < list.count then
        return i + 1, list.items[i]
      end
    end, list, 0
  end,
  __pairs = function(list)
    return next, { count = list.count }
  end,
})
local list = List(2, { 7, 8, 9 })
show(type(list), type(List), type(list.items), type(list.items + 1),
  type(ffi.C.abs), type(ffi.cast("int (*) (int)", show)), type(list.count))
show(type(nil), type(show), type(print), type(io.stdout), type {}, type "",
  type(true), type(coroutine.create(show)), fails(type))
for _, subject in ipairs { list, ffi.cast("list *", list), { 4, 5, nil, 6 } } do
  for i, item in ipairs(subject) do
    show(i, item)
  end
end
for key, value in pairs(list) do
  show(key, value)
end

show(tonumber "0x10", tonumber("11", 2), tonumber "x", tonumber(nil),
  tonumber(ffi.new("int64_t", 5)), tonumber(ffi.new("short", -5)),
  tonumber(list), fails(tonumber), fails(ipairs))
show(tonumber(ffi.new("complex float", 1.5, 2)), tonumber(list.items + 1),
  type(tonumber(List)), tonumber(List) == tonumber(ffi.typeof(list)),
  tonumber(List) == tonumber(ffi.typeof "int"))
show(unpack({ 1, 2, 3 }, 2))
show(loadstring "return 1 + ..."(2), (loadstring "+"),
  select(2, pcall(loadstring("error 'x'", "=name"))))

local filled = require "table.new"(4, 4)
filled[1], filled[2], filled.key = 1, 2, 3
require "table.clear"(filled)
show(next(filled), table.new ~= nil, table.clear ~= nil)
