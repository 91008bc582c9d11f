/* Makes one trip over a crossing and checks what arrived and came back.  */

#include "crossing.h"

#include <complex.h>
#include <string.h>

static _Thread_local struct trip *current_trip;

/* Bytes from 0x80 to 0xbf make negative integers and no NaN.  Long doubles
   get small numbers, since valgrind rounds them to double.  */
static void
make_value (const ffi_type *type, unsigned seed, unsigned char *value)
{
  for (size_t i = 0; i < type->size; i++)
    value[i] = 0x80 | ((seed + 7 * i) & 0x3f);
  if (type == &ffi_type_longdouble)
    *(long double *)value = seed;
  else if (HAS_COMPLEX_TYPES && type == &ffi_type_complex_longdouble)
    *(long double complex *)value = seed + 0.5 * I;
}

static bool
same_value (const ffi_type *type, const void *a, const void *b)
{
  if (type == &ffi_type_longdouble)
    return *(const long double *)a == *(const long double *)b;
  if (HAS_COMPLEX_TYPES && type == &ffi_type_complex_longdouble)
    return *(const long double complex *)a == *(const long double complex *)b;
  return memcmp (a, b, type->size) == 0;
}

static void *
place_value (const ffi_type *type, unsigned seed, unsigned char **next)
{
  unsigned char *value = *next;
  make_value (type, seed, value);
  *next += (type->size + 63) / 64 * 64;
  return value;
}

void
trip_prepare (struct trip *trip, const struct crossing *crossing,
              void (*visit) (void *), void *data)
{
  /* Values differ from trip to trip and from thread to thread.  */
  static unsigned trips;
  unsigned seed = __atomic_fetch_add (&trips, 1, __ATOMIC_RELAXED);

  const ffi_cif *cif = crossing->cif;
  unsigned char *next = trip->values;
  trip->crossing = crossing;
  trip->visit = visit;
  trip->data = data;
  trip->right_arrivals = 0;
  for (unsigned i = 0; i < cif->nargs; i++)
    trip->avalue[i] = place_value (cif->arg_types[i], seed++, &next);
  trip->expected_result = place_value (cif->rtype, seed++, &next);
  trip->result = place_value (cif->rtype, seed, &next);
}

/* Visits first, so that what the visit disturbs is noticed.  */
void
arrive (void *rvalue, void **avalue)
{
  struct trip *trip = current_trip;
  if (trip->visit)
    trip->visit (trip->data);

  const ffi_cif *cif = trip->crossing->cif;
  bool right = true;
  for (unsigned i = 0; i < cif->nargs; i++)
    right &= same_value (cif->arg_types[i], avalue[i], trip->avalue[i]);
  trip->right_arrivals += right;
  if (cif->rtype != &ffi_type_void)
    memcpy (rvalue, trip->expected_result, cif->rtype->size);
}

/* Where a result lies in libffi's buffer, which widens narrow integers.  */
static void *
result_in (const ffi_type *type, void *rvalue)
{
  bool is_widened = type->type >= FFI_TYPE_UINT8
                    && type->type <= FFI_TYPE_SINT32
                    && type->size < sizeof (ffi_arg);
  return is_widened ? LOW_BYTES ((ffi_arg *)rvalue, type->size) : rvalue;
}

void
trip_handler (ffi_cif *cif, void *rvalue, void **avalue, void *unused)
{
  (void)unused;
  arrive (result_in (cif->rtype, rvalue), avalue);
  NO_TAIL_CALL ();
}

DIRECT_CALLER static void
call_inline (const struct crossing *crossing, void *rvalue, void **avalue)
{
  ffi_call_plan_invoke (crossing->plan, crossing->target, rvalue, avalue);
  NO_TAIL_CALL ();
}

DIRECT_CALLER static void
call_exported (const struct crossing *crossing, void *rvalue, void **avalue)
{
  __typeof__ (ffi_call_plan_invoke) *volatile invoke = ffi_call_plan_invoke;
  invoke (crossing->plan, crossing->target, rvalue, avalue);
  NO_TAIL_CALL ();
}

void
trip_run (void *opaque)
{
  struct trip *trip = opaque;
  const struct crossing *crossing = trip->crossing;
  struct trip *outer_trip = current_trip;
  current_trip = trip;
  if (crossing->route == ROUTE_CLOSURE)
    crossing->call_closure (crossing->target, trip->result, trip->avalue);
  else if (crossing->route == ROUTE_EXPORTED)
    call_exported (crossing, trip->result, trip->avalue);
  else
    call_inline (crossing,
                 crossing->route == ROUTE_DISCARD ? NULL : trip->result,
                 trip->avalue);
  current_trip = outer_trip;
}

bool
trip_was_right (const struct trip *trip)
{
  const ffi_type *type = trip->crossing->cif->rtype;
  const void *result = trip->crossing->route == ROUTE_CLOSURE
                           ? trip->result
                           : result_in (type, trip->result);
  return trip->right_arrivals == 1
         && (type == &ffi_type_void || trip->crossing->route == ROUTE_DISCARD
             || same_value (type, result, trip->expected_result));
}

bool
cross (const struct crossing *crossing, void (*visit) (void *), void *data)
{
  struct trip trip;
  trip_prepare (&trip, crossing, visit, data);
  trip_run (&trip);
  return trip_was_right (&trip);
}

void
expect_right (const struct crossing *crossing)
{
  EXPECT (cross (crossing, NULL, NULL));
}

bool
is_direct_caller (uintptr_t address)
{
  extern const char __start_direct_callers[], __stop_direct_callers[];
  return address > (uintptr_t)__start_direct_callers
         && address <= (uintptr_t)__stop_direct_callers;
}
