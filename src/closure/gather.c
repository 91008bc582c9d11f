/* The closures whose arguments no locator can point at: this puts the values
   together from their registers.  */

#include "abi/abi.h"
#include "closure/closure.h"
#include "closure/frame.h"
#include "closure/va-list.h"
#include "plan/layout.h"
#include "plan/stack.h"
#include <string.h>

#if FFIPLAN_NATIVE

/* Gathering locators jump here.  */
FFIPLAN_HIDDEN void
ffiplan_closure_gather (const ffi_call_plan_closure *closure, void *rvalue,
                        char *frame, int is_variadic);

/* One for each register, and one for the arguments that take no place.  */
typedef char gathered_values[2 * BANK_REGISTERS + 1][LARGEST_IN_REGISTERS]
    __attribute__ ((aligned (LARGEST_IN_REGISTERS)));

static inline char *
saved_value (char *frame, const struct move *move)
{
  return move->to >= PLACE_FP && !is_on_stack (move)
             ? frame + FRAME_SCRATCH + 16 * (size_t)register_at (move->to)
             : frame + FRAME_PLACES + move->to;
}

/* Each has one move, and lies whole where that finds it.  */
static void
point_at_scalars (const ffi_call_plan *plan, unsigned nargs, char *frame,
                  void **avalue)
{
  for (const struct move *move = plan->moves; move < plan->moves + nargs;
       move++)
    avalue[move->arg] = saved_value (frame, move);
}

static void
gather_arguments (const ffi_call_plan *plan, unsigned nargs, char *frame,
                  gathered_values values, void **avalue)
{
  unsigned used = 1;
  for (unsigned i = 0; i < nargs; i++)
    avalue[i] = values[0];

  for (const struct move *move = plan->moves;
       move < plan->moves + plan->move_count; move++)
    {
      char *from = saved_value (frame, move);
      void **value = &avalue[move->arg];
      if (move->op == OP_REF)
        memcpy (value, from, sizeof *value);
      else if (!is_on_stack (move))
        {
          if (*value == values[0])
            *value = values[used++];
          char *to = (char *)*value + move->offset;
          if (move->op == OP_SSE128)
            memcpy (to, from, 16);
          else if (move->op == OP_SSE32)
            memcpy (to, from, 4);
          else
            memcpy (to, from, 8);
        }
      else if (move->op != OP_COPY)
        *value = from;
    }
}

__attribute__ ((used)) void
ffiplan_closure_gather (const ffi_call_plan_closure *closure, void *rvalue,
                        char *frame, int is_variadic)
{
  const ffi_call_plan *plan = closure->plan;
  ffi_cif *cif = closure->cif;
  unsigned nargs = cif->nargs;
  gathered_values values;
  probe_stack (nargs * sizeof (void *));
  void **avalue = __builtin_alloca ((nargs + 1) * sizeof *avalue);
  if (plan->only_scalars)
    point_at_scalars (plan, nargs, frame, avalue);
  else
    gather_arguments (plan, nargs, frame, values, avalue);

  /* An ABI may give a value in memory less alignment than its type has.  */
  for (unsigned i = 0; i < nargs; i++)
    {
      const ffi_type *type = cif->arg_types[i];
      if ((uintptr_t)avalue[i] & (alignment_of (type, 1) - 1))
        avalue[i] = memcpy (ALIGNED_ALLOCA (type->size, type->alignment),
                            avalue[i], type->size);
    }

  va_list rest;
  if (is_variadic)
    {
      start_va_list (&rest, abi_of (cif), plan, frame);
      avalue[nargs] = &rest;
    }
  closure->fun (cif, rvalue, avalue, closure->user_data);
}

#endif
