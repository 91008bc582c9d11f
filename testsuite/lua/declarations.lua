local ffi = require "ffiplan"
local check = require "check"
local case, equal, raises = check.case, check.equal, check.raises
local C = ffi.C

local function spelled(text)
  return tostring(ffi.typeof(text)):match "^ctype<(.*)>$"
end

case("a header as it was pasted", function()
  ffi.cdef(check.read(check.folder .. "/pasted.txt"))
  equal(C.MODE_BOTH, 3)
  equal(C.MODE_TAG, 0x61626364)
  equal(C.BUFFER_SIZE, 40)
  equal(C.HALF, 0.5)
  equal(ffi.sizeof "wire_header", 7)
  equal(ffi.offsetof("message", "text"), 20)
  equal(ffi.alignof "aligned_block", 32)
  equal(ffi.sizeof "small_int", 2)
  equal(spelled "handler_table", "void (*[4])(int, void *)")
  equal(spelled(C.qsort), spelled "void (void *, size_t, size_t, compare_fn)")
  equal(C.length_of "four", 4)
  equal(C.atoi "12", 12)
end)

case("specifiers in any order", function()
  for text, wanted in pairs {
    ["int long unsigned long"] = "uint64_t",
    ["short const unsigned"] = "const unsigned short",
    ["short volatile signed int"] = "short",
    ["unsigned"] = "unsigned int",
    ["double long"] = "long double",
    ["_Complex float"] = "complex float",
    ["int8_t const *const *restrict"] = spelled "const int8_t *const *",
    ["int (*(*)[2])(void)"] = "int (*(*)[2])()",
    ["int ((*))"] = "int *",
    ["int (int (x), int (size_t), ...)"] =
      "int (int, int (*)(" .. spelled "size_t" .. "), ...)",
    ["void (int n, char a[static n][3], const int b[*])"] =
      "void (int, char (*)[3], const int *)",
  } do
    equal(spelled(text), wanted)
  end
end)

case("text as editors and web pages save it", function()
  local lines = { "/* caf\xe9 */ enum {", "%s = 1 + // one \\", "+ 9", " \\",
    "2 };", "" }
  for name, change in pairs {
    LF = { "\n", "\n" },
    CRLF = { "\n", "\r\n" },
    CR = { "\n", "\r" },
    BOM = { "^", "\u{feff}" },
    NBSP = { " = ", "\u{a0}=\u{a0}" },
    TABS = { " ", "\t" },
  } do
    local text = table.concat(lines, "\n"):format(name)
    text = text:gsub(change[1], change[2])
    raises("line 6: stray '@'", ffi.cdef, text .. "@")
    ffi.cdef(text)
    equal(C[name], 3)
  end
end)

