/* One-shot calls.  Nothing here locks, calls malloc or changes errno.  */

#include "os/os.h"
#include "plan/intern/guess.h"
#include "plan/stack.h"

/* Callers of known_scalar_plan then need to test neither for a fallback plan
   nor for the size of a long double.  */
static bool
deserves_short_key (ffi_cif *cif)
{
  for (unsigned i = 0; i < cif->nargs; i++)
    if (cif->arg_types[i]->type == TYPE_LONGDOUBLE)
      return false;
  ffi_call_plan *plan = __builtin_alloca (ffiplan_plan_bytes (cif));
  ffiplan_compile (plan, cif);
  return cif->rtype->type != TYPE_LONGDOUBLE && !is_fallback (plan);
}

__attribute__ ((noinline)) ffi_call_plan *
ffiplan_known_plan (ffi_cif *cif)
{
  uint64_t words[LONG_KEY_WORDS];
  struct key key = spell_call (words, cif);
  if (!key.length)
    return NULL;
  uint64_t word = spell_scalars (cif->abi, nfixed_of_call (cif), cif->nargs,
                                 cif->rtype, cif->arg_types);
  if (word != NO_SHORT_KEY && deserves_short_key (cif))
    key = short_key (word);

  ffi_call_plan *plan = look_up (&ffiplan_called, key);
  if (plan)
    return plan;
  plan = ffiplan_draft (&ffiplan_called, key, ffiplan_plan_bytes (cif));
  if (!plan)
    return NULL;
  ffiplan_compile (plan, cif);
  plan->cif = NULL;
  plan->is_interned = true;
  return ffiplan_publish (&ffiplan_called, plan);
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

#if FFIPLAN_NATIVE

/* KNOWN is a fallback plan, or null on a signature's first call.  */
__attribute__ ((noinline)) static void
call_with_own_cif (ffi_cif *cif, void (*fn) (void), void *rvalue,
                   void **avalue, const ffi_call_plan *known)
{
  if (!known)
    {
      if (!read_published (&ffiplan_called.is_full))
        ffiplan_known_plan (cif);
      call_keeping_nothing (cif, fn, rvalue, avalue);
      return;
    }
  ffi_call_plan plan = *known;
  plan.cif = cif;
  ffi_call_plan_invoke (&plan, fn, rvalue, avalue);
}

__attribute__ ((noinline)) static void
call_by_long_key (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  uint64_t words[LONG_KEY_WORDS];
  struct key key = spell_call (words, cif);
  ffi_call_plan *plan
      = LIKELY (key.length) ? look_up (&ffiplan_called, key) : NULL;
  if (LIKELY (plan) && LIKELY (!is_fallback (plan)))
    invoke_and_guess (plan, fn, rvalue, avalue);
  else if (key.length)
    call_with_own_cif (cif, fn, rvalue, avalue, plan);
  else
    call_keeping_nothing (cif, fn, rvalue, avalue);
}

static void
call_by_look_up (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  ffi_call_plan *plan = known_scalar_plan (cif);
  if (LIKELY (plan))
    invoke_and_guess (plan, fn, rvalue, avalue);
  else
    call_by_long_key (cif, fn, rvalue, avalue);
}

void
ffi_call_plan_call (ffi_cif *cif, void (*fn) (void), void *rvalue,
                    void **avalue)
{
  call_by_guess (cif, fn, rvalue, avalue);
}

#else

void
ffi_call_plan_call (ffi_cif *cif, void (*fn) (void), void *rvalue,
                    void **avalue)
{
  call_keeping_nothing (cif, fn, rvalue, avalue);
}

#endif
