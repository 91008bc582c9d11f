/* A plug-in that holds a copy of the library.  */

#include "adders.h"

static struct adder last;
static ffi_call_plan *interned;

/* Goes past the first table, and frees nothing.  */
void
fill_plug_in (void)
{
  interned = ffi_call_plan_intern (FFI_DEFAULT_ABI, 1, LONG, TYPES (LONG));
  CHECK (interned != NULL);
  for (long i = 0; i < 10000; i++)
    last = new_adder (interned, 5);
}

void
use_plug_in (void)
{
  long argument = 7, result = 0;
  ffi_call_plan_invoke (interned, FFI_FN (last.add), &result,
                        ARGS (&argument));
  CHECK_EQ (result, 12);
}

static void
use_if_filled (void)
{
  if (interned)
    use_plug_in ();
}

__attribute__ ((constructor)) static void
start_plug_in (void)
{
  CHECK_EQ (atexit (use_if_filled), 0);
#ifdef FILL_AT_LOAD
  fill_plug_in ();
#endif
}

__attribute__ ((destructor)) static void
end_plug_in (void)
{
  use_if_filled ();
}
