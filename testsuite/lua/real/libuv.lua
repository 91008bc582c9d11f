-- Callbacks from libuv's loop and from its pool of threads.

package.path = arg[0]:gsub("real/[^/]*$", "?.lua")
local ffi = require "ffiplan"
local check = require "check"
local case, equal, raises = check.case, check.equal, check.raises

ffi.cdef [[
  typedef void (*on_event) (void *);
  void *uv_default_loop (void);
  int uv_run (void *, int);
  void uv_stop (void *);
  size_t uv_handle_size (int), uv_req_size (int);
  int uv_timer_init (void *, void *), uv_timer_stop (void *);
  int uv_timer_start (void *, on_event, uint64_t, uint64_t);
  int uv_queue_work (void *, void *, on_event, void (*) (void *, int));
  uintptr_t uv_thread_self (void);
  void uv_sleep (unsigned);
  enum { UV_WORK = 7, UV_TIMER = 13 };
]]
local uv = ffi.load "uv"
local loop = uv.uv_default_loop()
local timer = ffi.new("long[?]", uv.uv_handle_size(uv.UV_TIMER))
uv.uv_timer_init(loop, timer)

case("queued work runs on the pool, and sleeps in parallel", function()
  local own, requests = uv.uv_thread_self(), {}
  local worked, finished, asleep, most_asleep = 0, 0, 0, 0
  local function work()
    assert(uv.uv_thread_self() ~= own)
    asleep = asleep + 1
    most_asleep = math.max(most_asleep, asleep)
    uv.uv_sleep(5)
    asleep, worked = asleep - 1, worked + 1
  end
  local function after(_, status)
    equal(status, 0)
    equal(uv.uv_thread_self(), own)
    finished = finished + 1
  end
  for i = 1, 100 do
    requests[i] = ffi.new("long[?]", uv.uv_req_size(uv.UV_WORK))
    equal(uv.uv_queue_work(loop, requests[i], work, after), 0)
  end
  uv.uv_run(loop, 0)
  equal(worked, #requests)
  equal(finished, #requests)
  assert(most_asleep > 1)
end)

case("a repeating timer outlives its error, which is shown once", function()
  local ticks = 0
  uv.uv_timer_start(timer, function()
    ticks = ticks + 1
    assert(ticks == 5, "too early")
    uv.uv_timer_stop(timer)
  end, 1, 1)
  local text = check.stderr(raises, "too early", uv.uv_run, loop, 0)
  equal(check.count(text, "too early"), 1)
  equal(ticks, 5)
end)

case("a hook stops the loop", function()
  ffi.errorhook(function() uv.uv_stop(loop) end)
  uv.uv_timer_start(timer, function() error "always" end, 1, 1)
  raises("always", uv.uv_run, loop, 0)
end)
