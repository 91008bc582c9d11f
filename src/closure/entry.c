/* The move list read backwards: picks the routines that find a closure's
   arguments in the frame that closure/frame.h draws.  */

#include "abi/abi.h"
#include "closure/closure.h"
#include "closure/frame.h"
#include "plan/layout.h"

#if FFIPLAN_NATIVE

HOLD_OFFSET (ffi_call_plan_closure, entry, CLOSURE_ENTRY);
HOLD_OFFSET (ffi_call_plan_closure, cif, CLOSURE_CIF);
HOLD_OFFSET (ffi_call_plan_closure, locator, CLOSURE_LOCATOR);
HOLD_OFFSET (ffi_call_plan_closure, fun, CLOSURE_FUN);
HOLD_OFFSET (ffi_call_plan_closure, user_data, CLOSURE_USER_DATA);
HOLD_OFFSET (ffi_call_plan_closure, words, CLOSURE_WORDS);
HOLD_OFFSET (ffi_call_plan_closure, go_entry, CLOSURE_GO_ENTRY);
_Static_assert(sizeof (ffi_call_plan_closure) == CLOSURE_BYTES,
               "a closure has grown");

/* The entry for scalars alone, with argument N in general register N, or 0. */
static uint16_t
find_direct_entry (const struct routine_table *table,
                   const ffi_call_plan *plan)
{
  unsigned nargs = plan->move_count;
  if (!plan->only_scalars || plan->gp_taken != nargs || plan->fp_taken
      || is_composite (plan->cif->rtype))
    return 0;
  return find_routine_if_any (
      table, ROW_DIRECT_ENTRY, nargs,
      result_pattern (make_result (plan->result_first, OP_NONE, 0)));
}

/* Where the arguments lie: which word of the frame holds each one's first
   eight bytes, and which its next.  */
struct whereabouts
{
  uint8_t halves[MOST_POINTED_AT][2];
  unsigned by_address; /* a bit for each whose word holds its address */
};

/* False if some move fills no whole word, or none within reach.  */
static bool
find_arguments (const ffi_call_plan *plan, struct whereabouts *found)
{
  for (const struct move *move = plan->moves;
       move < plan->moves + plan->move_count; move++)
    {
      uint32_t word = (FRAME_PLACES + move->to) / 8;
      if (move->op == OP_COPY)
        continue;
      if (move->op == OP_SSE128 || word >= UINT8_MAX
          || (move->to | move->offset) % 8)
        return false;
      if (move->offset < 16)
        found->halves[move->arg][move->offset / 8] = (uint8_t)word;
      if (move->op == OP_STACK)
        found->halves[move->arg][1] = (uint8_t)(word + 1);
      else if (move->op == OP_REF)
        found->by_address |= 1U << move->arg;
    }
  return true;
}

/* The family of locators that will do.  */
struct locators
{
  enum row row;
  unsigned joins;
};

/* Fills in WORDS, unless the arguments must be gathered.  */
static struct locators
point_at_arguments (const ffi_call_plan *plan, uint8_t *words)
{
  const struct locators gather = { ROW_GATHER, 0 };
  unsigned nargs = plan->cif->nargs;
  struct whereabouts found = { { { 0 } }, 0 };
  if (nargs > MOST_POINTED_AT || !find_arguments (plan, &found))
    return gather;

  unsigned joins = 0;
  for (unsigned arg = 0; arg < nargs; arg++)
    {
      const ffi_type *type = plan->cif->arg_types[arg];
      unsigned low = found.halves[arg][0];
      unsigned high = found.halves[arg][1];
      bool is_address = found.by_address >> arg & 1;
      /* A caller's copy may lack the alignment that a typedef adds.  */
      if (!low
          || type->alignment > (is_address && is_composite (type) ? 8 : 16))
        return gather;
      words[arg] = (uint8_t)low;
      if (is_address
          || ((type->size <= 8 || high == low + 1)
              && (type->alignment < 16 || low % 2 == 0)))
        continue;

      if (!high || type->size > 16
          || nargs + 2 * (joins + 1) > MOST_POINTED_AT)
        return gather;
      words[JOINED_HALF (joins, 0)] = (uint8_t)low;
      words[JOINED_HALF (joins, 1)] = (uint8_t)high;
      words[arg] = (uint8_t)(FRAME_JOINED (joins) / 8);
      joins++;
    }
  if (!found.by_address)
    return (struct locators){ ROW_LOCATOR, joins };
  if (joins || nargs > FOLLOWED_BITS)
    return gather;
  words[FOLLOWED_BITS] = (uint8_t)found.by_address;
  words[FOLLOWED_BITS + 1] = (uint8_t)(found.by_address >> 8);
  return (struct locators){ ROW_FOLLOWING_LOCATOR, 0 };
}

