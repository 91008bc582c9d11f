/* The front of a one-shot call.  The file that includes this defines
   call_by_look_up, for when there is no right guess.

   A function mostly has the signature that it had before, so its address
   suggests a native plan's record.  A guess is checked against the whole key.
   But it needs no hash, it tells which kind of key to spell, and the processor
   can run ahead of the check, as it cannot of a look-up.  */

#ifndef FFIPLAN_INTERN_GUESS_H
#define FFIPLAN_INTERN_GUESS_H

#include "plan/intern/call.h"

#if FFIPLAN_NATIVE

#define GUESS_BITS 12
static struct record *guesses[1 << GUESS_BITS];

/* After so many a guess stays, or threads could fight over it for ever.  */
#define MOST_GUESS_CHANGES 100
static uint8_t guess_changes[1 << GUESS_BITS];

__attribute__ ((noinline)) static void
call_by_look_up (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue);

ALWAYS_INLINE size_t
guess_for (void (*fn) (void))
{
  return scramble ((uintptr_t)fn) >> (64 - GUESS_BITS);
}

/* Before any call: sends every call of FN to call_by_look_up.  */
static inline void
never_guess_for (void (*fn) (void))
{
  guess_changes[guess_for (fn)] = MOST_GUESS_CHANGES;
}

/* PLAN is native, and lies in ffiplan_called.  */
ALWAYS_INLINE void
invoke_and_guess (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
                  void **avalue)
{
  uint8_t changes = LOAD_ACQUIRE (guess_changes[guess_for (fn)]);
  if (UNLIKELY (changes < MOST_GUESS_CHANGES))
    {
      STORE_RELEASE (guess_changes[guess_for (fn)], (uint8_t)(changes + 1));
      STORE_RELEASE (guesses[guess_for (fn)], (struct record *)plan - 1);
    }
  ffi_call_plan_invoke (plan, fn, rvalue, avalue);
}

__attribute__ ((noinline)) static void
call_by_long_guess (ffi_cif *cif, void (*fn) (void), void *rvalue,
                    void **avalue, struct record *guess)
{
  uint64_t words[LONG_KEY_WORDS];
  if (LIKELY (has_words (guess, spell_call (words, cif))))
    ffi_call_plan_invoke ((ffi_call_plan *)(guess + 1), fn, rvalue, avalue);
  else
    call_by_look_up (cif, fn, rvalue, avalue);
}

ALWAYS_INLINE void
call_by_guess (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  struct record *guess = LOAD_ACQUIRE (guesses[guess_for (fn)]);
  if (LIKELY (guess) && UNLIKELY (guess->length))
    call_by_long_guess (cif, fn, rvalue, avalue, guess);
  else if (LIKELY (guess) && LIKELY (spell_codes (cif) == guess->id))
    ffi_call_plan_invoke ((ffi_call_plan *)(guess + 1), fn, rvalue, avalue);
  else
    call_by_look_up (cif, fn, rvalue, avalue);
}

#endif
#endif
