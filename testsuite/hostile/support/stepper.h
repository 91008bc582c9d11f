/* Interrupts a call with a signal at each of its instructions.  */

#ifndef STEPPER_H
#define STEPPER_H

#include <stdint.h>

enum
{
  MOST_SAVED_REGISTERS = 11
};

/* The machine just before the instruction at PC.  */
struct step
{
  uintptr_t pc, sp, frame_pointer;
  /* These two hold only on entry to a function.  */
  uintptr_t return_address, caller_sp;
  /* The callee-saved registers.  */
  int saved_count;
  struct
  {
    int dwarf_number;
    uintptr_t value;
  } saved[MOST_SAVED_REGISTERS];
};

/* Calls RUN (DATA), and OBSERVE from a signal handler.  On x86 that is before
   every instruction.  On AArch64 it is the first time that each instruction
   of the library is reached.  Needs locate_library_text.  */
void step_through (void (*run) (void *), void *data,
                   void (*observe) (const struct step *));

#endif
