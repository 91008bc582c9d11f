/* Each request for memory is refused in turn.  */

#include "../hostile/support/scarcity.h"
#include "interned.h"
#include <limits.h>

static void
one_shot_calls_need_no_memory (void)
{
  refuse_requests (0, LONG_MAX);
  for (unsigned long number = 0; number < 8; number++)
    call_numbered (number);
  CHECK_EQ (stop_refusing (), NATIVE);

  /* Once a signature is known, nothing is even asked for.  */
  for (unsigned long number = 0; number < 8; number++)
    call_numbered (number);
  refuse_requests (0, LONG_MAX);
  for (unsigned long number = 0; number < 8; number++)
    call_numbered (number);
  CHECK (!stop_refusing ());
}

static void
neither_uses_malloc (void)
{
  long before = current_holdings ().blocks;
  for (unsigned long number = 0; number < 5000; number++)
    {
      call_numbered (number);
      CHECK (intern_numbered (number) != NULL);
    }
  CHECK_EQ (current_holdings ().blocks, before);
}

enum
{
  DEPTH = 4000
};

/* Deep enough that both the walk and the table must grow.  */
static ffi_call_plan *
intern_deep (void)
{
  static ffi_type types[DEPTH];
  static ffi_type *lists[DEPTH][2];
  for (int i = 0; i < DEPTH; i++)
    {
      lists[i][0] = i ? &types[i - 1] : INT;
      types[i] = (ffi_type){ 256, 4, FFI_TYPE_STRUCT, lists[i] };
    }
  return INTERN (VOID, &types[DEPTH - 1]);
}

static long granted;

enum
{
  NOTHING_REFUSED = 3
};

static void
intern_with_one_refusal (void)
{
  size_t before = current_holdings ().mapped_bytes;
  refuse_requests (granted, 1);
  errno = 0;
  ffi_call_plan *plan = intern_deep ();
  int error = errno;
  if (!stop_refusing ())
    _exit (plan ? NOTHING_REFUSED : 1);
  CHECK (plan == NULL);
  CHECK_EQ (error, ENOMEM);

  plan = intern_deep ();
  const ffi_type *type = ffi_call_plan_get_cif (plan)->arg_types[0];
  for (int i = 0; i < DEPTH; i++)
    type = type->elements[0];
  CHECK (type == INT);

  /* Two chunks of the table, and none of the walk's pages.  */
  CHECK_EQ (current_holdings ().mapped_bytes - before, 2 * (256 << 10));
}

static void
interning_fails_and_then_works (void)
{
  int status;
  while ((status = in_child (intern_with_one_refusal)) == 0)
    granted++;
  CHECK (WIFEXITED (status) && WEXITSTATUS (status) == NOTHING_REFUSED);
  CHECK (granted > 10);
}

static void
known_signatures_need_no_memory (void)
{
  ffi_call_plan *plans[] = { intern_numbered (0), intern_numbered (1) };
  refuse_requests (0, LONG_MAX);
  CHECK (intern_numbered (0) == plans[0] && intern_numbered (1) == plans[1]);
  CHECK (!stop_refusing ());
}

int
main (void)
{
  RUN (one_shot_calls_need_no_memory);
  RUN (neither_uses_malloc);
  RUN (interning_fails_and_then_works);
  RUN (known_signatures_need_no_memory);
  return check_status ();
}
