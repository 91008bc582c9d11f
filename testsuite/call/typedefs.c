/* The alignment that a typedef gives a number does not move it to another
   register.  */

#include "signature.h"

#if NATIVE
typedef _Complex int aligned_pair __attribute__ ((aligned (16)));
typedef __int128_t packed_int128 __attribute__ ((aligned (1)));

static int
take_pair (int before, aligned_pair pair, int after)
{
  return before + __real__ pair + __imag__ pair + after;
}

static int
take_int128 (int before, packed_int128 wide, int after)
{
  return before + (int)wide + (int)(wide >> 64) + after;
}

static void
expect_sum (void (*take) (void), ffi_type *type, void *value)
{
  ffi_sarg sum;
  CALL (UNPREPARED_PLAN (INT, INT, type, INT), take, &sum,
        ARGS (&(int){ 1 }, value, &(int){ 4000 }));
  CHECK_EQ (sum, 4321);
}

static void
alignment_is_the_numbers_own (void)
{
  _Alignas(16) int pair[] = { 20, 300 };
  _Alignas(16) int64_t halves[] = { 20, 300 };
  expect_sum (FFI_FN (take_pair),
              &(ffi_type){ 8, 16, FFI_TYPE_COMPLEX, TYPES (INT) }, pair);
  expect_sum (FFI_FN (take_int128), ALIGNED (S128, 1), halves);
}
#endif

int
main (void)
{
  skip_if_fallback ();
#if NATIVE
  RUN_BOTH (alignment_is_the_numbers_own);
#endif
  return check_status ();
}
