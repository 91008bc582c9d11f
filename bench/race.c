/* Times contestants side by side.  */

#include "race.h"
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#define MOST_ROUNDS 31

bool left_out[CONTESTANTS];

bool
pin_to_core (int n)
{
  static cpu_set_t allowed;
  if (!CPU_COUNT (&allowed))
    sched_getaffinity (0, sizeof allowed, &allowed);
  for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
    if (CPU_ISSET (cpu, &allowed) && n-- == 0)
      {
        cpu_set_t one;
        CPU_ZERO (&one);
        CPU_SET (cpu, &one);
        return sched_setaffinity (0, sizeof one, &one) == 0;
      }
  return false;
}

static double
time_loop (loop *run, void *subject, size_t times)
{
  struct timespec start;
  struct timespec end;
  clock_gettime (CLOCK_MONOTONIC, &start);
  run (subject, times);
  clock_gettime (CLOCK_MONOTONIC, &end);
  return (double)(end.tv_sec - start.tv_sec) * 1e9
         + (double)(end.tv_nsec - start.tv_nsec);
}

static int
compare_doubles (const void *a, const void *b)
{
  double x = *(const double *)a;
  double y = *(const double *)b;
  return (x > y) - (x < y);
}

/* Also warms the contestant up.  The second timing guards against a first that
   was interrupted.  */
static size_t
calibrate (loop *run, void *subject, double sample_ns)
{
  size_t times = 1;
  for (int long_enough = 0; long_enough < 2;)
    if (time_loop (run, subject, times) >= sample_ns)
      long_enough++;
    else
      {
        long_enough = 0;
        times += times / 2 + 1;
      }
  return times;
}

void
run_race (struct race *race, int rounds, double sample_ns)
{
  size_t times[CONTESTANTS];
  double samples[CONTESTANTS][MOST_ROUNDS];

  for (int c = 0; c < CONTESTANTS; c++)
    times[c] = race->loops[c] && !left_out[c]
                   ? calibrate (race->loops[c], race->subject, sample_ns)
                   : 0;
  for (int round = 0; round < rounds; round++)
    for (int c = 0; c < CONTESTANTS; c++)
      if (times[c])
        samples[c][round] = time_loop (race->loops[c], race->subject, times[c])
                            / (double)times[c];

  for (int c = 0; c < CONTESTANTS; c++)
    if (times[c])
      {
        double *sorted = samples[c];
        qsort (sorted, (size_t)rounds, sizeof *sorted, compare_doubles);
        race->ns[c] = sorted[rounds / 2];
        race->spread[c]
            = (sorted[3 * rounds / 4] - sorted[rounds / 4]) / race->ns[c];
      }
}
