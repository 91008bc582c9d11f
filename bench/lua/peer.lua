-- Usage: luajit -joff peer.lua HEADER LIBRARY
-- Times every case once, and prints a figure a line.

local cases = dofile(arg[0]:match "^(.-)[^/]*$" .. "cases.lua")

for _, loop in ipairs(cases.with_ffi(require "ffi", arg[1], arg[2])) do
  print(cases.time(loop))
end
