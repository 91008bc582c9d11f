/* A frame too large for its thread must hit the guard page, and never reach
   the memory beyond.  */

#include "check.h"
#include "support/stack.h"

#include <alloca.h>
#include <setjmp.h>
#include <stdbool.h>

enum
{
  BEYOND_SIZE = 4 << 20,
  STACK_SIZE = 2 << 20,
  MEBIBYTE = 1 << 20,
  MANY = 100000
};

/* From low addresses to high.  */
static char *beyond, *guard, *stack;

static ffi_cif cif;
static ffi_call_plan *plan;
static void (*target) (void);
static void *rvalue, *avalue[MANY];
static ffi_type *types[MANY];
static size_t least_room, most_room;

static sigjmp_buf overflowed;
static char *volatile fault_address;

static void
on_fault (int number, siginfo_t *info, void *context)
{
  (void)number;
  (void)context;
  fault_address = info->si_addr;
  siglongjmp (overflowed, 1);
}

__attribute__ ((noinline)) static void
invoke_with_room (size_t room)
{
  char *here = __builtin_frame_address (0);
  char *taken = alloca (here - stack - room);
  __asm__ volatile("" : : "r"(taken));
  ffi_call_plan_invoke (plan, target, rvalue, avalue);
  __asm__ volatile("" : : "r"(taken));
}

/* Returns whether the call overflowed the stack.  */
static bool
overflows_cleanly (size_t room)
{
  fault_address = NULL;
  if (sigsetjmp (overflowed, 1) == 0)
    invoke_with_room (room);
  /* A page that was never touched is not resident.  */
  static unsigned char resident[BEYOND_SIZE / 4096];
  CHECK (mincore (beyond, BEYOND_SIZE, resident) == 0);
  bool touched_beyond_guard = false;
  for (size_t i = 0; i < sizeof resident; i++)
    touched_beyond_guard |= resident[i] & 1;
  CHECK (!touched_beyond_guard);
  CHECK (!fault_address || (fault_address >= guard && fault_address < stack));
  return fault_address != NULL;
}

/* The step is no multiple of a page, so the guard meets every part of one.  */
static void
overflow_at_many_depths (void)
{
  static char signal_stack[1 << 16];
  const stack_t alternate
      = { .ss_sp = signal_stack, .ss_size = sizeof signal_stack };
  CHECK (sigaltstack (&alternate, NULL) == 0);
  int overflows = 0;
  size_t step = (most_room - least_room) / 64 | 16;
  for (size_t room = least_room; room < most_room; room += step)
    overflows += overflows_cleanly (room);
  CHECK (overflows > 0);
}

static void
expect_guard_hit (ffi_type *result, unsigned count, size_t least, size_t most)
{
  plan = checked_plan (&cif, result, count, types);
  least_room = least;
  most_room = most;

  size_t page = getpagesize ();
  char *end;
  beyond = guarded_pages (BEYOND_SIZE + page + STACK_SIZE, &end);
  guard = beyond + BEYOND_SIZE;
  stack = guard + page;
  CHECK (mprotect (guard, page, PROT_NONE) == 0);
  struct sigaction action
      = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK };
  CHECK (sigaction (SIGSEGV, &action, NULL) == 0);
  run_on_stack (overflow_at_many_depths, stack, STACK_SIZE);
}

static void
do_nothing (void)
{
}

static ffi_type *
struct_of (size_t size, unsigned short alignment)
{
  static ffi_type *elements[] = { &ffi_type_uint8, NULL };
  static ffi_type type;
  type = (ffi_type){ size, alignment, FFI_TYPE_STRUCT, elements };
  return &type;
}

static void
pass_struct (size_t size, unsigned short alignment)
{
  types[0] = struct_of (size, alignment);
  avalue[0] = guarded (NULL, size);
  target = do_nothing;
  expect_guard_hit (&ffi_type_void, 1, 1024, size + alignment);
}

static void
huge_struct (void)
{
  pass_struct (MEBIBYTE, 1);
}

static void
struct_of_a_few_pages (void)
{
  pass_struct (9000, 1);
}

/* Aligning the stack pointer can alone step over a page.  */
static void
hugely_aligned_struct (void)
{
  pass_struct (32768, 32768);
}

static void
fill_result (ffi_cif *signature, void *result, void **arguments, void *unused)
{
  (void)arguments;
  (void)unused;
  if (signature->rtype != &ffi_type_void)
    memset (result, 1, signature->rtype->size);
}

static void
target_a_closure (ffi_type *result, unsigned count)
{
  static ffi_cif closure_cif;
  void *code;
  CHECK (ffi_call_plan_closure_alloc (
      checked_plan (&closure_cif, result, count, types), fill_result, NULL,
      &code));
  target = FFI_FN (code);
}

static void
huge_result_discarded (void)
{
  ffi_type *result = struct_of (MEBIBYTE, 1);
  target_a_closure (result, 0);
  expect_guard_hit (result, 0, 1024, MEBIBYTE);
}

static void
list_many_pointers (void)
{
  for (int i = 0; i < MANY; i++)
    {
      types[i] = &ffi_type_pointer;
      avalue[i] = &rvalue;
    }
}

static void
many_arguments (void)
{
  list_many_pointers ();
  target = do_nothing;
  expect_guard_hit (&ffi_type_void, MANY, 1024, MANY * sizeof (void *));
}

/* There is room for the arguments, but not for the closure's avalue too.  */
static void
closure_with_many_arguments (void)
{
  if (!NATIVE)
    skip ("a fallback closure's frame is made by libffi before it calls us");
  list_many_pointers ();
  target_a_closure (&ffi_type_void, MANY);
  size_t size = MANY * sizeof (void *);
  expect_guard_hit (&ffi_type_void, MANY, size + 1024, 2 * size);
}

int
main (void)
{
  RUN (huge_struct);
  RUN (struct_of_a_few_pages);
  RUN (hugely_aligned_struct);
  RUN (huge_result_discarded);
  RUN (many_arguments);
  RUN (closure_with_many_arguments);
  return check_status ();
}
