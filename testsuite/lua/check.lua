-- What the Lua tests share.  The arguments of a test are the path of the
-- fixture library, then "native" or "fallback".

local ffi = require "ffiplan"

local check = { native = arg[2] == "native", folder = arg[0]:match "^(.*)/" }

function check.case(name, body)
  local ok, problem = xpcall(body, debug.traceback)
  if not ok then
    print(problem)
  end
  print((ok and "PASS: " or "FAIL: ") .. name)
end

-- An integer and a float of one value count as different.
function check.equal(got, wanted)
  if got ~= wanted or math.type(got) ~= math.type(wanted) then
    error(("got %s, wanted %s"):format(tostring(got), tostring(wanted)), 2)
  end
end

function check.raises(text, body, ...)
  local ok, problem = pcall(body, ...)
  if ok or not tostring(problem):find(text, 1, true) then
    error(("wanted the error <%s>, got <%s>"):format(text,
      ok and "no error" or tostring(problem)), 2)
  end
end

-- The bytes of Lua heap that each call of body takes, once warm.
function check.garbage(body)
  local runs = 200
  collectgarbage "stop"
  body()
  local before = collectgarbage "count"
  for _ = 1, runs do
    body()
  end
  local bytes = (collectgarbage "count" - before) * 1024 / runs
  collectgarbage "restart"
  return math.floor(bytes)
end

function check.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "a"
  file:close()
  return text
end

function check.fixture()
  ffi.cdef(check.read(check.folder .. "/fixture.h"))
  return ffi.load(arg[1])
end

return check
