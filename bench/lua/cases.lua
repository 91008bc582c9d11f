-- The operations that are timed, for stock Lua and for LuaJIT.

local cases = {}

---@class Case
---@field name string
---@field code string an expression, or an assignment
---@field by_hand? string the code for the binding, if it differs
---@field in_luajit? string the code for LuaJIT, if it differs
---@field result? number|string what the code gives, or then `check` does
---@field check? string an expression, in which `x` is the code's value
---@field is_aside? boolean left out of the geometric mean

---@type Case[]
cases.list = {
  { name = "two ints", code = "add(1, 2)", result = 3 },
  { name = "two ints, as lib.f", code = "lib.add(1, 2)", result = 3,
    is_aside = true },
  { name = "four mixed scalars", code = "mix(1, 2.5, 3, 0.5)", result = 7 },
  { name = "string argument", code = "first_byte('hello')", result = 104 },
  { name = "string result", code = "greeting_string()",
    in_luajit = "string(greeting())", result = "hello", is_aside = true },
  { name = "the same by ffi.string", code = "string(greeting())",
    by_hand = "greeting()", result = "hello", is_aside = true },
  { name = "pointer argument", code = "counter_get(handle)", result = 7 },
  { name = "pointer result", code = "counter_instance()",
    check = "x:get()", result = 7 },
  { name = "struct argument", code = "vec2_sum(v)", result = 7 },
  { name = "struct result", code = "vec2_add(v, v)",
    check = "x.y", result = 8 },
  { name = "struct from named table", code = "vec2_sum(named)", result = 7 },
  { name = "struct from sequence", code = "vec2_sum(sequence)", result = 7 },
  { name = "two named tables", code = "vec2_dot(named, named)", result = 25,
    is_aside = true },
  { name = "the same, made each time", result = 11, is_aside = true,
    code = "vec2_dot({ x=1, y=2 }, { x=3, y=4 })" },
  { name = "method on a handle", code = "handle:get()", result = 7 },
  { name = "method on a struct", code = "v:square()", result = 25 },
  { name = "field read", code = "v.y", result = 4 },
  { name = "field write", code = "w.y = 1.5", check = "w.y", result = 1.5 },
  { name = "element read", code = "array[2]", result = 0 },
  { name = "element 1 read", code = "array[1]", result = 0, is_aside = true },
  { name = "element write", code = "array[3] = 9",
    check = "array[3]", result = 9 },
  { name = "callback", code = "apply(callback, 1)", result = 2 },
  { name = "variadic call", code = "total(2, 1.5, 2.5)", result = 4 },
}

local template = [[
  local lib, string, greeting_string, v, w, array, callback = ...
  local add, mix, first_byte, greeting, counter_instance, counter_get,
    vec2_add, vec2_sum, vec2_dot, apply, total = lib.add, lib.mix,
    lib.first_byte, lib.greeting, lib.counter_instance, lib.counter_get,
    lib.vec2_add, lib.vec2_sum, lib.vec2_dot, lib.apply, lib.total
  local handle, named, sequence = counter_instance(), { x = 3, y = 4 }, { 3, 4 }
  local count, x = select(8, ...), nil
  for _ = 1, count do %s end
  return %s
]]

---@param n integer
---@return integer
local function increment(n)
  return n + 1
end

---@alias Loop fun(count: integer)

-- One loop for each case.  Each fails if its operation gives a wrong result.
---@param variant? "by_hand"|"in_luajit"
---@param ... any the first seven values that the template takes
---@return Loop[]
local function compile(variant, ...)
  local lib, string, greeting_string, v, w, array, callback = ...
  local loops = {}
  for i, case in ipairs(cases.list) do
    local code = case[variant] or case.code
    local chunk = assert(load(template:format(
      code:find " = " and code or "x = " .. code, case.check or "x")))
    loops[i] = function(count)
      assert(chunk(lib, string, greeting_string, v, w, array, callback, count)
        == case.result)
    end
  end
  return loops
end

---@param ffi table ffiplan, or LuaJIT's ffi
---@param header string the path of subject.h
---@param library string the path of the library
---@return Loop[]
function cases.with_ffi(ffi, header, library)
  local file = assert(io.open(header))
  ffi.cdef(file:read "*a")
  file:close()
  local lib = ffi.load(library)
  ffi.metatype("counter", { __index = { get = lib.counter_get } })
  local vec2 = ffi.metatype("vec2", { __index = { square = lib.vec2_square } })
  local is_luajit = not ffi.stringresult
  return compile(is_luajit and "in_luajit" or nil, lib, ffi.string,
    is_luajit or ffi.stringresult(lib.greeting), vec2(3, 4), vec2(),
    ffi.new "int[16]", ffi.cast("unary", increment))
end

---@param lib table the hand-written binding
---@return Loop[]
function cases.by_hand(lib)
  return compile("by_hand", lib, nil, lib.greeting, lib.new_vec2(3, 4),
    lib.new_vec2(0, 0), lib.new_array(), increment)
end

---@param loop Loop
---@return number nanoseconds of processor time for each operation
function cases.time(loop)
  local count = 200000
  collectgarbage()
  local start = os.clock()
  loop(count)
  return (os.clock() - start) * 1e9 / count
end

return cases
