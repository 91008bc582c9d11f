local ffi = require "ffiplan"
local check = require "check"
local case, equal, raises = check.case, check.equal, check.raises
local lib, C = check.fixture(), ffi.C

ffi.cdef [[
  int snprintf (char *, size_t, const char *, ...);
  size_t strlen (const char *);
  char *strcpy (char *, const char *);
  long strtol (const char *, char **, int);
  int absolute (int) __asm__ ("" "abs");
  typedef struct _IO_FILE FILE;
  int fputs (const char *, FILE *);
  double cos (double);
  int nowhere (void);
]]

case("integers keep their width and sign", function()
  equal(lib.add(2, -5), -3)
  equal(lib.echo_i8(200), -56)
  equal(lib.echo_u8(-1), 255)
  equal(lib.echo_i16(40000), -25536)
  equal(lib.echo_u16(-1), 65535)
  equal(lib.echo_u32(-1), 0xffffffff)
  equal(lib.echo_i64(math.mininteger), math.mininteger)
  equal(lib.echo_u64(-1), -1)
  equal(lib.echo_u64(2.0 ^ 63), math.mininteger)
end)

case("numbers and booleans convert as in C", function()
  equal(lib.add(2.9, -1.9), 1)
  equal(lib.add(true, false), 1)
  equal(lib.echo_bool(true), true)
  equal(lib.echo_bool(0), false)
  equal(lib.echo_bool(256), true)
  equal(lib.echo_bool(0.5), true)
  equal(lib.echo_float(0.1), (string.unpack("f", string.pack("f", 0.1))))
  equal(lib.echo_double(3), 3.0)
  equal(lib.echo_long_double(0.1), 0.1)
  equal(lib.echo_double(ffi.new("long double", 1.5)), 1.5)
  for _, bad in ipairs { 1 / 0, 0 / 0, 2.0 ^ 64, -2.0 ^ 64 } do
    raises("has no integer representation", lib.add, 1, bad)
  end
end)

case("enums take numbers and names", function()
  equal(lib.next_colour "RED", lib.GREEN)
  equal(lib.next_colour(5), 6)
  raises("bad argument #1 to 'next_colour' ('add' is not a constant of "
    .. "'colour')", lib.next_colour, "add")
end)

case("many arguments of mixed kinds", function()
  local v = ffi.new("vec2", 0, 1000)
  for _ = 1, 2 do
    equal(lib.sum12(1, 2, 3, 4, -5, 6, 7, 8, 9, "ten", v, v), 2038.0)
    equal(lib.sum12(1, 2, 3, 4, -5, 6, 7, 8, 9, "", { y = 1 }, { 0, 2 }), 38.0)
  end
end)

case("NULL is nil, and out-parameters work", function()
  equal(lib.echo_pointer(nil), nil)
  local out = ffi.new "int[1]"
  equal(select("#", lib.store(out, 42)), 0)
  equal(out[0], 42)
  assert(lib.echo_pointer(out) == out)
  local text, rest = "12 apples", ffi.new "char *[1]"
  equal(C.strtol(text, rest, 10), 12)
  equal(ffi.string(rest[0]), " apples")
end)

case("structs by value, from cdata and tables", function()
  local a = ffi.new("vec2", 1, 2)
  local sum = lib.vec2_add(a, { x = 10, y = 20 })
  equal(sum.x + sum.y, 33.0)
  equal(lib.vec2_add({ 1, 2 }, { y = 1 }).x, 1.0)
  equal(lib.segment_width { from = a, to = { 11 }, label = "ab" }, 12.0)
  equal(lib.segment_width { { 1, 2 }, { x = 4 } }, 3.0)
  equal(lib.large_last { values = { 9 } }, 9)
  equal(lib.rgb_swap { 1, 2, 3 }.r, 3)
  equal(lib.vec2_add(ffi.new("vec2[2]", a)[1], a).y, 4.0)
end)

if not check.native and tostring(select(2, pcall(lib.conjugate, 5)))
  :find "not supported on this target" then
  print "UNSUPPORTED: complex numbers by value: libffi has none here"
else
  case("complex numbers by value", function()
    equal(lib.conjugate { 1, 2 }.im, -2.0)
    equal(lib.conjugate(ffi.new("complex float", 3, 4)).re, 3.0)
    equal(lib.conjugate(5).re, 5.0)
  end)
end

case("a table stands for a pointer to a struct", function()
  equal(lib.vec2_dot({ 1, 2 }, { x = 3, y = 4 }), 11.0)
  equal(lib.huge_last { values = { 6 } }, 6)
end)

