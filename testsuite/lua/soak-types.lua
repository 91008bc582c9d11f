-- Declarations and types that a loop makes: memory levels off, or a stated
-- limit is met.  testsuite/cdecl/soak.c checks the library's own memory.

local ffi = require "ffiplan"
local check = require "check"

local function heap()
  collectgarbage()
  collectgarbage()
  return collectgarbage "count"
end

local function levels_off(name, count, body)
  check.case(name, function()
    for i = 1, count do
      body(i)
    end
    local before = heap()
    for i = count + 1, count * 10 do
      body(i)
    end
    local growth = heap() - before
    assert(growth < 64, growth .. " KiB more")
  end)
end

levels_off("a repeated cdef", 2000, function()
  ffi.cdef "typedef struct { int a, b, c; } t; int abs (int);"
  check.equal(ffi.new("t", 1).a, 1)
end)

levels_off("a failing cdef", 2000, function(i)
  assert(not pcall(ffi.cdef, ("struct s%d { int m%d; }; oops"):format(i, i)))
  assert(not pcall(function() return ffi.C["missing" .. i] end))
end)

levels_off("the same types by text and with $", 2000, function(i)
  ffi.new "struct { int a; }"
  ffi.typeof("$ *[$]", ffi.typeof "t", i % 200)
end)

check.case("many texts for one type", function()
  local before = heap()
  for i = 1, 200010 do
    ffi.sizeof("char[0 * " .. i .. "]")
  end
  assert(heap() - before < 4096, "the texts were kept")
end)

check.case("new types meet the limit", function()
  check.raises("more than 100000 C types in use", function()
    for length = 1, 100001 do
      ffi.typeof("char[$]", length)
    end
  end)
  check.equal(ffi.new("t", 1).a, 1)
end)
