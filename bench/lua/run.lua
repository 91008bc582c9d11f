-- Usage: lua run.lua LIBRARY LUAJIT
-- Times ffiplan, a hand-written binding and LuaJIT's interpreter in turns,
-- keeps each one's best round, and holds ffiplan to its targets.

local ROUNDS = 30

local folder = arg[0]:match "^(.-)[^/]*$"
local header, library, luajit = folder .. "subject.h", arg[1], arg[2]
local cases = dofile(folder .. "cases.lua")
local ours = cases.with_ffi(require "ffiplan", header, library)
local by_hand = cases.by_hand(require "binding")

---@param loop Loop
---@return integer bytes of Lua heap for each operation
local function garbage(loop)
  local count = 10000
  collectgarbage "stop"
  local before = collectgarbage "count"
  loop(count)
  local bytes = (collectgarbage "count" - before) * 1024
  collectgarbage "restart"
  return math.floor(bytes / count)
end

---@type table<string, { ours: number, by_hand: number, luajit: number }>
local best = {}
for _, case in ipairs(cases.list) do
  best[case.name] = { ours = 1 / 0, by_hand = 1 / 0, luajit = 1 / 0 }
end

for _ = 1, ROUNDS do
  local peer = assert(io.popen(("%s -joff %q %q %q")
    :format(luajit, folder .. "peer.lua", header, library)))
  local next_figure = peer:read "a":gmatch "%S+"
  assert(peer:close(), "cannot run " .. luajit)
  for i, case in ipairs(cases.list) do
    local times = best[case.name]
    times.luajit = math.min(times.luajit, tonumber(next_figure()))
    times.ours = math.min(times.ours, cases.time(ours[i]))
    times.by_hand = math.min(times.by_hand, cases.time(by_hand[i]))
  end
end

-- Lua's own header is what the binding's pointer takes beyond its 8 bytes.
local header_bytes
for i, case in ipairs(cases.list) do
  if case.name == "pointer result" then
    header_bytes = garbage(by_hand[i]) - string.packsize "T"
  end
end

local columns = "%-24s %8s %8s %8s %8s %9s %6s"
print(("Lua module, ns per operation, best of %d rounds"):format(ROUNDS))
print(columns:format("", "ffiplan", "by hand", "luajit", "/ hand", "/ luajit",
  "bytes"))
local log_hand, log_luajit, counted, stray, overhead = 0, 0, 0, 0, 0
for i, case in ipairs(cases.list) do
  local times, bytes = best[case.name], garbage(ours[i])
  print(("%-24s %8.1f %8.1f %8.1f %8.2f %9.2f %6d"):format(case.name,
    times.ours, times.by_hand, times.luajit, times.ours / times.by_hand,
    times.ours / times.luajit, bytes))
  if not case.is_aside then
    counted = counted + 1
    log_hand = log_hand + math.log(times.ours / times.by_hand)
    log_luajit = log_luajit + math.log(times.ours / times.luajit)
  end
  if case.payload then
    overhead = math.max(overhead, bytes - header_bytes - case.payload)
  else
    stray = math.max(stray, bytes)
  end
end

---@param name string
---@param value number
---@param limit? number
local function report(name, value, limit)
  print(("%-52s %5.2f%s"):format(name, value,
    limit and ("  target <= %g: %s"):format(limit,
      value <= limit and "met" or "MISSED") or ""))
end

print()
report("time / hand-written, geometric mean", math.exp(log_hand / counted),
  1.25)
-- An FFI needs a pointer and a second call there, where C pushes the string.
local text = best["string result"]
report("  the same without the string result",
  math.exp((log_hand - math.log(text.ours / text.by_hand)) / (counted - 1)))
report("time / luajit -joff, geometric mean", math.exp(log_luajit / counted))
for _, who in ipairs { "ours", "by_hand" } do
  local suffix = who == "ours" and "" or ", by hand"
  report("method on a handle / cached call" .. suffix,
    best["method on a handle"][who] / best["pointer argument"][who],
    who == "ours" and 1.25 or nil)
  report("lib.f / cached f" .. suffix,
    best["two ints, as lib.f"][who] / best["two ints"][who])
end
report("heap bytes when no struct or pointer is returned", stray, 0)
report("heap bytes over header and payload when one is", overhead, 24)
