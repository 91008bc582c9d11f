/* Calls through ffi_call, with the faults that can be hidden from outside.
   A plan's entry does only what its signature needs.  */

#include "plan/fallback.h"
#include "plan/stack.h"

/* These ports extend an integer result by its type, and write no more than a
   struct's size.  Others may store whole registers as they find them, even for
   void.  */
#if defined __x86_64__ || defined __i386__ || defined __aarch64__             \
    || defined _M_X64 || defined _M_IX86 || defined _M_ARM64
#define RESULTS_ARE_EXACT true
#else
#define RESULTS_ARE_EXACT false
#endif

/* Those that store whole registers do so for results smaller than this.  */
#define SMALL_RESULT 64

/* Within both limits, a call takes too little stack to need a probe.  */
#define FEW_ARGUMENTS 32
#define UNPROBED_BYTES (PROBE_BYTES / 4)

static bool
may_overrun_result (const ffi_type *type)
{
  return !RESULTS_ARE_EXACT
         && (type->type == FFI_TYPE_VOID
             || (is_composite (type) && type->size < SMALL_RESULT
                 && type->size % sizeof (ffi_arg)));
}

/* Some releases point avalue at their copy of a struct that goes in memory. */
static bool
may_be_repointed (const ffi_cif *cif, const ffi_type *type)
{
  size_t in_registers = 0;
#if defined __x86_64__ && defined __LP64__ && !defined __CYGWIN__
  in_registers = cif->abi == FFI_WIN64 || cif->abi == FFI_GNUW64 ? 0 : 16;
#elif defined __aarch64__
  in_registers = 16;
#endif
  (void)cif;
  return is_composite (type) && type->size > in_registers;
}

/* One by one, as the caller has just stored them: a wider load would stall. */
static inline void **
copy_pointers (void **copy, void *const volatile *avalue, unsigned count)
{
  for (unsigned i = 0; i < count; i++)
    copy[i] = avalue[i];
  return copy;
}

__attribute__ ((noinline)) static ffi_arg
call_carefully (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
                void **avalue)
{
  ffi_cif *cif = plan->cif;
  const ffi_type *rtype = cif->rtype;
  size_t size = rtype->type == FFI_TYPE_VOID ? 0 : rtype->size;
  struct extension extension = extension_of (rtype);
#if FFIPLAN_MENDS_CIFS
  ffi_cif mended;
  if (needs_mending (cif))
    cif = mend_cif (&mended, cif);
#endif

  /* Given NULL, libffi leaves a long double on the x87 stack and misaligns
     its own scratch space.  */
  void *result = rvalue;
  if (!rvalue || may_overrun_result (rtype))
    result = ALIGNED_ALLOCA (round_up (size + 1, SMALL_RESULT),
                             alignment_of (rtype, 16));

  /* libffi copies a struct up to twice, and does not probe.  */
  size_t stack_bytes = 0;
  for (unsigned i = 0; i < cif->nargs; i++)
    stack_bytes += 2 * (sizeof (void *) + cif->arg_types[i]->size);
  probe_stack (stack_bytes);

  void **copy = __builtin_alloca ((cif->nargs + 1) * sizeof *copy);
  if (rvalue && result != rvalue)
    memcpy (result, rvalue, size);
  ffi_call (cif, fn, result, copy_pointers (copy, avalue, cif->nargs));
  if (rvalue && result != rvalue)
    memcpy (rvalue, result, size);
  if (extension.mask)
    extend_in_place (result, extension);
  return 0;
}

/* Entries for the common cases.  They take result_size as a flag.  */

#ifdef __clang__
__attribute__ ((no_sanitize ("cfi-icall", "function")))
#endif
static ffi_arg
call_plainly (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
              void **avalue)
{
  if (__builtin_expect (!rvalue && plan->result_size, 0))
    return call_carefully (plan, fn, rvalue, avalue);
#if defined __GNUC__ && !defined __wasm__
  /* An entry's value is ignored here, so any will do, and the call can be a
     jump.  */
  void (*opaque) (void) = FFI_FN (ffi_call);
  __asm__("" : "+r"(opaque));
  return ((ffi_arg (*) (ffi_cif *, void (*) (void), void *, void **))opaque) (
      plan->cif, fn, rvalue, avalue);
#else
  ffi_call (plan->cif, fn, rvalue, avalue);
  return 0;
#endif
}

static ffi_arg
call_with_copied_pointers (ffi_call_plan *plan, void (*fn) (void),
                           void *rvalue, void **avalue)
{
  if (__builtin_expect (!rvalue && plan->result_size, 0))
    return call_carefully (plan, fn, rvalue, avalue);
  void *copy[FEW_ARGUMENTS];
  ffi_call (plan->cif, fn, rvalue,
            copy_pointers (copy, avalue, plan->cif->nargs));
  return 0;
}

static ffi_arg
call_and_extend (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
                 void **avalue)
{
  struct extension extension = extension_of (plan->cif->rtype);
  call_plainly (plan, fn, rvalue, avalue);
  if (rvalue)
    extend_in_place (rvalue, extension);
  return 0;
}

static ffi_arg
call_without_result (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
                     void **avalue)
{
  (void)rvalue;
  return call_plainly (plan, fn, NULL, avalue);
}

static plan_entry *
fallback_entry (const ffi_cif *cif)
{
  if (cif->nargs > FEW_ARGUMENTS)
    return call_carefully;
  bool copies = false;
  size_t bytes = 0;
  for (unsigned i = 0; i < cif->nargs; i++)
    {
      const ffi_type *type = cif->arg_types[i];
      if (type->size > UNPROBED_BYTES - bytes)
        return call_carefully;
      bytes += type->size;
      copies |= may_be_repointed (cif, type);
    }

  if (!RESULTS_ARE_EXACT && !copies && cif->rtype->type == FFI_TYPE_VOID)
    return call_without_result;
  if (needs_mending (cif) || may_overrun_result (cif->rtype))
    return call_carefully;
  if (!RESULTS_ARE_EXACT && extension_of (cif->rtype).mask)
    return copies ? call_carefully : call_and_extend;
  return copies ? call_with_copied_pointers : call_plainly;
}

void
ffiplan_prepare_fallback (ffi_call_plan *plan)
{
  plan->entry = fallback_entry (plan->cif);
  plan->result_size = plan->cif->rtype->type != FFI_TYPE_VOID;
}
