/* The life of a plan.  */

#define FFIPLAN_INLINE
#include "plan/plan.h"
#include "backend.h"
#include <errno.h>
#include <stdlib.h>

/* Room for the result's address and for the most that each argument can need,
   so that lowering writes straight into the one allocation.  */
size_t
ffiplan_plan_bytes (const ffi_cif *cif)
{
  size_t moves = 1;
  for (unsigned i = 0; i < cif->nargs; i++)
    moves += most_moves (cif->arg_types[i]);
  return offsetof (ffi_call_plan, moves) + moves * sizeof (struct move);
}

void
ffiplan_compile (ffi_call_plan *plan, ffi_cif *cif)
{
  plan->cif = cif;
  if (ffiplan_lower (plan))
    ffiplan_select (plan);
  else
    *plan = (ffi_call_plan){ .entry = ffiplan_fallback, .cif = cif };
  plan->is_interned = false;
}

ffi_call_plan *
ffi_call_plan_alloc (ffi_cif *cif)
{
  if (!cif)
    {
      errno = EINVAL;
      return NULL;
    }
  ffi_call_plan *plan = malloc (ffiplan_plan_bytes (cif));
  if (!plan)
    {
      errno = ENOMEM;
      return NULL;
    }

  ffiplan_compile (plan, cif);
  return plan;
}

void
ffi_call_plan_free (ffi_call_plan *plan)
{
  if (plan && !plan->is_interned)
    free (plan);
}

size_t
ffi_call_plan_size (ffi_call_plan *plan)
{
  return plan ? ffiplan_plan_bytes (plan->cif) : 0;
}

ffi_call_plan_kind
ffi_call_plan_get_kind (const ffi_call_plan *plan)
{
  if (!plan || is_fallback (plan))
    return FFI_CALL_PLAN_FALLBACK;
  return plan->first ? FFI_CALL_PLAN_MOVES : FFI_CALL_PLAN_THUNK;
}

ffi_cif *
ffi_call_plan_get_cif (const ffi_call_plan *plan)
{
  return plan ? plan->cif : NULL;
}

unsigned long
ffi_call_plan_version (void)
{
  return FFI_PLAN_VERSION_NUMBER;
}
