/* A plan: its move list, and the routines that run it.  */

#ifndef FFIPLAN_PLAN_H
#define FFIPLAN_PLAN_H

#pragma GCC visibility push(default)
#include <ffi_plan.h>
#pragma GCC visibility pop

#include "plan/move.h"
#include "routines/contract.h"
#include "target.h"

/* Codes that a header may lack: those of later libffi releases, and long
   double's where that is the same as double.  */
#define TYPE_LONGDOUBLE 4
#define TYPE_UINT128 16
#define TYPE_SINT128 17
#define TYPE_VECTOR 18

typedef ffi_arg plan_entry (ffi_call_plan *plan, void (*fn) (void),
                            void *rvalue, void **avalue);

struct ffi_call_plan
{
  /* These three are struct ffiplan_head.  */
  plan_entry *entry;
  ffi_arg result_mask;
  uint32_t result_form;

  uint32_t move_count : 20;
  uint32_t result_first : OP_BITS; /* see plan_result */
  uint32_t result_rest : OP_BITS;
  uint32_t is_interned : 1;
  uint32_t is_fallback : 1;

  ffi_cif *cif; /* a native call never reads it */
  uint32_t stack_bytes;
  uint32_t result_size : 31;
  uint32_t only_scalars : 1; /* as in struct lowering */
  uint16_t first; /* the routine that a frame calls; 0 if ENTRY is a thunk */
  uint8_t gp_taken : 4; /* as in struct lowering */
  uint8_t fp_taken : 4;
  uint8_t stack_align_log2; /* 0 if PLAIN_STACK_BYTES will do */

  /* Grouped in the order that they run: the stack, copies, vector registers,
     general registers.  A thunk's stay in the order of the arguments.  */
  struct move moves[];
};

#define HOLD_OFFSET(type, member, offset)                                     \
  _Static_assert(offsetof (type, member) == (offset), #member " has moved")

HOLD_OFFSET (struct ffiplan_head, result_mask,
             offsetof (ffi_call_plan, result_mask));
HOLD_OFFSET (struct ffiplan_head, result_form,
             offsetof (ffi_call_plan, result_form));

static inline struct result
plan_result (const ffi_call_plan *plan)
{
  return make_result (plan->result_first, plan->result_rest,
                      plan->result_size);
}

/* Only Apple's arm64 places a variadic argument unlike a fixed one.  */
static inline unsigned
fixed_arguments (const ffi_cif *cif)
{
#ifdef FFIPLAN_APPLE_ARM64
  if (cif->aarch64_nfixedargs)
    return cif->aarch64_nfixedargs;
#endif
  return cif->nargs;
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

/* A binding that presets a size may leave the alignment 0.  */
static inline size_t
alignment_of (const ffi_type *type, size_t least)
{
  return type->alignment > least ? type->alignment : least;
}

static inline bool
is_fallback (const ffi_call_plan *plan)
{
  return plan->is_fallback;
}

/* Compiles CIF into PLAN, which has ffiplan_plan_bytes of room.  Neither
   allocates, locks or touches errno.  */
FFIPLAN_HIDDEN size_t ffiplan_plan_bytes (const ffi_cif *cif);
FFIPLAN_HIDDEN void ffiplan_compile (ffi_call_plan *plan, ffi_cif *cif);

#endif
