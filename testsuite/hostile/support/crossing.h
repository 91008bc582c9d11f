/* Every way across the library: each kind of signature, by each route.  */

#ifndef CROSSING_H
#define CROSSING_H

#include "check.h"

#include <stdbool.h>

enum route
{
  ROUTE_INLINE,   /* the header's invoke */
  ROUTE_EXPORTED, /* the library's invoke */
  ROUTE_DISCARD,  /* rvalue NULL */
  ROUTE_CLOSURE,  /* compiled code calls a closure */
  ROUTE_COUNT
};

struct crossing
{
  enum route route;
  ffi_cif *cif;
  ffi_call_plan *plan;
  bool native;
  void (*target) (void);
  void (*call_closure) (void (*code) (void), void *rvalue, void **avalue);
};

enum
{
  MOST_ARGUMENTS = 24,
  LARGE_SIZE = 4608, /* over a page, so that the frame needs probing */
  VALUES_SIZE = 3 * LARGE_SIZE + 64 * MOST_ARGUMENTS
};

/* One journey over a crossing, with values of its own.  */
struct trip
{
  const struct crossing *crossing;
  void (*visit) (void *); /* runs in the callee or handler, unless NULL */
  void *data;
  void *avalue[MOST_ARGUMENTS];
  void *result;
  void *expected_result;
  int right_arrivals;
  unsigned char values[VALUES_SIZE] __attribute__ ((aligned (64)));
};

void trip_prepare (struct trip *trip, const struct crossing *crossing,
                   void (*visit) (void *), void *data);
void trip_run (void *opaque); /* takes a trip */
bool trip_was_right (const struct trip *trip);

/* The three above in one.  Safe in a signal handler.  */
bool cross (const struct crossing *crossing, void (*visit) (void *),
            void *data);

/* The closure handler that ends a trip.  */
void trip_handler (ffi_cif *cif, void *rvalue, void **avalue, void *unused);

/* Whether ADDRESS lies in a function that enters the library itself.  */
bool is_direct_caller (uintptr_t address);

/* Signatures with a compiled callee and caller, by every route.  */
void for_each_crossing (void (*test) (const struct crossing *));

/* The same without FFI_WIN64, for which libffi has no unwind tables.  */
void for_each_unwindable_crossing (void (*test) (const struct crossing *));

/* Seeded signatures that reach far more of the static routines.  The callee
   is a closure on the same plan.  */
void for_each_generated_crossing (void (*test) (const struct crossing *));

typedef void for_each_function (void (*test) (const struct crossing *));

static for_each_function *chosen_crossings;
static void (*chosen_test) (const struct crossing *);

static inline void
test_chosen_crossings (void)
{
  if (!NATIVE && chosen_crossings == for_each_generated_crossing)
    skip ("this build has no static routines");
  chosen_crossings (chosen_test);
}

/* Runs TEST as two cases: on the COMPILED signatures, and on the generated. */
static inline void
run_on_both_sets (for_each_function *compiled,
                  void (*test) (const struct crossing *))
{
  chosen_test = test;
  chosen_crossings = compiled;
  check_run ("compiled_signatures", test_chosen_crossings);
  chosen_crossings = for_each_generated_crossing;
  check_run ("generated_signatures", test_chosen_crossings);
}

/* CHECK, but names the crossing under test and shows its plan.  */
#define EXPECT(condition)                                                     \
  ((condition) ? (void)0 : crossing_failed (#condition))
__attribute__ ((noreturn)) void crossing_failed (const char *what);

/* Crosses once, as a test for those above.  */
void expect_right (const struct crossing *crossing);

/* For crossing.c and its tables of signatures.  */
#define DIRECT_CALLER __attribute__ ((noinline, section ("direct_callers")))
#define NO_TAIL_CALL() __asm__ volatile("")
void arrive (void *rvalue, void **avalue);

#endif
