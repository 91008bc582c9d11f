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
  local runs, bytes = 200, nil
  collectgarbage "stop"
  -- Warming up from the same place also grows Lua's stack enough.
  for _ = 1, 2 do
    local before = collectgarbage "count"
    for _ = 1, runs do
      body()
    end
    bytes = (collectgarbage "count" - before) * 1024 / runs
  end
  collectgarbage "restart"
  return math.floor(bytes)
end

function check.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "a"
  file:close()
  return text
end

-- Runs body, and returns what it wrote to standard error.
function check.stderr(body, ...)
  ffi.cdef "int dup (int), dup2 (int, int), close (int);"
  ffi.cdef 'int stream_descriptor (void *) __asm__ ("fileno");'
  local C, file = ffi.C, io.tmpfile()
  local saved = C.dup(2)
  C.dup2(C.stream_descriptor(file), 2)
  local ok, problem = xpcall(body, debug.traceback, ...)
  C.dup2(saved, 2)
  C.close(saved)
  file:seek "set"
  local text = file:read "a"
  file:close()
  return ok and text or error(problem, 0)
end

-- How often text holds part.
function check.count(text, part)
  return select(2, text:gsub(part:gsub("%p", "%%%0"), ""))
end

-- Like case, for source that uses what Lua 5.4 added.
function check.closing_case(name, source, ...)
  if _VERSION == "Lua 5.3" then
    return print("UNSUPPORTED: " .. name .. ": Lua 5.3 has no <close>")
  end
  local arguments = table.pack(...)
  check.case(name, function()
    assert(load(source, "=" .. name))(table.unpack(arguments, 1, arguments.n))
  end)
end

function check.fixture()
  ffi.cdef(check.read(check.folder .. "/fixture.h"))
  return ffi.load(arg[1])
end

return check
