/* Closures borrowed from libffi.  */

#include "closure/closure.h"
#include "plan/fallback.h"
#include <stdlib.h>

struct borrowed_closure
{
  ffi_call_plan_closure closure;
  ffi_closure *writable;
  struct borrowed_closure *older;
#if FFIPLAN_MENDS_CIFS
  ffi_cif mended;
#endif
};

/* Forks are held while these change.  */
static struct borrowed_closure *newest_borrowed;
static ffi_cif trap_cif;

static void
trap_call (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif, (void)rvalue, (void)avalue, (void)user_data;
  __builtin_trap ();
}

bool
ffiplan_prepare_borrowed (ffi_call_plan_closure *closure, ffi_cif *cif)
{
  struct borrowed_closure *borrowed = (struct borrowed_closure *)closure;
#if FFIPLAN_MENDS_CIFS
  if (cif && needs_mending (cif))
    cif = mend_cif (&borrowed->mended, cif);
#endif
  ffiplan_hold_forks ();
  ffi_status status = ffi_prep_closure_loc (
      borrowed->writable, cif ? cif : &trap_cif,
      cif ? ffiplan_call_handler : trap_call, closure, closure->code);
  ffiplan_allow_forks ();
  return status == FFI_OK;
}

static void
return_borrowed (void)
{
  while (newest_borrowed)
    {
      struct borrowed_closure *borrowed = newest_borrowed;
      newest_borrowed = borrowed->older;
      ffi_closure_free (borrowed->writable);
      free (borrowed);
    }
}

ffi_call_plan_closure *
ffiplan_borrow_closure (void)
{
  struct borrowed_closure *borrowed = calloc (1, sizeof *borrowed);
  if (!borrowed)
    return NULL;

  ffiplan_hold_forks ();
  if (!trap_cif.rtype)
    ffi_prep_cif (&trap_cif, FFI_DEFAULT_ABI, 0, &ffi_type_void, NULL);
  borrowed->writable
      = ffi_closure_alloc (sizeof (ffi_closure), &borrowed->closure.code);
  if (borrowed->writable)
    {
      borrowed->older = newest_borrowed;
      newest_borrowed = borrowed;
    }
  ffiplan_allow_forks ();

  if (!borrowed->writable)
    {
      free (borrowed);
      return NULL;
    }
  ffiplan_at_unload (UNLOAD_BORROWED, return_borrowed);
  ffiplan_prepare_borrowed (&borrowed->closure, NULL);
  return &borrowed->closure;
}
