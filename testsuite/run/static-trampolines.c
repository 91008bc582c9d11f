/* Stands for a libffi built with static trampolines, as Debian's and
   conda-forge's are not: a closure is plain data, and its code lies elsewhere.
   The work is passed on to a renamed copy of the real libffi.  */

#include <dlfcn.h>
#include <ffi.h>
#include <stdlib.h>

#define INNER(name) ((__typeof__ (name) *)dlsym (RTLD_NEXT, #name))
#define FORWARD(result, name, parameters, arguments)                          \
  result name parameters { return INNER (name) arguments; }

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

typedef void handler (ffi_cif *, void *, void **, void *);

/* clang-format off */
FORWARD (void, ffi_call, (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue),
         (cif, fn, rvalue, avalue))
FORWARD (ffi_status, ffi_prep_cif, (ffi_cif *cif, ffi_abi abi, unsigned nargs, ffi_type *rtype, ffi_type **atypes),
         (cif, abi, nargs, rtype, atypes))
FORWARD (ffi_status, ffi_prep_cif_var, (ffi_cif *cif, ffi_abi abi, unsigned nfixedargs, unsigned ntotalargs, ffi_type *rtype, ffi_type **atypes),
         (cif, abi, nfixedargs, ntotalargs, rtype, atypes))
FORWARD (ffi_status, ffi_get_struct_offsets, (ffi_abi abi, ffi_type *struct_type, size_t *offsets),
         (abi, struct_type, offsets))
FORWARD (ffi_status, ffi_prep_closure, (ffi_closure *closure, ffi_cif *cif, handler *fun, void *user_data),
         (closure, cif, fun, user_data))
/* clang-format on */

struct trampoline
{
  ffi_closure *inner;
  void *code;
};

void *
ffi_closure_alloc (size_t size, void **code)
{
  struct trampoline *trampoline = calloc (1, sizeof *trampoline + size);
  trampoline->inner = INNER (ffi_closure_alloc) (sizeof (ffi_closure), code);
  trampoline->code = *code;
  return trampoline + 1;
}

void
ffi_closure_free (void *closure)
{
  struct trampoline *trampoline = (struct trampoline *)closure - 1;
  INNER (ffi_closure_free) (trampoline->inner);
  free (trampoline);
}

ffi_status
ffi_prep_closure_loc (ffi_closure *closure, ffi_cif *cif, handler *fun,
                      void *user_data, void *codeloc)
{
  struct trampoline *trampoline = (struct trampoline *)closure - 1;
  if (codeloc != trampoline->code)
    abort ();
  closure->cif = cif;
  closure->fun = fun;
  closure->user_data = user_data;
  return INNER (ffi_prep_closure_loc) (trampoline->inner, cif, fun, user_data,
                                       codeloc);
}
