/* Descriptors as real bindings build them, and those that must fall back.  */

#include "round-trip.h"

#define BARE(c_type)                                                          \
  (&(ffi_type){ sizeof (c_type), _Alignof(c_type), FFI_TYPE_STRUCT, NULL })
#define NOTHING(align)                                                        \
  (&(ffi_type){ 0, align, FFI_TYPE_STRUCT, (ffi_type *[]){ NULL } })

RECORD (large, long a; char middle[100]; long z;);

ROUND_TRIP (large_with_a_stand_in, large, PRESET (large, PTR), z, 4, "", 5)

/* Its size says all, so the list is not even read.  */
static ffi_type *
unreadable_elements (ffi_type *type)
{
  skip_if_fallback ();
  type->elements = guarded (NULL, 0);
  return type;
}

static ffi_type *
native_only (ffi_type *type)
{
  skip_if_fallback ();
  return type;
}

ROUND_TRIP (large_with_a_float_stand_in, large,
            native_only (PRESET (large, DOUBLE)), z, 4, "", 5)
ROUND_TRIP (large_with_no_elements, large, native_only (BARE (large)), z, 4,
            "", 5)
ROUND_TRIP (large_is_not_walked, large, unreadable_elements (BARE (large)), z,
            4, "", 5)

RECORD (leading_nothing, int none[0]; int a; int b;);
RECORD (middle_nothing, long a; int none[0]; double b;);
RECORD (aligning_nothing, char a; long none[0]; char b;);

ROUND_TRIP (zero_size_first, leading_nothing,
            native_only (PRESET (leading_nothing, NOTHING (4), INT, INT)), b,
            .a = 4, .b = 5)
ROUND_TRIP (zero_size_between, middle_nothing,
            native_only (PRESET (middle_nothing, LONG, NOTHING (4), DOUBLE)),
            b, .a = 4, .b = 5)
ROUND_TRIP (zero_size_aligns, aligning_nothing,
            native_only (PRESET (aligning_nothing, S8, NOTHING (8), S8)), b,
            .a = 4, .b = 5)

typedef union
{
  int a;
  short b;
} small_union;

static int
take_union (small_union value, int after)
{
  return value.a - after;
}

static void
skip_if_size_is_enough (void)
{
#ifdef _WIN64
  skip ("Microsoft x64 goes by a struct's size alone");
#endif
}

/* ctypes lists the members of a union, or bit-fields' whole types, in a row.
 */
static void
overflowing_elements_fall_back (void)
{
  skip_if_size_is_enough ();
  ffi_type *type = PRESET (small_union, INT, S16);
  ffi_call_plan *plan = PLAN (INT, type, INT);
  CHECK (falls_back (plan));
  CHECK (falls_back (PLAN (type)));
  CHECK (falls_back (PLAN (VOID, STRUCT (type, INT))));
  CHECK (falls_back (PLAN (VOID, PRESET (int64_t[2], S8, S64, S8))));

  small_union value[2] = { { 50 } };
  ffi_sarg result;
  CALL (plan, take_union, &result, ARGS (value, &(int){ 8 }));
  CHECK_EQ (result, 42);
}

static void
unknown_layouts_fall_back (void)
{
  skip_if_size_is_enough ();
  ffi_type *unknown = &(ffi_type){ 8, 8, 99, NULL };
  ffi_type *types[] = { unknown, PRESET (int64_t, unknown), BARE (int64_t) };
  for (size_t i = 0; i < COUNT_OF (types); i++)
    {
      ffi_call_plan *as_argument
          = ffi_call_plan_alloc (new_cif (TYPES (VOID, INT, types[i])));
      ffi_call_plan *as_result
          = ffi_call_plan_alloc (new_cif (TYPES (types[i])));
      CHECK (as_argument && falls_back (as_argument));
      CHECK (as_result && falls_back (as_result));
    }
}

/* The fallback must hide that libffi 3.4.3 to 3.6 change avalue.  */
static long
take_large (small_union first, large value)
{
  return first.a + value.z;
}

static void
fallback_leaves_avalue (void)
{
  small_union first[2] = { { 1 } };
  large value = { .z = 2 };
  void *args[] = { first, &value };
  ffi_call_plan *plan
      = PLAN (LONG, UNKNOWN_WORD (small_union), PRESET (large, LONG));
  ffi_sarg result;
  CHECK (falls_back (plan));
  CALL (plan, take_large, &result, args);
  CHECK (result == 3 && args[0] == first && args[1] == &value);
}

static void
other_abis_fall_back (void)
{
#if defined __aarch64__ && !defined __APPLE__
  CHECK (falls_back (plan_for (FFI_WIN64, TYPES (PTR, PTR))));
#else
  skip ("libffi has no ABI here that plans lack");
#endif
}

int
main (void)
{
  RUN_BOTH (large_with_a_stand_in);
  RUN_BOTH (large_with_a_float_stand_in);
  RUN_BOTH (large_with_no_elements);
  RUN_BOTH (large_is_not_walked);
  RUN_BOTH (zero_size_first);
  RUN_BOTH (zero_size_between);
  RUN_BOTH (zero_size_aligns);
  RUN_BOTH (overflowing_elements_fall_back);
  RUN (unknown_layouts_fall_back);
  RUN_BOTH (fallback_leaves_avalue);
  RUN_BOTH (other_abis_fall_back);
  return check_status ();
}
