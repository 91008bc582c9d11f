/* A process cannot single-step itself on AArch64, and qemu has no ptrace.  So
   this does as a debugger would: it covers the library with breakpoints and
   lifts each when it is hit.  */

#include "library-text.h"
#include "stepper.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define BREAKPOINT 0xd4200000u

static void (*observer) (const struct step *);
static uint32_t *original_text, *breakpoints;

static void
patch (uintptr_t start, uintptr_t end, const uint32_t *whole_text)
{
  if (!protect_range (start, end, PROT_READ | PROT_WRITE))
    abort ();
  memcpy ((void *)start, whole_text + (start - library_text_start) / 4,
          end - start);
  if (!protect_range (start, end, PROT_READ | PROT_EXEC))
    abort ();
  __builtin___clear_cache ((char *)start, (char *)end);
}

static void
on_trap (int signal, siginfo_t *info, void *context)
{
  (void)signal;
  (void)info;
  const mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
  struct step step = {
    .pc = machine->pc,
    .sp = machine->sp,
    .frame_pointer = machine->regs[29],
    .return_address = machine->regs[30],
    .caller_sp = machine->sp,
  };
  for (int x = 19; x <= 29; x++)
    {
      step.saved[step.saved_count].dwarf_number = x;
      step.saved[step.saved_count++].value = machine->regs[x];
    }
  if (!in_library_text (step.pc))
    abort ();
  patch (step.pc, step.pc + 4, original_text);
  observer (&step);
}

void
step_through (void (*run) (void *), void *data,
              void (*observe) (const struct step *))
{
  if (!original_text)
    {
      size_t size = library_text_end - library_text_start;
      original_text = malloc (size);
      breakpoints = malloc (size);
      if (!original_text || !breakpoints)
        abort ();
      memcpy (original_text, (void *)library_text_start, size);
      for (size_t i = 0; i < size / 4; i++)
        breakpoints[i] = BREAKPOINT;
    }

  struct sigaction action
      = { .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO };
  sigaction (SIGTRAP, &action, NULL);
  observer = observe;
  patch (library_text_start, library_text_end, breakpoints);
  run (data);
  patch (library_text_start, library_text_end, original_text);
}
