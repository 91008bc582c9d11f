/* The tables hold far more than real use, and then fail cleanly.  */

#include "interned.h"

#define MIB ((long)1 << 20)

/* The largest so far, in bytes.  */
static long
resident_size (void)
{
  struct rusage usage;
  CHECK_EQ (getrusage (RUSAGE_SELF, &usage), 0);
#ifdef __APPLE__
  return usage.ru_maxrss;
#else
  return usage.ru_maxrss * 1024;
#endif
}

static void
repeats_take_no_memory (void)
{
  long before = 0;
  for (unsigned long turn = 0; turn < 200000; turn++)
    {
      if (turn == 1000)
        before = resident_size ();
      CHECK (intern_numbered (turn % 100) != NULL);
      call_numbered (turn % 100);
    }
  CHECK (resident_size () - before < MIB);
}

/* A large one, for each NUMBER another.  */
static ffi_call_plan *
intern_large (size_t number)
{
  static ffi_type *elements[50000];
  for (size_t i = 0; i + 1 < COUNT_OF (elements); i++)
    elements[i] = PTR;
  return INTERN (VOID, (&(ffi_type){ 8 * (COUNT_OF (elements) + number), 8,
                                     FFI_TYPE_STRUCT, elements }));
}

static void
interning_stops_at_its_limit (void)
{
  long before = resident_size ();
  ffi_call_plan *first = intern_numbered (0);
  unsigned long number = 0;
  for (; number < 100000; number++)
    CHECK (intern_numbered (number) != NULL);
  CHECK (resident_size () - before < 64 * MIB);

  for (size_t large = 0; intern_large (large); large++)
    CHECK (large < 1000);
  CHECK_EQ (errno, ENOMEM);
  for (; intern_numbered (number); number++)
    CHECK (number < 200000);
  CHECK_REFUSED (intern_numbered (number), ENOMEM);
  CHECK (resident_size () - before < 270 * MIB);

  CHECK (intern_numbered (0) == first);
  CHECK (intern_large (0) != NULL);
  call_numbered (number);
}

static void
one_shot_calls_go_on_past_theirs (void)
{
  long before = resident_size ();
  for (unsigned long number = 0; number < 400000; number++)
    call_numbered (number);
  CHECK (resident_size () - before < 36 * MIB);
  call_numbered (0);
  CHECK (intern_numbered (0) != NULL);
}

int
main (void)
{
  RUN (repeats_take_no_memory);
  RUN (interning_stops_at_its_limit);
  RUN (one_shot_calls_go_on_past_theirs);
  return check_status ();
}
