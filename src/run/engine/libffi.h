/* The program's own libffi.  In the engine, libffi's names are the
   replacements.  */

#ifndef FFIPLAN_RUN_LIBFFI_H
#define FFIPLAN_RUN_LIBFFI_H

#include "closure/closure.h"
#include "run/object.h"

struct libffi
{
  unsigned generation; /* changes when libffi is unloaded and loaded again */
  struct object object;
  __typeof__ (ffi_call) *call;
  __typeof__ (ffi_prep_cif) *prep_cif;
  __typeof__ (ffi_prep_cif_var) *prep_cif_var;
  __typeof__ (ffi_get_struct_offsets) *get_struct_offsets;
  __typeof__ (ffi_closure_alloc) *closure_alloc;
  __typeof__ (ffi_closure_free) *closure_free;
  __typeof__ (ffi_prep_closure_loc) *prep_closure_loc;
  ffi_status (*prep_closure) (ffi_closure *, ffi_cif *, closure_handler *,
                              void *);
};

extern FFIPLAN_HIDDEN struct libffi libffi;

/* The native plan for CIF, which has no cif of its own; NULL if the signature
   is left to libffi.  */
ffi_call_plan *plan_for (ffi_cif *cif);

/* Replaces ffi_call when there is a report to make.  */
__typeof__ (ffi_call) call_and_count;

/* Replaces ffi_prep_closure, which is deprecated.  */
ffi_status prep_closure_in_place (ffi_closure *closure, ffi_cif *cif,
                                  closure_handler *fun, void *user_data);

#endif
