-- luajit-code.lua compares the rest of ffiplan.compat with LuaJIT itself.
-- luacheck: std +luajit

local function snapshot()
  local seen = {}
  for _, library in ipairs { _G, table, string, math, package.preload } do
    for key, value in pairs(library) do
      seen[tostring(library) .. key] = value
    end
  end
  return seen
end

local before = snapshot()
local ffi = require "ffiplan"
local check = require "check"
local case, equal, raises = check.case, check.equal, check.raises

case("ffiplan alone changes no global", function()
  for key, value in pairs(snapshot()) do
    equal(value, before[key])
  end
  equal(package.loaded.ffi or package.loaded.bit or package.loaded.jit, nil)
end)

case("it loads under a strict mode, and shares ffiplan's types", function()
  setmetatable(_G, { __index = error, __newindex = error })
  equal(require "ffiplan.compat", ffi)
  setmetatable(_G, nil)
  equal(require "ffi", ffi)
end)

case("bit gives integers, from the low bits of any integer", function()
  equal(bit.band(2.0, 3), 2)
  equal(bit.tobit(math.maxinteger), -1)
  equal(bit.tobit(math.mininteger + 5), 5)
  equal(#bit.tohex(1, 0x80000000), 254)
  raises("number expected", bit.bor, 1, ffi.new "int[1]")
end)

case("boxed numbers open", function()
  equal(tonumber(ffi.new("long double", 2.5)), 2.5)
  equal(tonumber(ffi.new("int", 3)), 3)
  equal(bit.bor(ffi.new("int", 3), ffi.new("long double", 4)), 7)
end)

case("jit says that it compiles nothing", function()
  jit.on()
  equal(jit.status(), false)
  equal(jit.os .. jit.arch, ffi.os .. ffi.arch)
end)
