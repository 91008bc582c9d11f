/* Calls through ffi_call, with the faults that can be hidden from outside.  */

#include "plan/stack.h"
#include <string.h>

/* libffi may round a result in registers up to whole registers.  */
#define SMALL_RESULT 64

ffi_arg
ffiplan_fallback (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
                  void **avalue)
{
  ffi_cif *cif = plan->cif;
  const ffi_type *rtype = cif->rtype;
  size_t result_bytes = rtype->size;

  /* Given NULL, libffi leaves a long double on the x87 stack and misaligns
     its own scratch space.  */
  if (!rvalue && rtype->type != FFI_TYPE_VOID)
    return ffiplan_discard_result (plan, fn, rvalue, avalue);

  /* libffi copies a struct up to twice, and does not probe.  */
  size_t stack_bytes = 0;
  for (unsigned i = 0; i < cif->nargs; i++)
    {
      size_t size = round_up (cif->arg_types[i]->size, sizeof (void *));
      stack_bytes += sizeof (void *)
                     + (is_composite (cif->arg_types[i]) ? 2 * size : size);
    }
  probe_stack (stack_bytes);

  /* Some releases overwrite the pointers to large structs.  */
  void **copy = __builtin_alloca ((cif->nargs + 1) * sizeof *copy);
  for (unsigned i = 0; i < cif->nargs; i++)
    copy[i] = avalue[i];

  if (is_composite (rtype) && result_bytes < SMALL_RESULT)
    {
      /* With _Alignas here, gcc's unwind tables go wrong in the epilogue.  */
      void *result = ALIGNED_ALLOCA (SMALL_RESULT, SMALL_RESULT);
      memcpy (result, rvalue, result_bytes);
      ffi_call (cif, fn, result, copy);
      memcpy (rvalue, result, result_bytes);
    }
  else
    ffi_call (cif, fn, rvalue, copy);
  return 0;
}
