/* Allocating, freeing and reusing closures, of native and fallback plans.  */

#include "adders.h"
#include <search.h>

static void
null_arguments (void)
{
  ffi_call_plan *plan = adder_plan ();
  void *code;
  for (int missing = 0; missing < 3; missing++)
    {
      errno = 0;
      CHECK (!ffi_call_plan_closure_alloc (missing == 0 ? NULL : plan,
                                           missing == 1 ? NULL : add_user_data,
                                           NULL, missing == 2 ? NULL : &code));
      CHECK_EQ (errno, EINVAL);
    }
  ffi_call_plan_closure_free (NULL);
}

static int
by_address (const void *a, const void *b)
{
  return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static void
slots_are_reused (void)
{
  if (ONE_TABLE && use_fallback)
    skip ("a slot's delegate may come back as a closure of its own");
  ffi_call_plan *plan = adder_plan ();
  struct adder *adders = new_adders (plan, MANY);
  void *seen = NULL;
  for (long i = 0; i < MANY; i++)
    CHECK (tsearch ((void *)adders[i].add, &seen, by_address));
  for (int round = 0; round < 2; round++)
    {
      free_adders (adders, MANY);
      fill_adders (adders, plan, MANY);
      for (long i = 0; i < MANY; i++)
        CHECK (tfind ((void *)adders[i].add, &seen, by_address));
    }
}

/* A slot must forget which kind of plan it last served.  */
static void
kinds_take_turns (void)
{
  for (long i = 0; i < 6; i++)
    {
      use_fallback = i % 2 != 0;
      struct adder adder = new_adder (adder_plan (), i);
      CHECK_EQ (adder.add (7), i + 7);
      ffi_call_plan_closure_free (adder.closure);
    }
}

static void
freeing_spares_the_neighbours (void)
{
  struct adder *adders = new_adders (adder_plan (), 100);
  for (long i = 0; i < 100; i += 2)
    ffi_call_plan_closure_free (adders[i].closure);
  for (long i = 1; i < 100; i += 2)
    CHECK_EQ (adders[i].add (7), i + 7);
}

struct one_shot
{
  ffi_call_plan *plan;
  ffi_call_plan_closure *closure;
};

/* Frees the closure and has its slot taken by one of another signature.  On a
   back end the plan and the cif can go too.  */
static void
fire_once (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  struct one_shot *shot = user_data;
  ffi_call_plan_closure_free (shot->closure);
  checked_closure (PLAN (FLOAT, DOUBLE, DOUBLE), add_user_data, NULL);
  size_t size = cif->rtype->size;
  if (!falls_back (shot->plan))
    {
      size_t plan_size = ffi_call_plan_size (shot->plan);
      ffi_call_plan_free (shot->plan);
      /* The allocator hands the same block out again.  */
      static void *volatile reused;
      reused = malloc (plan_size);
      memset (reused, 0xff, plan_size);
      memset (cif, 0xff, sizeof *cif);
    }
  memmove (rvalue, avalue[1], size);
}

RECORD (mixed, double a; long b;);
RECORD (three_floats, float a[3];);
RECORD (big, long a[5];);

static void
handler_frees_its_own_closure (void)
{
#define FIRE(c_type, type, field, value)                                      \
  {                                                                           \
    ffi_type *described = type;                                               \
    struct one_shot shot                                                      \
        = { PLAN (described, argument_type (), described), NULL };            \
    void *code;                                                               \
    shot.closure                                                              \
        = ffi_call_plan_closure_alloc (shot.plan, fire_once, &shot, &code);   \
    CHECK (shot.closure != NULL);                                             \
    c_type given = { 0 };                                                     \
    given field = (value);                                                    \
    CHECK (((c_type (*) (long, c_type))code) (1, given)field == (value));     \
  }
  FIRE (long, LONG, , 42)
  FIRE (double, DOUBLE, , 0.5)
#ifndef _WIN32 /* MSVC's libffi has no such type */
  FIRE (long double, LONG_DOUBLE, , 0.25L)
#endif
  FIRE (mixed, STRUCT (DOUBLE, LONG), .b, 42)
  FIRE (three_floats, STRUCT (FLOAT, FLOAT, FLOAT), .a[2], 42)
  FIRE (big, STRUCT (LONG, LONG, LONG, LONG, LONG), .a[4], 42)
}

static void
freed_closure_traps (void)
{
  struct adder *adders = new_adders (adder_plan (), MANY);
  free_adders (adders, MANY);
  const long picks[] = { 0, 1, MANY / 2, MANY - 1 };
  for (size_t i = 0; i < COUNT_OF (picks); i++)
    expect_trap (adders[picks[i]].add);
}

static void
triangle (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif;
  long (**self) (long) = user_data;
  long below = *(long *)avalue[0] ? (*self) (*(long *)avalue[0] - 1) : 0;
  *(long *)rvalue = below + *(long *)avalue[0];
}

static void
recursion (void)
{
  long (*self) (long) = CLOSURE (long (long), adder_plan (), triangle, &self);
  CHECK_EQ (self (1000), 500500);
}

int
main (void)
{
  RUN_EACH_KIND (null_arguments);
  RUN_EACH_KIND (slots_are_reused);
  RUN (kinds_take_turns);
  RUN_EACH_KIND (freeing_spares_the_neighbours);
  RUN_EACH_KIND (handler_frees_its_own_closure);
  RUN_EACH_KIND (freed_closure_traps);
  RUN_EACH_KIND (recursion);
  return check_status ();
}
