local ffi = require "ffiplan"
local check = require "check"
local case, equal, raises = check.case, check.equal, check.raises
local lib, C = check.fixture(), ffi.C

ffi.cdef [[
  typedef void *(*routine) (void *);
  int pthread_create (uintptr_t *, const void *, routine, void *);
  int pthread_join (uintptr_t, void **);
  void pthread_exit (void *);
  uintptr_t pthread_self (void);
  int usleep (unsigned), sched_yield (void);
  int pipe (int *), fork (void), waitpid (int, int *, int);
  ssize_t read (int, void *, size_t), write (int, const void *, size_t);
  void _exit (int);
]]

-- Returns a function that waits for the thread, and gives its result.
local function start(body, argument)
  local thread = ffi.new "uintptr_t[1]"
  local routine = ffi.cast("routine", function(pointer)
    return ffi.cast("void *", (body(ffi.cast("intptr_t", pointer))))
  end)
  equal(C.pthread_create(thread, nil, routine, ffi.cast("void *", argument)), 0)
  return function()
    local result = ffi.new "void *[1]"
    equal(C.pthread_join(thread[0], result), 0)
    routine:free()
    return ffi.cast("intptr_t", result[0])
  end
end

local function signal()
  local ends, byte = ffi.new "int[2]", ffi.new "char[1]"
  equal(C.pipe(ends), 0)
  return function() C.write(ends[1], "x", 1) end,
    function() C.read(ends[0], byte, 1) end
end

-- Runs Lua code alone.
local function spin(seconds)
  local finish = os.clock() + seconds
  repeat until os.clock() >= finish
end

case("the first thread comes while a callback runs in a coroutine", function()
  equal(coroutine.wrap(lib.apply)(function(n)
    return lib.apply_in_thread(function(m) return m * 2 end, n) + 1
  end, 20), 41)
end)

case("a thread's callback gives its real result", function()
  local own = C.pthread_self()
  equal(start(function(n)
    return C.pthread_self() ~= own and n + 1
  end, 41)(), 42)
end)

case("callbacks and the state's own code run one at a time", function()
  local total, inside = ffi.new "int[1]", 0
  local function add()
    inside = inside + 1
    local old, litter = total[0], {}
    for i = 1, 20 do
      litter[i] = { tostring(i) }
    end
    total[0] = old + #litter // 20
    equal(inside, 1)
    inside = inside - 1
    return 1
  end
  local function work()
    for _ = 1, 50 do
      add()
      C.sched_yield()
      for _ = 1, 9 do
        equal(lib.apply(add, 0), 1)
      end
    end
    return 0
  end
  local joins = { start(work), start(work), start(work), start(work) }
  work()
  for _, join in ipairs(joins) do
    join()
  end
  equal(total[0], 5 * 500)
end)

case("a callback waits while Lua code runs", function()
  local steps, is_done = 0, false
  local join = start(function()
    repeat
      steps = steps + 1
      C.usleep(100)
    until is_done
  end)
  repeat C.usleep(100) until steps > 0
  local before = steps
  spin(0.05)
  equal(steps, before)
  is_done = true
  join()
end)

case("a call returns while a callback is inside C", function()
  local post, await = signal()
  local order = ""
  local join = start(function()
    order = order .. "a"
    await()
    order = order .. "c"
  end)
  repeat C.usleep(100) until order ~= ""
  collectgarbage()
  order = order .. "b"
  post()
  join()
  equal(order, "abc")
end)

case("each thread has its own errno", function()
  local function keeps(n)
    for _ = 1, 100 do
      equal(lib.apply_with_errno(function() return C.sched_yield() end, n), n)
    end
    return n
  end
  local a, b = start(keeps, 11), start(keeps, 22)
  equal(keeps(33) + a() + b(), 66)
end)

case("each thread's last result stays alive", function()
  local function text() return ("x"):rep(100) end
  local function other()
    lib.length_of_result(text, function() end)
    collectgarbage()
  end
  equal(lib.length_of_result(text, function() start(other)() end), 100)
end)

case("a thread's error is shown, and raised in the waiting call", function()
  local failing = ffi.cast("unary", function() error "elsewhere" end)
  local text = check.stderr(raises, "elsewhere", lib.apply_in_thread,
    failing:onerror(-1), 5)
  equal(check.count(text, "elsewhere"), 1)
  equal(lib.apply_in_thread(math.abs, -5), 5)
end)

case("an error in a thread's own call stays there", function()
  check.stderr(function()
    equal(lib.apply_in_thread(function()
      return pcall(lib.apply, error, 1) and 0 or 7
    end, 0), 7)
  end)
end)

case("a thread may exit inside its callback", function()
  for i = 1, 3 do
    equal(start(function() C.pthread_exit(ffi.cast("void *", i)) end)(), i)
    collectgarbage()
    equal(lib.apply_in_thread(math.abs, -i), i)
  end
end)

case("the child of a fork keeps the state", function()
  local is_done, is_halfway = false, false
  local join = start(function()
    repeat
      is_halfway = true
      spin(0.001)
      is_halfway = false
      C.sched_yield()
    until is_done
  end)
  io.stdout:flush()
  for _ = 1, 5 do
    C.usleep(2000)
    local child, status = C.fork(), ffi.new("int[1]", -1)
    if child == 0 then
      C._exit(is_halfway and 1 or lib.apply(math.abs, 0))
    end
    equal(C.waitpid(child, status, 0), child)
    equal(status[0], 0)
  end
  is_done = true
  join()
end)

case("a state cannot be handed over while it is in use", function()
  check.stderr(raises, "a callback is in progress", lib.apply,
    function() ffi.handover() end, 0)
  equal(lib.apply_in_thread(math.abs, -5), 5)
end)
