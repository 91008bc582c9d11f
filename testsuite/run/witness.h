/* Callees and handlers that note who called them.  */

#ifndef WITNESS_H
#define WITNESS_H

#include "check.h"
#include <dlfcn.h>

static __thread void *caller;

#define NOTE_CALLER() (caller = __builtin_return_address (0))

static inline int
lies_in (const void *address, const char *file)
{
  Dl_info info;
  return dladdr (address, &info) && strstr (info.dli_fname, file);
}

static inline int
was_planned (void)
{
  return lies_in (caller, "ffi-plan-engine.so");
}

static ffi_type *two_ints[] = { &ffi_type_sint, &ffi_type_sint };

static inline ffi_cif *
binary_cif (ffi_cif *cif)
{
  CHECK_EQ (ffi_prep_cif (cif, FFI_DEFAULT_ABI, 2, &ffi_type_sint, two_ints),
            FFI_OK);
  return cif;
}

static inline int
subtract (int a, int b)
{
  NOTE_CALLER ();
  return a - b;
}

static inline int
call_binary (void (*fn) (void), int a, int b)
{
  ffi_cif cif;
  ffi_sarg result;
  void *arguments[] = { &a, &b };
  ffi_call (binary_cif (&cif), fn, &result, arguments);
  return (int)result;
}

/* Subtracts, and adds the user data.  */
static inline void
handle_binary (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif;
  NOTE_CALLER ();
  *(ffi_sarg *)rvalue
      = *(int *)avalue[0] - *(int *)avalue[1] + (intptr_t)user_data;
}

typedef int binary (int, int);

static inline ffi_closure *
binary_closure (binary **code, intptr_t addend)
{
  static ffi_cif cif;
  ffi_closure *closure
      = (ffi_closure *)ffi_closure_alloc (sizeof *closure, (void **)code);
  CHECK (closure);
  CHECK_EQ (
      ffi_prep_closure_loc (closure, cif.nargs ? &cif : binary_cif (&cif),
                            handle_binary, (void *)addend, (void *)*code),
      FFI_OK);
  return closure;
}

/* A union of an int and a float, as ctypes describes it.  */
static ffi_type *overflowing[] = { &ffi_type_sint, &ffi_type_float, NULL };
__attribute__ ((unused)) static ffi_type unknown_layout
    = { 4, 4, FFI_TYPE_STRUCT, overflowing };

#endif
