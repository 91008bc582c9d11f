/* Structs by value.  */

#include "signature.h"

RECORD (mixed, int64_t a; double b;);
RECORD (swapped, double a; int64_t b;);
RECORD (two_longs, int64_t a; int64_t b;);
RECORD (two_doubles, double a; double b;);
RECORD (big, int64_t a[5];);

#define BIG STRUCT (S64, S64, S64, S64, S64)

/* Byte arrays of every size that registers can hold, and some that they
   cannot: first, and after the registers have run out.  */
/* clang-format off */
#define SIZES(X)                                                              \
  X (1) X (2) X (3) X (4) X (5) X (6) X (7) X (8) X (9) X (10) X (11) X (12)  \
  X (13) X (14) X (15) X (16) X (17) X (23) X (24) X (31) X (32) X (33)       \
  X (63) X (65) X (127) X (129) X (1000) X (4097) X (20001)
/* clang-format on */

#define DEFINE_ECHO(size)                                                     \
  RECORD (bytes##size, unsigned char a[size];);                               \
  static bytes##size echo##size (bytes##size first, long a, long b, long c,   \
                                 long d, long e, long f, long g,              \
                                 bytes##size last, long h)                    \
  {                                                                           \
    CHECK (a == 1 && b == 1 && c == 1 && d == 1 && e == 1 && f == 1 && g == 1 \
           && h == 1);                                                        \
    CHECK (memcmp (&first, &last, size) == 0);                                \
    return last;                                                              \
  }
SIZES (DEFINE_ECHO)

static void
echo_bytes (size_t size, void (*echo) (void))
{
  /* libffi reads whole words.  */
  size_t room = NATIVE ? size : size + 16;
  unsigned char *value = guarded (NULL, room);
  unsigned char *result = guarded (NULL, room);
  ffi_type **elements = guarded (NULL, (size + 1) * sizeof (ffi_type *));
  for (size_t i = 0; i < size; i++)
    {
      elements[i] = U8;
      value[i] = (unsigned char)(1 + i % 251);
    }
  ffi_type *type = &(ffi_type){ 0, 0, FFI_TYPE_STRUCT, elements };
  ffi_call_plan *plan = PLAN (type, type, LONG, LONG, LONG, LONG, LONG, LONG,
                              LONG, type, LONG);
  long *n = &(long){ 1 };
  CALL (plan, echo, result, ARGS (value, n, n, n, n, n, n, n, value, n));
  CHECK (memcmp (result, value, size) == 0);
  CALL (plan, echo, NULL, ARGS (value, n, n, n, n, n, n, n, value, n));
}

static void
every_size_at_a_page_end (void)
{
#define ECHO(size) echo_bytes (size, FFI_FN (echo##size));
  SIZES (ECHO)
}

RECORD (three_floats, float a[3];);
RECORD (ints_then_float, int a[2]; float b;);
RECORD (floats_then_int, float a[2]; int b;);

static double
add_tails (three_floats x, ints_then_float y, floats_then_int z)
{
  CHECK (x.a[0] == 1 && x.a[1] == 2 && y.a[0] == 4 && y.a[1] == 5
         && z.a[0] == 7 && z.a[1] == 8);
  return x.a[2] * 100 + y.b * 10 + (float)z.b;
}

static void
twelve_bytes_at_a_page_end (void)
{
  skip_if_fallback ();
  double result;
  CALL (PLAN (DOUBLE, STRUCT (FLOAT, FLOAT, FLOAT), STRUCT (INT, INT, FLOAT),
              STRUCT (FLOAT, FLOAT, INT)),
        add_tails, &result,
        ARGS (guarded (&(three_floats){ { 1, 2, 3 } }, 12),
              guarded (&(ints_then_float){ { 4, 5 }, 6 }, 12),
              guarded (&(floats_then_int){ { 7, 8 }, 9 }, 12)));
  CHECK (result == 369);
}

#define FIVE(x) x, x, x, x, x
#define FIVE_NAMED(type) type v, type w, type x, type y, type z
#define ALL_FIVE_ARE(n)                                                       \
  (v == (n) && w == (n) && x == (n) && y == (n) && z == (n))

static void
take_mixed_last (FIVE_NAMED (long), double lone, mixed s)
{
  CHECK (ALL_FIVE_ARE (1) && lone == 2 && s.a == 3 && s.b == 4);
}

static void
take_swapped_last (FIVE_NAMED (long), double lone, swapped s)
{
  CHECK (ALL_FIVE_ARE (1) && lone == 2 && s.a == 3 && s.b == 4);
}

static void
split_struct_in_the_last_register (void)
{
  skip_if_fallback ();
  long one = 1;
  double two = 2;
  CALL (PLAN (VOID, FIVE (LONG), DOUBLE, STRUCT (S64, DOUBLE)),
        take_mixed_last, NULL, ARGS (FIVE (&one), &two, &(mixed){ 3, 4 }));
  CALL (PLAN (VOID, FIVE (LONG), DOUBLE, STRUCT (DOUBLE, S64)),
        take_swapped_last, NULL, ARGS (FIVE (&one), &two, &(swapped){ 3, 4 }));
}

static void
spill_integers (FIVE_NAMED (long), two_longs s, long after, two_longs t,
                mixed u, double last)
{
  CHECK (ALL_FIVE_ARE (1) && s.a == 2 && s.b == 3 && after == 4 && t.a == 5
         && t.b == 6 && u.a == 7 && u.b == 8 && last == 9);
}

static void
spill_reals (FIVE_NAMED (double), two_doubles s, two_doubles t, double after,
             mixed u, long last)
{
  CHECK (ALL_FIVE_ARE (1) && s.a == 2 && s.b == 3 && t.a == 4 && t.b == 5
         && after == 6 && u.a == 7 && u.b == 8 && last == 9);
}

/* What is left over serves later arguments on x86-64, but not on AArch64.  */
static void
wholly_in_registers_or_not_at_all (void)
{
  CALL (PLAN (VOID, FIVE (LONG), STRUCT (S64, S64), LONG, STRUCT (S64, S64),
              STRUCT (S64, DOUBLE), DOUBLE),
        spill_integers, NULL,
        ARGS (FIVE (&(long){ 1 }), &(two_longs){ 2, 3 }, &(long){ 4 },
              &(two_longs){ 5, 6 }, &(mixed){ 7, 8 }, &(double){ 9 }));
  CALL (PLAN (VOID, FIVE (DOUBLE), STRUCT (DOUBLE, DOUBLE),
              STRUCT (DOUBLE, DOUBLE), DOUBLE, STRUCT (S64, DOUBLE), LONG),
        spill_reals, NULL,
        ARGS (FIVE (&(double){ 1 }), &(two_doubles){ 2, 3 },
              &(two_doubles){ 4, 5 }, &(double){ 6 }, &(mixed){ 7, 8 },
              &(long){ 9 }));
}

static void
scribble (big *value, int64_t expected)
{
  CHECK (value->a[0] == expected && value->a[4] == -expected);
  memset (value, 0, sizeof *value);
  __asm__ volatile("" : : "r"(value) : "memory");
}

static void
take_big (big value)
{
  scribble (&value, 7);
}

static void
memory_struct_is_a_copy (void)
{
  big value = { { 7, 0, 0, 0, -7 } };
  void *args[] = { &value };
  CALL (PLAN (VOID, BIG), take_big, NULL, args);
  CHECK (args[0] == &value);
  CHECK (value.a[0] == 7 && value.a[4] == -7);
}

static void
take_sixteen (big a, big b, big c, big d, big e, big f, big g, big h, big i,
              big j, big k, big l, big m, big n, big o, big p)
{
  big *all[]
      = { &a, &b, &c, &d, &e, &f, &g, &h, &i, &j, &k, &l, &m, &n, &o, &p };
  for (int at = 0; at < 16; at++)
    scribble (all[at], 1 + at % 8);
}

/* Each value is passed twice, so one shared copy would show.  */
static void
sixteen_large_structs (void)
{
#ifdef __aarch64__
  skip_if_fallback ();
#endif
  ffi_type *type = BIG;
  ffi_type *types[16];
  big values[8];
  void *args[16];
  for (int i = 0; i < 16; i++)
    {
      types[i] = type;
      values[i % 8] = (big){ { 1 + i % 8, 0, 0, 0, -1 - i % 8 } };
      args[i] = &values[i % 8];
    }
  ffi_cif cif;
  ffi_call_plan *plan = checked_plan (&cif, VOID, 16, types);
  for (int round = 0; round < 2; round++)
    CALL (plan, take_sixteen, NULL, args);
}

RECORD (inner, int b; float c;);
RECORD (outer, int a; inner rest;);

static outer
rotate (outer value)
{
  return (outer){ value.rest.b, { (int)value.rest.c, (float)value.a } };
}

static void
inner_struct_spans_two_words (void)
{
  ffi_type *type = STRUCT (INT, STRUCT (INT, FLOAT));
  outer values[2] = { { 1, { 2, 3 } } };
  CALL (PLAN (type, type), rotate, &values[1], ARGS (&values[0]));
  CHECK (values[1].a == 2 && values[1].rest.b == 3 && values[1].rest.c == 1);
}

int
main (void)
{
  RUN_BOTH (every_size_at_a_page_end);
  RUN_BOTH (twelve_bytes_at_a_page_end);
  RUN_BOTH (split_struct_in_the_last_register);
  RUN_BOTH (wholly_in_registers_or_not_at_all);
  RUN_BOTH (memory_struct_is_a_copy);
  RUN_BOTH (sixteen_large_structs);
  RUN_BOTH (inner_struct_spans_two_words);
  return check_status ();
}
