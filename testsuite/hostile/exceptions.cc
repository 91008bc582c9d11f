/* C++ exceptions thrown by a callee or handler.  */

#include "check.h"
extern "C"
{
#include "support/crossing.h"
}

struct thrown
{
  void *payload;
};

struct counts_destruction
{
  int &count;
  ~counts_destruction () { count++; }
};

static void
throw_payload (void *payload)
{
  throw thrown{ payload };
}

static void
cross_again_and_throw (void *outer)
{
  cross (static_cast<const crossing *> (outer), throw_payload, outer);
}

static void
expect_caught (const crossing *way, void (*thrower) (void *))
{
  void *payload = const_cast<crossing *> (way);
  void *caught = nullptr;
  int destroyed = 0;
  try
    {
      counts_destruction local{ destroyed };
      cross (way, thrower, payload);
    }
  catch (const thrown &exception)
    {
      caught = exception.payload;
    }
  EXPECT (caught == payload && destroyed == 1);
  expect_right (way);
}

static void
expect_exceptions (const crossing *way)
{
  expect_caught (way, throw_payload);
  expect_caught (way, cross_again_and_throw);
}

int
main ()
{
  run_on_both_sets (for_each_unwindable_crossing, expect_exceptions);
  return check_status ();
}
