/* The grammar that gcc cannot check for us: directives, repeats, and what
   other compilers add.  */

#include "scope.h"

#include <float.h>
#include <math.h>

static void
packing_has_a_stack (void)
{
  declare (
      "#pragma pack(push, outer, 2)\n struct a { char c; int i; };\n"
      "#pragma pack(push)\n#pragma pack(1)\n struct b { char c; int i; };\n"
      "#pragma pack(pop, outer)\n struct c { char c; int i; };\n"
      "#define FOUR 4\n#pragma pack(push, FOUR)\n#pragma pack(show)\n"
      "struct d { char c; _Alignas (16) int i; }\n#pragma pack()\n;"
      "#pragma pack(1)");
  declare ("struct e { char c; int i; };");
  CHECK (type ("struct a")->size == 6 && type ("struct b")->size == 5);
  CHECK (type ("struct c")->size == 8 && type ("struct d")->size == 8);
  CHECK_EQ (type ("struct e")->size, 8);
  refuse ("#pragma pack(pop)", "no matching push");
  refuse ("#pragma pack(32)", "takes 1, 2, 4, 8 or 16");
  refuse ("#pragma scalar_storage_order big-endian", "is not supported");
  declare ("#pragma once\n#pragma GCC diagnostic ignored \"/*\" \\\n @\n#\n"
           "#pragma mark - It's a section");
}

static void
line_markers_correct_errors (void)
{
  refuse ("# 0 \"<built-in>\"\nint a(\n# 40 \"dir\\\\x.h\" 1 3\n\n oops);",
          "oops");
  CHECK_STR (last_error ()->file, "dir\\x.h");
  CHECK_EQ (last_error ()->line, 41);
  refuse ("#line 7\r\n@", "stray");
  CHECK (last_error ()->line == 7 && !last_error ()->file);
}

static void
define_declares_a_constant (void)
{
  declare ("#define A 0x10u /* one\n two */ // three\n"
           "# define B (A * \\\r\n 2)\n#define PI 3.5f\n#define LOOSE 1 + 2\n"
           "enum { X = 3,\n#define X X\n#define Y (X + 1)\n Z\n#define Z Z\n};"
           "typedef char sized[B + LOOSE];\n#define A 16");
  CHECK (symbol ("B")->integer == 32 && symbol ("Y")->integer == 4);
  CHECK (symbol ("PI")->real == 3.5 && type ("sized")->size == 35);
  refuse ("#define A 17", "attempt to redefine 'A'");
  refuse ("int a[LOOSE * 2];", "'#define LOOSE' needs parentheses");
  refuse ("int a[9 - LOOSE];", "needs parentheses");
  refuse ("int a[-LOOSE];", "needs parentheses");
  CHECK_EQ (type ("char[(LOOSE) * 2]")->size, 6);
  refuse ("#define EMPTY\n1", "'#define EMPTY' is not a number");
  refuse ("#define TEXT \"a\"", "'#define TEXT' is not a number");
  refuse ("#define TWO 1 2", "expected the end of the line");
  refuse ("#undef A", "'#undef' is not supported");
}

static void
repeats_are_accepted (void)
{
  static const char *const pairs[][2] = {
    { "struct s { struct s *next; union { int a; }; };", NULL },
    { "enum e { E1, E2 }; enum { E3 }; typedef enum { E4 } e4;", NULL },
    { "struct padded { int a; enum e : 3; };", NULL },
    { "typedef struct a *handle;", "typedef struct b *handle;" },
    { "typedef struct c opaque;", "typedef struct d opaque;" },
    { "typedef struct { int x; } point;",
      "typedef struct p { int y; } point;" },
    { "typedef enum { M } mode;", "typedef int mode;" },
    { "int f ();", "int f (int); int f ();" },
    { "extern int list[];", "extern int list[3];" },
    { "typedef char size_t;",
      "typedef long long __int64; typedef float _Float32;" },
  };
  for (size_t i = 0; i < COUNT_OF (pairs); i++)
    {
      declare (pairs[i][0]);
      declare (pairs[i][pairs[i][1] != NULL]);
    }
  CHECK_STR (spelled ("handle"), "struct a *");
  CHECK_STR (spelled ("f"), "int (int)");
  CHECK (type ("list")->count == 3
         && type ("size_t")->size == sizeof (size_t));
}

