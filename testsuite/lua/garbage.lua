-- The Lua heap that each operation takes.

local ffi = require "ffiplan"
local check = require "check"
local lib = check.fixture()

ffi.metatype("vec2", { __index = { dot = lib.vec2_dot } })
ffi.metatype("counter", { __index = { next = lib.counter_next } })

local v, array = ffi.new("vec2", 1, 2), ffi.new "int64_t[4]"
local segment, bits = ffi.new "segment", ffi.new "bits"
local handle = ffi.gc(lib.counter_new(0), lib.counter_free)
local named, positional = { x = 1, y = 2 }, { 1, 2 }
local nested = { from = named, to = positional, label = "text" }
local large = { values = { 1 } }
local function same(n) return n end
local operations = { twice = same, scale = math.max }

for name, body in pairs {
  ["a table of numbers"] = function() lib.sum_doubles(positional, 2) end,
  ["a scalar call"] = function() lib.add(1, 2) end,
  ["64-bit integers"] = function() array[1] = lib.echo_u64(array[0] - 1) end,
  ["an enum"] = function() lib.next_colour(lib.next_colour "RED") end,
  ["a constant"] = function() return lib.BLUE end,
  ["a variable"] = function() lib.fixture_variable = lib.fixture_constant end,
  ["fields"] = function() v.x, bits.high = v.y, bits.low end,
  ["a method on a struct"] = function() v:dot(v) end,
  ["a method on a handle"] = function() handle:next() end,
  ["tables as pointers"] = function() lib.vec2_dot(named, positional) end,
  ["nested tables by value"] = function() lib.segment_width(nested) end,
  ["a large table by value"] = function() lib.large_last(large) end,
  ["assigning a table"] = function() segment.to = named end,
  ["a callback"] = function() lib.apply(same, 1) end,
  ["a table of functions"] = function() lib.run_operations(operations) end,
  ["a variadic call"] = function() lib.sum_variadic("ids", 1, 2.0, "3") end,
  ["a NULL result"] = function() lib.echo_pointer(nil) end,
  ["a cast to an integer"] = function() ffi.cast("intptr_t", array) end,
  ["a type as text"] = function() ffi.sizeof "struct { int a; }" end,
} do
  check.case(name .. " makes no garbage", function()
    check.equal(check.garbage(body), 0)
  end)
end

-- Lua's header for a userdata is at most this.
local header = _VERSION == "Lua 5.3" and 40 or 32

for name, test in pairs {
  struct = { 16, function() lib.vec2_add(v, named) end },
  ["small struct"] = { 3, function() lib.rgb_swap(positional) end },
  pointer = { ffi.sizeof "void *", function() lib.echo_pointer(v) end },
} do
  check.case("a returned " .. name .. " takes one small userdata", function()
    local bytes = check.garbage(test[2])
    local words = (test[1] + 7) // 8
    assert(bytes > test[1] and bytes <= header + words * 8 + 24, bytes)
  end)
end
