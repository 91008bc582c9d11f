-- Prints the result of each snippet.  LuaJIT and ffiplan must print the same.

local ffi = require(rawget(_G, "jit") and "ffi" or "ffiplan")
if ffi.errorhook then
  ffi.errorhook(function() end)
end

ffi.cdef [[
  struct unknown;
  struct pair { int a, b; };
  struct nest { int n; struct pair p; char text[4]; };
  union either { int i; double d; };
  struct anonymous { int a; union { int b; char c; }; struct { int d, e; }; };
  struct flags { unsigned a : 3; int b : 9; bool c : 1; unsigned : 2, d : 5; };
  struct tail { int n; char c; short d[?]; };
  struct flexible { int n; double d[]; };
  struct frozen { const int a; struct pair p; };
  enum fruit { APPLE = -1, PEAR, PLUM = 7 };
  typedef struct { double x, y; } point;
  typedef struct { int n; } proxy;
  typedef struct { int quot, rem; } div_t;
  static const int LIMIT = 3 * sizeof (struct pair);
  div_t div (int, int);
  int abs (int), snprintf (char *, size_t, const char *, ...);
  size_t strlen (const char *);
  char *strchr (const char *, int), *getenv (const char *);
  void *malloc (size_t), free (void *);
  void qsort (void *, size_t, size_t, int (*) (const int *, const int *));
]]

local log = {}
local point
point = ffi.metatype("point", {
  __add = function(a, b) return point(a.x + b.x, a.y + b.y) end,
  __sub = function(a, b) return type(a) == "number" and -b.x or a.x end,
  __mul = function(a, k) return a.x * k end,
  __unm = function(a) return -a.x end,
  __eq = function(a, b) return a.x == b.x end,
  __lt = function(a, b) return a.x < b.x end,
  __le = function(a, b) return a.x <= b.x end,
  __len = function() return 2 end,
  __call = function(a, k) return a.y + k end,
  __concat = function() return "joined" end,
  __tostring = function(a) return ("(%g)"):format(a.x) end,
  __index = { sum = function(a) return a.x + a.y end, x = "hidden", size = 2 },
})
local proxy = ffi.metatype("proxy", {
  __new = function(type, n) return ffi.new(type, n + 1) end,
  __index = function(self, key) return self.n .. tostring(key) end,
  __newindex = function(self, _, value) self.n = value * 2 end,
  __gc = function(self) log[#log + 1] = self.n end,
})

local function show(value)
  local number = type(value) ~= "string" and tonumber(value)
  return number and ("%.17g"):format(number + 0.0) or tostring(value)
end

local function list(array, count)
  local values = {}
  for i = 1, count do
    values[i] = show(array[i - 1])
  end
  return table.concat(values, " ")
end

local function finalized(body)
  collectgarbage()
  log = {}
  body(function() log[#log + 1] = "gc" end)
  collectgarbage()
  collectgarbage()
  return table.concat(log, " ")
end

local scope = setmetatable({
  ffi = ffi, C = ffi.C, new = ffi.new, cast = ffi.cast, list = list,
  point = point, proxy = proxy, finalized = finalized,
}, { __index = _G })

local function report(snippet, ok, ...)
  local values = {}
  for i = 1, select("#", ...) do
    values[i] = show((select(i, ...)))
  end
  print(snippet .. " --> " .. (ok and table.concat(values, ", ") or "error"))
end

-- A snippet that starts with "!" must fail, and no other may.
for line in io.lines(arg[1]) do
  local must_fail, snippet = line:match "^(!?)(.*)"
  if snippet ~= "" and not snippet:find "^%-%-" then
    local chunk = load("return " .. snippet, snippet, "t", scope)
      or assert(load(snippet, snippet, "t", scope))
    report(snippet, (function(ok, ...)
      assert(ok == (must_fail == ""), snippet .. ": " .. tostring((...)))
      return ok, ...
    end)(pcall(chunk)))
  end
end
