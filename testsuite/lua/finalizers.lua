local ffi = require "ffiplan"
local check = require "check"
local case, equal = check.case, check.equal
local lib = check.fixture()

local function collect()
  collectgarbage()
  collectgarbage()
end

case("a finalizer may capture its own object", function()
  for _ = 1, 100 do
    local counter = lib.counter_new(1)
    ffi.gc(counter, function() lib.counter_free(counter) end)
  end
  collect()
  equal(lib.counters_alive(), 0)
end)

case("a finalizer keeps what it captures, until its object goes", function()
  local order, head = {}, nil
  for i = 1, 50 do
    local before = head
    head = ffi.gc(ffi.new("int[1]", i), function(self)
      order[#order + 1] = self[0] - (before and before[0] or 0)
    end)
  end
  collect()
  equal(#order, 0)
  equal(head[0], 50)
  head = nil -- luacheck: ignore 311
  collect()
  equal(table.concat(order), ("1"):rep(50))
end)

case("a new object does not inherit a finalizer by its address", function()
  local runs = { own = 0, type = 0 }
  local T = ffi.metatype("struct { int n; }",
    { __gc = function() runs.type = runs.type + 1 end })
  for _ = 1, 50 do
    ffi.gc(T(), function() runs.own = runs.own + 1 end)
    ffi.gc(T(), nil)
    collect()
    T()
    T()
    collect()
  end
  equal(runs.own, 50)
  equal(runs.type, 100)
end)

case("a stopped collector stays stopped", function()
  local runs = 0
  collectgarbage "stop"
  for _ = 1, 3000 do
    ffi.gc(ffi.new "int[1]", function() runs = runs + 1 end)
  end
  local early = runs
  collectgarbage "restart"
  collect()
  equal(early, 0)
  equal(runs, 3000)
end)

check.closing_case("closing runs the finalizer, once", [[
  local ffi, check, lib, collect = ...
  local runs = 0
  local function count() runs = runs + 1 end
  local T = ffi.metatype("struct { int n; }", { __gc = count })
  pcall(function()
    local counter <close> = ffi.gc(lib.counter_new(1), lib.counter_free)
    local missing <close> = ffi.gc(nil, count)
    local twice <close> = ffi.gc(ffi.new "int[1]", count)
    local again <close> = twice
    local constructed <close> = T()
    error "leave"
  end)
  check.equal(runs + lib.counters_alive() * 10, 2)
  collect()
  check.equal(runs, 2)
]], ffi, check, lib, collect)

check.closing_case("a value may be released before it is closed", [[
  local ffi, check, lib, collect = ...
  local function make()
    local counter <close> = ffi.gc(lib.counter_new(1), lib.counter_free)
    return ffi.gc(counter, nil)
  end
  local counter = make()
  collect()
  check.equal(lib.counters_alive(), 1)
  lib.counter_free(counter)
]], ffi, check, lib, collect)

check.closing_case("a metatype's own __close comes first", [[
  local ffi, check, collect = ...
  local log = ""
  local T = ffi.metatype("struct { int n; }", {
    __close = function() log = log .. "close " end,
    __gc = function() log = log .. "gc" end })
  ;(function() local value <close> = T() end)()
  collect()
  check.equal(log, "close gc")
]], ffi, check, collect)

case("finalizers are set, replaced and removed at random", function()
  math.randomseed(1)
  local objects, wanted, got = {}, {}, {}
  for step = 1, 5000 do
    local slot, choice = math.random(60), math.random(4)
    if choice == 1 or not objects[slot] then
      objects[slot] = ffi.new("int[1]", step)
    end
    local id = objects[slot][0]
    wanted[id] = choice ~= 2 and step or nil
    ffi.gc(objects[slot], wanted[id] and function(self)
      got[self[0]] = (got[self[0]] or 0) + step
    end)
  end
  table.move({}, 1, 60, 1, objects)
  collect()
  for id = 1, 5000 do
    equal(got[id], wanted[id])
  end
end)

case("a finalizer leaves errno alone, even if it fails", function()
  local ran = 0
  local function fail_in_c()
    lib.fail_with(9)
    ran = ran + (ffi.errno() == 9 and 1 or 0)
  end
  local Handle = ffi.metatype("struct { int n; }", { __gc = fail_in_c })
  collectgarbage "stop"
  Handle()
  ffi.gc(ffi.new "int[1]", fail_in_c)
  ffi.gc(ffi.new "int[1]", function() error(fail_in_c()) end)
  lib.fail_with(2)
  collectgarbage "restart"
  -- Lua 5.3 raises a finalizer's error.
  pcall(collect)
  collect()
  equal(ran, 3)
  equal(ffi.errno(), 2)
end)
