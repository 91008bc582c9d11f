/* A probe stands between any caller and its callee, leaving the arguments
   where they are.  It records the registers on the way in and out, lends the
   callee known values in those that it must preserve, and afterwards spoils
   all that a callee may.  There are two, so that one can watch each side of
   the library.  */

#ifndef PROBE_H
#define PROBE_H

#ifdef __aarch64__
#define PROBE_ARG_REGISTERS 8
#define PROBE_PRESERVED 19 /* x19 to x29, d8 to d15 */
#else
#define PROBE_ARG_REGISTERS 6
#define PROBE_PRESERVED 28 /* Microsoft's rsi, rdi and xmm6 to xmm15 too */
#define PROBE_PRESERVED_BY_SYSV 6
#endif

#define PROBE_TARGET 0
#define PROBE_SPOIL_COUNT 8
#define PROBE_SPOIL_RESULT 16
#define PROBE_RETURN 24
#define PROBE_SP 32
#define PROBE_SP_AFTER 40
#define PROBE_VECTOR_COUNT 48
#define PROBE_RESULT 56
#define PROBE_X87 64
#define PROBE_X87_AFTER 72
#define PROBE_ARGS 80
#define PROBE_LENT (PROBE_ARGS + 8 * PROBE_ARG_REGISTERS)
#define PROBE_KEPT (PROBE_LENT + 8 * PROBE_PRESERVED)
#define PROBE_SAVED (PROBE_KEPT + 8 * PROBE_PRESERVED)

#ifdef __APPLE__
#define C_NAME(name) _##name
#else
#define C_NAME(name) name
#endif

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

struct probe
{
  void (*target) (void);
  uint64_t spoil_count;  /* bits of %rax to flip before the call */
  uint64_t spoil_result; /* bits of the first result register to flip */
  uint64_t return_address;
  const uint64_t *sp, *sp_after; /* where the stack arguments start */
  uint64_t vector_count;         /* %rax */
  uint64_t result;
  uint64_t x87, x87_after; /* which registers are empty */
  uint64_t args[PROBE_ARG_REGISTERS];
  uint64_t lent[PROBE_PRESERVED], kept[PROBE_PRESERVED];
  uint64_t saved[PROBE_PRESERVED];
};

#ifndef NO_BACKEND
_Static_assert(offsetof (struct probe, saved) == PROBE_SAVED, "offsets");
#endif

extern struct probe outer, inner;
void outer_entry (void);
void inner_entry (void);

/* On x86-64, for a callee that follows Microsoft's convention.  */
void outer_ms_entry (void);
void inner_ms_entry (void);
#endif

#endif
