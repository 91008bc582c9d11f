-- Usage: ljsyscall.lua FOLDER
-- Drives ljsyscall, a large binding written for LuaJIT, as it is installed.
-- With -l ffiplan.compat it must print the same.
-- luacheck: std luajit

package.path = "/usr/share/lua/5.1/?.lua"
local ffi = require "ffi"
local S = require "syscall"
local t, c = S.types.t, S.c

local function step(name, body)
  print(name, select(2, assert(xpcall(body, debug.traceback))))
end

local folder = arg[1] .. "/ljsyscall-" .. S.getpid()
local path = folder .. "/file"

step("files", function()
  assert(S.mkdir(folder, "rwxu"))
  local file = assert(S.open(path, "creat,rdwr", "rusr,wusr"))
  assert(file:write "hello, world")
  assert(file:writev { "a", "bc" })
  assert(file:lseek(7, "set"))
  local text, status = assert(file:read(nil, 100)), assert(file:stat())
  assert(file:close())
  return text, status.size, status.isreg, status.isdir, status.typename
end)

step("errors", function()
  local ok, problem = S.open(folder .. "/missing")
  return ok, problem.NOENT, problem.errno, tostring(problem)
end)

step("links and folders", function()
  assert(S.symlink("file", folder .. "/link"))
  local names = {}
  for name in S.util.ls(folder) do
    names[#names + 1] = name
  end
  table.sort(names)
  return table.concat(names, " "), S.readlink(folder .. "/link")
end)

step("mappings", function()
  local file = assert(S.open(path, "rdonly"))
  local memory = assert(S.mmap(nil, 4096, "read", "private", file, 0))
  return ffi.string(memory, 5), S.munmap(memory, 4096), file:close()
end)

step("pipes, poll and select", function()
  local _, _, reader, writer = assert(S.pipe())
  local fds = t.pollfds { { fd = reader, events = "in" } }
  local idle = S.poll(fds, 0)
  assert(writer:write "x")
  local ready, seen = S.poll(fds, 0), {}
  for _, entry in ipairs(fds) do
    seen[#seen + 1] = tostring(entry.IN)
  end
  return idle, ready, seen[1], S.select({ readfds = { reader } }, 0).count
end)

step("epoll and eventfd", function()
  local epoll, event = assert(S.epoll_create()), assert(S.eventfd(0))
  assert(epoll:epoll_ctl("add", event, "in"))
  assert(S.util.eventfd_write(event, 3))
  for _, entry in assert(epoll:epoll_wait(t.epoll_events(4), 0)) do
    print(entry.IN, entry.fd == event:getfd())
  end
  return S.util.eventfd_read(event)
end)

step("sockets", function()
  local _, _, a, b = assert(S.socketpair("unix", "stream"))
  assert(a:send "ping")
  local text = assert(b:read())
  assert(S.util.sendfds(a, assert(S.open(path, "rdonly"))))
  for _, passed in ipairs(assert(S.util.recvcmsg(b)).fd) do
    text = text .. passed:read(nil, 5)
  end
  return text, a:getsockopt("socket", "type") == c.SOCK.STREAM
end)

step("addresses", function()
  local address = t.sockaddr_in(8080, "127.0.0.1")
  return address.port, tostring(address.addr), tostring(t.in6_addr "::1"),
    #address, tostring(t.macaddr "01:02:03:0a:0b:0c")
end)

step("time", function()
  local span = t.timespec(1.5)
  return span.sec, span.nsec, S.clock_gettime "monotonic".time > 0,
    (S.nanosleep(0.001))
end)

step("signals", function()
  local set = t.sigset "usr1,usr2"
  assert(S.sigprocmask("block", set))
  assert(S.kill(S.getpid(), "usr1"))
  local pending = assert(S.sigpending())
  return pending.usr1, pending.usr2, set.isemptyset
end)

step("processes", function()
  io.stdout:flush()
  local child = assert(S.fork())
  if child == 0 then
    S.exit(23)
  end
  local reaped, _, status = assert(S.waitpid(child))
  return reaped == child, status.WIFEXITED, status.EXITSTATUS,
    S.uname().sysname, S.getrlimit "nofile".cur > 0
end)

step("finalizers", function()
  collectgarbage()
  local number = assert(S.open(path, "rdonly")):getfd()
  collectgarbage()
  return S.fcntl(number, "getfd") == nil, S.util.rm(folder)
end)
