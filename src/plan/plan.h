/* A plan: its move list, and what each back end provides to make one.  */

#ifndef FFIPLAN_PLAN_H
#define FFIPLAN_PLAN_H

#pragma GCC visibility push(default)
#include <ffi_plan.h>
#pragma GCC visibility pop

#include "offsets.h"
#include "plan/ops.h"
#include <stdbool.h>

/* Codes of later libffi releases, which an older header lacks.  */
#define TYPE_UINT128 16
#define TYPE_SINT128 17
#define TYPE_VECTOR 18

typedef ffi_arg plan_entry (ffi_call_plan *plan, void (*fn) (void),
                            void *rvalue, void **avalue);

struct move
{
  uint32_t arg;    /* index into avalue */
  uint32_t offset; /* in the argument; for REG_STACK or OP_REF, on the stack */
  uint8_t op;
  uint8_t reg;
  uint16_t next; /* on a stage's last move, the routine that follows */
};

/* A result in registers is COUNT pieces that lie end to end.  The first is
   moved by FIRST, and any others by REST, which is otherwise OP_NONE.  */
struct result
{
  uint8_t first;
  uint8_t rest;
  uint8_t count;
};

struct ffi_call_plan
{
  /* These three are struct ffiplan_head.  */
  plan_entry *entry;
  ffi_arg result_mask;
  uint32_t result_form;

  uint32_t move_count;
  ffi_cif *cif;
  uint32_t stack_bytes;
  uint16_t first; /* the routine that ENTRY starts; 0 if ENTRY is a thunk */
  struct result result;
  uint8_t gp_moves;
  uint8_t fp_moves : 6;
  uint8_t is_interned : 1;
  uint8_t only_scalars : 1; /* each argument is one move of up to 8 bytes */
  uint8_t stack_align_log2; /* 0 if PLAIN_STACK_BYTES will do */

  /* Lowered in the order of the arguments, then grouped in the order that
     they run: the stack, vector registers, general registers.  */
  struct move moves[];
};

#define HOLD_OFFSET(type, member, offset)                                     \
  _Static_assert(offsetof (type, member) == (offset), #member " has moved")

HOLD_OFFSET (struct ffiplan_head, result_mask,
             offsetof (ffi_call_plan, result_mask));
HOLD_OFFSET (struct ffiplan_head, result_form,
             offsetof (ffi_call_plan, result_form));

static inline uint32_t
stack_moves (const ffi_call_plan *plan)
{
  return plan->move_count - plan->gp_moves - plan->fp_moves;
}

static inline bool
is_composite (const ffi_type *type)
{
  return type->type == FFI_TYPE_STRUCT || type->type >= FFI_TYPE_COMPLEX;
}

static inline size_t
round_up (size_t size, size_t alignment)
{
  return (size + alignment - 1) & ~(alignment - 1);
}

static inline unsigned
op_bytes (unsigned op)
{
#define OP_BYTES(name, bytes) bytes,
  static const uint8_t bytes[] = { FOR_EACH_OP (OP_BYTES) };
  return bytes[op];
}

static inline unsigned
op_bank (unsigned op)
{
  return op >= OP_SSE64 && op <= OP_SSE128 ? REG_FP : REG_GP;
}

/* The entry of a plan that ffi_call runs.  */
plan_entry ffiplan_fallback;

static inline bool
is_fallback (const ffi_call_plan *plan)
{
  return plan->entry == ffiplan_fallback;
}

/* Compiles CIF into PLAN, which has ffiplan_plan_bytes of room.  Neither
   allocates, locks or touches errno.  */
size_t ffiplan_plan_bytes (const ffi_cif *cif);
void ffiplan_compile (ffi_call_plan *plan, ffi_cif *cif);

/* Fills in the moves, their counts, the result and the stack area for
   PLAN->cif.  False if the back end cannot know the placement.  */
bool ffiplan_lower (ffi_call_plan *plan);

/* Picks the routines that run a lowered plan.  */
void ffiplan_select (ffi_call_plan *plan);

#endif
