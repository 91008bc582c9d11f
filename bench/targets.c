/* The project's targets, each beside what was measured.  */

#include "targets.h"
#include <math.h>

enum bound
{
  AT_MOST,
  AT_LEAST
};

/* A bound on the time of OVER divided by the time of UNDER.  */
struct target
{
  enum contestant over, under;
  enum bound bound;
  double limit;
};

static bool
ran (const struct race *race, struct target target)
{
  return race->ns[target.over] > 0 && race->ns[target.under] > 0;
}

static double
ratio (const struct race *race, struct target target)
{
  return race->ns[target.over] / race->ns[target.under];
}

/* Above 1, the target is missed.  */
static double
shortfall (double value, struct target target)
{
  return target.bound == AT_MOST ? value / target.limit : target.limit / value;
}

static void
print_verdict (const char *scope, struct target target, double value)
{
  printf ("%-9s %-9s / %-9s %s %-4g ", scope, contestant_names[target.over],
          contestant_names[target.under],
          target.bound == AT_MOST ? "<=" : ">=", target.limit);
  if (isnan (value))
    fputs (" not measured", stdout);
  else
    printf ("%6.2f %s", value,
            shortfall (value, target) > 1 ? "MISSED" : "met");
}

static void
check_mean (const char *scope, const struct race *races, size_t count,
            struct target target)
{
  double logs = 0;
  double measured = 0;
  for (const struct race *race = races; race < races + count; race++)
    if (ran (race, target))
      {
        logs += log (ratio (race, target));
        measured++;
      }
  print_verdict (scope, target, measured > 0 ? exp (logs / measured) : NAN);
  putchar ('\n');
}

static bool
any_row (const struct race *race)
{
  return race != NULL;
}

static bool
stub_is_twice_as_fast (const struct race *race)
{
  return race->ns[PEER_PLAN] >= 2 * race->ns[STUB];
}

static bool
stub_is_not_twice_as_fast (const struct race *race)
{
  return race->ns[PEER_PLAN] > 0 && !stub_is_twice_as_fast (race);
}

static void
check_each (const char *scope, const struct race *races, size_t count,
            bool (*applies) (const struct race *), struct target target)
{
  const struct race *worst = NULL;
  size_t measured = 0;
  size_t missed = 0;
  for (const struct race *race = races; race < races + count; race++)
    if (ran (race, target) && applies (race))
      {
        double by = shortfall (ratio (race, target), target);
        measured++;
        missed += by > 1;
        if (!worst || by > shortfall (ratio (worst, target), target))
          worst = race;
      }
  print_verdict (scope, target, worst ? ratio (worst, target) : NAN);
  if (worst)
    printf (" by %zu of %zu; worst: %s", missed ? missed : measured, measured,
            worst->name);
  putchar ('\n');
}

#define TARGET(over, under, bound, limit)                                     \
  (struct target) { over, under, bound, limit }

static void
check_calls (const struct race *rows, const struct race *shuffled,
             size_t shuffled_count, enum contestant plan)
{
  const struct race *random = rows + named_row_count;
  size_t all = named_row_count + RANDOM_ROWS;
  check_mean ("random", random, RANDOM_ROWS,
              TARGET (plan, STUB, AT_MOST, 1.25));
  check_mean ("random", random, RANDOM_ROWS,
              TARGET (PEER_PLAN, plan, AT_LEAST, 5));
  check_mean ("random", random, RANDOM_ROWS,
              TARGET (FFI_CALL, plan, AT_LEAST, 12));
  check_each ("each row", rows, all, any_row,
              TARGET (plan, STUB, AT_MOST, 1.6));
  check_each ("each row*", rows, all, stub_is_twice_as_fast,
              TARGET (PEER_PLAN, plan, AT_LEAST, 2));
  check_each ("the rest", rows, all, stub_is_not_twice_as_fast,
              TARGET (plan, STUB, AT_MOST, 1.1));
  check_each ("shuffled", shuffled, shuffled_count, any_row,
              TARGET (PEER_PLAN, plan, AT_LEAST, 2));
}

void
print_targets (const struct race *rows, const struct race *shuffled,
               size_t shuffled_count)
{
  const struct race *random = rows + named_row_count;
  size_t all = named_row_count + RANDOM_ROWS;

  puts ("\nTargets, as ratios of times (* where the stub itself meets it)");
  check_calls (rows, shuffled, shuffled_count, PLAN);
  check_mean ("random", random, RANDOM_ROWS,
              TARGET (PLAN_ALLOC, FFI_CALL, AT_MOST, 2));
  check_each ("each row", rows, all, any_row,
              TARGET (PLAN_ALLOC, FFI_CALL, AT_MOST, 2));

  check_mean ("random", random, RANDOM_ROWS,
              TARGET (LIBFFI_CLOSURE, PLAN_CLOSURE, AT_LEAST, 5));
  check_each ("each row", rows, all, any_row,
              TARGET (LIBFFI_CLOSURE, PLAN_CLOSURE, AT_LEAST, 2));
  check_mean ("random", random, RANDOM_ROWS,
              TARGET (FFCALL_CLOSURE, PLAN_CLOSURE, AT_LEAST, 2));
  check_mean ("random", random, RANDOM_ROWS,
              TARGET (PLAN_CLOSURE_ALLOC, LIBFFI_CLOSURE_ALLOC, AT_MOST, 1));
  check_each ("each row", rows, all, any_row,
              TARGET (PLAN_CLOSURE_ALLOC, LIBFFI_CLOSURE_ALLOC, AT_MOST, 1));

  puts ("\nThe same bounds through the exported function");
  check_calls (rows, shuffled, shuffled_count, EXPORTED);
}