/* Log2 of the narrowest store by which a handler is likely to fill TYPE.  */
static unsigned
result_grain (const ffi_type *type)
{
  size_t narrowest = alignment_of (type, 1);
  if (type->type == FFI_TYPE_STRUCT && type->size <= 16 && type->elements
      && !summary_of (type))
    for (ffi_type *const *member = type->elements; *member; member++)
      if (alignment_of (*member, 1) < narrowest)
        narrowest = alignment_of (*member, 1);
  return (unsigned)__builtin_ctzll (narrowest | 1U << COARSEST_GRAIN);
}

/* The general entry that reads a struct result member by member, or 0.  */
static uint16_t
find_fine_entry (const struct routine_table *table, const ffi_call_plan *plan,
                 unsigned result)
{
  const ffi_type *type = plan->cif->rtype;
  if (!is_composite (type))
    return 0;
  unsigned grain = entry_grain (plan_result (plan), result_grain (type));
  return grain < COARSEST_GRAIN
             ? find_routine_if_any (table, ROW_GENERAL_ENTRY, grain, result)
             : 0;
}

/* Kept out of line, for the sake of direct entries.  */
__attribute__ ((noinline)) static uint16_t
select_closure_entry (const struct abi *abi, ffi_call_plan_closure *closure,
                      const ffi_call_plan *plan, bool is_variadic)
{
  const struct routine_table *table = abi->routines;
  unsigned nargs = plan->cif->nargs;
  unsigned result = result_pattern (plan_result (plan));
  uint16_t fine = find_fine_entry (table, plan, result);
  uint16_t entry = 0;

  struct locators locators = { ROW_GATHER, 0 };
  if (!is_variadic)
    locators = point_at_arguments (plan, closure->words);
  bool only_points = locators.row == ROW_LOCATOR && !locators.joins;
  if (!fine && only_points && nargs <= LONGEST_FAMILY
      && plan->gp_taken <= nargs && plan->fp_taken <= nargs)
    entry = find_routine_if_any (table, ROW_POINTING_ENTRY, nargs, result);
  if (entry)
    return entry;

  uint16_t locator = 0;
  if (locators.row != ROW_GATHER)
    locator = find_routine_if_any (
        table, locators.row, locators.joins,
        locator_pattern (nargs, !only_points || plan->fp_taken));
  if (!locator)
    {
      locator = find_routine (table, ROW_GATHER, 1, is_variadic);
      closure->plan = plan;
    }
  closure->locator = routine_address (abi->code, locator);
  return fine
             ? fine
             : find_routine (table, ROW_GENERAL_ENTRY, COARSEST_GRAIN, result);
}

void
ffiplan_closure_select (ffi_call_plan_closure *closure,
                        const ffi_call_plan *plan, bool is_variadic)
{
  const struct abi *abi = abi_of (plan->cif);
  uint16_t entry = is_variadic ? 0 : find_direct_entry (abi->routines, plan);
  if (!entry)
    entry = select_closure_entry (abi, closure, plan, is_variadic);
  closure->entry = routine_address (abi->code, entry);
}

#endif
