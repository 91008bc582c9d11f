/* A closure: the data that its trampoline finds.

   A closure is a slot in a table of trampolines, or is borrowed from libffi
   where no slot can be had.  A slot with a fallback plan enters libffi as a Go
   closure, or else jumps to a borrowed closure, its delegate.  */

#ifndef FFIPLAN_CLOSURE_H
#define FFIPLAN_CLOSURE_H

#include "os/os.h"

/* A Go closure is libffi's closure without libffi's trampoline, which may be
   writable.  Apple's own libffi need not have the function.  */
#if defined FFIPLAN_HAS_GO_REGISTER && FFI_GO_CLOSURES && !defined __APPLE__  \
    && !defined FFIPLAN_ONE_TABLE
#define FFIPLAN_USES_GO_CLOSURES 1
#else
#define FFIPLAN_USES_GO_CLOSURES 0
#endif

typedef void closure_handler (ffi_cif *cif, void *rvalue, void **avalue,
                              void *user_data);

struct ffi_call_plan_closure
{
  /* For a fallback plan, libffi reads this as an ffi_go_closure.  */
  const void *entry; /* NULL if borrowed */
  ffi_cif *cif;
  union
  {
    const void *locator;
    closure_handler *go_handler;
    ffi_call_plan_closure *next_free;
  };

  closure_handler *fun; /* NULL if unbound */
  void *user_data;
  void *code;
  union
  {
    uint8_t words[MOST_POINTED_AT]; /* avalue, as words of the frame */
    const ffi_call_plan *plan;
    const void *go_entry;
    ffi_call_plan_closure *delegate;
    bool is_free; /* if unbound */
  };
};

static inline bool
is_borrowed_closure (const ffi_call_plan_closure *closure)
{
  return !FFIPLAN_NATIVE || !closure->entry;
}

static inline bool
is_free_closure (const ffi_call_plan_closure *closure)
{
  return !closure->fun && closure->is_free;
}

/* A slot that has a delegate is its own locator.  */
static inline ffi_call_plan_closure *
delegate_of (const ffi_call_plan_closure *slot)
{
  return slot->fun && slot->locator == slot ? slot->delegate : NULL;
}

/* A slot that was never used, or NULL.  The pool is locked.  */
FFIPLAN_HIDDEN ffi_call_plan_closure *ffiplan_fresh_slot (void);

/* An unbound, borrowed closure from the pool, or NULL.  */
FFIPLAN_HIDDEN ffi_call_plan_closure *ffiplan_reserve_borrowed (void);
FFIPLAN_HIDDEN void ffiplan_free_borrowed (ffi_call_plan_closure *closure);

/* A new borrowed closure whose calls trap, or NULL.  */
FFIPLAN_HIDDEN ffi_call_plan_closure *ffiplan_borrow_closure (void);

/* Makes calls to a borrowed closure reach its handler, or trap if CIF is NULL.
   False, with nothing changed, if libffi has no closures for CIF's ABI.  */
FFIPLAN_HIDDEN bool ffiplan_prepare_borrowed (ffi_call_plan_closure *closure,
                                              ffi_cif *cif);

/* What libffi calls.  DATA is the closure.  */
closure_handler ffiplan_call_handler;

/* Sets a slot's entry for a native plan, and the locator, words or plan that
   the entry reads.  */
FFIPLAN_HIDDEN void ffiplan_closure_select (ffi_call_plan_closure *closure,
                                            const ffi_call_plan *plan,
                                            bool is_variadic);

#if FFIPLAN_NATIVE
#pragma GCC visibility push(hidden)
extern const char ffiplan_closure_trap[];
extern const char ffiplan_closure_go[];
#pragma GCC visibility pop
#endif

#endif
