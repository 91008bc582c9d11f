local ffi = require "ffiplan"
local check = require "check"
local case, equal, raises = check.case, check.equal, check.raises
local lib, C = check.fixture(), ffi.C

ffi.cdef [[
  void qsort (void *, size_t, size_t, int (*) (const int *, const int *));
]]

-- callback-errors.lua tests what is reported.
ffi.errorhook(function() end)

local function double(n)
  return n * 2
end

case("arguments and results of every kind", function()
  equal(lib.apply(double, 21), 42)
  equal(lib.apply(function() return 2.9 end, 0), 2)
  equal(lib.apply_many(function(...)
    local wanted = { -1, 255, -3, 0xffffffff, math.mininteger, 0.5, 0.25, true,
      1.5, 10, 11, 12 }
    equal(select("#", ...), #wanted)
    for i, value in ipairs { ... } do
      equal(value, wanted[i])
    end
    return 7
  end), 7.0)
  local kept
  local result = lib.apply_vec2(function(v, text)
    kept = v
    return { v.y, #ffi.string(text) }
  end, { 1, 2 })
  equal(result.x * 10 + result.y, 24.0)
  equal(kept.y, 2.0)
  for type, value in pairs { int8_t = -2, uint16_t = 65535, bool = true } do
    equal(ffi.cast(type .. " (*) (void)", function() return value end)(), value)
  end
end)

case("qsort", function()
  local array = ffi.new("int[5]", 3, 1, 5, 2, 4)
  C.qsort(array, 5, 4, function(a, b) return a[0] - b[0] end)
  for i = 0, 4 do
    equal(array[i], i + 1)
  end
end)

case("a table of functions fills a struct", function()
  local functions = { twice = double, scale = function(a, b) return a * b end }
  equal(lib.run_operations(functions), 4.0)
  local operations = ffi.new("struct operations", functions)
  collectgarbage()
  equal(lib.run_operations(operations), 4.0)
  equal(operations.twice(3), 6)
  equal(operations.done, nil)
end)

case("a returned string stays alive", function()
  equal(lib.length_of_result(function() return ("x"):rep(100) end,
    function() collectgarbage() end), 100)
end)

case("one function makes one closure", function()
  local first = ffi.new("unary", double)
  for _ = 1, 100 do
    assert(ffi.new("unary", double) == first)
  end
end)

case("free and set", function()
  local callback = ffi.cast("unary", double)
  assert(callback ~= ffi.new("unary", double))
  callback:set(function(n) return n + 1 end)
  equal(lib.apply(callback, 1), 2)
  equal(lib.apply(double, 5), 10)
  callback:free()
  raises("has been freed", callback, 1)
  raises("bad argument #1 to 'apply' (the callback has been freed)",
    lib.apply, callback, 1)
  raises("bad callback", callback.free, callback)
  raises("bad callback", callback.set, callback, double)
  raises("bad callback", callback.free, lib.get_negate())
  raises("bad callback", callback.free, 1)
end)

case("freeing releases the function and reuses the memory", function()
  local alive = setmetatable({}, { __mode = "k" })
  local function heap_after_cycles()
    for i = 1, 2000 do
      local function f() return i end
      alive[f] = i == 1 or nil
      ;(i % 2 == 0 and ffi.cast or ffi.new)("unary", f):free()
    end
    collectgarbage()
    return collectgarbage "count"
  end
  local before = heap_after_cycles()
  assert(heap_after_cycles() - before < 8)
  equal(next(alive), nil)
end)

case("one user cannot free or change a shared callback", function()
  local function f() return 5 end
  local a, b = ffi.new("unary", f), ffi.new("unary", f)
  raises("it is shared", a.set, a, double)
  a:free()
  equal(b(0), 5)
  b:set(double)
  equal(b(4), 8)
  equal(lib.apply(f, 0), 5)
end)

case("a function that was passed, freed and passed again", function()
  local function f() return 5 end
  local pointer = ffi.new("unary", f)
  pointer:free()
  local reuser = ffi.cast("unary", double)
  for _ = 1, 3 do
    equal(lib.apply(f, 1), 5)
    equal(lib.apply(f, 1), 5)
    equal(lib.apply(double, 1), 2)
  end
  reuser:free()
end)

case("a callback may free itself", function()
  local callback
  callback = ffi.cast("unary", function(n)
    callback:free()
    ffi.cast("unary", double)
    collectgarbage()
    return n + 1
  end)
  equal(lib.apply(callback, 1), 2)
end)

case("an error waits until C has cleaned up", function()
  local calls, cleaned, thrown = 0, false, {}
  local function failing(n)
    calls = calls + 1
    return n < 3 and n or error(thrown)
  end
  local function done()
    cleaned = lib.apply(double, 1) == 2
    error "a later error"
  end
  equal(select(2, pcall(lib.apply_each, failing, 10, done)), thrown)
  equal(calls, 10)
  equal(cleaned, true)
  equal(lib.last_sum, 3)
  equal(lib.counters_alive(), 0)
  equal(lib.apply_each(failing, 2, nil), 3)
end)

case("onerror chooses what C gets", function()
  local callback = ffi.cast("unary", function() error "stop" end):onerror(100)
  raises("stop", lib.apply_each, callback, 3, nil)
  equal(lib.last_sum, 300)
  raises("bad argument #1 to 'onerror'", callback.onerror, callback, "x")
  callback:free()
  raises("stop", lib.apply_each, function() error "stop" end, 3, nil)
  equal(lib.last_sum, 0)
end)

case("a wrong result names the function that gave it", function()
  raises("handlers:3: bad result", lib.apply,
    load("\n\nreturn function() end", "=handlers")(), 1)
  local freeing
  freeing = ffi.cast("unary", function() freeing:free() end)
  raises("bad result", lib.apply, freeing, 1)
  raises("bad result", lib.apply, tostring, 1)
end)

case("a wrong result is an error", function()
  raises("bad result of 'int (int)' (cannot convert 'nil' to 'int')",
    lib.apply, function() end, 1)
  raises("field 'x': cannot convert 'string'", lib.apply_vec2,
    function() return { "x" } end, {})
end)

case("errors in nested calls", function()
  local function failing() error "inner" end
  equal(lib.apply_each(function()
    return pcall(lib.apply, failing, 0) and 0 or 1
  end, 3, nil), 3)
  raises("inner", lib.apply, function() return lib.apply(failing, 0) end, 0)
  local function endless()
    return lib.apply_each(endless, 3, nil)
  end
  check.stderr(raises, "overflow", endless)
  equal(lib.counters_alive(), 0)
end)

case("coroutines", function()
  local callback = coroutine.wrap(function()
    return ffi.cast("unary", function(n)
      return select(2, coroutine.running()) and -n or n
    end)
  end)()
  collectgarbage()
  equal(callback(1), -1)
  equal(coroutine.wrap(lib.apply)(callback, 1), 1)
  equal(lib.apply_each(function(n)
    return coroutine.wrap(lib.apply)(callback, n) + callback(10)
  end, 2, nil), -17)
  raises("attempt to yield", coroutine.wrap(lib.apply_each), coroutine.yield,
    2, nil)
  equal(lib.counters_alive(), 0)
end)

case("errno passes through a callback", function()
  equal(lib.apply_with_errno(function()
    assert(not io.open "/nonexistent/file")
    return 0
  end, 40), 40)
  equal(lib.apply_with_errno(function()
    return ffi.errno(ffi.errno() + 1)
  end, 40), 41)
end)

case("the value given to onerror stays alive", function()
  local alive = setmetatable({}, { __mode = "k" })
  local callback = ffi.cast("const char *(*) (void)", error)
  local function give()
    local text = ffi.new("char[4]", "abc")
    alive[text] = true
    callback:onerror(text)
  end
  give()
  collectgarbage()
  assert(next(alive))
  callback:free()
  collectgarbage()
  equal(next(alive), nil)
end)

case("a function written in a loop is a new one each time", function()
  local seen = {}
  for i = 1, 50 do
    seen[i] = ffi.new("unary", function() return i end)
    equal(lib.apply(function() return -i end, 0), -i)
  end
  collectgarbage()
  for i, pointer in ipairs(seen) do
    equal(pointer(0), i)
  end
end)

case("a freed callback is refused after it has been accepted", function()
  local callback = ffi.cast("unary", double)
  equal(lib.apply(callback, 1) + lib.apply(callback, 1), 4)
  callback:free()
  raises("#1 to 'apply' (the callback has been freed)", lib.apply, callback, 1)
  raises("has been freed", ffi.string, callback)
end)

case("a NULL result or onerror value leaves the registry sound", function()
  local f = ffi.cast("const char *(*) (int)", function(n)
    return n > 0 and "x" or nil
  end)
  for i = 1, 20 do
    f:onerror(i % 2 == 0 and "y" or nil)
    equal(f(0), nil)
    local array = ffi.new("int[" .. 400 + i .. "]", i)
    equal(ffi.string(f(1)), "x")
    equal(array[3] + ffi.new("int[" .. 400 + i .. "]")[0], i)
  end
  f:free()
end)

case("a coroutine that has called C can be collected", function()
  local alive, is_finalized = setmetatable({}, { __mode = "k" }), false
  coroutine.wrap(function()
    alive[coroutine.running()] = true
    local held = ffi.gc(ffi.new "int[1]", function() is_finalized = true end)
    lib.apply(double, 1)
    coroutine.yield(held)
  end)()
  lib.add(1, 2)
  collectgarbage()
  equal(is_finalized, true)
  equal(next(alive), nil)
end)

check.closing_case("a callback can be closed", [[
  local ffi, check, lib = ...
  local kept
  pcall(function()
    local callback <close> = ffi.cast("unary", math.abs)
    kept = callback
    check.equal(lib.apply(callback, -2), 2)
    error "leave"
  end)
  check.raises("has been freed", kept, 1)
  do
    local freed <close> = ffi.cast("unary", math.abs)
    local native <close> = lib.get_negate()
    local finalized <close> = ffi.gc(ffi.cast("unary", math.abs), nil)
    freed:free()
    kept = finalized
  end
  check.raises("has been freed", kept, 1)
]], ffi, check, lib)

ffi.cdef "int vsnprintf (char *, size_t, const char *, va_list);"
local Logger = ffi.typeof "int (*) (double, const char *, ...)"

if not check.native then
  case("a variadic callback is refused without a back end", function()
    raises("cannot be variadic on this target", ffi.cast, Logger, double)
  end)
else
  case("a variadic callback can pass its arguments on, twice", function()
    local line
    local log = ffi.cast(Logger, function(level, format, rest)
      local size = C.vsnprintf(nil, 0, format, rest)
      local text = ffi.new("char[?]", size + 1)
      C.vsnprintf(text, size + 1, format, rest)
      line = level .. " " .. ffi.string(text)
      return size
    end)
    equal(log(0.5, "none"), 4)
    equal(line, "0.5 none")
    local values, wanted = {}, {}
    for i = 1, 12 do
      table.move({ i, i + 0.5, "s" .. i }, 1, 3, #values + 1, values)
      wanted[i] = ("%d %.1f s%d,"):format(i, i + 0.5, i)
    end
    log(2, ("%lld %.1f %s,"):rep(12), table.unpack(values))
    equal(line, "2.0 " .. table.concat(wanted))
    log:free()
  end)

  case("a va_list is no variadic argument, and has no address", function()
    ffi.cdef "int snprintf (char *, size_t, const char *, ...);"
    local log = ffi.cast(Logger, function(_, format, rest)
      raises("cannot pass 'ffiplan.va_list' as a variadic argument",
        C.snprintf, nil, 0, format, rest)
      raises("cannot convert 'ffiplan.va_list'", ffi.cast, "void *", rest)
      return 0
    end)
    log(1, "%lld", 1)
    log:free()
  end)

  case("a va_list ends with its callback", function()
    local kept
    local log = ffi.cast(Logger, function(level, _, rest)
      kept = rest
      raises("cannot convert", C.vsnprintf, nil, 0, rest, rest)
      return assert(level > 0, "failed") and 0
    end)
    log(1, "", 1)
    raises("has returned", C.vsnprintf, nil, 0, "%lld", kept)
    raises("failed", log, 0, "", 1)
    raises("has returned", C.vsnprintf, nil, 0, "%lld", kept)
    log:free()
  end)
end
