-- Runs the examples of doc/lua.md's list of differences, on ffiplan or on
-- LuaJIT, and checks each against its column.

local is_luajit = rawget(_G, "jit") ~= nil
local ffi = require(is_luajit and "ffi" or "ffiplan")
local scope = setmetatable({ ffi = ffi }, { __index = _G })

local file = assert(io.open(arg[0]:match "^(.*)/" .. "/../../doc/lua.md"))
local section = file:read "*a":match "\n### Differences\n(.-)\n## "
file:close()
assert(load(section:match "```lua\n(.-)```", "prelude", "t", scope))()

local function describe(ok, ...)
  return not ok and "error" or select("#", ...) == 0 and "runs"
    or "`" .. tostring((...)) .. "`", ...
end

local function outcome(code)
  return describe(pcall(load("return " .. code, code, "t", scope)
    or assert(load(code, code, "t", scope))))
end

local function report(name, passed, detail)
  print((passed and "PASS: " or ("%s\nFAIL: "):format(detail)) .. name)
end

local rows = 0
for line in section:gmatch "\n(|[^\n]*`[^\n]*)" do
  local code, here, luajit = line:match "^| .- | `(.-)` | (.-) | (.-) |$"
  local got, value = outcome(code)
  report(code, here ~= luajit and got == (is_luajit and luajit or here),
    ("got %s (%s)"):format(got, tostring(value)))
  rows = rows + 1
end
report("the list was found", rows >= 20, rows)

ffi.cdef "int snprintf (char *, size_t, const char *, ...);"
local buffer = ffi.new "char[8]"
ffi.C.snprintf(buffer, 8, is_luajit and "%g" or "%lld", 100)
report("how an integer passes in a variadic call", ffi.string(buffer) == "100",
  ffi.string(buffer))
