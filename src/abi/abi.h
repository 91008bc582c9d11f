/* An ABI as a value: all that shared code knows of a calling convention.  */

#ifndef FFIPLAN_ABI_H
#define FFIPLAN_ABI_H

#include "plan/plan.h"
#include "routines/routines.h"

/* What a lowering decides, besides the moves.  */
struct lowering
{
  struct move *moves, *next;
  unsigned gp_moves, fp_moves;
  unsigned gp_taken, fp_taken; /* registers that no later argument can have */
  size_t stack_bytes, stack_alignment;
  unsigned result_first, result_rest;
  bool only_scalars; /* each argument is one move of up to 8 bytes */
  bool has_copies;
};

struct abi
{
  /* Appends moves in the order of the arguments, of which FIXED are not
     variadic, and then any COPY moves.  False if the placement is unknown. */
  bool (*lower) (const ffi_cif *cif, unsigned fixed,
                 struct lowering *lowering);

  /* Both NULL on a processor that does not run this ABI.  */
  const struct routine_table *routines;
  const char *code;

  uint8_t most_moves;     /* for one composite argument */
  uint8_t largest_scalar; /* that takes only one move */
  uint8_t home_bytes;     /* where a callee may store its registers */
  bool is_positional;     /* argument N has register N of one bank or other */
  bool has_variadic_registers; /* else a va_list walks the stack alone */

  char vector_op_prefix[4];
  char argument_registers[2][BANK_REGISTERS][5]; /* general, then vector */
  char result_registers[2][4];                   /* general */
  char result_address[4];
};

FFIPLAN_HIDDEN extern const struct abi ffiplan_sysv64, ffiplan_win64,
    ffiplan_aapcs64, ffiplan_apple_arm64;

/* The value that runs CIF natively, or NULL.  */
static inline const struct abi *
abi_of (const ffi_cif *cif)
{
  if (cif->nargs > MOST_PLANNED_ARGUMENTS)
    return NULL;
#if defined FFIPLAN_X86_64
#ifndef _WIN32
  if (__builtin_expect (cif->abi == FFI_UNIX64, 1))
    return &ffiplan_sysv64;
#endif
  /* These differ only in the size of long double, which its type tells.  */
  return cif->abi == FFI_WIN64 || cif->abi == FFI_GNUW64 ? &ffiplan_win64
                                                         : NULL;
#elif defined FFIPLAN_APPLE_ARM64
  return cif->abi == FFI_SYSV ? &ffiplan_apple_arm64 : NULL;
#elif defined FFIPLAN_AARCH64
  return cif->abi == FFI_SYSV ? &ffiplan_aapcs64 : NULL;
#else
  return NULL;
#endif
}

/* Room for the most moves that each argument can need, so that a lowering
   writes straight into the one allocation.  */
static inline size_t
plan_bytes_for (const struct abi *abi, const ffi_cif *cif)
{
  if (!abi || !cif->nargs)
    return sizeof (ffi_call_plan);
  size_t moves = cif->nargs;
  for (unsigned i = 0; i < cif->nargs; i++)
    if (is_composite (cif->arg_types[i])
        || cif->arg_types[i]->size > abi->largest_scalar)
      moves += abi->most_moves - 1U;
  return offsetof (ffi_call_plan, moves) + moves * sizeof (struct move);
}

/* Fills in PLAN's moves and all of its header but what selection decides.  */
FFIPLAN_HIDDEN bool ffiplan_lower (const struct abi *abi, ffi_cif *cif,
                                   unsigned fixed, ffi_call_plan *plan,
                                   struct lowering *lowered);

/* Picks the routines that run a lowered plan.  */
FFIPLAN_HIDDEN void ffiplan_select (const struct abi *abi, ffi_call_plan *plan,
                                    const struct lowering *lowered);

/* ffi_call_plan_describe, for a plan lowered by ABI.  */
FFIPLAN_HIDDEN size_t ffiplan_list_moves (const struct abi *abi,
                                          const ffi_call_plan *plan, char *buf,
                                          size_t size);

/* Lists the moves that the ABI called NAME would make for CIF, whose first
   FIXED arguments are not variadic, on any processor.  Returns SIZE_MAX and
   sets errno to EINVAL if this build has no such ABI, or to ENOMEM.  */
FFIPLAN_HIDDEN size_t ffiplan_describe_for (const char *name, ffi_cif *cif,
                                            unsigned fixed, char *buf,
                                            size_t size);

#endif
