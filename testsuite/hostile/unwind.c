/* Stack walks and non-local exits from inside a callee or handler.  */

#include "check.h"
#include "support/crossing.h"

#include <execinfo.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>

struct walk
{
  void *frames[32];
  int count;
};

/* The walk must show the library's caller and go on to ours.  */
__attribute__ ((noinline)) static void
expect_whole_walk (const struct crossing *crossing, void (*walker) (void *))
{
  struct walk walk = { .count = 0 };
  EXPECT (cross (crossing, walker, &walk));
  int i = 0;
  while (i < walk.count && !is_direct_caller ((uintptr_t)walk.frames[i]))
    i++;
  bool found_direct_caller = i < walk.count;
  EXPECT (found_direct_caller);
  /* The lowest bit marks Thumb code.  */
  while (
      i < walk.count
      && ((uintptr_t)walk.frames[i] ^ (uintptr_t)__builtin_return_address (0))
             > 1)
    i++;
  bool found_outer_caller = i < walk.count;
  EXPECT (found_outer_caller);
}

static void
walk_unwind_tables (void *opaque)
{
  struct walk *walk = opaque;
  walk->count = backtrace (walk->frames, COUNT_OF (walk->frames));
}

static void
expect_backtrace (const struct crossing *crossing)
{
  expect_whole_walk (crossing, walk_unwind_tables);
}

static void
backtraces (void)
{
  for_each_unwindable_crossing (expect_backtrace);
}

static void *
without_signature (void *return_address)
{
#ifdef __aarch64__
  register void *x30 __asm__("x30") = return_address;
  __asm__("xpaclri" : "+r"(x30));
  return_address = x30;
#endif
  return return_address;
}

static void **outermost_frame;

static void
walk_frame_pointers (void *opaque)
{
  struct walk *walk = opaque;
  void **frame = __builtin_frame_address (0);
  while (frame != outermost_frame)
    {
      EXPECT (walk->count < (int)COUNT_OF (walk->frames));
      walk->frames[walk->count++] = without_signature (frame[1]);
      void **next = frame[0];
      EXPECT (next > frame && next <= outermost_frame);
      frame = next;
    }
}

static void
expect_frame_chain (const struct crossing *crossing)
{
  if (crossing->native)
    expect_whole_walk (crossing, walk_frame_pointers);
}

static void
frame_pointer_walks (void)
{
  if (!NATIVE)
    skip ("libffi's own frames keep no frame pointer");
  outermost_frame = __builtin_frame_address (0);
  for_each_crossing (expect_frame_chain);
  NO_TAIL_CALL ();
}

static void
jump_out (void *destination)
{
  longjmp (*(jmp_buf *)destination, 1);
}

/* Often enough to fill the x87 stack, should a jump leave anything on it.  */
static void
expect_longjmp (const struct crossing *crossing)
{
  for (volatile int i = 0; i < 10; i++)
    {
      jmp_buf destination;
      if (setjmp (destination) == 0)
        {
          cross (crossing, jump_out, &destination);
          crossing_failed ("longjmp returned");
        }
    }
  expect_right (crossing);
}

static void
longjmps (void)
{
  for_each_crossing (expect_longjmp);
}

static sem_t blocked;
static bool cleaned_up;

static void
block (void *unused)
{
  (void)unused;
  sem_post (&blocked);
  for (;;)
    pause ();
}

static void
note_cleanup (void *unused)
{
  (void)unused;
  cleaned_up = true;
}

#ifndef __EXCEPTIONS
#error "without -fexceptions, cleanups run even if unwinding fails"
#endif

static void *
cross_and_block (void *crossing)
{
  pthread_cleanup_push (note_cleanup, NULL);
  cross (crossing, block, NULL);
  pthread_cleanup_pop (0);
  return NULL;
}

static void
expect_cancellation (const struct crossing *crossing)
{
  pthread_t thread;
  void *status;
  cleaned_up = false;
  CHECK (pthread_create (&thread, NULL, cross_and_block, (void *)crossing)
         == 0);
  CHECK (sem_wait (&blocked) == 0);
  CHECK (pthread_cancel (thread) == 0);
  CHECK (pthread_join (thread, &status) == 0);
  EXPECT (status == PTHREAD_CANCELED && cleaned_up);
  expect_right (crossing);
}

static void
cancellations (void)
{
#ifdef __powerpc64__
  if (EMULATED)
    skip ("qemu's signal frames cannot be unwound");
#endif
  CHECK (sem_init (&blocked, 0, 0) == 0);
  for_each_unwindable_crossing (expect_cancellation);
}

int
main (void)
{
  RUN (backtraces);
  RUN (frame_pointer_walks);
  RUN (longjmps);
  RUN (cancellations);
  return check_status ();
}
