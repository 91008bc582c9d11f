/* Structs that are aligned more, or less, than their members ask.  */

#include "round-trip.h"

/* The compiler must neither trust nor repair an alignment under test, so
   these see the raw addresses.  */
void note_result_address (void) __asm__("note_result_address");
void *first_memory_argument (void) __asm__("first_memory_argument");

/* The first keeps the address in the place that its argument names.  */
#if defined _WIN64 && NATIVE
#define NOTE_RESULT_ADDRESS "mov %rcx, (%rdx); mov %rcx, %rax\n"
#define FIRST_MEMORY_ARGUMENT "mov %rcx, %rax\n"
#elif defined __x86_64__ && NATIVE
#define NOTE_RESULT_ADDRESS "endbr64; mov %rdi, (%rsi); mov %rdi, %rax\n"
#define FIRST_MEMORY_ARGUMENT "endbr64; lea 8(%rsp), %rax\n"
#elif NATIVE
#define NOTE_RESULT_ADDRESS "hint 34\n str x8, [x0]\n"
#define FIRST_MEMORY_ARGUMENT "hint 34\n"
#endif

#if NATIVE
__asm__(".text\n .p2align 2\n"
        ".globl note_result_address, first_memory_argument\n"
        "note_result_address:\n" NOTE_RESULT_ADDRESS "ret\n"
        "first_memory_argument:\n" FIRST_MEMORY_ARGUMENT "ret\n");

static void
raw_addresses (void)
{
  static _Alignas(256) char value[256];
  for (unsigned short align = 32; align <= 256; align *= 2)
    {
      ffi_type *type
          = &(ffi_type){ align, align, FFI_TYPE_STRUCT, TYPES (S64) };
      void *address;
      CALL (PLAN (PTR, type, type), first_memory_argument, &address,
            ARGS (value, value));
      CHECK (address != value && is_aligned (address, align));

      void *result_address = NULL;
      void **place = &result_address;
      CALL (PLAN (type, PTR), note_result_address, NULL, ARGS (&place));
      CHECK (result_address && is_aligned (result_address, align));
      result_address = NULL;
      CALL (PLAN (type, PTR, LONG_DOUBLE, type), note_result_address, NULL,
            ARGS (&place, value, value));
      CHECK (result_address && is_aligned (result_address, align));
    }
}

static void
aligned_at_every_depth (void)
{
  at_every_depth (raw_addresses);
}

RECORD (by32, _Alignas(32) long a;);
RECORD (by64, _Alignas(64) long a; long b;);
RECORD (odd, long a[3];);

static by64
take_spaced (odd a, by32 b, odd c, by64 d, long double e)
{
  CHECK (a.a[2] == 1 && b.a == 2 && c.a[2] == 1 && e == 5);
  return d;
}

static void
spaced_values (void)
{
  ffi_type *three = STRUCT (LONG, LONG, LONG);
  ffi_type *wide = STRUCT (ALIGNED (LONG, 64), LONG);
  odd filler = { { 0, 0, 1 } };
  by64 result;
  CALL (PLAN (wide, three, PRESET (by32, LONG), three, wide, LONG_DOUBLE),
        take_spaced, &result,
        ARGS (&filler, &(by32){ 2 }, &filler, &(by64){ 3, 4 },
              &(long double){ 5 }));
  CHECK (result.a == 3 && result.b == 4);
}

static void
gaps_between_arguments (void)
{
  at_every_depth (spaced_values);
}

/* On AArch64 the first starts at x1, the next at x2.  */
typedef struct __attribute__ ((aligned (16)))
{
  long a, b;
} whole16;
RECORD (member16, _Alignas(16) long a; long b;);
RECORD (half_empty, _Alignas(16) long a;);
RECORD (padded_double, _Alignas(16) double a;);
RECORD (padded_float, _Alignas(8) float a;);
RECORD (spaced_floats, float a; _Alignas(8) float b;);

ROUND_TRIP (aligned_as_a_whole, whole16, PRESET (whole16, LONG, LONG), b, 4, 5)
ROUND_TRIP (aligned_member, member16, STRUCT (ALIGNED (LONG, 16), LONG), b, 4,
            5)
