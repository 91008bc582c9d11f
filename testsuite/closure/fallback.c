/* What the fallback hides of libffi's faults, on every port.  */

#include "round-trip.h"

#define UNKNOWN UNKNOWN_WORD (long)

static void
store_own_width (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)avalue;
  memset (rvalue, 0x5a, sizeof (ffi_arg));
  memcpy (rvalue, user_data, cif->rtype->size);
}

static void
store_an_ffi_arg (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif, (void)avalue;
  *(ffi_arg *)rvalue = *(ffi_arg *)user_data;
}

#define NARROW_INTEGERS(X)                                                    \
  X (int8_t, S8, -7)                                                          \
  X (uint8_t, U8, 249)                                                        \
  X (int16_t, S16, -30000)                                                    \
  X (uint16_t, U16, 60000)                                                    \
  X (int32_t, INT, -2000000000)                                               \
  X (uint32_t, U32, 4000000000U)

static void
handler_stores_only_the_integer (void)
{
  if (IS_BIG_ENDIAN)
    skip ("in this byte order a handler must store an ffi_arg");
#define STORE_NARROW(c_type, type, value)                                     \
  CHECK_EQ (CLOSURE (c_type (long), PLAN (type, UNKNOWN), store_own_width,    \
                     &(c_type){ value }) (0),                                 \
            value);
  NARROW_INTEGERS (STORE_NARROW)
}

static void
results_are_extended_by_type (void)
{
  long zero = 0;
#define EXTEND(c_type, type, value)                                           \
  {                                                                           \
    ffi_arg wide = (ffi_arg)(value), result = 1;                              \
    ffi_call_plan *plan = PLAN (type, UNKNOWN);                               \
    c_type (*fn) (long)                                                       \
        = CLOSURE (c_type (long), plan, store_an_ffi_arg, &wide);             \
    CHECK (falls_back (plan));                                                \
    CHECK_EQ (fn (0), value);                                                 \
    CALL (plan, fn, &result, ARGS (&zero));                                   \
    CHECK_EQ (result, wide);                                                  \
    result = 1;                                                               \
    CALL (PLAN (type, LONG), fn, &result, ARGS (&zero));                      \
    CHECK_EQ (result, wide);                                                  \
  }
  NARROW_INTEGERS (EXTEND)
}

static void
take_a_long (long unused)
{
  (void)unused;
}

static void
void_writes_nothing (void)
{
  ffi_call_plan *plans[] = { PLAN (VOID, LONG), PLAN (VOID, UNKNOWN) };
  for (size_t i = 0; i < COUNT_OF (plans); i++)
    CALL (plans[i], take_a_long, guarded (NULL, 0), ARGS (&(long){ 1 }));
}

/* Some ports have one code for double and long double.  */
RECORD (two_doubles, double a; double b;);

static ffi_type *
layout_of_two_doubles (void)
{
  ffi_type *type = ffi_call_plan_type_alloc (
      sizeof (two_doubles), _Alignof(two_doubles),
      MEMBERS ({ DOUBLE, 0, 1 }, { DOUBLE, sizeof (double), 1 }), 2);
  CHECK (type != NULL);
  return type;
}

ROUND_TRIP (two_doubles_are_passed, two_doubles, layout_of_two_doubles (), b,
            1.5, 2.5)

int
main (void)
{
  RUN (handler_stores_only_the_integer);
  RUN_BOTH (results_are_extended_by_type);
  RUN_BOTH (void_writes_nothing);
  RUN (two_doubles_are_passed);
  return check_status ();
}
