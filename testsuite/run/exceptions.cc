// An exception passes through a call and a closure, as it does with libffi.

#include "witness.h"

static void
throw_first (ffi_cif *, void *, void **avalue, void *)
{
  NOTE_CALLER ();
  throw *static_cast<int *> (avalue[0]);
}

int
main ()
{
  binary *code;
  binary_closure (&code, 0)->fun = throw_first;
  try
    {
      call_binary (FFI_FN (code), 42, 0);
    }
  catch (int thrown)
    {
      CHECK_EQ (thrown, 42);
      CHECK (was_planned ());
      return 0;
    }
  return 1;
}
