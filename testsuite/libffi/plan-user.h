/* One user of plans.  Which library it gets depends on the headers that came
   before this one, and on how it was linked.  */

#ifndef PLAN_USER_H
#define PLAN_USER_H

struct plan_user
{
  ffi_call_plan *(*alloc) (ffi_cif *cif);
  void (*invoke) (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
                  void **avalue);
  void (*free) (ffi_call_plan *plan);
};

#define THIS_PLAN_USER                                                        \
  {                                                                           \
    ffi_call_plan_alloc, ffi_call_plan_invoke, ffi_call_plan_free             \
  }

#endif
