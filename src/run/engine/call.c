/* ffi_call: the one-shot call, but that what has no native plan goes to libffi
   untouched.  */

#include "plan/intern/call.h"
#include "run/engine/libffi.h"
#include "run/engine/report.h"

/* By long key: the plan, or NULL for libffi.  */
static struct table verdicts;

/* Another release of this library may have made it, with another summary.  */
static bool
holds_layout (const ffi_type *type)
{
  if (type->type != FFI_TYPE_STRUCT || type->size > LARGEST_IN_REGISTERS
      || !type->elements)
    return false;
  if (summary_of (type))
    return true;
  for (ffi_type **element = type->elements; *element; element++)
    if (holds_layout (*element))
      return true;
  return false;
}

static bool
can_be_planned (const ffi_cif *cif)
{
  for (unsigned i = 0; i < cif->nargs; i++)
    if (holds_layout (cif->arg_types[i]))
      return false;
  return cif->abi == FFI_DEFAULT_ABI && !holds_layout (cif->rtype);
}

__attribute__ ((cold, noinline)) static ffi_call_plan *
judge_signature (ffi_cif *cif)
{
  uint64_t words[LONG_KEY_WORDS];
  struct key key = spell_call (words, cif);
  ffi_call_plan *plan = can_be_planned (cif) ? ffiplan_known_plan (cif) : NULL;
  if (plan && is_fallback (plan))
    plan = NULL;
  ffi_call_plan **verdict = ffiplan_draft (&verdicts, key, sizeof (void *));
  if (verdict)
    {
      *verdict = plan;
      ffiplan_publish (&verdicts, verdict);
    }
  return plan;
}

ALWAYS_INLINE ffi_call_plan *
plan_by_long_key (ffi_cif *cif)
{
  uint64_t words[LONG_KEY_WORDS];
  struct key key = spell_call (words, cif);
  if (UNLIKELY (!key.length))
    return NULL;
  ffi_call_plan **verdict = look_up (&verdicts, key);
  return LIKELY (verdict) ? *verdict : judge_signature (cif);
}

ffi_call_plan *
plan_for (ffi_cif *cif)
{
  ffi_call_plan *plan = known_scalar_plan (cif);
  return plan ? plan : plan_by_long_key (cif);
}

__attribute__ ((noinline)) static void
call_by_long_key (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  ffi_call_plan *plan = plan_by_long_key (cif);
  if (LIKELY (plan))
    ffi_call_plan_invoke (plan, fn, rvalue, avalue);
  else
    libffi.call (cif, fn, rvalue, avalue);
}

void
ffi_call (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  ffi_call_plan *plan = known_scalar_plan (cif);
  if (LIKELY (plan))
    ffi_call_plan_invoke (plan, fn, rvalue, avalue);
  else
    call_by_long_key (cif, fn, rvalue, avalue);
}

void
call_and_count (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  count_use (CALL, cif, plan_for (cif), (uintptr_t)fn);
  ffi_call (cif, fn, rvalue, avalue);
}
