/* What the tests of interned plans and one-shot calls share.  */

#ifndef INTERNED_H
#define INTERNED_H

#include "signature.h"

/* Each takes the result's type and then the arguments'.  */
#define INTERN(...) intern_list (TYPES (__VA_ARGS__))
#define CIF(...) prepared_cif (FFI_DEFAULT_ABI, TYPES (__VA_ARGS__))

#define ONE_SHOT(cif, fn, rvalue, avalue)                                     \
  ffi_call_plan_call (cif, FFI_FN (fn), rvalue, avalue)

#define CHECK_REFUSED(plan, error)                                            \
  (errno = 0, CHECK ((plan) == NULL), CHECK_EQ (errno, error))

static inline ffi_call_plan *
intern_list (ffi_type **types)
{
  unsigned count = 0;
  while (types[count + 1])
    count++;
  return ffi_call_plan_intern (FFI_DEFAULT_ABI, count, types[0], types + 1);
}

static inline ffi_cif *
prepared_cif (ffi_abi abi, ffi_type **types)
{
  ffi_cif *cif = new_cif (types);
  CHECK_EQ (ffi_prep_cif (cif, abi, cif->nargs, cif->rtype, cif->arg_types),
            FFI_OK);
  return cif;
}

typedef union
{
  float real;
  int32_t whole;
} either;

static inline int
whole_of (either value)
{
  return value.whole;
}

/* A numbered family of signatures, all different, that one function serves:
   the arguments are integers of up to a word, which the default ABIs here pass
   alike.  The last is a struct in every fourth.  */

#define NUMBERED_ARGS 9

struct numbered
{
  ffi_type *types[NUMBERED_ARGS];
  ffi_type wrapper;
  ffi_type *wrapped[2];
  intptr_t values[NUMBERED_ARGS];
  void *avalue[NUMBERED_ARGS];
  ffi_cif cif;
};

/* Apple packs narrow stack arguments, so only registers' worth are read.  */
static inline intptr_t
add_numbered (signed char a, signed char b, signed char c, signed char d)
{
  return a + 2 * b + 3 * c + 4 * d;
}

/* Unique for NUMBER below 7 to the power of NUMBERED_ARGS.  Returns what
   add_numbered will.  Safe in a signal handler.  */
static inline intptr_t
make_numbered (struct numbered *s, unsigned long number)
{
  ffi_type *const choices[] = { S8, U8, S16, U16, INT, U32, PTR };
  unsigned long rest = number;
  for (int i = 0; i < NUMBERED_ARGS; i++, rest /= COUNT_OF (choices))
    {
      s->types[i] = choices[rest % COUNT_OF (choices)];
      s->values[i] = (intptr_t)((number + (unsigned)i) % 100);
      s->avalue[i] = LOW_BYTES (&s->values[i], s->types[i]->size);
    }
  if (number % 4 == 0)
    {
      s->wrapped[0] = s->types[NUMBERED_ARGS - 1];
      s->wrapped[1] = NULL;
      s->wrapper = (ffi_type){ 0, 0, FFI_TYPE_STRUCT, s->wrapped };
      s->types[NUMBERED_ARGS - 1] = &s->wrapper;
    }
  return s->values[0] + 2 * s->values[1] + 3 * s->values[2] + 4 * s->values[3];
}

static inline ffi_call_plan *
intern_numbered (unsigned long number)
{
  struct numbered s;
  intptr_t expected = make_numbered (&s, number);
  ffi_call_plan *plan
      = ffi_call_plan_intern (FFI_DEFAULT_ABI, NUMBERED_ARGS, PTR, s.types);
  if (plan)
    {
      intptr_t result = -1;
      CALL (plan, add_numbered, &result, s.avalue);
      CHECK_EQ (result, expected);
    }
  return plan;
}

static inline void
call_numbered (unsigned long number)
{
  struct numbered s;
  intptr_t expected = make_numbered (&s, number);
  intptr_t result = -1;
  CHECK_EQ (
      ffi_prep_cif (&s.cif, FFI_DEFAULT_ABI, NUMBERED_ARGS, PTR, s.types),
      FFI_OK);
  errno = EDOM;
  ONE_SHOT (&s.cif, add_numbered, &result, s.avalue);
  CHECK_EQ (errno, EDOM);
  CHECK_EQ (result, expected);
}

#endif