case("every form of table, once the plan exists", function()
  for _ = 1, 2 do
    equal(lib.vec2_dot({ [0] = 1, 2 }, { 3, 4, 5 }), 11.0)
    equal(lib.vec2_dot({ 1, y = 2 }, { y = 4, x = 3 }), 3.0)
    equal(lib.vec2_dot({ true, 2 }, { y = 4 }), 8.0)
    equal(lib.rgb_swap { 1.5, 2, 259 }.b, 1)
    equal(lib.rgb_swap { r = 1, g = 2, b = 259 }.r, 3)
    equal(lib.vec2_dot(setmetatable({}, { __index = error }), { 1, 1 }), 0.0)
  end
end)

case("unions and bit-fields by value", function()
  if check.native then
    equal(lib.number_negate { integer = 5 }.integer, -5)
    equal(lib.bits_sum { 7, -100 }, -93)
    return
  end
  for _ = 1, 2 do
    raises("bad result of 'number_negate' (cannot pass 'number' by value: "
      .. "not supported on this target)", lib.number_negate, {})
  end
end)

case("types that cannot be passed are refused", function()
  local function call(type, ...)
    return ffi.cast(type, lib.add)(...)
  end
  raises("bad argument #2 to 'int (int, struct counter)' (cannot pass 'struct "
    .. "counter' by value: its size is unknown)", call,
    "int (*) (int, counter)", 1, {})
  raises("it is empty", call, "int (*) (struct {})", {})
  raises("over 1048576 bytes", call,
    "int (*) (struct { char a[2000000]; })", {})
end)

case("wrong counts and types name the function and the argument", function()
  local v = ffi.new "vec2"
  raises("wrong number of arguments to 'add' (expected 2, got 1)", lib.add, 1)
  raises("(expected 2, got 3)", lib.add, 1, 2, 3)
  raises("(expected 12, got 0)", lib.sum12)
  raises("(expected at least 1, got 0)", lib.sum_variadic)
  raises("(expected at most 127, got 201)", lib.sum_variadic, "",
    table.unpack({}, 1, 200))
  raises("bad argument #2 to 'add' (cannot convert 'string' to 'int')",
    lib.add, 1, "2")
  raises("cannot convert 'nil' to 'double'", lib.echo_double, nil)
  raises("cannot convert 'string' to 'double'", lib.echo_double, "1")
  raises("cannot convert 'number' to 'void *'", lib.echo_pointer, 0)
  raises("cannot convert 'string' to 'char *': C may write to it", C.strcpy,
    "a", "b")
  raises("cannot convert 'vec2' to 'int *'", lib.store, v, 1)
  raises("cannot convert 'const int [1]' to 'int *'", lib.store,
    ffi.new "const int[1]", 1)
  raises("cannot convert 'vec2 *' to 'vec2'", lib.vec2_add,
    ffi.cast("vec2 *", v), v)
  raises("cannot convert 'ctype<vec2>' to 'vec2'", lib.vec2_add,
    ffi.typeof(v), v)
  raises("cannot convert 'FILE*' to 'struct counter *'", lib.counter_next,
    io.stdout)
  raises("cannot convert 'table' to 'struct counter *'", lib.counter_next, {})
  raises("bad argument #2 to 'vec2_add' (field 'y': cannot convert 'string' "
    .. "to 'double')", lib.vec2_add, v, { 1, "2" })
end)

case("a parameter that has taken some types still checks others", function()
  local types = { "int[1]", "int[2]", "unsigned[1]", "int[3]" }
  for round = 1, 12 do
    local out = ffi.new(types[round % 4 + 1])
    lib.store(out, round)
    equal(out[0], round)
    raises("cannot convert", lib.store, ffi.new "float[1]", 1)
  end
end)

case("variadic arguments", function()
  local buffer = ffi.new "char[128]"
  local function format(...)
    return ffi.string(buffer, C.snprintf(buffer, 128, ...))
  end
  equal(format "plain", "plain")
  equal(format("%lld %.1f %s %d", 1 << 40, 2.0, "s", true),
    "1099511627776 2.0 s 1")
  equal(format("%d %d %.1Lf %s", ffi.new("int", -1), ffi.new("short", 2),
    ffi.new("long double", 1.5), ffi.new("char[3]", "ab")), "-1 2 1.5 ab")
  equal(format("%p", nil), "(nil)")
  raises("bad argument #4 to 'snprintf' (cannot pass 'table' as a variadic "
    .. "argument)", format, "", {})
  raises("cannot pass 'function'", format, "", print)
end)

case("calls through function pointers", function()
  equal(lib.get_negate()(4), -4)
  equal(lib.apply(lib.get_negate(), 4), -4)
  equal(lib.apply(C.absolute, -4), 4)
  equal(ffi.cast("int (*) (int, int)", ffi.cast("void *", lib.add))(1, 2), 3)
  equal(tostring(ffi.typeof(lib.add)), "ctype<int (int, int)>")
  raises("bad argument #1 to 'int (int)'", lib.get_negate(), "x")
  raises("cannot convert 'double (double)' to 'int (*)(int)'", lib.apply,
    lib.echo_double, 1)
end)

