local ffi = require "ffiplan"
local check = require "check"
local case, equal, raises = check.case, check.equal, check.raises
local count, stderr = check.count, check.stderr
local lib = check.fixture()

local function deep_inside(n)
  return n % 2 == 1 and n or error("failed on " .. n)
end

local function odd_only(n)
  return deep_inside(n) + 0
end

case("an error is shown before C returns, with its traceback", function()
  local text = stderr(raises, "failed on 2", lib.apply_each, odd_only, 2,
    function() io.stderr:write "C is done\n" end)
  assert(text:find "^ffiplan: error in a callback: [^\n]*failed on 2\n"
    and text:find "stack traceback:.*deep_inside.*C is done", text)
end)

case("the first error of each callback in each call is shown", function()
  local text = stderr(function()
    for _ = 1, 3 do
      raises("failed on 2", lib.apply_each, odd_only, 10,
        function() error "other" end)
    end
  end)
  equal(count(text, "failed on"), 3)
  equal(count(text, "failed on 2"), 3)
  equal(count(text, ": other"), 3)
end)

case("a failure does not disable the callback", function()
  stderr(raises, "failed on 2", lib.apply_each, odd_only, 9, nil)
  equal(lib.last_sum, 1 + 3 + 5 + 7 + 9)
end)

case("a wrong result is shown too", function()
  local text = stderr(raises, "bad result", lib.apply, function() end, 1)
  equal(count(text, "bad result"), 1)
  equal(count(text, "stack traceback"), 1)
end)

case("any value may be the error", function()
  local named = setmetatable({}, { __tostring = function() return "named" end })
  local broken = setmetatable({}, { __tostring = error })
  for thrown, shown in pairs { [named] = "named", [broken] = "table",
    [false] = "false", [7] = "7" } do
    local text = stderr(function()
      equal(select(2, pcall(lib.apply, function() error(thrown, 0) end, 0)),
        thrown)
    end)
    equal(count(text, "callback: " .. shown), 1)
  end
end)

case("a hook gets every error instead", function()
  local seen = {}
  local function hook(problem, traceback)
    assert(traceback:find "deep_inside")
    seen[#seen + 1] = problem:match "%d+$" .. "/" .. lib.add(1, 2)
  end
  equal(ffi.errorhook(hook), nil)
  local text = stderr(raises, "failed on 2", lib.apply_each, odd_only, 6, nil)
  equal(ffi.errorhook(nil), hook)
  equal(text, "")
  equal(table.concat(seen, " "), "2/3 4/3 6/3")
  raises("function or nil expected", ffi.errorhook, 1)
end)

case("a hook that fails hides nothing", function()
  ffi.errorhook(function() error "bad hook" end)
  local text = stderr(raises, "failed on 2", lib.apply, odd_only, 2)
  ffi.errorhook(nil)
  equal(count(text, "bad hook"), 1)
  equal(count(text, "failed on 2"), 1)
end)

case("an error reaches every kind of caller", function()
  local pointer = ffi.cast("unary", odd_only)
  local text = ffi.cast("const char *(*) (int)", deep_inside)
  stderr(function()
    raises("failed on 2", pointer, 2)
    raises("failed on 4", coroutine.wrap(lib.apply), pointer, 4)
    lib.keep(pointer)
    raises("failed on 8", lib.call_kept, 8)
    raises("failed on 6", ffi.stringresult(text), 6)
  end)
  equal(lib.apply(pointer, 3), 3)
end)

case("C calls a callback that has been freed", function()
  local callback = ffi.cast("unary", odd_only)
  lib.keep(callback)
  callback:free()
  equal(count(stderr(raises, "has been freed", lib.call_kept, 1), "freed"), 1)
end)