static void
conflicts_are_errors (void)
{
  static const char *const texts[] = {
    "struct s { int a; }; struct s { int b; };",
    "struct s { int a; }; struct s { float a; };",
    "struct s { int a : 1; }; struct s { int a : 2; };",
    "struct s { union { int a; }; }; struct s { union { int b; }; };",
    "enum e { A }; enum e { A, B };",
    "enum e { A, B }; enum e { A };",
    "enum e : char; enum e : int { A };",
    "enum { A = -1 }; enum { A = ~0ULL };",
    "typedef int t; typedef unsigned t;",
    "typedef int t[2]; typedef int t[3];",
    "typedef struct { int a; } t; typedef struct { float a; } t;",
    "typedef void (*t) (int); typedef void (*t) (double);",
    "int f (int); unsigned f (unsigned);",
    "int f (void); int f (int);",
    "int f (); int f (int); int f (double);",
    "int f (); double f (int);",
    "char *f (int); char *f (int) __attribute__ ((returns_string));",
    "int x; typedef int x;",
  };
  for (size_t i = 0; i < COUNT_OF (texts); i++)
    refuse (texts[i], "attempt to redefine");
}

static void
enums_take_a_type (void)
{
  declare ("enum small : uint8_t { A = 255 }; enum later : short;"
           "typedef enum : long long { B = 1 } big; enum later : short { C };"
           "struct s { enum small : 3; enum : char { D } d; };");
  CHECK (type ("enum small")->kind == FFI_CDECL_UINT8
         && type ("big")->size == 8);
  CHECK (type ("enum later")->size == 2 && type ("struct s")->size == 2);
  CHECK_EQ (type ("char[sizeof B]")->size, 8);
  refuse ("enum : uint8_t { E = 255, F };", "'F' does not fit");
  refuse ("enum : float { G };", "cannot have the type 'float'");
}

static void
a_typedef_name_lends_its_members (void)
{
  declare (
      "typedef struct { int x; } base; struct s { char c; base; int y; };");
  CHECK (member ("struct s", "x").offset == 4
         && type ("struct s")->size == 12);
  refuse ("struct { base; base; } twice;", "duplicate member 'x'");
  refuse ("struct { struct s; } tagged;", "has no name");
}

static void
types_are_read_as_c_reads_them (void)
{
  static const char *const pairs[][2] = {
    { "unsigned __int64", "uint64_t" },
    { "__int128 unsigned", "unsigned __int128" },
    { "_Float32 _Complex", "complex float" },
    { "complex", "complex double" },
    { "long _Complex long", "complex int64_t" },
    { "int *_Atomic", "int *" },
    { "_Atomic (short)", "_Atomic short" },
    { "__typeof__ (1.0f) *", "float *" },
    { "void (int n, double a[n][n])", "void (int, double (*)[])" },
    { "void (int n, int (*a)[2][n + 1][3])", "void (int, int (*)[][][3])" },
    { "void (int a[*][*], int complex)", "void (int (*)[], int)" },
  };
  for (size_t i = 0; i < COUNT_OF (pairs); i++)
    CHECK_STR (spelled (pairs[i][0]), pairs[i][1]);
  refuse ("void f (int a[2][SIZE]);", "'SIZE' is not a declared constant");
  declare ("typedef struct { float r, i; } complex; complex f (complex);");
  CHECK_EQ (type ("f")->target->kind, FFI_CDECL_STRUCT);
}

