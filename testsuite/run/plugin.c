/* An extension that uses libffi, from its constructor on.  */

#include "witness.h"

static binary *code;
static ffi_closure *closure;

__attribute__ ((constructor)) static void
make_closure (void)
{
  closure = binary_closure (&code, 100);
}

__attribute__ ((destructor)) static void
free_closure (void)
{
  ffi_closure_free (closure);
}

/* The loader searches the scope of dlsym's caller, and libffi's has this.  */
static void
check_dlsym_sees_libffi (void)
{
  ffi_cif cif;
  void *found, *scope = RTLD_DEFAULT;
  const char *name = "ffi_raw_size";
  ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 2, &ffi_type_pointer,
                (ffi_type *[]){ &ffi_type_pointer, &ffi_type_pointer });
  ffi_call (&cif, FFI_FN (dlsym), &found, (void *[]){ &scope, &name });
  CHECK (found);
}

/* Whether both a call and a callback come from FILE.  */
int
is_served_by (const char *file)
{
  check_dlsym_sees_libffi ();
  CHECK_EQ (call_binary (FFI_FN (subtract), 3, 10), -7);
  void *called_from = caller;
  CHECK_EQ (code (3, 10), 93);
  return lies_in (called_from, file) && lies_in (caller, file);
}
