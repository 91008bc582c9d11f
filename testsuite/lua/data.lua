-- What differs from LuaJIT, or is an error here.  portable.lua has the rest.

local ffi = require "ffiplan"
local check = require "check"
local case, equal, raises = check.case, check.equal, check.raises
local lib = check.fixture()

case("numbers and NULL are Lua values", function()
  equal(ffi.new("int64_t", 5), 5)
  equal(ffi.new("uint64_t", -1), -1)
  equal(ffi.new("float", 0.5), 0.5)
  equal(ffi.new "bool", false)
  equal(ffi.cast("uint8_t", 300), 44)
  equal(ffi.cast("colour", "BLUE"), 6)
  equal(ffi.cast("intptr_t", ffi.cast("void *", 4096)), 4096)
  equal(ffi.new "void *", nil)
  equal(ffi.cast("char *", 0), nil)
  equal(ffi.cast("char *", 1) - 1, nil)
  equal(ffi.new "void *[1]"[0], nil)
  equal(ffi.gc(nil, print), nil)
  equal(tostring(ffi.new("long double", 2.5)), "2.5")
end)

case("bad sizes", function()
  raises("bad argument #2 to 'new' (size is negative)", ffi.new, "int[?]", -1)
  raises("size is too large", ffi.new, "int[?]", 1 << 62)
  raises("size is too large", ffi.new, "char[?]", 1e300)
  raises("size is too large", ffi.sizeof, "struct { int n; char d[?]; }",
    math.maxinteger)
  raises("size expected, got no value", ffi.new, "int[?]")
  raises("size expected, got string", ffi.new, "int[?]", "1")
  raises("the size of 'struct counter' is unknown", ffi.new, "counter")
  raises("the size of 'int []' is unknown", ffi.new, "int[]")
  raises("C type expected, got nil", ffi.new, nil)
  local buffer = ffi.new "char[4]"
  raises("size is negative", ffi.string, buffer, -1)
  raises("size is negative", ffi.fill, buffer, -1)
  raises("size is negative", ffi.copy, buffer, buffer, -1)
end)

case("memory that Lua owns is not overrun", function()
  local fixed, variable = ffi.new("char[4]", "abcdef"), ffi.new("short[?]", 2)
  equal(ffi.string(fixed), "abcd")
  raises("index 4 is out of bounds", function() return fixed[4] end)
  raises("index -1 is out of bounds", function() fixed[-1] = 0 end)
  raises("index 2 is out of bounds", function() variable[2.0] = 0 end)
  raises("bad argument #1 to 'copy' (5 bytes do not fit in its 4)",
    ffi.copy, fixed, "abcd")
  raises("bad argument #2 to 'copy'", ffi.copy, fixed, "a", 3)
  raises("do not fit", ffi.fill, variable, 5)
  raises("do not fit", ffi.string, variable, 5)
  raises("NULL pointer", ffi.string, nil)
  raises("NULL pointer", ffi.fill, nil, 1)
  raises("cannot convert 'string' to 'void *'", ffi.fill, "text", 1)
  equal(ffi.string(nil, 0), "")
  local memory = ffi.new("char[8]", "abcdefg")
  equal(ffi.cast("struct { char tail[1]; } *", memory).tail[2], 99)
  ffi.copy(memory + 1, memory, 6)
  equal(ffi.string(memory), "aabcdef")
end)

case("data is aligned for its type", function()
  for align = 0, 12 do
    local text = ("struct __attribute__ ((aligned (%d))) { char c; }")
      :format(1 << align)
    for _, object in ipairs { ffi.new(text), ffi.new(text .. "[?]", 2) } do
      equal(ffi.cast("uintptr_t", ffi.cast("void *", object)) % (1 << align), 0)
      ffi.fill(object, ffi.sizeof(object), 1)
    end
  end
end)

case("a reference keeps its owner alive", function()
  local freed = false
  local function reference()
    local owner = ffi.new("segment[1]", { { to = { 3, 4 } } })
    return ffi.gc(owner, function() freed = true end)[0].to
  end
  local to = reference()
  collectgarbage()
  collectgarbage()
  equal(freed, false)
  equal(to.y, 4.0)
end)

