-- What a loop can make of callbacks and finalizers: at ten times the count,
-- memory has levelled off or a stated limit was hit.

local ffi = require "ffiplan"
local check = require "check"
local case, equal = check.case, check.equal
local lib, C = check.fixture(), ffi.C

ffi.cdef "void *malloc (size_t); void free (void *);"

local function heap()
  collectgarbage()
  collectgarbage()
  return collectgarbage "count"
end

local function levels_off(count, body)
  local sizes = {}
  for round, times in ipairs { count, 10 * count } do
    for i = 1, times do
      body(i)
    end
    sizes[round] = heap()
  end
  assert(sizes[2] - sizes[1] < 32, sizes[1] .. " KiB, then " .. sizes[2])
end

local waiting = 0

local function release(buffer)
  waiting = waiting - 1
  C.free(buffer)
end

local Owner = ffi.metatype("struct { void *buffer; }",
  { __gc = function(self) release(self.buffer) end })

local ways = {
  ["one finalizer"] = function(buffer) ffi.gc(buffer, release) end,
  ["a finalizer each"] = function(buffer)
    ffi.gc(buffer, function() release(buffer) end)
  end,
  ["a metatype"] = Owner,
}

-- Lua 5.3 has one mode, and no name for it.
for _, mode in ipairs(_VERSION == "Lua 5.3" and { "restart" }
  or { "generational", "incremental" }) do
  collectgarbage(mode)
  for name, own in pairs(ways) do
    case(("buffers level off with %s, %s"):format(name, mode), function()
      local most = 0
      for _ = 1, 30000 do
        own(C.malloc(2048))
        waiting = waiting + 1
        most = math.max(most, waiting)
      end
      assert(most < 2000, most .. " buffers at once")
      heap()
      equal(waiting, 0)
    end)
  end
end

case("a library's function as the finalizer levels off", function()
  local most = 0
  for _ = 1, 30000 do
    ffi.gc(lib.counter_new(0), lib.counter_free)
    most = math.max(most, lib.counters_alive())
  end
  assert(most < 2000, most .. " counters at once")
end)

case("removed finalizers leave nothing", function()
  levels_off(2000, function(i)
    ffi.gc(ffi.gc(ffi.new "int[1]", function() return i end), nil)
  end)
end)

-- Quadratic time would make the chain hundreds of times slower.
case("a chain of finalizers is collected about as fast as a list", function()
  local function time(step)
    local objects, links = {}, {}
    for i = 1, 16000 do
      local link = {}
      objects[i] = ffi.gc(ffi.new "int[1]", function() return link end)
      links[i] = link
    end
    for i, link in ipairs(links) do
      link.next = step ~= 0 and objects[i + step] or nil
    end
    local kept = step == 0 and objects or objects[step > 0 and 1 or #objects]
    objects, links = nil, nil -- luacheck: ignore 311
    local start = os.clock()
    collectgarbage()
    return os.clock() - start, kept
  end
  local list = time(0)
  for _, step in ipairs { -1, 1 } do
    heap()
    assert(time(step) < 20 * list + 0.05)
  end
end)

case("freed callbacks level off", function()
  local addresses = {}
  levels_off(2000, function(i)
    local callback = ffi.cast("const char *(*) (int)", tostring):onerror "x"
    addresses[ffi.cast("intptr_t", callback)] = true
    callback(i)
    callback:free()
  end)
  equal(next(addresses, (next(addresses))), nil)
end)

case("errors level off", function()
  ffi.errorhook(function() end)
  levels_off(200, function(i) assert(not pcall(lib.apply, error, i)) end)
  ffi.errorhook(nil)
end)

case("threads level off", function()
  levels_off(50, function(i) equal(lib.apply_in_thread(math.abs, -i), i) end)
end)

case("functions passed inline hit their limit", function()
  local spare = ffi.new("unary", function() return 0 end)
  local made, line = 0, debug.getinfo(1, "l").currentline + 3
  local _, problem = pcall(function()
    for i = 1, 50000 do
      made = lib.apply(function() return i end, 0)
    end
  end)
  equal(made, 4096 - 3) -- after error, math.abs and the spare
  assert(problem:find("soak-lifetimes.lua:" .. line .. " is beyond", 1, true)
    and problem:find "limit of 4096.*ffi%.cast", problem)
  equal(lib.apply(math.abs, -1), 1)
  spare:free()
  equal(lib.apply(function() return made end, 0), made)
  for i = 1, 5000 do
    equal(lib.apply(ffi.cast("unary", function() return i end), 0), i)
  end
end)