case("errno is kept from Lua's own work", function()
  ffi.errno(3)
  assert(not io.open "/nonexistent/file")
  equal(lib.fail_with(33), 3)
  assert(not io.open "/nonexistent/file")
  equal(ffi.errno(0), 33)
  equal(ffi.errno(), 0)
end)

case("a Lua file is a FILE", function()
  local file = io.tmpfile()
  C.fputs("written", file)
  file:seek "set"
  equal(file:read "a", "written")
  file:close()
  raises("bad argument #2 to 'fputs'", C.fputs, "x", file)
  raises("the file is closed", C.fputs, "x", file)
end)

case("a Lua file is no other struct", function()
  ffi.cdef "struct profile; struct file; struct __sFILE;"
  for _, type in ipairs { "struct profile *", "struct file *", "int *" } do
    raises("cannot convert 'FILE*'", ffi.new, type, io.stdout)
  end
  assert(ffi.new("struct __sFILE *", io.stdout) == ffi.new("void *", io.stdout))
end)

case("a light userdata is a void *", function()
  local light = debug.upvalueid(function() return lib end, 1)
  assert(ffi.new("vec2 *", light) == lib.echo_pointer(light))
end)

case("variables and constants", function()
  equal(lib.fixture_variable, 7)
  lib.fixture_variable = 9
  equal(lib.fixture_variable, 9)
  lib.fixture_origin.y = 5
  equal(lib.vec2_dot(lib.fixture_origin, { 1, 1 }), 6.0)
  lib.fixture_origin = { 3, 4 }
  equal(lib.fixture_origin.x, 3.0)
  equal(lib.fixture_table[2], 30)
  equal(lib.BLUE, 6)
  for _, name in ipairs { "fixture_constant", "BLUE" } do
    raises("constant location '" .. name, function() lib[name] = 1 end)
  end
end)

case("missing declarations, symbols and libraries", function()
  raises("missing declaration for symbol 'undeclared'",
    function() return C.undeclared end)
  raises("missing declaration for symbol 'vec2'", function() return C.vec2 end)
  raises("cannot resolve symbol 'nowhere' in " .. arg[1],
    function() return lib.nowhere end)
  raises("cannot load library 'no-such': libno-such.so:", ffi.load, "no-such")
  raises("cannot load library", ffi.load, arg[0])
end)

case("library names, and functions that outlive a namespace", function()
  local script = os.tmpname()
  assert(io.open(script, "w")):write "GROUP ( libm.so.6 other )\n":close()
  local cos = ffi.load(script).cos
  os.remove(script)
  collectgarbage()
  collectgarbage()
  equal(cos(0), 1.0)
  equal(ffi.load "m.so.6".cos, cos)
  equal(ffi.load "libm.so.6".cos, cos)
  raises("libno-such-2.0.so:", ffi.load, "no-such-2.0")
  raises("cannot resolve symbol", function() return C.counters_alive end)
  ffi.load(arg[1], true)
  equal(C.counters_alive(), 0)
end)

case("arguments are counted and checked once a call is warm", function()
  local v, t, out = ffi.new("vec2", 1, 2), { 3, 4 }, ffi.new "int[1]"
  for _, a in ipairs { v, v, v, t, t, t, v, t, v, v } do
    equal(lib.vec2_dot(a, v), a == v and 5.0 or 11.0)
    equal(lib.vec2_add(a, t).y, a == v and 6.0 or 8.0)
    lib.store(out, 1)
    for _, extra in ipairs { 1, t, v, "text" } do
      raises("expected 2, got 3", lib.vec2_dot, a, v, extra)
      raises("expected 2, got 3", lib.store, out, 1, extra)
    end
    raises("expected 2, got 3", lib.vec2_dot, a, v, nil)
    raises("expected 2, got 1", lib.vec2_dot, a)
    raises("expected 2, got 0", lib.vec2_dot)
    raises("bad argument #1", lib.vec2_dot, out, v)
    raises("bad argument #2", lib.vec2_dot, a, out)
    raises("bad argument #1", lib.vec2_dot, { 1, "x" }, v)
  end
end)

case("a variadic number keeps its type whatever came before", function()
  local sum = ffi.cast("double (*) (const void *, ...)", lib.sum_variadic)
  for _, n in ipairs { 0.5, 2.0, 2.0 ^ 60, 1 / 0, 3, 1 << 60, 0.5, 2.0, 3 } do
    equal(sum(math.type(n) == "float" and "d" or "i", n), n + 0.0)
  end
end)

