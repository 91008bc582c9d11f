/* The routines' frames, as Windows wants them: unwindable from every
   instruction, and grown one page at a time.  */

#ifdef _WIN64
#include <windows.h>
#undef COUNT_OF
#undef VOID

#include "signature.h"

#define TRAP_FLAG 0x100
#define LARGEST (1 << 15)

static char zeros[LARGEST];
static char result[LARGEST];

/* The frame that each walk must reach, with its registers as they were.  */
static CONTEXT outermost;
static volatile int is_stepping, steps, lost_steps;

static int
unwinds_to_outermost (CONTEXT context)
{
  while (context.Rsp < outermost.Rsp)
    {
      DWORD64 base;
      DWORD64 frame;
      void *data;
      RUNTIME_FUNCTION *function
          = RtlLookupFunctionEntry (context.Rip, &base, NULL);
      if (function)
        RtlVirtualUnwind (UNW_FLAG_NHANDLER, base, context.Rip, function,
                          &context, &data, &frame, NULL);
      else
        {
          context.Rip = *(DWORD64 *)context.Rsp;
          context.Rsp += 8;
        }
      MEMORY_BASIC_INFORMATION region;
      if (!VirtualQuery ((void *)context.Rip, &region, sizeof region)
          || region.Protect != PAGE_EXECUTE_READ)
        return 0;
    }
  return context.Rsp == outermost.Rsp && context.Rbp == outermost.Rbp
         && context.Rbx == outermost.Rbx && context.Rsi == outermost.Rsi
         && context.Rdi == outermost.Rdi;
}

/* libgcc's stack probe pushes registers, and has no table.  */
static int
is_in_probe (const CONTEXT *context)
{
  static const unsigned char start[] = { 0x51, 0x50, 0x48, 0x3d };
  for (int back = 0; back < 50; back++)
    if (memcmp ((char *)context->Rip - back, start, sizeof start) == 0)
      return 1;
  return 0;
}

static long WINAPI
on_step (EXCEPTION_POINTERS *exception)
{
  CONTEXT *context = exception->ContextRecord;
  if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP)
    return EXCEPTION_CONTINUE_SEARCH;
  if (!outermost.Rsp || context->Rsp >= outermost.Rsp)
    outermost = *context;
  else if (steps++, !unwinds_to_outermost (*context) && !is_in_probe (context))
    {
      printf ("lost at %p\n", (void *)context->Rip);
      lost_steps++;
    }
  context->EFlags = (context->EFlags & ~TRAP_FLAG) | is_stepping * TRAP_FLAG;
  return EXCEPTION_CONTINUE_EXECUTION;
}

__attribute__ ((noinline)) static void
step_through (ffi_call_plan *plan, void *code, void *rvalue, void **avalue)
{
  outermost.Rsp = 0;
  is_stepping = 1;
  __asm__ volatile("pushfq; orq %0, (%%rsp); popfq"
                   :
                   : "i"(TRAP_FLAG)
                   : "memory");
  exported_invoke (plan, FFI_FN (code), rvalue, avalue);
  is_stepping = 0;
}

static void
do_nothing (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif, (void)rvalue, (void)avalue, (void)user_data;
}

static void
every_instruction_unwinds (void)
{
  ffi_type *types[] = { PTR,
                        S16,
                        FLOAT,
                        PRESET (char[4], U8),
                        PRESET (char[24], U8),
                        PRESET (char[300], U8) };
  const unsigned counts[] = { 0, 2, 4, 5, 7, 18 };
  AddVectoredExceptionHandler (TRUE, on_step);
  for (size_t i = 0; i < COUNT_OF (types) * COUNT_OF (counts); i++)
    {
      ffi_type *arguments[18];
      void *avalue[18];
      for (size_t n = 0; n < COUNT_OF (avalue); n++)
        {
          arguments[n] = types[(i + n % 2 * (i % 3)) % COUNT_OF (types)];
          avalue[n] = zeros;
        }
      ffi_cif cif;
      ffi_call_plan *plan
          = checked_plan (&cif, types[i * 5 / 4 % COUNT_OF (types)],
                          counts[i / COUNT_OF (types)], arguments);
      step_through (plan, checked_closure (plan, do_nothing, NULL),
                    i % 4 ? result : NULL, avalue);
    }
  CHECK (steps > 2000);
  CHECK_EQ (lost_steps, 0);
}

/* Wine commits a whole stack at once, so this watches the stack pointer.
   Taking each step touches the stack just below it.  */
static uintptr_t lowest_touched;
static volatile int skipped_pages;

static long WINAPI
on_step_down (EXCEPTION_POINTERS *exception)
{
  CONTEXT *context = exception->ContextRecord;
  if (exception->ExceptionRecord->ExceptionCode != EXCEPTION_SINGLE_STEP)
    return EXCEPTION_CONTINUE_SEARCH;
  skipped_pages += lowest_touched && context->Rsp + 4096 < lowest_touched;
  if (!lowest_touched || context->Rsp < lowest_touched)
    lowest_touched = context->Rsp;
  context->EFlags = (context->EFlags & ~TRAP_FLAG) | is_stepping * TRAP_FLAG;
  return EXCEPTION_CONTINUE_EXECUTION;
}

static void
stack_grows_by_pages (void)
{
  ffi_call_plan *plan = PLAN (VOID, PRESET (char[LARGEST], U8));
  void *code = checked_closure (plan, do_nothing, NULL);
  void *handler = AddVectoredExceptionHandler (TRUE, on_step_down);
  step_through (plan, code, NULL, ARGS (zeros));
  RemoveVectoredExceptionHandler (handler);
  CHECK (lowest_touched + LARGEST < (uintptr_t)&plan);
  CHECK_EQ (skipped_pages, 0);
}

int
main (void)
{
  RUN (stack_grows_by_pages);
  RUN (every_instruction_unwinds);
  return check_status ();
}
#endif
