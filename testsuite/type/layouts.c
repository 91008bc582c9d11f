/* Types from ffi_call_plan_type_alloc travel as the compiler's do.  */

#include "round-trip.h"

#define UNION(name, members)                                                  \
  typedef union                                                               \
  {                                                                           \
    members                                                                   \
  } name
#define PACKED(name, members)                                                 \
  typedef struct __attribute__ ((packed))                                     \
  {                                                                           \
    members                                                                   \
  } name

RECORD (ordinary, int a; float b[2];);
RECORD (large, char a; double b[40];);
#define ORDINARY LAYOUT (ordinary, { INT, 0, 1 }, { FLOAT, 4, 2 })

ROUND_TRIP (plain_struct, ordinary, ORDINARY, b, 4, { 5, 6 })
ROUND_TRIP (large_struct, large,
            LAYOUT (large, { S8, 0, 1 }, { DOUBLE, offsetof (large, b), 40 }),
            b, 4, { [39] = 5 })
ROUND_TRIP (members_in_any_order, ordinary,
            LAYOUT (ordinary, { FLOAT, 8, 1 }, { INT, 0, 1 }, { FLOAT, 4, 1 }),
            b, 4, { 5, 6 })

UNION (int_or_float, float a; int b;);
UNION (float_or_double, float a; double b;);
UNION (two_or_three, float a[2]; float b[3];);
UNION (half_integer, double a[2]; int b;);
UNION (long_double_or_bytes, long double b; char a[16];);
UNION (long_double_or_double, double a; long double b;);
UNION (large_union, long a[5]; double b;);
#define INT_OR_FLOAT LAYOUT (int_or_float, { FLOAT, 0, 1 }, { INT, 0, 1 })

ROUND_TRIP (union_of_two_banks, int_or_float, INT_OR_FLOAT, b, 4)
ROUND_TRIP (union_of_unlike_reals, float_or_double,
            LAYOUT (float_or_double, { FLOAT, 0, 1 }, { DOUBLE, 0, 1 }), b,
            .b = 4.1)
ROUND_TRIP (union_of_float_arrays, two_or_three,
            LAYOUT (two_or_three, { FLOAT, 0, 2 }, { FLOAT, 0, 3 }), b,
            .b = { 4, 5, 6 })
ROUND_TRIP (union_split_over_banks, half_integer,
            LAYOUT (half_integer, { DOUBLE, 0, 2 }, { INT, 0, 1 }), b,
            { 4.1, 5.1 })
ROUND_TRIP (union_of_long_double_and_bytes, long_double_or_bytes,
            LAYOUT (long_double_or_bytes, { LONG_DOUBLE, 0, 1 },
                    { S8, 0, 16 }),
            a, .a = "fifteen letters")
ROUND_TRIP (union_of_long_double_and_double, long_double_or_double,
            LAYOUT (long_double_or_double, { DOUBLE, 0, 1 },
                    { LONG_DOUBLE, 0, 1 }),
            a, 4.1)
ROUND_TRIP (union_in_memory, large_union,
            LAYOUT (large_union, { LONG, 0, 5 }, { DOUBLE, 0, 1 }), b,
            { 4, 5, 6, 7, 8 })

/* The bit-fields make a word of floats an integer.  */
RECORD (float_and_bits, float a; unsigned low : 3; unsigned high : 9;
        float b;);
RECORD (bits_in_the_middle, short a; int64_t bits : 40; double b;);

ROUND_TRIP (bit_fields_beside_a_float, float_and_bits,
            LAYOUT (float_and_bits, { FLOAT, 0, 1 }, { U8, 4, 1 },
                    { U8, 4, 2 }, { FLOAT, 8, 1 }),
            b, 4, 5, 6, 7)
ROUND_TRIP (bit_field_in_a_shared_word, bits_in_the_middle,
            LAYOUT (bits_in_the_middle, { S16, 0, 1 }, { U8, 2, 5 },
                    { DOUBLE, 8, 1 }),
            b, 4, 5, 6)

PACKED (misaligned, char a; int b;);
PACKED (in_place, double a; float b;);
PACKED (realigned, char a[3]; misaligned b;);
#define MISALIGNED LAYOUT (misaligned, { S8, 0, 1 }, { INT, 1, 1 })

ROUND_TRIP (packed_off_alignment, misaligned, MISALIGNED, b, 4, 5)
ROUND_TRIP (packed_on_alignment, in_place,
            LAYOUT (in_place, { DOUBLE, 0, 1 }, { FLOAT, 8, 1 }), b, 4, 5)

RECORD (holds_union, float a; int_or_float b;);
RECORD (holds_structs, ordinary a; ordinary b;);
RECORD (pair, float x; float y;);
UNION (holds_pair, pair a; float b;);

ROUND_TRIP (layout_in_a_plain_struct, holds_union,
            STRUCT (FLOAT, INT_OR_FLOAT), b, 4, { 5 })
ROUND_TRIP (layout_in_a_layout, holds_structs,
            LAYOUT (holds_structs, { ORDINARY, 0, 2 }), b, { 4, { 5, 6 } },
            { 7, { 8, 9 } })
/* No cif has laid this struct out yet.  */
ROUND_TRIP (fresh_struct_in_a_layout, holds_pair,
            LAYOUT (holds_pair, { STRUCT (FLOAT, FLOAT), 0, 1 },
                    { FLOAT, 0, 1 }),
            b, { 4, 5 })

/* clang passes these two in memory on x86-64, where the library follows gcc.
 */
#if !defined __clang__ || !defined __x86_64__
RECORD (flexible, float a; float b; int rest[];);

ROUND_TRIP (flexible_array, flexible,
            LAYOUT (flexible, { FLOAT, 0, 2 }, { INT, 8, 0 }), b, 4, 5)
ROUND_TRIP (nesting_restores_alignment, realigned,
            LAYOUT (realigned, { S8, 0, 3 }, { MISALIGNED, 3, 1 }), b,
            { 4, 5, 6 }, { 7, 8 })
#else
static void
flexible_array (void)
{
  skip ("clang disagrees with gcc");
}
#define nesting_restores_alignment flexible_array
#endif

int
main (void)
{
  RUN_BOTH (plain_struct);
  RUN_BOTH (large_struct);
  RUN_BOTH (members_in_any_order);
  RUN_BOTH (union_of_two_banks);
  RUN_BOTH (union_of_unlike_reals);
  RUN_BOTH (union_of_float_arrays);
  RUN_BOTH (union_split_over_banks);
  RUN_BOTH (union_of_long_double_and_bytes);
  RUN_BOTH (union_of_long_double_and_double);
  RUN_BOTH (union_in_memory);
  RUN_BOTH (bit_fields_beside_a_float);
  RUN_BOTH (bit_field_in_a_shared_word);
  RUN_BOTH (packed_off_alignment);
  RUN_BOTH (packed_on_alignment);
  RUN_BOTH (layout_in_a_plain_struct);
  RUN_BOTH (layout_in_a_layout);
  RUN_BOTH (fresh_struct_in_a_layout);
  RUN_BOTH (flexible_array);
  RUN_BOTH (nesting_restores_alignment);
  return check_status ();
}
