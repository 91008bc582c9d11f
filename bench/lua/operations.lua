-- Usage: lua operations.lua LUAJIT
-- Times operations that no hand-written binding has, beside LuaJIT's
-- interpreter.  Run by LuaJIT, it prints only its own figures.

local ROUNDS = 10

local is_peer = rawget(_G, "jit") ~= nil
local ffi = require(is_peer and "ffi" or "ffiplan")
local cases = dofile(arg[0]:match "^(.-)[^/]*$" .. "cases.lua")

ffi.cdef [[
  typedef struct { double x, y; } point;
  typedef struct { point from, to; } line;
  /* It ignores the last seven.  */
  int abs (int, int, int, int, int, int, int, int);
]]

local operations = {
  'ffi.new("point", 1, 2)', "Point(1, 2)", 'ffi.cast("char *", buffer)',
  "ffi.cast(Text, buffer)", 'ffi.typeof("point")', 'ffi.typeof("$ *", Point)',
  "ffi.istype(Point, point)", "line.to.x", "p + 1", "p == q",
  "ffi.string(buffer, 4)", 'ffi.copy(buffer, "abc", 3)',
  "C.abs(1, 2, 3, 4, 5, 6, 7, 8)",
}

local template = [[
  local ffi, count = ...
  local C, Point, Text = ffi.C, ffi.typeof "point", ffi.typeof "char *"
  local point, line, buffer = Point(), ffi.new "line", ffi.new "char[8]"
  local p, q, x = buffer + 0, buffer + 1, nil
  for _ = 1, count do x = %s end
]]

---@param code string
---@return number nanoseconds in the best round
local function time(code)
  local chunk, best = assert(load(template:format(code))), math.huge
  for _ = 1, ROUNDS do
    best = math.min(best, cases.time(function(count) chunk(ffi, count) end))
  end
  return best
end

if is_peer then
  for _, code in ipairs(operations) do
    print(time(code))
  end
  return
end

local peer = assert(io.popen(("%s -joff %q"):format(arg[1], arg[0])))
local next_figure = peer:read "a":gmatch "%S+"
assert(peer:close(), "cannot run " .. arg[1])
print(("%-32s %8s %8s %9s"):format("ns", "ffiplan", "luajit", "/ luajit"))
for _, code in ipairs(operations) do
  local ours, theirs = time(code), tonumber(next_figure())
  print(("%-32s %8.1f %8.1f %9.2f"):format(code, ours, theirs, ours / theirs))
end
