-- What may be read and written: bounds, const, and loops over arrays.

local ffi = require "ffiplan"
local check = require "check"
local case, equal, raises = check.case, check.equal, check.raises
local lib = check.fixture()

-- ARRAY has just LENGTH elements, for reading and for writing.
local function has_length(array, length)
  for i = 0, length - 1 do
    array[i] = array[i]
  end
  for _, i in ipairs { length, length + 1000, -1, math.mininteger, 1 << 61 } do
    raises("out of bounds", function() return array[i] end)
    raises("out of bounds", function() array[i] = 1 end)
  end
end

case("a member array is held to its length", function()
  has_length(ffi.new "struct { int a[2]; }".a, 2)
  has_length(ffi.new "struct { int a[1], b; }".a, 1)
  has_length(ffi.new "struct { struct { int a[2]; } s; int b; }".s.a, 2)
  has_length(ffi.new "struct { struct { char a[1], b; }; }".a, 1)
  has_length(ffi.new "union { int a[2]; char b[99]; }".a, 2)
  has_length(ffi.new "struct { int a[2]; }[3]"[0].a, 2)
  has_length(ffi.new "int[3][2]"[1], 2)
  local memory = ffi.new "int[8]"
  has_length(ffi.cast("struct { int a[2], b; } *", memory).a, 2)
  ffi.cdef "extern int sized_table[3] __asm__ (\"fixture_table\");"
  has_length(lib.sized_table, 3)
end)

case("a tail reaches to the end of Lua's memory", function()
  has_length(ffi.new "struct { int n, d[]; }".d, 0)
  has_length(ffi.new "struct { int n, d[0]; }".d, 0)
  has_length(ffi.new "struct { int n, d[1]; }".d, 1)
  has_length(ffi.new("struct { double n; char c; short d[?]; }", 3).d, 3)
  has_length(ffi.new "union { struct { int n, d[]; } s; int r[4]; }".s.d, 3)
  has_length(ffi.new "union { struct { int n, d[1]; } s; int r[4]; }".s.d, 3)
end)

case("a flexible member takes no initializer that it cannot hold", function()
  local T = ffi.typeof "struct { int n; char d[]; }"
  raises("too many initializers", T, 1, { 65 })
  raises("field 'd': cannot convert 'string'", T, 1, "text")
end)

case("a tail in C's memory has no bound", function()
  local memory = ffi.new("int[8]", 7)
  for _, length in ipairs { "", "0", "1", "2" } do
    local s = ffi.cast(("struct { int n, d[%s]; } *"):format(length), memory)
    equal(s.d[6] + s[0].d[6], 14)
    equal(#ffi.string(s.d, 28), 28)
  end
end)

case("copy, fill and string stay within a reference", function()
  local s = ffi.new("struct { char name[4], next; }", "abcd", 33)
  equal(ffi.string(s.name), "abcd")
  raises("5 bytes do not fit in its 4", ffi.copy, s.name, "wxyz")
  raises("do not fit", ffi.fill, s.name, 5)
  raises("do not fit", ffi.string, s.name, 5)
  local points = ffi.new "vec2[3]"
  ffi.fill(points[1], 32)
  raises("33 bytes do not fit in its 32", ffi.fill, points[1], 33)
  raises("cannot convert 'const char [4]'", ffi.fill, ffi.new "const char[4]",
    1)
end)

case("a write to part of a complex member is not lost", function()
  local s = ffi.new "struct { complex z, list[2]; }"
  raises("assign the whole complex number", function() s.z.re = 5 end)
  raises("assign the whole complex number", function() s.list[0][1] = 5 end)
  raises("cannot convert", ffi.new, "complex *", s.z)
  s.z = { 5, 6 }
  s.z, s.list[0] = s.list[0], s.z
  equal(s.z.re + s.list[0].im, 6.0)
  local own = ffi.new("complex", s.list[0])
  own.re = 1
  equal(own.re + own.im, 7.0)
end)

case("a const member is not overwritten with its struct", function()
  local b = ffi.new([[struct {
    struct { const int n; } r, list[2];
    struct { struct { const char text[2]; } inner[1]; } deep;
    struct { union { const int n; }; } anonymous;
    struct { const char *text; } pointing;
  }]], { { 1 } })
  raises("has the const member 'n'", function() b.r = { 9 } end)
  raises("constant location", function() b.r = b.list[0] end)
  raises("constant location", function() b.list = {} end)
  raises("constant location", function() b.list[1] = { 9 } end)
  raises("constant location", function() b.deep = {} end)
  raises("constant location", function() b.anonymous = {} end)
  equal(b.r.n, 1)
  b.pointing = { "fine" }
  equal(ffi.string(b.pointing.text), "fine")
end)

case("pairs visits each element from 0", function()
  local function visited(array)
    local text = ""
    for i, value in pairs(array) do
      text = ("%s%d=%s "):format(text, i, value)
    end
    return text
  end
  equal(visited(ffi.new("int[3]", 7, 8, 9)), "0=7 1=8 2=9 ")
  equal(visited(ffi.new "void *[2]"), "0=nil 1=nil ")
  equal(visited(ffi.new("int[?]", 0)), "")
  equal(visited(ffi.new("struct { int n, d[?]; }", 2).d), "0=0 1=0 ")
  raises("whose length is unknown", pairs, lib.fixture_table)
  raises("array expected", (pairs(ffi.new "int[1]")), io.stdout, 0)
end)

case("ipairs never skips element 0", function()
  local function first(array)
    for i in ipairs(array) do -- luacheck: ignore 512
      return i
    end
  end
  -- Only Lua 5.3 may be built to honour __ipairs.
  local is_honoured = first(setmetatable({}, {
    __ipairs = function() return ipairs { 1 } end,
  }))
  for _, type in ipairs { "int[3]", "int[1]", "char *[3]", "vec2[2]" } do
    if is_honoured then
      equal(first(ffi.new(type)), 0)
    else
      raises("ipairs would skip element 0", first, ffi.new(type))
    end
  end
  local array = ffi.new("int[3]", 7, 8, 9)
  raises("use a numeric for", first, array + 0)
  equal(table.unpack(array, 1, 1), 8)
end)
