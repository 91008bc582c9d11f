/* Threads, fork, signals and PR_SET_MDWE, under the command.  */

#include "witness.h"
#include <pthread.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/time.h>

#ifndef PR_SET_MDWE
#define PR_SET_MDWE 65
#define PR_MDWE_REFUSE_EXEC_GAIN 1
#endif

/* Each SEED has a signature of its own, of which the callee uses two.  */
static void
call_with_signature (unsigned seed)
{
  ffi_type *extras[] = { &ffi_type_double, &ffi_type_sint8, &ffi_type_pointer,
                         &ffi_type_complex_float };
  ffi_type *types[10] = { &ffi_type_sint, &ffi_type_sint };
  long values[] = { seed, 10 };
  void *arguments[10] = { values, values + 1 };
  for (unsigned i = 2; i < COUNT_OF (types); i++)
    {
      types[i] = extras[seed >> 2 * (i - 2) & 3];
      arguments[i] = values;
    }
  ffi_cif cif;
  ffi_sarg result;
  ffi_prep_cif (&cif, FFI_DEFAULT_ABI, COUNT_OF (types), &ffi_type_sint,
                types);
  ffi_call (&cif, FFI_FN (subtract), &result, arguments);
  CHECK_EQ (result, (int)seed - 10);
}

static void
use_a_closure (int addend)
{
  binary *code;
  ffi_closure *closure = binary_closure (&code, addend);
  CHECK_EQ (call_binary (FFI_FN (code), 3, 10), addend - 7);
  ffi_closure_free (closure);
}

static void *
call_and_call_back (void *unused)
{
  for (int i = 0; i < 3000; i++)
    {
      call_with_signature ((unsigned)i);
      use_a_closure (i);
    }
  CHECK (was_planned ());
  return unused;
}

static void
threads_meet_new_signatures_together (void)
{
  use_a_closure (0);
  pthread_t threads[8];
  for (size_t i = 0; i < COUNT_OF (threads); i++)
    CHECK (pthread_create (&threads[i], NULL, call_and_call_back, NULL) == 0);
  for (size_t i = 0; i < COUNT_OF (threads); i++)
    pthread_join (threads[i], NULL);
}

static binary *inherited;
static atomic_uint next_seed;

static void *
call_for_ever (void *unused)
{
  for (;;)
    call_with_signature (next_seed++ % 65536);
  return unused;
}

static void
carry_on_in_child (void)
{
  call_with_signature (next_seed % 65536);
  CHECK (was_planned ());
  CHECK_EQ (inherited (3, 10), 93);
  use_a_closure (5);
}

/* It also ends with the thread still calling.  */
static void
forks_beside_a_busy_thread (void)
{
  binary_closure (&inherited, 100);
  call_with_signature (0);
  pthread_t thread;
  CHECK (pthread_create (&thread, NULL, call_for_ever, NULL) == 0);
  for (int i = 0; i < 20; i++)
    CHECK_EQ (in_child (carry_on_in_child), 0);
}

static atomic_int signals;

static void
call_in_handler (int number)
{
  (void)number;
  call_with_signature (next_seed++ % 65536);
  signals++;
}

static void
calls_in_signal_handlers (void)
{
  sigaction (SIGALRM, &(struct sigaction){ .sa_handler = call_in_handler },
             NULL);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 500 }, { 0, 500 } }, NULL);
  while (signals < 100)
    call_with_signature (next_seed++ % 65536);
}

static void
work_with_many_closures (void)
{
  binary *code;
  for (int i = 0; i < 10000; i++)
    binary_closure (&code, i);
  CHECK_EQ (call_binary (FFI_FN (code), 3, 10), 9992);
  CHECK (was_planned ());
}

/* Starts again, so that attaching happens under it too.  */
static void
works_under_mdwe (void)
{
  if (prctl (PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0)
    skip ("this kernel or emulator has no PR_SET_MDWE");
  CHECK (execl ("/proc/self/exe", "stress", "again", NULL) == 0);
}

int
main (int argc, char **argv)
{
  (void)argv;
  if (argc > 1)
    {
      CHECK (mmap (NULL, 1, PROT_WRITE | PROT_EXEC,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
             == MAP_FAILED);
      work_with_many_closures ();
      return 0;
    }
  RUN (threads_meet_new_signatures_together);
  RUN (forks_beside_a_busy_thread);
  RUN (calls_in_signal_handlers);
  RUN (works_under_mdwe);
  return check_status ();
}
