/* The promises and errors of ffi_call_plan_type_alloc.  */

#include "signature.h"

#define REFUSED(error, size, alignment, ...)                                  \
  CHECK_EQ (refusal (size, alignment, MEMBERS (__VA_ARGS__),                  \
                     COUNT_OF (MEMBERS (__VA_ARGS__))),                       \
            error)

static int
refusal (size_t size, size_t alignment, const ffi_call_plan_member *members,
         size_t count)
{
  errno = 0;
  return ffi_call_plan_type_alloc (size, alignment, members, count) ? 0
                                                                    : errno;
}

static void
impossible_size_or_alignment (void)
{
  REFUSED (EINVAL, 4, 0, { INT, 0, 1 });
  REFUSED (EINVAL, 12, 3, { INT, 0, 1 });
  REFUSED (EINVAL, 6, 4, { INT, 0, 1 });
  REFUSED (EINVAL, SIZE_MAX, 1, { U8, 0, 1 });
  /* An ffi_type cannot hold it.  */
  REFUSED (EINVAL, 1 << 16, 1 << 16, { INT, 0, 1 });
}

static void
impossible_members (void)
{
  CHECK_EQ (refusal (4, 4, NULL, 1), EINVAL);
  REFUSED (EINVAL, 4, 4, { NULL, 0, 1 });
  REFUSED (EINVAL, 4, 4, { VOID, 0, 1 });
  REFUSED (EINVAL, 8, 4, { INT, 0, 1 }, { NULL, 4, 1 });
  REFUSED (EINVAL, 4, 4, { &(ffi_type){ 0, 0, FFI_TYPE_STRUCT, NULL }, 0, 1 });
}

static void
members_beyond_the_end (void)
{
  REFUSED (EINVAL, 4, 4, { S64, 0, 1 });
  REFUSED (EINVAL, 8, 4, { INT, 5, 1 });
  REFUSED (EINVAL, 8, 4, { INT, 0, 3 });
  REFUSED (EINVAL, 8, 4, { INT, 9, 0 });
  REFUSED (EINVAL, 4, 4, { STRUCT (INT, INT), 0, 1 });
  /* Each of these wraps around.  */
  REFUSED (EINVAL, 8, 4, { INT, SIZE_MAX - 3, 2 });
  REFUSED (EINVAL, 8, 4, { INT, 0, SIZE_MAX / 4 + 2 });
  REFUSED (EINVAL, 8, 4, { U8, 4, SIZE_MAX });
}

/* Rather than a call that may be wrong.  */
static void
unknown_passing_is_refused (void)
{
#ifndef _WIN64 /* where the size says all */
  REFUSED (ENOTSUP, 8, 8, { &(ffi_type){ 8, 8, 99, NULL }, 0, 1 },
           { U8, 0, 1 });
#endif
  REFUSED (NATIVE ? 0 : ENOTSUP, 4, 4, { FLOAT, 0, 1 }, { INT, 0, 1 });
}

RECORD (point, int x; int y;);

static long
add_up (point value)
{
  return value.x + value.y;
}

static void
is_a_struct_to_libffi (void)
{
  ffi_type *type = LAYOUT (point, { INT, 0, 2 });
  CHECK (type->type == FFI_TYPE_STRUCT && type->size == sizeof (point)
         && type->alignment == _Alignof(point));

  size_t offsets[2];
  CHECK_EQ (
      ffi_get_struct_offsets (FFI_DEFAULT_ABI, STRUCT (S8, type), offsets),
      FFI_OK);
  CHECK_EQ (offsets[1], _Alignof(point));

  ffi_cif cif;
  ffi_sarg result;
  checked_plan (&cif, LONG, 1, &type);
  CHECK_EQ (type->size, sizeof (point));
  ffi_call (&cif, FFI_FN (add_up), &result, ARGS (&(point){ 40, 2 }));
  CHECK_EQ (result, 42);
}

static void
members_need_not_outlive_it (void)
{
  ffi_call_plan_member *members
      = guarded (MEMBERS ({ INT, 0, 1 }, { INT, 4, 1 }), 2 * sizeof *members);
  ffi_type *type = checked_type (sizeof (point), _Alignof(point), members, 2);
#ifdef _WIN32
  memset (members, 0xff, 2 * sizeof *members);
#else
  size_t page = (size_t)getpagesize ();
  CHECK (mprotect ((char *)(members + 2) - page, page, PROT_NONE) == 0);
#endif

  ffi_sarg result;
  ffi_call_plan *plan = PLAN (LONG, type);
  CALL (plan, add_up, &result, ARGS (&(point){ 40, 2 }));
  CHECK_EQ (result, 42);
  ffi_call_plan_free (plan);
  ffi_call_plan_type_free (type);
  ffi_call_plan_type_free (NULL);
}

/* Neither a long array nor a union that doubles at each level is expanded.  */
static void
cost_follows_the_members (void)
{
#ifndef _WIN32
  alarm (20);
#endif
  const size_t huge = (size_t)1 << 30;
  CHECK_EQ (checked_type (huge, 1, MEMBERS ({ U8, 0, huge }), 1)->size, huge);

  ffi_type *type = INT;
  for (int depth = 0; depth < 10000; depth++)
    type = LAYOUT (int, { type, 0, 1 }, { type, 0, 1 });
  ffi_sarg result;
  CALL (PLAN (INT, type), abs, &result, ARGS (&(int){ -5 }));
  CHECK_EQ (result, 5);
}