static void
attributes_reach_their_function (void)
{
  static const char *const texts[]
      = { "__attribute__ ((returns_string)) char *a (int)",
          "char *__attribute__ ((returns_string)) b (int)",
          "char *c (int) __attribute__ ((__returns_string__))" };
  for (size_t i = 0; i < COUNT_OF (texts); i++)
    CHECK (type (texts[i])->returns_string);
  CHECK (type ("char *(*d) (int) __attribute__ ((returns_string))")->target
         == type ("a"));
  refuse ("int e (void) __attribute__ ((returns_string));", "pointer to char");
  refuse ("void (__attribute__ ((preserve_none)) *f) (void);",
          "not supported");
  refuse ("void __vectorcall g (void);", "not supported");
}

static void
alignment_given_early_can_only_rise (void)
{
  declare ("typedef struct s early __attribute__ ((aligned (2)));"
           "struct s { int a; };"
           "typedef struct s late __attribute__ ((aligned (2)));");
  CHECK (type ("early")->alignment == 4 && type ("late")->alignment == 2);
}

static void
attributes_in_brackets (void)
{
  declare ("[[nodiscard]] [[__gnu__::__const__, deprecated (\"]]\")]] extern\n"
           "__attribute__ ((cold)) [[]] int [[a::b (c[0])]] *[[d]] f [[e]]\n"
           "([[maybe_unused]] int x[2] [[g]]) [[unsequenced]];"
           "struct [[gnu::packed]] tight { char c; int i; };"
           "struct [[packed, other::packed]] loose { char c; int i; };"
           "struct parts { char c; [[gnu::aligned (8)]] char a, b;"
           "  char d [[gnu::aligned (32)]] [3]; };"
           "enum [[gnu::packed]] small { OLD [[deprecated]] = 3 };"
           "typedef float wide [[gnu::vector_size (16)]];");
  CHECK_STR (spelled ("f"), "int *(int *)");
  CHECK_STR (spelled ("int ([[maybe_unused]] int)"), "int (int)");
  CHECK (type ("struct tight")->size == 5 && type ("struct loose")->size == 8);
  CHECK_EQ (member ("struct parts", "b").offset, 16);
  CHECK_EQ (member ("struct parts", "d").offset, 32);
  CHECK (type ("enum small")->size == 1 && type ("wide")->size == 16);
  refuse ("[[gnu::ms_abi]] void g (void);", "'ms_abi' is not supported");
  refuse ("void g (void) [[clang::preserve_none]];", "is not supported");
  refuse ("struct s { int a; } [[gnu::packed]];",
          "not supported after a type");
  refuse ("[[nodiscard int g (void)", "expected an attribute");
}

static void
the_words_of_c23 (void)
{
  declare ("typedef __typeof__ (nullptr) nullptr_t;"
           "constexpr int MILLION = 1'000'000, MASK = 0xff'ff;"
           "static constexpr double REAL = 1'024.5;"
           "constexpr struct { int a; } skipped = { 1'0 };"
           "extern thread_local int counter;"
           "enum { WIDE = u'\\xffff', SIZES = sizeof u8'a' + sizeof u'a'"
           "  + sizeof U'a' };");
  CHECK_STR (spelled ("nullptr_t"), "void *");
  CHECK (symbol ("MILLION")->integer == 1000000
         && symbol ("MASK")->integer == 0xffff);
  CHECK (symbol ("REAL")->real == 1024.5 && !symbol ("counter")->label);
  CHECK (symbol ("WIDE")->integer == 0xffff && symbol ("SIZES")->integer == 7);
  CHECK_STR (spelled ("typeof_unqual (const _Atomic int)"), "int");
  CHECK_STR (spelled ("typeof_unqual (const int[2][3])"), "int [2][3]");
  CHECK_STR (spelled ("typeof_unqual (const int *const)"), "const int *");
  refuse ("enum { BAD = 1'u };", "malformed number");
  refuse ("enum { BAD = u'\\x10000' };", "bad escape sequence");
  refuse ("gr\\U000000f6sse x;", "non-ASCII character (\\U000000f6)");

  /* Older C has them as names.  */
  declare ("struct old { int thread_local, constexpr; };"
           "typedef char constexpr; enum { nullptr = 2 };"
           "typedef constexpr two[nullptr];");
  CHECK (type ("struct old")->count == 2 && type ("two")->size == 2);
}

