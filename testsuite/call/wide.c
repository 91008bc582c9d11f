/* 128-bit integers and vectors.  */

#include "round-trip.h"

#if NATIVE
typedef float v4sf __attribute__ ((vector_size (16)));
typedef int v4si __attribute__ ((vector_size (16)));
typedef float v2sf __attribute__ ((vector_size (8)));
typedef signed char v4qi __attribute__ ((vector_size (4)));

#define V4SF VECTOR (16, FLOAT, FLOAT, FLOAT, FLOAT)
#define V4SI VECTOR (16, INT, INT, INT, INT)
#define V2SF VECTOR (8, FLOAT, FLOAT)
#define V4QI VECTOR (4, S8, S8, S8, S8)
#define HUGE_NUMBER ((__int128_t)0x1122334455667788 << 64 | 0x0102030405060708)

static __int128_t
negate (long a, __int128_t value, long b)
{
  CHECK (a == 1 && b == 2);
  return -value;
}

static void
int128_in_registers (void)
{
  __int128_t *value = guarded (&(__int128_t){ HUGE_NUMBER }, 16);
  ffi_type *types[] = { S128, U128 };
  for (size_t i = 0; i < COUNT_OF (types); i++)
    {
      __int128_t *result = guarded (NULL, 16);
      CALL (UNPREPARED_PLAN (types[i], LONG, types[i], LONG), negate, result,
            ARGS (&(long){ 1 }, value, &(long){ 2 }));
      CHECK (*result == -HUGE_NUMBER);
    }
}

/* The words as the ABI places them, since clang 14 would split the integer
   between the last register and the stack.  */
#if defined __x86_64__ && !defined _WIN32
static void
take_spilled (long a, long b, long c, long d, long e, long after, long low,
              long high, long last, long gap, long low2, long high2)
{
  CHECK (a + b + c + d + e == 5 && after == 2 && last == 2);
  CHECK (low == (long)HUGE_NUMBER && high == HUGE_NUMBER >> 64);
  CHECK (low2 == low && high2 == high);
  (void)gap;
}
#else
static void
take_spilled (long a, long b, long c, long d, long e, __int128_t value,
              long after, long last, __int128_t again)
{
  CHECK (a + b + c + d + e == 5 && after == 2 && last == 2);
  CHECK (value == HUGE_NUMBER && again == value);
}
#endif

static void
int128_is_never_split (void)
{
  long one = 1;
  long two = 2;
  __int128_t value = HUGE_NUMBER;
  CALL (UNPREPARED_PLAN (VOID, LONG, LONG, LONG, LONG, LONG, S128, LONG, LONG,
                         S128),
        take_spilled, NULL,
        ARGS (&one, &one, &one, &one, &one, &value, &two, &two, &value));
}

static v4sf
add_ten (v4sf a, v4sf b, v4sf c, v4sf d, v4sf e, v4sf f, v4sf g, v4sf h,
         float spacer, v4sf i, v4sf j)
{
  CHECK (spacer == 0.5F);
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i
         + 10 * j;
}

static void
vectors_fill_their_registers (void)
{
  ffi_type *v = V4SF;
  void *args[11] = { [8] = &(float){ 0.5F } };
  for (int i = 0; i < 10; i++)
    args[i + (i >= 8)] = guarded (&(v4sf){ 1, 2, 3, (float)i + 1 }, 16);
  v4sf *result = guarded (NULL, 16);
  CALL (UNPREPARED_PLAN (v, v, v, v, v, v, v, v, v, FLOAT, v, v), add_ten,
        result, args);
  CHECK (same_bytes (result, &(v4sf){ 55, 110, 165, 385 }, 16));
}

static v2sf
take_small (v4qi bytes, long after, v2sf pair)
{
  CHECK (bytes[0] == 1 && bytes[3] == -4 && after == 5);
  return pair;
}

static void
small_vectors (void)
{
  v2sf *result = guarded (NULL, 8);
  CALL (UNPREPARED_PLAN (V2SF, V4QI, LONG, V2SF), take_small, result,
        ARGS (guarded (&(v4qi){ 1, 2, 3, -4 }, 4), &(long){ 5 },
              guarded (&(v2sf){ 6, 7 }, 8)));
  CHECK ((*result)[0] == 6 && (*result)[1] == 7);

  /* From a general register; clang disagrees on AArch64.  */
  v4qi *bytes = guarded (NULL, 4);
  CALL (UNPREPARED_PLAN (V4QI, INT), abs, bytes, ARGS (&(int){ 0x04030201 }));
  CHECK ((*bytes)[0] == 1 && (*bytes)[3] == 4);
}

RECORD (boxed128, __int128_t a;);
RECORD (boxed_vector, v4sf a;);
RECORD (two_vectors, v4sf a; v4si b;);
RECORD (two_halves, v2sf a; v2sf b;);
RECORD (half_and_long, v2sf a; long b;);

ROUND_TRIP (struct_of_int128, boxed128, PRESET (boxed128, S128), a,
            HUGE_NUMBER)
ROUND_TRIP (struct_of_one_vector, boxed_vector, PRESET (boxed_vector, V4SF), a,
            { 1, 2, 3, 4 })
ROUND_TRIP (struct_of_unlike_vectors, two_vectors,
            PRESET (two_vectors, V4SF, V4SI), b, { 1, 2, 3, 4 },
            { 5, 6, 7, 8 })
ROUND_TRIP (struct_of_short_vectors, two_halves,
            PRESET (two_halves, V2SF, V2SF), b, { 1, 2 }, { 3, 4 })
ROUND_TRIP (struct_of_vector_and_long, half_and_long,
            PRESET (half_and_long, V2SF, LONG), b, { 1, 2 }, 3)

int
main (void)
{
  RUN_BOTH (int128_in_registers);
  RUN_BOTH (int128_is_never_split);
  RUN_BOTH (vectors_fill_their_registers);
  RUN_BOTH (small_vectors);
  RUN_BOTH (struct_of_int128);
  RUN_BOTH (struct_of_one_vector);
  RUN_BOTH (struct_of_unlike_vectors);
  RUN_BOTH (struct_of_short_vectors);
  RUN_BOTH (struct_of_vector_and_long);
  return check_status ();
}
#else
int
main (void)
{
  skip ("no back end, and libffi may not know these types");
}
#endif
