/* Single-steps with the trap flag.  */

#include "stepper.h"

#include <signal.h>
#include <stddef.h>

/* Index in the signal context, then DWARF number.  */
#ifdef __x86_64__
enum
{
  PC = REG_RIP,
  SP = REG_RSP,
  FP = REG_RBP
};
static const int saved[][2]
    = { { REG_RBX, 3 },  { REG_RBP, 6 },  { REG_R12, 12 },
        { REG_R13, 13 }, { REG_R14, 14 }, { REG_R15, 15 } };
#else
enum
{
  PC = REG_EIP,
  SP = REG_ESP,
  FP = REG_EBP
};
static const int saved[][2]
    = { { REG_EBX, 3 }, { REG_EBP, 5 }, { REG_ESI, 6 }, { REG_EDI, 7 } };
#endif

static void (*observer) (const struct step *);

static void
on_trap (int signal, siginfo_t *info, void *context)
{
  (void)signal;
  (void)info;
  const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  struct step step = {
    .pc = registers[PC],
    .sp = registers[SP],
    .frame_pointer = registers[FP],
    .return_address = *(const uintptr_t *)registers[SP],
    .caller_sp = registers[SP] + sizeof (uintptr_t),
    .saved_count = sizeof saved / sizeof *saved,
  };
  for (int i = 0; i < step.saved_count; i++)
    {
      step.saved[i].value = registers[saved[i][0]];
      step.saved[i].dwarf_number = saved[i][1];
    }
  observer (&step);
}

static inline __attribute__ ((always_inline)) void
set_trap_flag (int on)
{
  uintptr_t flags;
  __asm__ volatile("pushf; pop %0" : "=r"(flags));
  flags = on ? flags | 0x100 : flags & ~(uintptr_t)0x100;
  __asm__ volatile("push %0; popf" : : "r"(flags) : "cc", "memory");
}

void
step_through (void (*run) (void *), void *data,
              void (*observe) (const struct step *))
{
  struct sigaction action
      = { .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO };
  sigaction (SIGTRAP, &action, NULL);
  observer = observe;
  set_trap_flag (1);
  run (data);
  set_trap_flag (0);
}
