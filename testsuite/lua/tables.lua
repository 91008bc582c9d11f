-- Tables, as initializers and as arguments.

local ffi = require "ffiplan"
local check = require "check"
local case, equal, raises = check.case, check.equal, check.raises
local lib, C = check.fixture(), ffi.C

ffi.cdef [[
  struct holder { void *a; int b, c; };
  struct moment { long seconds, nanoseconds; };
  int clock_gettime (int, struct moment *);
  size_t strlen (const char *);
  void *takes_words (const char *const *) __asm__ ("echo_pointer");
  void *takes_anything (const void *) __asm__ ("echo_pointer");
]]

local function list(array)
  local values = {}
  for i, value in pairs(array) do
    values[i + 1] = ffi.iscdata(value) and ffi.string(value) or tostring(value)
  end
  return table.concat(values, " ")
end

case("a struct's table is read past its holes", function()
  local s = ffi.new("struct holder", { nil, 5, 6 })
  equal(s.b * 10 + s.c, 56)
  s = ffi.new("struct holder", { s, nil, 6 })
  equal(s.b * 10 + s.c, 6)
  s = ffi.new("struct holder", { nil, 5, c = 7 })
  equal(s.b * 10 + s.c, 57)
  local nested = ffi.new("struct { void *p; struct holder h[2]; }",
    { nil, { nil, { nil, nil, 6 } } })
  equal(nested.h[0].c * 10 + nested.h[1].c, 6)
  nested.h[0] = { nil, 5 }
  equal(nested.h[0].b, 5)
  for _ = 1, 3 do
    equal(lib.vec2_dot({ nil, 2 }, { 3, 4 }), 8.0)
    equal(lib.vec2_add({ 3, 4 }, { nil, 2 }).y, 6.0)
  end
end)

case("a hole takes one position in a union", function()
  local T = ffi.typeof "struct { union { void *p; int n; }; int after; }"
  for _, s in ipairs { T { nil, 5 }, T(nil, 5), T { after = 5 } } do
    equal(s.n * 10 + s.after, 5)
  end
  local s = T { nil, 5, n = 4 }
  equal(s.n * 10 + s.after, 45)
end)

case("an array's table is read past its holes", function()
  equal(list(ffi.new("const char *[3]", { "a", nil, "b" })), "a nil b")
  equal(list(ffi.new("const char *[3]", { nil, "a" })), "nil a nil")
  equal(list(ffi.new("const char *[?]", 3, { [0] = "a", nil, "b" })), "a nil b")
  equal(list(ffi.new("int[3]", { [2] = 7 })), "0 7 0")
  local sparse = ffi.new("int[100000]", { 1, [500] = 2, [100000] = 3, x = 4 })
  equal(sparse[0] + sparse[1] + sparse[499] * 10 + sparse[99999] * 100, 321)
  raises("too many", ffi.new, "int[100]", { [101] = 1 })
  raises("too many", ffi.new, "int[2]", { nil, nil, 1 })
  raises("too many", ffi.new, "const char *[2]", { "a", "b", nil, "c" })
  raises("too many", ffi.new, "int[2]", { 1, 2, [50] = 3 })
  raises("too many", ffi.new, "int[2]", { 1, nil, nil, 4 })
  raises("too many", ffi.new, "int[?]", 0, { nil, 2 })
end)

case("a lone element never fills an array of pointers", function()
  equal(list(ffi.new("const char *[2]", { "a", nil })), "a nil")
  equal(list(ffi.new("const char *[2]", "a")), "a nil")
  equal(list(ffi.new("const char *[?]", 2, "a")), "a nil")
  equal(list(ffi.new("struct { const char *v[2]; }", { { "a" } }).v), "a nil")
  equal(ffi.new("unary[2]", { math.abs })[1], nil)
  equal(list(ffi.new("int[2]", { 7 })), "7 7")
end)

case("a table stands only for a pointer to const", function()
  for _ = 1, 3 do
    raises("bad argument #2 to 'clock_gettime' (cannot convert 'table' to "
      .. "'struct moment *': use ffi.new", C.clock_gettime, 0, {})
    raises("use ffi.new", C.clock_gettime, 0, { 1, 2 })
    raises("use ffi.new", lib.store, { 0 }, 1)
    equal(C.clock_gettime(0, ffi.new "struct moment[2]"), 0)
  end
  raises("use ffi.new", lib.takes_words, { "a" })
  raises("use ffi.new", lib.takes_anything, { 1 })
  raises("use ffi.new", ffi.new, "struct { const vec2 *p; }", { { 1, 2 } })
end)

case("a table stands for const numbers", function()
  equal(lib.sum_doubles({ 4, 2 }, 2), 6.0)
  equal(lib.sum_doubles({ [0] = 4, 2 }, 2), 6.0)
  equal(lib.sum_doubles({ nil, 4, nil, 2 }, 4), 6.0)
  equal(lib.sum_doubles({ 4 }, 2), 4.0)
  equal(lib.sum_doubles({}, 0), 0.0)
  equal(C.strlen { 104, 105 }, 2)
  for _, count in ipairs { 6, 7, 8, 100, 5000 } do
    local ones = {}
    for i = 1, count do
      ones[i] = 1
    end
    equal(lib.sum_doubles(ones, count), count + 0.0)
  end
  raises("bad argument #1 to 'sum_doubles' (cannot convert 'string' to "
    .. "'const double')", lib.sum_doubles, { 1, "2" }, 2)
  raises("too large", lib.sum_doubles, { [math.maxinteger] = 1 }, 0)
end)