static void
a_block_is_an_opaque_pointer (void)
{
  CHECK_STR (spelled ("int atexit_b (void (^ _Nonnull) (void))"),
             "int (void *)");
  CHECK_STR (spelled ("typedef int (^const blocks[2]) (int)"),
             "void *const [2]");
  refuse ("int ^handle;", "'^' needs a function");
}

static void
reals_have_the_precision_of_their_type (void)
{
  declare ("#define THIRD (1 / 3.0L)\n#define HUGE_ONE 1e4000L\n"
           "const long double AGAIN = THIRD * 1;"
           "const int64_t ODD = 0x1p60L + 1;"
           "const float ONCE = 0x1000001000000001;"
           "const double SUM = 1 + 0x1.002p-53;");
  CHECK (symbol ("THIRD")->real == (double)(1 / 3.0));
  /* valgrind rounds every long double to a double.  */
  volatile long double one = 1;
  if (LDBL_MANT_DIG < 64 || one + 0x1p-60L == one)
    return;
  CHECK (symbol ("AGAIN")->long_real == one / 3);
  CHECK (LDBL_MAX_10_EXP < 4000 || !isinf (symbol ("HUGE_ONE")->long_real));
  CHECK (symbol ("ODD")->integer == ((int64_t)1 << 60) + 1);
  CHECK (symbol ("ONCE")->real == 0x1.000002p60);
  CHECK (FLT_EVAL_METHOD == 2 || symbol ("SUM")->real == 1 + DBL_EPSILON);
  refuse ("#define THIRD (1 / 3.0)", "attempt to redefine");
}

static void
infinity_and_nan_are_constants (void)
{
  for (int pass = 0; pass < 2; pass++)
    declare ("#define LOW (-__builtin_huge_val ())\n"
             "#define HIGH __builtin_infl ()\n"
             "#define NONE (__builtin_nanf (\"\"))");
  CHECK (symbol ("LOW")->real == -HUGE_VAL && isnan (symbol ("NONE")->real));
  CHECK (type ("HIGH") == type ("long double")
         && type ("NONE") == type ("float"));
  refuse ("enum { A = __builtin_ffs (1) };",
          "'__builtin_ffs' is not supported");
  refuse ("enum { A = _Generic (1, int : 1) };",
          "'_Generic' is not supported");
  refuse ("enum { A = sizeof L\"x\" };", "a string with a prefix");
}

static void
text_for_another_target_is_refused (void)
{
  refuse ("# 1 \"stddef.h\"\ntypedef unsigned short wchar_t;",
          "'wchar_t' has 4 bytes on this target, not 2");
  declare ("# 1 \"stdint.h\"\ntypedef long long int64_t;");
  declare ("typedef unsigned short wchar_t;");
  CHECK_EQ (type ("wchar_t")->size, sizeof (wchar_t));
}

int
main (void)
{
  RUN (packing_has_a_stack);
  RUN (line_markers_correct_errors);
  RUN (define_declares_a_constant);
  RUN (repeats_are_accepted);
  RUN (conflicts_are_errors);
  RUN (enums_take_a_type);
  RUN (a_typedef_name_lends_its_members);
  RUN (types_are_read_as_c_reads_them);
  RUN (attributes_reach_their_function);
  RUN (alignment_given_early_can_only_rise);
  RUN (attributes_in_brackets);
  RUN (the_words_of_c23);
  RUN (a_block_is_an_opaque_pointer);
  RUN (reals_have_the_precision_of_their_type);
  RUN (infinity_and_nan_are_constants);
  RUN (text_for_another_target_is_refused);
  return check_status ();
}
