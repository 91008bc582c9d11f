/* ROUND_TRIP defines a case that sends one aggregate to a compiled function
   and back, and from compiled code to a closure and back.  Scalars around it
   show whether it took the right number of registers.  */

#ifndef ROUND_TRIP_H
#define ROUND_TRIP_H

#include "signature.h"

/* C_TYPE, described by TYPE, has the members `a' and LAST, which are compared.
   The other arguments initialize it.  */
#define ROUND_TRIP(name, c_type, type, last, ...)                             \
  static c_type echo_##name (long before, c_type value, long after,           \
                             double real)                                     \
  {                                                                           \
    CHECK (before == 1 && after == 2 && real == 3);                           \
    return value;                                                             \
  }                                                                           \
  static void name (void)                                                     \
  {                                                                           \
    static const c_type value = { __VA_ARGS__ };                              \
    c_type *result = guarded (NULL, sizeof value);                            \
    ffi_call_plan *plan = round_trip_call (type, FFI_FN (echo_##name),        \
                                           result, &value, sizeof value);     \
    for (int trip = 0; trip < 2; trip++)                                      \
      {                                                                       \
        CHECK (SAME_BITS (result->a, value.a));                               \
        CHECK (SAME_BITS (result->last, value.last));                         \
        *result = CLOSURE (echo_##name, plan, round_trip_handler,             \
                           NULL) (1, value, 2, 3);                            \
      }                                                                       \
  }

#define SAME_BITS(x, y) same_bytes (&(x), &(y), sizeof (x))

static inline int
same_bytes (const void *a, const void *b, size_t size)
{
  return memcmp (a, b, size) == 0;
}

static inline ffi_call_plan *
round_trip_call (ffi_type *type, void (*echo) (void), void *result,
                 const void *value, size_t size)
{
  /* A type that is laid out already may be new to libffi.  */
  ffi_call_plan *plan = NATIVE && type->size
                            ? UNPREPARED_PLAN (type, LONG, type, LONG, DOUBLE)
                            : PLAN (type, LONG, type, LONG, DOUBLE);
  CHECK_EQ (falls_back (plan), !NATIVE);
  /* libffi reads whole words.  */
  void *copy = memcpy (guarded (NULL, NATIVE ? size : size + 16), value, size);
  CALL (plan, echo, result,
        ARGS (&(long){ 1 }, copy, &(long){ 2 }, &(double){ 3 }));
  return plan;
}

static inline void
round_trip_handler (ffi_cif *cif, void *rvalue, void **avalue, void *unused)
{
  (void)unused;
  CHECK (*(long *)avalue[0] == 1 && *(long *)avalue[2] == 2);
  CHECK (*(double *)avalue[3] == 3);
  CHECK (!NATIVE || is_aligned (avalue[1], cif->rtype->alignment));
  memmove (rvalue, avalue[1], cif->rtype->size);
}

#endif
