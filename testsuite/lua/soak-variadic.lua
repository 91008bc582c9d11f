-- A loop can call a variadic function with ever new lists of types.

local check = require "check"
local lib = check.fixture()

-- Each number gives another list: its digits in base 3.
local function call(number)
  local kinds, values = "", {}
  repeat
    local digit = number % 3 + 1
    kinds = kinds .. ("ids"):sub(digit, digit)
    values[#values + 1] = ({ 1, 1.0, "x" })[digit]
    number = number // 3
  until number == 0
  check.equal(lib.sum_variadic(kinds, table.unpack(values)), #values + 0.0)
end

local calls = 0

local function memory_after(total)
  while calls < total do
    calls = calls + 1
    call(calls)
  end
  collectgarbage()
  return collectgarbage "count", lib.peak_kilobytes()
end

check.case("memory levels off over new lists of variadic types", function()
  local lua_early, c_early = memory_after(4000)
  local lua_late, c_late = memory_after(40000)
  assert(lua_late - lua_early < 16, lua_late - lua_early)
  assert(c_late - c_early < 1024, c_late - c_early)
end)
