/* Refuses each request for memory in turn.  The result must be a working
   object, or NULL and ENOMEM with nothing leaked and nothing harmed.  */

#include "check.h"
#include "support/crossing.h"
#include "support/scarcity.h"

#include <limits.h>

enum
{
  NOTHING_REFUSED = 3,
  COPED = 4,
  GAVE_UP = 5
};

/* What is on trial, and the trial's terms.  */
static void *(*allocate) (void);
static void (*use_and_free) (void *);
static long granted, refused;
static struct crossing subject;

static void
trial (void)
{
  /* The first look may itself grow the heap.  */
  current_holdings ();
  struct holdings before = current_holdings ();
  errno = 0;
  refuse_requests (granted, refused);
  void *object = allocate ();
  bool was_refused = stop_refusing ();
  int outcome = !was_refused ? NOTHING_REFUSED : object ? COPED : GAVE_UP;
  if (!object)
    {
      CHECK (was_refused);
      CHECK_EQ (errno, ENOMEM);
      struct holdings after = current_holdings ();
      CHECK_EQ (after.blocks, before.blocks);
      CHECK_EQ (after.descriptors, before.descriptors);
      CHECK_EQ (after.mapped_bytes, before.mapped_bytes);
      object = allocate ();
      CHECK (object);
    }
  use_and_free (object);
  _exit (outcome);
}

/* Each trial runs in a child, so all start from the same state.  Returns how
   many requests an allocation makes.  */
static long
refuse_each_request (void *(*allocator) (void), void (*user) (void *))
{
  allocate = allocator;
  use_and_free = user;
  bool gave_up = false;
  for (granted = 0;; granted++)
    for (int lasting = 0; lasting < 2; lasting++)
      {
        refused = lasting ? LONG_MAX : 1;
        int status = in_child (trial);
        if (!WIFEXITED (status) || WEXITSTATUS (status) < NOTHING_REFUSED)
          {
            printf ("with %ld granted, then %ld refused\n", granted, refused);
            crossing_failed ("the trial");
          }
        gave_up |= WEXITSTATUS (status) == GAVE_UP;
        if (WEXITSTATUS (status) == NOTHING_REFUSED)
          {
            EXPECT (gave_up);
            return granted;
          }
      }
}

static void *
allocate_plan (void)
{
  return ffi_call_plan_alloc (subject.cif);
}

static void
use_plan (void *plan)
{
  subject.plan = plan;
  expect_right (&subject);
  long blocks = current_holdings ().blocks;
  ffi_call_plan_free (plan);
  CHECK_EQ (current_holdings ().blocks, blocks - 1);
}

static void
starve_plan (const struct crossing *crossing)
{
  subject = *crossing;
  if (crossing->route == ROUTE_INLINE)
    EXPECT (refuse_each_request (allocate_plan, use_plan) == 1);
}

static void
plans (void)
{
  for_each_crossing (starve_plan);
}

static void *code;

static void *
allocate_in_one_step (void)
{
  return ffi_call_plan_closure_alloc (subject.plan, trip_handler, NULL, &code);
}

static void *(*allocate_closure) (void) = allocate_in_one_step;

static void
use_older_and_new_closure (void *closure)
{
  expect_right (&subject);
  subject.target = FFI_FN (code);
  expect_right (&subject);
  ffi_call_plan_closure_free (closure);
}

/* Drains what is spare, so that the trials have to grow the pool.  Once is
   enough for native closures and once for libffi's.  */
static void
starve_closure (const struct crossing *crossing)
{
  static bool starved[2];
  if (crossing->route != ROUTE_CLOSURE || starved[crossing->native])
    return;
  starved[crossing->native] = true;

  subject = *crossing;
  for (int growth = 0; growth < 3; growth++)
    {
      refuse_requests (0, LONG_MAX);
      for (int spare = 0; allocate_closure (); spare++)
        CHECK (spare < 1000000);
      stop_refusing ();
      refuse_each_request (allocate_closure, use_older_and_new_closure);
      EXPECT (allocate_closure ());
    }
}

static void *
reserve_and_bind (void)
{
  ffi_call_plan_closure *closure = ffi_call_plan_closure_reserve (&code);
  /* Binding needs no memory.  */
  CHECK (closure ? !ffi_call_plan_closure_bind (closure, subject.plan,
                                                trip_handler, NULL)
                 : !code);
  return closure;
}

static void
closures_in_two_steps (void)
{
  allocate_closure = reserve_and_bind;
  for_each_crossing (starve_closure);
}

static void
closures (void)
{
  for_each_crossing (starve_closure);
}

static ffi_call_plan_member bytes = { &ffi_type_uint8, 0, 4 };

static void *
allocate_type (void)
{
  return ffi_call_plan_type_alloc (bytes.count, 1, &bytes, 1);
}

static void
use_type (void *opaque)
{
  ffi_type *type = opaque;
  ffi_cif cif;
  CHECK_EQ (type->size, bytes.count);
  ffi_call_plan_free (checked_plan (&cif, type, 1, &type));
  ffi_call_plan_type_free (type);
}

static void
types (void)
{
  for (bytes.count = 4; bytes.count < 5000; bytes.count *= 4)
    refuse_each_request (allocate_type, use_type);
}

static void
expect_no_request (const struct crossing *crossing)
{
  char text[64];
  refuse_requests (0, LONG_MAX);
  expect_right (crossing);
  ffi_call_plan_describe (crossing->plan, text, sizeof text);
  EXPECT (!stop_refusing ());
}

static void
calls_allocate_nothing (void)
{
  for_each_crossing (expect_no_request);
}

int
main (void)
{
  RUN (plans);
  RUN (closures);
  RUN (closures_in_two_steps);
  RUN (types);
  RUN (calls_allocate_nothing);
  return check_status ();
}
