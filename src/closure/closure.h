/* A closure: the data that its trampoline finds.  */

#ifndef FFIPLAN_CLOSURE_H
#define FFIPLAN_CLOSURE_H

#include "plan/plan.h"

typedef void closure_handler (ffi_cif *cif, void *rvalue, void **avalue,
                              void *user_data);

struct ffi_call_plan_closure
{
  /* For a fallback plan, libffi reads this as an ffi_go_closure.  */
  const void *entry;
  ffi_cif *cif;
  union
  {
    const ffi_call_plan *plan;
    closure_handler *go_handler;
    ffi_call_plan_closure *next_free;
  };

  closure_handler *fun;
  void *user_data;
  void *code;
  union
  {
    uint8_t words[MOST_POINTED_AT]; /* avalue, as words of the frame */
    const void *go_entry;
    ffi_closure *borrowed; /* where there is no back end */
  };
};

/* These come from the trampoline tables, or from libffi where there is no back
   end.  */

/* A closure that was never used, or NULL and errno.  The pool is locked.  */
ffi_call_plan_closure *ffiplan_closure_fresh (void);

/* Makes calls reach CLOSURE->fun.  False if libffi has no closures for the
   plan's ABI.  */
bool ffiplan_closure_arm (ffi_call_plan_closure *closure,
                          const ffi_call_plan *plan);

/* Makes calls trap.  */
void ffiplan_closure_disarm (ffi_call_plan_closure *closure);

#endif
