/* va_start for a closure: makes this system's va_list over what is left of a
   gathering frame.  */

#ifndef FFIPLAN_VA_LIST_H
#define FFIPLAN_VA_LIST_H

#include "abi/abi.h"
#include "closure/frame.h"
#include <stdarg.h>
#include <string.h>

#if FFIPLAN_NATIVE

/* Where the first variadic argument would lie on the stack.  With homes for
   the registers, that may be one of them.  */
static inline char *
rest_of_stack (const struct abi *abi, const ffi_call_plan *plan, char *frame)
{
  char *places = frame + FRAME_PLACES;
  memcpy (places + PLACE_STACK, places + PLACE_GP, abi->home_bytes);
  size_t end = PLACE_STACK + (abi->home_bytes ? 8U * plan->gp_taken : 0);
  for (const struct move *move = plan->moves;
       move < plan->moves + plan->move_count; move++)
    if (is_on_stack (move) && move->op != OP_COPY)
      end = move->to + (move->op == OP_REF ? op_bytes (OP_REF) : move->size);
  return places + round_up (end, 8);
}

static inline void
start_va_list (va_list *list, const struct abi *abi, const ffi_call_plan *plan,
               char *frame)
{
  char *stack = rest_of_stack (abi, plan, frame);
#if defined _WIN32 || defined FFIPLAN_APPLE_ARM64
  char *native = stack;
#elif defined FFIPLAN_X86_64
  /* The six general registers must lie just below the vector ones.  */
  enum
  {
    GP_BYTES = 6 * 8
  };
  bool in_registers = abi->has_variadic_registers;
  struct
  {
    uint32_t gp_offset, fp_offset;
    char *stack, *registers;
  } native
      = { in_registers ? 8U * plan->gp_taken : GP_BYTES,
          GP_BYTES + 16U * (in_registers ? plan->fp_taken : BANK_REGISTERS),
          stack,
          memcpy (frame + FRAME_SCRATCH - GP_BYTES,
                  frame + FRAME_PLACES + PLACE_GP, GP_BYTES) };
#else
  struct
  {
    char *stack, *gp_end, *fp_end;
    int32_t gp_offset, fp_offset;
  } native = { stack, frame + FRAME_PLACES + PLACE_FP, frame + FRAME_PLACES,
               8 * (plan->gp_taken - BANK_REGISTERS),
               16 * (plan->fp_taken - BANK_REGISTERS) };
#endif
  _Static_assert(sizeof native <= sizeof *list, "not this system's va_list");
  memcpy (list, &native, sizeof native);
}

#endif
#endif
