/* One-shot calls.  Nothing here locks, calls malloc or changes errno.  */

#include "plan/intern/call.h"
#include "plan/stack.h"

__attribute__ ((cold, noinline)) static ffi_call_plan *
keep_plan (ffi_cif *cif, struct key key)
{
  ffi_call_plan *plan
      = ffiplan_draft (&ffiplan_called, key, ffiplan_plan_bytes (cif));
  if (!plan)
    return NULL;
  ffiplan_compile (plan, cif);
  plan->cif = NULL;
  plan->is_interned = true;
  return ffiplan_publish (&ffiplan_called, plan);
}

/* Whether CIF is lowered, at the cost of lowering it.  */
__attribute__ ((cold, noinline)) static bool
is_native_signature (ffi_cif *cif)
{
  ffi_call_plan *plan = __builtin_alloca (ffiplan_plan_bytes (cif));
  ffiplan_compile (plan, cif);
  return !is_fallback (plan);
}

ffi_call_plan *
ffiplan_find_or_keep_plan (ffi_cif *cif)
{
  uint64_t words[LONG_KEY_WORDS];
  unsigned nfixed = nfixed_of_call (cif);
  size_t length = ffiplan_spell (words, cif, nfixed, KEY_OF_CALL);
  if (!length)
    return NULL;
  struct key key = long_key (words, length);
  ffi_call_plan *plan = look_up (&ffiplan_called, key);
  if (plan)
    return plan;

  /* Only native plans get short keys, which spares their callers a test.  */
  uint64_t word = spell_scalars (cif->abi, nfixed, cif->nargs, cif->rtype,
                                 cif->arg_types);
  if (word != NO_SHORT_KEY && is_native_signature (cif))
    key = short_key (word);
  return keep_plan (cif, key);
}

__attribute__ ((noinline)) static void
call_keeping_nothing (ffi_cif *cif, void (*fn) (void), void *rvalue,
                      void **avalue)
{
  ffi_call_plan *plan
      = ALIGNED_ALLOCA (ffiplan_plan_bytes (cif), _Alignof(ffi_call_plan));
  ffiplan_compile (plan, cif);
  ffi_call_plan_invoke (plan, fn, rvalue, avalue);
}

__attribute__ ((noinline)) static void
call_with_own_cif (const ffi_call_plan *fallback, void (*fn) (void),
                   void *rvalue, void **avalue, ffi_cif *cif)
{
  ffi_call_plan plan = *fallback;
  plan.cif = cif;
  ffi_call_plan_invoke (&plan, fn, rvalue, avalue);
}

__attribute__ ((noinline)) static void
call_by_long_key (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  ffi_call_plan *plan = ffiplan_find_or_keep_plan (cif);
  if (!plan)
    call_keeping_nothing (cif, fn, rvalue, avalue);
  else if (is_fallback (plan))
    call_with_own_cif (plan, fn, rvalue, avalue, cif);
  else
    ffi_call_plan_invoke (plan, fn, rvalue, avalue);
}

void
ffi_call_plan_call (ffi_cif *cif, void (*fn) (void), void *rvalue,
                    void **avalue)
{
  if (!FFIPLAN_NATIVE)
    {
      call_keeping_nothing (cif, fn, rvalue, avalue);
      return;
    }
  ffi_call_plan *plan = known_scalar_plan (cif);
  if (__builtin_expect (plan != NULL, 1))
    ffi_call_plan_invoke (plan, fn, rvalue, avalue);
  else
    call_by_long_key (cif, fn, rvalue, avalue);
}