case("errors give the line and the cause", function()
  for text, cause in pairs {
    ["  #  include <stdio.h>"] = "line '#include' is not supported",
    ["#ifdef X"] = "line '#ifdef' is not supported",
    ["#define F(x) x"] = "'#define F' is not a number",
    ["#pragma pack(3)"] = "takes 1, 2, 4, 8 or 16",
    ["ZEXTERN int f (void);"] = "unknown type name 'ZEXTERN'",
    ["int f (off_t);"] = "unknown type name 'off_t'",
    ["int a[SIZE];"] = "'SIZE' is not a declared constant",
    ["int f (void) int g (void);"] = "expected ';' before 'int'",
    ["struct e1 { int a; } int g (void);"] = "is a ';' missing?",
    ["struct e2 { int a;\n\n"] = "expected '}' at the end of the text",
    ["}"] = "expected the end of the text before '}'",
    ["/* open\n\n"] = "unterminated comment",
    ["enum { E = 'a };"] = "missing closing '",
    ["enum { E = \u{2018}a\u{2019} };"] = "non-ASCII character",
    ["i\0n\0t\0"] = "binary or UTF-16 text",
    ["gr\u{f6}sse x;"] = "non-ASCII character (byte 0xC3)",
    ["int @;"] = "stray '@'",
    ["int a[-1];"] = "array size is negative",
    ["int a[1ULL << 63];"] = "array size is too large",
    ["int a[0x7fffffff][0x7fffffff][0x7fffffff];"] = "array size is too large",
    ["struct { char a[(size_t)-1 / 2], b; } x;"] = "type is too large",
    ["int a[1 / 0];"] = "division by zero",
    ["int a[1 << 32];"] = "shift count out of range",
    ["int a[1.5];"] = "expected an integer",
    ["int a[08];"] = "malformed number: 08",
    ["int a[1uu];"] = "malformed number",
    ["int a[18446744073709551616];"] = "does not fit in 64 bits",
    ["int a['\\400'];"] = "bad escape sequence",
    ["int a[''];"] = "malformed character literal",
    ["int a[sizeof (void)];"] = "the size of 'void' is unknown",
    ["int a[2][];"] = "array of 'int []', whose size is unknown",
    ["long char c;"] = "invalid combination",
    ["signed unsigned c;"] = "invalid combination",
    ["_BitInt (7) odd;"] = "'_BitInt' is not supported",
    ["int f (int &r);"] = "C++ references are not supported",
    ["int f (void, int);"] = "a parameter cannot be void",
    ["int f (void)[2];"] = "a function cannot return 'int [2]'",
    ["int f (" .. ("int, "):rep(127) .. "int);"] = "more than 127 parameters",
    ["int f (void) __attribute__ ((preserve_none));"] =
      "attribute 'preserve_none' is not supported",
    ["int f (void) __attribute__ ((__ms_abi__));"] = "is not supported",
    ["int a __attribute__ ((aligned (3)));"] = "not a power of two",
    ["struct e3 { struct e3 self; };"] = "member 'self' has type 'struct e3'",
    ["struct e4 { struct e4 { int a; } b; };"] = "attempt to redefine",
    ["struct { int a; union { int a; }; } x;"] = "duplicate member 'a'",
    ["struct { int a[]; int b; } x;"] = "'a' is not the last member",
    ["struct { int a : 33; } x;"] = "wider than its type",
    ["struct { float a : 1; } x;"] = "is not an integer",
    ["struct { int a : 0; } x;"] = "zero width",
    ["struct { size_t; } x;"] = "has no name",
    ["struct e5; union e5 *p;"] = "already declared as 'struct e5'",
    ["enum { E = -1, F = ~0ULL };"] = "no integer type holds",
    ["enum { E, E };"] = "attempt to redefine 'E'",
    ["int f (int); unsigned f (unsigned);"] = "attempt to redefine 'f'",
    ["int f (int); double f (int);"] = "declared earlier with type 'int (int)'",
    ["int x = 1;"] = "only a const number can have a value",
    ["_Static_assert (sizeof (char) == 2, \"no\");"] = "assertion failed",
    ["int $;"] = "no argument for '$'",
  } do
    raises(cause, ffi.cdef, "\n\n" .. text)
    raises("cdef: line 3: ", ffi.cdef, "\n\n" .. text)
  end
  raises("bad C type 'int x': expected the end", ffi.new, "int x")
end)

case("a cdef that fails declares nothing", function()
  ffi.cdef "struct kept;"
  raises("oops", ffi.cdef, [[
    struct kept { char a; }; typedef const struct kept pair[2];
    enum { GONE }; oops
  ]])
  equal(ffi.sizeof "const struct kept", nil)
  raises("missing declaration", function() return C.GONE end)
  ffi.cdef "struct kept { int a; }; typedef const struct kept pair[2];"
  equal(ffi.sizeof "pair", 8)
end)

case("harmless repeats", function()
  local text = [[
    typedef struct { int a; struct { char *b; } c; } again; int abs (int);
    static const int AGAIN = 1; extern char **environ;
    typedef unsigned uint32_t;
  ]]
  ffi.cdef(text)
  local first = ffi.typeof "again"
  ffi.cdef(text)
  equal(ffi.typeof "again", first)
  raises("redefine 'again'", ffi.cdef, (text:gsub("int a;", "float a;")))
  raises("redefine 'AGAIN'", ffi.cdef, (text:gsub("= 1", "= 2")))
end)

case("line markers correct the file and line", function()
  raises("cdef: api.h:41: stray", ffi.cdef, '# 40 "api.h" 1\nint a (\n@')
end)