case("only the low bits of a narrow result count", function()
  ffi.cdef [[
    uint32_t htonl (uint32_t);
    uint16_t htons (uint16_t);
  ]]
  for _ = 1, 2 do
    equal(C.htonl(ffi.abi "le" and 0x80 or 0x80000000), 0x80000000)
    equal(C.htons(ffi.abi "le" and 0x80 or 0x8000), 0x8000)
    equal(lib.echo_u32(0x80000000), 0x80000000)
    equal(lib.add(-0x7fffffff, -1), -0x80000000)
    equal(lib.echo_i8(-7), -7)
    equal(lib.echo_bool(false), false)
  end
end)

case("a long double holds what its type can", function()
  local odd = (1 << 53) + 1
  local kept = ffi.sizeof "long double" > 8 and odd or odd - 1
  local box = ffi.new("long double", ffi.new("long double", odd))
  equal(ffi.cast("int64_t", box), kept)
end)

case("a result as a Lua string", function()
  ffi.cdef [[
    char *strchr (const char *, int), *strdup (const char *);
    void free (void *);
  ]]
  local pointer = ffi.cast("char *(*) (const char *, int)", C.strchr)
  for _, strchr in ipairs { ffi.stringresult(C.strchr),
    ffi.stringresult(pointer) } do
    for _ = 1, 2 do
      equal(strchr("hello", 108), "llo")
      equal(strchr("hello", 120), nil)
      raises("expected 2, got 1", strchr, "hello")
    end
    equal(ffi.iscdata(strchr), false)
  end
  assert(ffi.iscdata(C.strchr("hello", 108)))

  local freed = 0
  local function release(text)
    freed = freed + 1
    C.free(text)
  end
  equal(ffi.stringresult(C.strdup, release) "copy", "copy")
  equal(ffi.stringresult(C.strdup, C.free) "copy", "copy")
  equal(ffi.stringresult(C.strchr, release)("a", 120), nil)
  equal(freed, 1)
  raises("C function expected", ffi.stringresult, print)
  raises("it returns 'int', which is no string", ffi.stringresult, lib.add)
  raises("function or nil expected", ffi.stringresult, C.strdup, 1)
end)

case("a result that is declared a Lua string", function()
  ffi.cdef [[
    char *find (const char *, int) __asm__ ("strchr")
      __attribute__ ((returns_string));
    char *find_in (const void *, int, size_t) __asm__ ("memchr")
      __attribute__ ((returns_string));
    const char *as_text (void *) __asm__ ("echo_pointer")
      __attribute__ ((returns_string));
  ]]
  for _ = 1, 2 do
    equal(C.find("hello", 108), "llo")
    equal(C.find_in("hello", 108, 2), nil)
    equal(lib.as_text(ffi.new("char[3]", "ab")), "ab")
    equal(lib.as_text(nil), nil)
  end
  raises("already", ffi.stringresult, C.find)
end)

case("a transparent union takes what its members do", function()
  ffi.cdef [[
    typedef union { int *number; const vec2 *point; const char *text; } any
      __attribute__ ((transparent_union));
    void *echo_any (any) __asm__ ("echo_pointer");
  ]]
  local number, point = ffi.new "int[1]", ffi.new "vec2"
  for _ = 1, 3 do
    assert(lib.echo_any(number) == number)
    assert(lib.echo_any(point) == point)
    assert(lib.echo_any(ffi.new("any", number)) == number)
    assert(lib.echo_any { point = point } == point)
    equal(ffi.string(lib.echo_any "text"), "text")
    equal(lib.echo_any(nil), nil)
    raises("bad argument #1 to 'echo_any' (cannot convert 'float [1]'",
      lib.echo_any, ffi.new "float[1]")
  end
end)

case("a type that Lua has no value for fails only when used", function()
  ffi.cdef [[
    typedef int lanes __attribute__ ((vector_size (16)));
    struct with_lanes { lanes v; int n; };
    int take_lanes (lanes) __asm__ ("add");
    lanes give_lanes (void) __asm__ ("add");
  ]]
  local s = ffi.new("struct with_lanes", { n = 3 })
  equal(ffi.new("struct with_lanes", s).n, 3)
  raises("to a Lua value", function() return s.v end)
  raises("to a Lua value", function() return ffi.new "lanes[1]"[0] end)
  raises("cannot convert 'number'", function() s.v = 1 end)
  raises("cannot convert 'table'", function() s.v = { 1, 2 } end)
  raises("cannot convert 'number'", ffi.new, "lanes", 1)
  raises("cannot pass", lib.take_lanes, ffi.new "lanes")
  raises("cannot pass", lib.give_lanes)
  raises("as a variadic argument", lib.sum_variadic, "", ffi.new "lanes")
end)