/* GNU C has empty structs.  libffi walks whatever it is given.  */
static void
empty_layout_in_a_plain_struct (void)
{
  ffi_type *empty = checked_type (0, 1, NULL, 0);
  ffi_sarg result;
  CALL (PLAN (INT, PRESET (int, empty, INT)), abs, &result,
        ARGS ((int[2]){ -5 }));
  CHECK_EQ (result, 5);
}

typedef union
{
  float real;
  int whole;
} number;

static double
beside_unknown (number value, int unknown, double real)
{
  return value.whole + unknown + real;
}

/* Another argument may force the plan to fall back.  */
static void
survives_a_fallback (void)
{
  ffi_type *type = LAYOUT (number, { FLOAT, 0, 1 }, { INT, 0, 1 });
  ffi_call_plan *plan = PLAN (DOUBLE, type, UNKNOWN_WORD (int), DOUBLE);
  CHECK (falls_back (plan));
  double result;
  CALL (
      plan, beside_unknown, &result,
      ARGS ((number[2]){ { .whole = 1 } }, (int[2]){ 20 }, &(double){ 300 }));
  CHECK (result == 321);
}

typedef struct __attribute__ ((packed))
{
  unsigned char tag;
  unsigned value;
} packed_pair;

static unsigned
packed_sum (packed_pair pair, unsigned more)
{
  return pair.tag + pair.value + more;
}

/* ffi_call takes such a member for an aligned one.  */
static void
member_with_lowered_alignment (void)
{
  ffi_type lowered = ffi_type_uint32;
  lowered.alignment = 1;
  const ffi_call_plan_member members[]
      = { { &ffi_type_uint8, 0, 1 }, { &lowered, 1, 1 } };
  ffi_type *type = checked_type (5, 1, members, 2);
  ffi_arg result;
  CALL (PLAN (&ffi_type_uint, type, &ffi_type_uint), packed_sum, &result,
        ARGS ((packed_pair[1]){ { 1, 20 } }, &(unsigned){ 300 }));
  CHECK_EQ (result, 321);
}

static void
echo_bytes (ffi_cif *cif, void *rvalue, void **avalue, void *unused)
{
  (void)unused;
  memcpy (rvalue, avalue[0], cif->rtype->size);
}

static void
check_echo (ffi_type *type)
{
  static const char bytes[] = "0123456789abcdef";
  ffi_call_plan *plan = PLAN (type, type);
  void *result = guarded (NULL, type->size);
  CALL (plan, checked_closure (plan, echo_bytes, NULL), result,
        ARGS (guarded (bytes, type->size)));
  CHECK (!memcmp (result, bytes, type->size));
}

/* No C type is laid out like these, but every byte must still arrive.  */
static void
members_that_overlap_in_part (void)
{
  check_echo (checked_type (
      16, 16,
      MEMBERS ({ &ffi_type_longdouble, 0, 1 }, { &ffi_type_uint8, 8, 8 }), 2));
  check_echo (
      checked_type (6, 2, MEMBERS ({ FLOAT, 0, 1 }, { FLOAT, 2, 1 }), 2));
}

static void
empty_layout_survives_libffi (void)
{
  ffi_type *empty = checked_type (0, 1, NULL, 0);
  ffi_cif cif;
  CHECK (ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 0, empty, NULL) != FFI_OK);
  checked_type (4, 4, MEMBERS ({ FLOAT, 0, 1 }, { empty, 4, 1 }), 2);
}

typedef struct
{
  float x, y;
  struct
  {
    struct
    {
    } inner;
  } outer;
} floats_and_nothing;

static double
subtract_floats (floats_and_nothing value)
{
  return value.x - value.y;
}

static void
nested_empty_structs (void)
{
  skip_if_fallback ();
  ffi_type inner = { 0, 1, FFI_TYPE_STRUCT, (ffi_type *[]){ NULL } };
  ffi_type outer = { 0, 1, FFI_TYPE_STRUCT, TYPES (&inner) };
  double result;
  CALL (PLAN (DOUBLE, PRESET (floats_and_nothing, FLOAT, FLOAT, &outer)),
        subtract_floats, &result, ARGS ((float[]){ 5, 2 }));
  CHECK (result == 3);
}

int
main (void)
{
  RUN (impossible_size_or_alignment);
  RUN (impossible_members);
  RUN (members_beyond_the_end);
  RUN (unknown_passing_is_refused);
  RUN (is_a_struct_to_libffi);
  RUN (members_need_not_outlive_it);
  RUN (cost_follows_the_members);
  RUN (empty_layout_in_a_plain_struct);
  RUN (survives_a_fallback);
  RUN (members_that_overlap_in_part);
  RUN (empty_layout_survives_libffi);
  RUN (nested_empty_structs);
  RUN (member_with_lowered_alignment);
  return check_status ();
}