ROUND_TRIP (padding_word, half_empty, STRUCT (ALIGNED (LONG, 16)), a, 4)
ROUND_TRIP (double_and_padding, padded_double, STRUCT (ALIGNED (DOUBLE, 16)),
            a, 4)
ROUND_TRIP (float_and_padding, padded_float, STRUCT (ALIGNED (FLOAT, 8)), a, 4)
ROUND_TRIP (padding_between_floats, spaced_floats,
            STRUCT (FLOAT, ALIGNED (FLOAT, 8)), b, 4, 5)

/* On x86-64 a member off its natural alignment sends the struct to memory.  */
#define PACKED(name, first, second, second_type)                              \
  typedef struct __attribute__ ((packed))                                     \
  {                                                                           \
    first a;                                                                  \
    second b;                                                                 \
  } name##_t;                                                                 \
  ROUND_TRIP (name, name##_t,                                                 \
              STRUCT (ALIGNED (sizeof (first) == 1 ? U8 : INT, 1),            \
                      ALIGNED (second_type, 1)),                              \
              b, 4, 5)

PACKED (packed_short, char, short, S16)
PACKED (packed_int, char, int, INT)
PACKED (packed_float, char, float, FLOAT)
PACKED (packed_long, int, long, LONG)
PACKED (packed_double, int, double, DOUBLE)
PACKED (packed_but_in_place, int, float, FLOAT)
PACKED (packed_with_a_short_tail, int, char, S8)

#if defined __x86_64__ && !defined _WIN32
#define EIGHT_DOUBLES                                                         \
  double a, double b, double c, double d, double e, double f, double g,       \
      double h

static double
add_spilled (EIGHT_DOUBLES, double odd, float _Complex small,
             double _Complex large, long double wide, double last)
{
  return a + b + c + d + e + f + g + h + odd + __real__ small + __imag__ large
         + (double)wide + last;
}

static void
forward_spilled (ffi_cif *cif, void *rvalue, void **avalue, void *plan)
{
  for (unsigned i = 0; i < cif->nargs; i++)
    CHECK (is_aligned (avalue[i], cif->arg_types[i]->alignment));
  CALL (plan, add_spilled, rvalue, avalue);
}

static void
typedefs_do_not_move_stack_arguments (void)
{
  ffi_call_plan *plan
      = PLAN (DOUBLE, DOUBLE, DOUBLE, DOUBLE, DOUBLE, DOUBLE, DOUBLE, DOUBLE,
              DOUBLE, DOUBLE, ALIGNED (&ffi_type_complex_float, 16),
              ALIGNED (&ffi_type_complex_double, 32),
              ALIGNED (LONG_DOUBLE, 64), DOUBLE);
  CHECK (CLOSURE (add_spilled, plan, forward_spilled,
                  plan) (0, 0, 0, 0, 0, 0, 0, 0, 1, 20,
                         __builtin_complex (0.0, 300.0), 4000, 50000)
         == 54321);
}
#else
static void
typedefs_do_not_move_stack_arguments (void)
{
  skip ("this is a rule of System V AMD64");
}
#endif

int
main (void)
{
  RUN_BOTH (aligned_at_every_depth);
  RUN_BOTH (gaps_between_arguments);
  RUN_BOTH (aligned_as_a_whole);
  RUN_BOTH (aligned_member);
  RUN_BOTH (padding_word);
  RUN_BOTH (double_and_padding);
  RUN_BOTH (float_and_padding);
  RUN_BOTH (padding_between_floats);
  RUN_BOTH (typedefs_do_not_move_stack_arguments);
  RUN_BOTH (packed_short);
  RUN_BOTH (packed_int);
  RUN_BOTH (packed_float);
  RUN_BOTH (packed_long);
  RUN_BOTH (packed_double);
  RUN_BOTH (packed_but_in_place);
  RUN_BOTH (packed_with_a_short_tail);
  return check_status ();
}
#else
int
main (void)
{
  skip_if_fallback ();
}
#endif
