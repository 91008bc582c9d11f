-- Usage: lua run.lua LIBRARY LUAJIT [ROUNDS]
-- Times ffiplan, a hand-written binding and LuaJIT's interpreter in turns,
-- and keeps each one's best round.

local ROUNDS = tonumber(arg[3]) or 30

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

local columns = "%-26s %8s %8s %8s %8s %9s %6s"
print(("Lua module, ns per operation, best of %d rounds"):format(ROUNDS))
print(columns:format("", "ffiplan", "by hand", "luajit", "/ hand", "/ luajit",
  "bytes"))
local log_hand, log_luajit, counted = 0, 0, 0
for i, case in ipairs(cases.list) do
  local times = best[case.name]
  print(("%-26s %8.1f %8.1f %8.1f %8.2f %9.2f %6d"):format(
    case.name .. (case.is_aside and " *" or ""), times.ours, times.by_hand,
    times.luajit, times.ours / times.by_hand, times.ours / times.luajit,
    garbage(ours[i])))
  if not case.is_aside then
    counted = counted + 1
    log_hand = log_hand + math.log(times.ours / times.by_hand)
    log_luajit = log_luajit + math.log(times.ours / times.luajit)
  end
end
print(("%-53s %8.2f %9.2f"):format("geometric mean, without the rows marked *",
  math.exp(log_hand / counted), math.exp(log_luajit / counted)))
