-- Random records and constant expressions, with the C compiler as the oracle.
--   random.lua SEED COUNT write FILE.c
--   random.lua SEED COUNT native|fallback LIBRARY
-- Both draw the same cases from the seed.

local ffi = require "ffiplan"
local check = require "check"

local seed, count = tonumber(arg[1]), tonumber(arg[2])
local mode, path = arg[3], arg[4]
local random = math.random
math.randomseed(seed)

local function pick(list)
  return list[random(#list)]
end

local integers = { "char", "signed char", "unsigned char", "short",
  "unsigned short", "int", "unsigned", "long", "unsigned long", "long long",
  "uint64_t", "bool", "enum small", "enum signed32", "loose_int" }
local reals = { "float", "double", "float", "double", "long double" }

local prelude = [[
enum __attribute__ ((packed)) small { SMALL = 200 };
enum signed32 { NEGATIVE = -1 };
enum wide { WIDE = 0x100000000, NARROW = 1 };
enum high { HIGH = 0x80000000 };
typedef int loose_int __attribute__ ((aligned (2)));
]]
ffi.cdef(prelude)

-- Draws one record.  Its leaves are the numbers that hold a value at once,
-- which in a union are those of one member.
local function draw_record()
  local leaves, names = {}, 0
  local is_exotic, real_share = random(3) > 1, pick { 0, 0.3, 0.3, 1 }

  local function sometimes(odds, text)
    return is_exotic and random(odds) == 1 and text
  end

  local function attributes()
    return (sometimes(10, " __attribute__ ((packed))") or "")
      .. (sometimes(12, (" __attribute__ ((aligned (%d)))")
        :format(1 << random(0, 5))) or "")
  end

  local function add_leaves(places, type, width)
    for _, place in ipairs(places) do
      local value = random(-400, 400) / 4
      if type == "bool" then
        value = random(2) == 1
      elseif width then
        value = (random(0, math.maxinteger) << 1 | random(0, 1)) >> 64 - width
        if ffi.cast(type, -1) < 0 and not type:find "^u"
          and value >> width - 1 == 1 then
          value = value | -1 << width
        end
      end
      leaves[#leaves + 1] = { place = place, value = value }
    end
  end

  local draw_body

  local function draw_member(places, depth, may_pad)
    names = names + 1
    local name, inner = "m" .. names, {}
    local is_record = depth < 3 and random(5) == 1
    if is_record and random(3) == 1 then
      return draw_body(places, depth + 1) .. ";"
    end
    local type = random() < real_share and pick(reals) or pick(integers)
    if type == "loose_int" then
      type = sometimes(1, type) or "int"
    end
    local bits = not type:find "float" and not type:find "double"
      and (type == "bool" and 1 or ffi.sizeof(type) * 8)
    local is_bitfield = bits and not is_record and type ~= "loose_int"
      and sometimes(3, true)
    local length = not is_bitfield and type ~= "loose_int" and random(6) == 1
      and random(3)
    for _, place in ipairs(places) do
      for i = 0, (length or 1) - 1 do
        inner[#inner + 1] = place .. "." .. name
          .. (length and "[" .. i .. "]" or "")
      end
    end
    if is_record then
      type = draw_body(inner, depth + 1)
    elseif is_bitfield and may_pad and random(4) == 1 then
      return ("%s : %d;"):format(type, pick { 0, random(bits) })
    else
      bits = is_bitfield and random(bits) or bits
      add_leaves(inner, type, bits)
    end
    return type .. " " .. name .. (length and "[" .. length .. "]" or "")
      .. (is_bitfield and " : " .. bits or "") .. attributes() .. ";"
  end

  function draw_body(places, depth)
    local keyword = sometimes(4, "union") or "struct"
    local members, total = {}, pick { 1, 2, 2, 3, 3, 4, 7 - depth }
    local active = random(total)
    for i = 1, total do
      local holds_values = keyword == "struct" or i == active
      members[i] = draw_member(holds_values and places or {}, depth,
        i ~= active)
    end
    return ("%s { %s }%s"):format(keyword, table.concat(members, " "),
      attributes())
  end

  local text = draw_body({ "v" }, 1)
  -- Earlier arguments use up registers.
  local before = ("long, "):rep(pick { 0, 0, 4, 5, 6 })
    .. ("double, "):rep(pick { 0, 0, 1, 7, 8 })
  return { text = text, leaves = leaves, before = before }
end

-- NARROW is cast because C23 changed its type.
local atoms = { "0", "1", "7", "-3", "2147483647", "2147483648", "0x80000000",
  "4294967295u", "5L", "3ULL", "0xffffffffffffffff", "017", "0b101", "'a'",
  "'\\377'", "'\\n'", "'ab'", "L'x'", "SMALL", "NEGATIVE", "WIDE",
  "(int)NARROW", "sizeof \"a\\n\\101\" \"b\"",
  "HIGH", "sizeof (long)", "sizeof (enum wide)", "_Alignof (short[3])",
  "(int)2.75", "(1.5f > 1)", "sizeof 1.0f", "(0 && 1 / 0)" }
local operators = { "+", "-", "*", "&", "|", "^", "<", ">", "<=", ">=", "==",
  "!=", "&&", "||" }

local function draw_expression(depth)
  local forms = { "@ OP @", "@ OP @", "(@ OP @)", "(@ ? @ : @)", "- @", "~@",
    "!@", "(TYPE)@", "sizeof (@)", "(@ / ((@) & 15 | 1))", "(@ % -7)",
    "((@) << 3)", "((@) >> ((@) & 15))" }
  if depth == 0 then
    return pick(atoms)
  end
  return (pick(forms):gsub("OP", pick(operators)):gsub("TYPE", pick(integers))
    :gsub("@", function() return draw_expression(random(0, depth - 1)) end))
end

local records, expressions = {}, {}
for i = 1, count do
  records[i], expressions[i] = draw_record(), draw_expression(4)
end

-- Shapes too rare to count on drawing, each with a member to set.
for i, rare in ipairs {
  { "union { double a; bool : 0; }", "v.a" },
  { "struct { char a; union { long b : 26; } u; } PACKED", "v.u.b" },
  { "struct { char a; struct { short b : 16; } s; } PACKED", "v.s.b" },
  { "struct { char a; struct { short b : 16; } PACKED s; }", "v.s.b" },
  { "union { int a : 20; } PACKED", "v.a" },
  { "struct { long double a; }", "v.a" },
  { "struct { _Alignas (16) struct { long b; } s; }", "v.s.b" },
  { "struct { _Alignas (16) struct { float a, b; } s; float c, d; }", "v.d" },
} do
  local is_real = rare[1]:find "double" or rare[1]:find "float"
  records[i] = {
    text = rare[1]:gsub("PACKED", "__attribute__ ((packed))"),
    leaves = { { place = rare[2], value = is_real and 1.5 or 300 } },
    before = "long, ",
  }
end

local function expand(template, i)
  local record, n = records[i], 0
  local fill, same = {}, { "1" }
  for _, leaf in ipairs(record.leaves) do
    local value = math.type(leaf.value) == "integer"
      and ("(long long)0x%xULL"):format(leaf.value) or tostring(leaf.value)
    fill[#fill + 1] = leaf.place .. " = " .. value .. ";"
    same[#same + 1] = leaf.place .. " == " .. value
  end
  local function number(format)
    n = 0
    return (record.before:gsub("(%a+), ", function(type)
      n = n + 1
      return (format:gsub("TYPE", type):gsub("N", n))
    end))
  end
  return (template:gsub("#", i):gsub("%$(%a+)", {
    text = record.text, expression = expressions[i],
    fill = table.concat(fill, " "), same = table.concat(same, " && "),
    parameters = number "TYPE aN, ", arguments = number "N, ",
    intact = number "aN == N && ",
  }))
end

local declarations = [[
typedef $text t#;
extern const long long facts#[4];
void fill# (t# *);
bool same# (const t# *);
bool take# ($parameters t# v, int i, double d);
t# give# (void);
bool relay# (t# (*) ($parameters t#, int, double));
]]

local definitions = [[
const long long facts#[4]
  = { sizeof (t#), _Alignof (t#), $expression, sizeof ($expression) };
void fill# (t# *p) { static t# v; $fill *p = v; }
bool same# (const t# *p) { t# v = *p; return $same; }
bool take# ($parameters t# v, int i, double d)
{ return $intact same# (&v) && i == -1 && d == -2; }
t# give# (void) { t# v; fill# (&v); return v; }
bool relay# (t# (*f) ($parameters t#, int, double))
{ t# v = f ($arguments give# (), -1, -2); return same# (&v); }
]]

if mode == "write" then
  local file = assert(io.open(path, "w"))
  file:write("#include <stdbool.h>\n#include <stdint.h>\n", prelude)
  for i = 1, count do
    file:write(expand(declarations .. definitions, i))
  end
  file:close()
  return
end

local lib = ffi.load(path)

local function verify(record, v)
  for _, leaf in ipairs(record.leaves) do
    check.equal(load("local v = ... return " .. leaf.place)(v), leaf.value)
  end
end

local function build(i)
  local v = ffi.new("t" .. i)
  for _, leaf in ipairs(records[i].leaves) do
    load("local v, x = ... " .. leaf.place .. " = x")(v, leaf.value)
  end
  return v
end

local function for_all(name, body)
  check.case(("%s, %d cases from seed %d"):format(name, count, seed), function()
    local failures = {}
    for i = 1, count do
      local ok, problem = pcall(body, i)
      if not ok then
        failures[#failures + 1] = expand("case #: $text\n  after ($parameters)"
          .. "\n  $expression\n  ", i) .. problem
      end
    end
    assert(#failures == 0, #failures .. " failed\n"
      .. table.concat(failures, "\n", 1, math.min(#failures, 5)))
  end)
end

for_all("layouts match the compiler's", function(i)
  ffi.cdef(expand(declarations, i))
  check.equal(ffi.sizeof("t" .. i), lib["facts" .. i][0])
  check.equal(ffi.alignof("t" .. i), lib["facts" .. i][1])
  local v = ffi.new("t" .. i)
  lib["fill" .. i](v)
  verify(records[i], v)
  assert(lib["same" .. i](build(i)))
end)

for_all("constants match the compiler's", function(i)
  ffi.cdef(expand([[
    static const long long value# = $expression, size# = sizeof ($expression);
  ]], i))
  check.equal(lib["value" .. i], lib["facts" .. i][2])
  check.equal(lib["size" .. i], lib["facts" .. i][3])
end)

-- With no back end a call is libffi's, faults included.  On x86-64, 3.4.4
-- mishandles a small struct that takes the last integer register.
local function meets_libffi_fault(i)
  return mode == "fallback" and ffi.arch == "x64" and ffi.sizeof("t" .. i) <= 16
    and select(2, records[i].before:gsub("long", "")) == 5
end

local refused = 0

for_all("records pass by value as the compiler passes them", function(i)
  if meets_libffi_fault(i) then
    refused = refused + 1
    return
  end
  local record = records[i]
  local ok, result = pcall(lib["give" .. i])
  if not ok and (result:find "compilers disagree"
    or mode == "fallback" and result:find "not supported on this target") then
    refused = refused + 1
    return
  end
  assert(ok, result)
  verify(record, result)

  local arguments =
    load(expand("return { $arguments ..., -1, -2 }", i))(build(i))
  assert(lib["take" .. i](table.unpack(arguments)), "wrong as an argument")
  assert(lib["relay" .. i](function(...)
    local got = { ... }
    for n, wanted in ipairs(arguments) do
      assert(n == #arguments - 2 or got[n] == wanted, "wrong in a callback")
    end
    verify(record, got[#got - 2])
    return got[#got - 2]
  end), "wrong as a callback's result")
end)

check.case("most records can be passed", function()
  assert(refused <= count * (mode == "native" and 0.02 or 0.7),
    refused .. " were refused")
end)
