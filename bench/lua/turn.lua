-- Times a call before a state has callbacks, with them, and once another
-- thread has called one.

local ROUNDS = 30

local ffi = require "ffiplan"
local cases = dofile(arg[0]:match "^(.-)[^/]*$" .. "cases.lua")

ffi.cdef [[
  int abs (int);
  int pthread_create (uintptr_t *, const void *, void *(*) (void *), void *);
  int pthread_join (uintptr_t, void **);
]]
local abs = ffi.C.abs

---@type Loop
local function loop(count)
  for _ = 1, count do
    abs(-7)
  end
end

---@type number?
local first

---@param label string
local function report(label)
  local best = math.huge
  for _ = 1, ROUNDS do
    best = math.min(best, cases.time(loop))
  end
  first = first or best
  print(("%-40s %8.1f %8.2f"):format(label, best, best / first))
end

print(("%-40s %8s %8s"):format("a call of abs", "ns", "/ first"))
report "in a state with no callbacks"

local callback = ffi.cast("void *(*) (void *)", function() end)
callback(nil)
report "with callbacks, all on its own thread"

local thread = ffi.new "uintptr_t[1]"
assert(ffi.C.pthread_create(thread, nil, callback, nil) == 0)
assert(ffi.C.pthread_join(thread[0], nil) == 0)
report "once any has come from another thread"
