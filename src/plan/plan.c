/* The life of a plan.  */

#define FFIPLAN_INLINE
#include "abi/abi.h"
#include "abi/lowering.h"
#include "plan/fallback.h"
#include <errno.h>
#include <stdlib.h>

size_t
ffiplan_plan_bytes (const ffi_cif *cif)
{
  return plan_bytes_for (abi_of (cif), cif);
}

/* Inline, for the sake of ffiplan_compile.  */
__attribute__ ((always_inline)) static inline bool
lower_plan (const struct abi *abi, ffi_cif *cif, unsigned fixed,
            ffi_call_plan *plan, struct lowering *lowered)
{
  *plan = (ffi_call_plan){ .cif = cif };
  *lowered = (struct lowering){ .moves = plan->moves,
                                .next = plan->moves,
                                .stack_alignment = 16,
                                .only_scalars = true };
  if (!abi || !abi->lower (cif, fixed, lowered))
    return false;
  size_t bytes = round_up (lowered->stack_bytes, 16);
  if (bytes >= STACK_LIMIT || cif->rtype->size >= STACK_LIMIT)
    return false;

  plan->move_count = (uint32_t)(lowered->next - plan->moves) & 0xfffff;
  plan->result_first = lowered->result_first & OP_MASK;
  plan->result_rest = lowered->result_rest & OP_MASK;
  plan->result_size = cif->rtype->size & STACK_LIMIT;
  plan->only_scalars = lowered->only_scalars;
  plan->gp_taken = lowered->gp_taken & 0xf;
  plan->fp_taken = lowered->fp_taken & 0xf;
  plan->stack_bytes = (uint32_t)bytes;
  if (bytes > PLAIN_STACK_BYTES || lowered->stack_alignment > 16)
    {
      /* Large copies are faster into whole cache lines.  */
      plan->stack_align_log2 = 6;
      while ((size_t)1 << plan->stack_align_log2 < lowered->stack_alignment)
        plan->stack_align_log2++;
    }
  return true;
}

bool
ffiplan_lower (const struct abi *abi, ffi_cif *cif, unsigned fixed,
               ffi_call_plan *plan, struct lowering *lowered)
{
  return lower_plan (abi, cif, fixed, plan, lowered);
}

void
ffiplan_compile (ffi_call_plan *plan, ffi_cif *cif)
{
#if FFIPLAN_NATIVE
  const struct abi *abi = abi_of (cif);
  struct lowering lowered;
  if (lower_plan (abi, cif, fixed_arguments (cif), plan, &lowered))
    {
      ffiplan_select (abi, plan, &lowered);
      return;
    }
#endif
  *plan = (ffi_call_plan){ .is_fallback = true, .cif = cif };
  ffiplan_prepare_fallback (plan);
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
