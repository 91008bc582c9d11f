/* ffi_call: the one-shot call, but that what has no native plan goes to libffi
   untouched.  */

#include "plan/intern/call.h"
#include "run/engine/libffi.h"
#include "run/engine/report.h"
#include <dlfcn.h>

/* What has been decided about a signature.  */
struct verdict
{
  ffi_call_plan *plan; /* NULL for libffi */
  uint64_t short_key;  /* if the codes alone find the plan */
  size_t length;
  uint64_t long_key[];
};

static struct table verdicts;

/* A function mostly has the signature that it had last time.  A guess is
   checked against the whole key, but the processor need not wait for that, as
   it must for a look-up.  */
#define GUESS_BITS 12
static const struct verdict *guesses[1 << GUESS_BITS];

/* Each guess then stays, so that threads do not fight over it for ever.  */
#define MOST_CHANGES 100
static uint8_t changes[1 << GUESS_BITS];

ALWAYS_INLINE size_t
guess_index (void (*fn) (void))
{
  return scramble ((uintptr_t)fn) >> (64 - GUESS_BITS);
}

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

__attribute__ ((cold, noinline)) static struct verdict *
judge_signature (ffi_cif *cif)
{
  uint64_t words[LONG_KEY_WORDS];
  struct key key = spell_call (words, cif);
  size_t bytes = key.length * sizeof *words;
  struct verdict *verdict
      = ffiplan_draft (&verdicts, key, sizeof *verdict + bytes);
  if (!verdict)
    return NULL;
  ffi_call_plan *plan = can_be_planned (cif) ? ffiplan_known_plan (cif) : NULL;
  if (plan && !is_fallback (plan))
    {
      verdict->plan = plan;
      if (plan == known_scalar_plan (cif))
        verdict->short_key = spell_codes (cif);
    }
  verdict->length = key.length;
  memcpy (verdict->long_key, words, bytes);
  return ffiplan_publish (&verdicts, verdict);
}

ALWAYS_INLINE struct verdict *
verdict_for (ffi_cif *cif)
{
  uint64_t words[LONG_KEY_WORDS];
  struct key key = spell_call (words, cif);
  if (UNLIKELY (!key.length))
    return NULL;
  struct verdict *verdict = look_up (&verdicts, key);
  return LIKELY (verdict) ? verdict : judge_signature (cif);
}

ffi_call_plan *
plan_for (ffi_cif *cif)
{
  const struct verdict *verdict = verdict_for (cif);
  return verdict ? verdict->plan : NULL;
}

/* These search from the library that calls them, which must stay libffi.  */
static void (*const loader_functions[]) (void)
    = { FFI_FN (dlopen), FFI_FN (dlmopen), FFI_FN (dlsym), FFI_FN (dlvsym) };
#define LOADER_FUNCTIONS (sizeof loader_functions / sizeof *loader_functions)

static inline bool
minds_its_caller (void (*fn) (void))
{
  for (size_t i = 0; i < LOADER_FUNCTIONS; i++)
    if (fn == loader_functions[i])
      return true;
  return false;
}

__attribute__ ((constructor)) static void
never_guess_for_the_loader (void)
{
  for (size_t i = 0; i < LOADER_FUNCTIONS; i++)
    changes[guess_index (loader_functions[i])] = MOST_CHANGES;
}

static inline ffi_call_plan *
plan_and_guess (ffi_cif *cif, void (*fn) (void))
{
  size_t index = guess_index (fn);
  uint8_t changed = LOAD_ACQUIRE (changes[index]);
  if (changed >= MOST_CHANGES)
    {
      if (minds_its_caller (fn))
        return NULL;
      ffi_call_plan *plan = known_scalar_plan (cif);
      if (plan)
        return plan;
    }
  const struct verdict *verdict = verdict_for (cif);
  if (!verdict || !verdict->plan)
    return NULL;
  if (changed < MOST_CHANGES)
    {
      STORE_RELEASE (changes[index], changed + 1);
      STORE_RELEASE (guesses[index], verdict);
    }
  return verdict->plan;
}

__attribute__ ((noinline)) static void
call_by_look_up (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  ffi_call_plan *plan
      = cif->abi == FFI_DEFAULT_ABI ? plan_and_guess (cif, fn) : NULL;
  if (LIKELY (plan))
    ffi_call_plan_invoke (plan, fn, rvalue, avalue);
  else
    libffi.call (cif, fn, rvalue, avalue);
}

__attribute__ ((noinline)) static void
call_by_long_guess (ffi_cif *cif, void (*fn) (void), void *rvalue,
                    void **avalue, const struct verdict *guess)
{
  uint64_t words[LONG_KEY_WORDS];
  size_t length = spell_call (words, cif).length, same = 0;
  if (LIKELY (length == guess->length))
    /* NOLINTNEXTLINE(*.UndefinedBinaryOperatorResult): LENGTH are written */
    while (same < length && words[same] == guess->long_key[same])
      same++;
  if (LIKELY (same == guess->length))
    ffi_call_plan_invoke (guess->plan, fn, rvalue, avalue);
  else
    call_by_look_up (cif, fn, rvalue, avalue);
}

void
ffi_call (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  const struct verdict *guess = LOAD_ACQUIRE (guesses[guess_index (fn)]);
  if (LIKELY (guess) && UNLIKELY (guess->short_key == NO_SHORT_KEY))
    call_by_long_guess (cif, fn, rvalue, avalue, guess);
  else if (LIKELY (guess) && LIKELY (spell_codes (cif) == guess->short_key))
    ffi_call_plan_invoke (guess->plan, fn, rvalue, avalue);
  else
    call_by_look_up (cif, fn, rvalue, avalue);
}

void
call_and_count (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  count_use (CALL, cif, minds_its_caller (fn) ? NULL : plan_for (cif),
             (uintptr_t)fn);
  ffi_call (cif, fn, rvalue, avalue);
}