case("assigning a table is all or nothing, and may alias", function()
  local s = ffi.new("segment[1]", { { { 1, 2 }, { 3, 4 } } })
  s[0] = { s[0].to, s[0].from }
  equal(s[0].from.x * 10 + s[0].to.x, 31.0)
  raises("field 'y'", function() s[0].from = { 9, "x" } end)
  equal(s[0].from.x, 3.0)
  local big = ffi.new "huge[1]"
  big[0] = { { 5 } }
  equal(big[0].values[7999], 5)
end)

case("const reaches the members of members", function()
  local s = ffi.new "const segment"
  raises("constant location", function() s.to.x = 1 end)
  raises("constant location", function() s.label[0] = 1 end)
end)

case("messages for bad keys and values", function()
  local v = ffi.new "vec2"
  raises("'vec2' has no member named 'z'", function() return v.z end)
  raises("'vec2' has no member named 'z'", function() v.z = 1 end)
  raises("field 'x': cannot convert 'nil'", function() v.x = nil end)
  raises("cannot be indexed with 'nil'", function() return v[nil] end)
  raises("no member named '0'", function() return ffi.new "int[1]"["0"] end)
  raises("the size of 'void' is unknown",
    function() return ffi.cast("void *", v)[0] end)
  raises("attempt to perform arithmetic on 'vec2' and 'number'",
    function() return v + 1 end)
  raises("bad argument #4 to 'new' (too many initializers for 'vec2')",
    ffi.new, "vec2", 1, 2, 3)
  raises("cannot cast to 'vec2'", ffi.cast, "vec2", v)
  equal(getmetatable(v), "ffi")
end)

case("names too long for Lua to intern", function()
  local long = ("n"):rep(100)
  local T = ffi.metatype(ffi.typeof("struct { int a, $; }", long),
    { __index = { [long .. "m"] = 3 } })
  local object = T { [("n"):rep(100)] = 1 }
  object[("n"):rep(100)] = object[("n"):rep(100)] + 1
  equal(object[long], 2)
  equal(object[long .. "m"], 3)
end)