case("#pragma pack and #define", function()
  ffi.cdef [[
    #define CELLS (1 << 2)
    #pragma pack(push, 4)
    struct four { char c; int64_t cells[CELLS]; };
    #pragma pack(pop)
  ]]
  equal(C.CELLS, 4)
  equal(ffi.sizeof "struct four", 36)
end)

case("a type in use may be defined later", function()
  ffi.cdef "struct late; enum later; typedef const struct late *view;"
  local cells = ffi.new("int[2]", 7, -8)
  local p, T = ffi.cast("view", cells), ffi.typeof "const enum later"
  ffi.cdef "struct late { int a, b; }; enum later { LATER = -1 };"
  equal(p.b, -8)
  equal(ffi.cast("int", ffi.new(T, "LATER")), -1)
end)

case("a prototype replaces empty parentheses", function()
  ffi.cdef "long labs (); long labs (long); typedef char size_t;"
  equal(C.labs(-3), 3)
  equal(ffi.sizeof "size_t", ffi.sizeof "void *")
end)

case("what has no Lua value fails only when it is used", function()
  ffi.cdef [[
    typedef float quad __attribute__ ((vector_size (16)));
    struct wide_parts { _Atomic int n; __int128 big; quad q; _Float32 f; };
    __int128 wide_abs (__int128) __asm__ ("abs");
    static const char *private_name = "x";
  ]]
  local parts = ffi.new("struct wide_parts", { n = 2, f = 1.5 })
  equal(parts.n + parts.f, 3.5)
  raises("__int128", function() parts.big = 1 end)
  raises("vector_size", function() parts.q = { 1, 2, 3, 4 } end)
  raises("cannot pass '__int128' by value", function() C.wide_abs(1) end)
  raises("is static", function() return C.private_name end)
end)

case("a transparent union takes any of its members", function()
  ffi.cdef [[
    typedef union { const char *text; const struct four *record; } either
      __attribute__ ((__transparent_union__));
    size_t either_length (either) __asm__ ("strlen");
  ]]
  equal(C.either_length "four", 4)
  equal(C.either_length(ffi.new("struct four", 65)), 1)
  raises("cannot convert", C.either_length, ffi.new "double[1]")
end)

case("a[n][n] takes a matrix of any size", function()
  local First = "int (*) (int n, int a[n][n])"
  local first = ffi.cast(First, function(_, a)
    return ffi.cast("int *", a)[0]
  end)
  equal(first(2, ffi.new("int[2][2]", { { 7 } })), 7)
  raises("cannot convert", first, 2, ffi.new "double[2][2]")
  first:free()
end)

case("a function may return a Lua string", function()
  ffi.cdef [[
    char *rest (const char *, int) __asm__ ("strchr")
      __attribute__ ((returns_string));
  ]]
  equal(C.rest("a=b", 61), "=b")
  equal(C.rest("ab", 61), nil)
end)

case("no other metatable passes for that of C data", function()
  local Pair = ffi.typeof "struct { int a, b; }"
  local file = io.tmpfile()
  file:close()
  for _, element in ipairs { true, "ctype", Pair, Pair(), io.stdout } do
    debug.setmetatable(file, { element })
    for _, value in ipairs { file, setmetatable({}, { element }), "" } do
      assert(not ffi.iscdata(value) and not ffi.istype(Pair, value))
    end
  end
end)

case("istype knows the numbers that new gives", function()
  for _, name in ipairs { "int64_t", "uint64_t", "int", "uint8_t", "float",
    "double", "bool" } do
    assert(ffi.istype(name, ffi.new(name, 1)), name)
    assert(not ffi.istype(name, "1"), name)
  end
  assert(ffi.istype("int64_t", (1 << 53) + 1) and ffi.istype("uint64_t", -1))
  assert(not ffi.istype("int64_t", 1.0) and not ffi.istype("double", 1))
  assert(not ffi.istype("uint8_t", 256) and not ffi.istype("float", 0.1))
end)

case("tostring honours __name", function()
  local Named = ffi.metatype("struct { int n; }", { __name = "Named" })
  assert(tostring(Named()):find "^Named: 0x%x+$")
end)