case("a method on a handle enters C once", function()
  local handle = lib.counter_new(10)
  ffi.metatype("counter", {
    __index = { next = lib.counter_next }, __close = lib.counter_free,
  })
  local entered = {}
  debug.sethook(function()
    entered[#entered + 1] = debug.getinfo(2, "f").func
  end, "c")
  local value = handle:next()
  debug.sethook()
  lib.counter_free(handle)
  equal(value, 11)
  equal(#entered, 2)
  equal(entered[1], lib.counter_next)
  equal(rawget(lib, "counter_next"), lib.counter_next)
  raises("already has a metatype", ffi.metatype, "counter", {})
  raises("not a struct or a union", ffi.metatype, "int", {})
end)

check.closing_case("a C function as __close", [[
  local check, lib = ...
  do
    local handle <close> = lib.counter_new(0)
  end
  check.equal(lib.counters_alive(), 0)
]], check, lib)

case("a handle gains fields when its struct is defined", function()
  ffi.cdef "struct late;"
  ffi.metatype("struct late", { __index = { method = 1 } })
  local memory = ffi.new("int[1]", 6)
  local handle = ffi.cast("const struct late *", memory)
  equal(handle.field, nil)
  ffi.cdef "struct late { int field; };"
  equal(handle.field + handle.method, 7)
end)

case("Lua 5.4's own metamethods", function()
  local T = ffi.metatype("struct { int n; }", {
    __band = function(a, b) return a.n & b end,
    __idiv = function(a, b) return a.n // b end,
    __pairs = function(self) return next, { n = self.n } end,
  })
  equal(T(6) & 3, 2)
  equal(T(7) // 2, 3)
  local next_pair, state = pairs(T(8))
  equal(select(2, next_pair(state)), 8)
end)

case("a C function as a finalizer", function()
  ffi.gc(lib.counter_new(0), lib.counter_free)
  ffi.gc(lib.counter_new(0), ffi.cast("void (*) (void *)", lib.counter_free))
  collectgarbage()
  equal(lib.counters_alive(), 0)
  raises("function or nil expected", ffi.gc, ffi.new "vec2", 1)
  raises("cdata expected", ffi.gc, {}, print)
end)

local function pace_collector(pause, speed, log_step)
  if _VERSION == "Lua 5.3" then
    collectgarbage("setpause", pause)
    collectgarbage("setstepmul", speed)
  elseif _VERSION == "Lua 5.4" then
    collectgarbage("incremental", pause, speed, log_step)
  else
    collectgarbage "incremental"
    collectgarbage("param", "pause", pause)
    collectgarbage("param", "stepmul", speed)
    collectgarbage("param", "stepsize", 1 << log_step)
  end
end

case("finalizers may use the module in the middle of anything", function()
  local round, stop = 0, false
  local function work(n)
    local T = ffi.typeof(("struct { int f%d; } *[%d]"):format(n, n % 50 + 1))
    equal(ffi.sizeof(T()), (n % 50 + 1) * ffi.sizeof "void *")
    local type = ("int (*) (int, char (*)[%d])"):format(n)
    equal(ffi.cast(type, math.abs)(-n, nil), n)
  end
  local function chain()
    setmetatable({}, { __gc = function()
      stop = stop or not pcall(work, round)
      return stop or round == 300 or chain()
    end })
  end
  pace_collector(10, 1000, 1)
  chain()
  while round < 300 do
    round = round + 1
    work(round)
  end
  pace_collector(200, 200, 13)
  equal(stop, false)
end)

case("a second require gives the same module", function()
  package.loaded.ffiplan = nil
  equal(require "ffiplan", ffi)
end)

case("operators refuse foreign operands on either side", function()
  local p = ffi.new "int[2]" + 0
  for _, other in ipairs { io.stdout, ffi.typeof "int *", {}, "1", true, print,
    debug.upvalueid(function() return p end, 1) } do
    for _, operator in ipairs { "+", "-", "<", "<=" } do
      local apply = load("local a, b = ... return a " .. operator .. " b")
      raises("attempt to", apply, p, other)
      raises("attempt to", apply, other, p)
    end
    assert(p ~= other and other ~= p)
  end
end)

case("string heeds a size after it has gone without", function()
  local text = "hello"
  local p = ffi.cast("const char *", text)
  for _ = 1, 3 do
    equal(ffi.string(p), text)
    equal(ffi.string(p, 2), "he")
    equal(ffi.string(p, nil), text)
    raises("size expected", ffi.string, p, {})
    raises("size is negative", ffi.string, p, -1)
    raises("cannot convert 'ctype<", ffi.string, ffi.typeof(p))
  end
end)

case("iscdata knows data, types and C functions", function()
  for _, value in ipairs { ffi.new "vec2", ffi.new "int[1]" + 0, lib.add,
    ffi.typeof "int", ffi.new "segment".to, lib.get_negate() } do
    equal(ffi.iscdata(value), true)
  end
  for _, value in ipairs { 1, "vec2", {}, print, io.stdout, lib, ffi.new,
    debug.upvalueid(function() return lib end, 1) } do
    equal(ffi.iscdata(value), false)
  end
  equal(ffi.iscdata(nil), false)
end)

case("a uint64_t as a float and as a string", function()
  local largest = lib.echo_u64(-1)
  equal(ffi.u64tostring(largest), "18446744073709551615")
  equal(ffi.u64tostring(math.mininteger), "9223372036854775808")
  equal(ffi.u64tostring(0), "0")
  equal(ffi.u64tonumber(largest), 2.0 ^ 64)
  equal(ffi.u64tonumber(math.mininteger + 2048), 2.0 ^ 63 + 2048)
  equal(ffi.u64tonumber(5), 5.0)
  raises("bad argument #1 to 'u64tostring'", ffi.u64tostring, "1")
end)