case("texts with $ are told apart by their arguments", function()
  local Char, Int = ffi.typeof "char", ffi.typeof "int"
  for _ = 1, 2 do
    for n = 1, 300 do
      equal(ffi.sizeof(ffi.typeof("$[$]", Char, n)), n)
      equal(ffi.sizeof(ffi.typeof("$[$]", Int, n)), 4 * n)
      equal(ffi.sizeof(("short[%d]"):format(n)), 2 * n)
      collectgarbage "step"
    end
  end
  raises("no argument for '$'", ffi.sizeof, "$[$]")
end)

case("finalizers may use the types that are being made", function()
  local parts = {}
  for i = 1, 2000 do
    parts[i] = ("struct c%d { struct c%d *next; int field%d; };")
      :format(i, i % 2000 + 1, i)
  end
  ffi.cdef(table.concat(parts))
  local runs, wrong = 0, 0
  local function arm()
    setmetatable({}, { __gc = function()
      runs = runs + 1
      local i = runs % 2000 + 1
      local ok, offset = pcall(ffi.offsetof, "struct c" .. i, "field" .. i)
      wrong = wrong + (ok and offset == ffi.sizeof "void *" and 0 or 1)
      if runs < 20 then
        arm()
      end
    end })
  end
  collectgarbage()
  arm()
  equal(ffi.new("struct c1", { field1 = 5 }).field1, 5)
  assert(runs > 0 and wrong == 0)
end)

case("nesting is limited", function()
  local n = 100000
  for _, text in ipairs {
    "int a[" .. ("("):rep(n), "int a[" .. ("-"):rep(n), "int " .. ("("):rep(n),
    "int a[" .. ("1 ? 1 : "):rep(n), "int a[" .. ("sizeof (char["):rep(n),
    "int a[" .. ("(int)"):rep(n), "int " .. ("*"):rep(n),
    "int a" .. ("[1]"):rep(n), ("struct { "):rep(n), ("int f ("):rep(n),
    ("_Alignas ("):rep(n), ('extern "C" {'):rep(n),
    "void f () " .. ("{"):rep(n),
  } do
    raises("nested more than 100 levels deep", ffi.cdef, text)
  end
  for _, link in ipairs {
    "typedef t%d *t%d;", "typedef t%d t%d[1];", "typedef t%d (*t%d) (void);",
    "typedef struct { t%d a; } t%d;",
  } do
    local chain = { "typedef int t0;" }
    for i = 1, 200 do
      chain[i + 1] = link:format(i - 1, i)
    end
    raises("nested more than 100", ffi.cdef, table.concat(chain))
  end
  local deepest = ("("):rep(100) .. "1" .. (")"):rep(100)
  equal(ffi.sizeof("char[" .. deepest .. "]"), 1)
end)

case("types that double at each level stay cheap", function()
  ffi.cdef "typedef int f0; typedef struct {} s0;"
  local nested = {}
  for i = 1, 45 do
    ffi.cdef((([[
      typedef void (*fN) (fM, fM); typedef struct { sM a, b; } sN;
    ]]):gsub("N", i):gsub("M", i - 1)))
    nested = { nested, nested }
  end
  assert(#spelled "f45" < 300)
  equal(ffi.sizeof(ffi.new("s45", nested)), 0)
end)

-- Quadratic work on these would run into the harness's time limit.
case("long inputs", function()
  local n = 50000
  local function numbered(format)
    local parts = {}
    for i = 1, n do
      parts[i] = format:format(i)
    end
    return table.concat(parts)
  end
  ffi.cdef("enum {" .. numbered "K%d," .. "}; struct wide {"
    .. numbered "int m%d;" .. "}; typedef char sum[" .. ("1+"):rep(n) .. "0];")
  equal(C["K" .. n], n - 1)
  equal(ffi.offsetof("struct wide", "m" .. n), 4 * (n - 1))
  equal(ffi.sizeof "sum", n)
  local constants = numbered "static const int C%d = 1;"
  local T = ffi.typeof("struct {" .. constants .. "}")
  for i = 1, n do
    equal(T["C" .. i], 1)
  end
end)

case("an old header may define bool itself", function()
  equal(ffi.sizeof "bool", 1)
  ffi.cdef "typedef enum { false, true } bool;"
  equal(ffi.sizeof "bool", 4)
end)
