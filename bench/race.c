/* Times contestants side by side, and reports the times.  */

#include "race.h"
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#define MOST_ROUNDS 31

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
    times[c] = race->loops[c]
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

#define NAME_WIDTH 42

void
print_heading (const char *title, columns shown)
{
  printf ("\n%-*s", NAME_WIDTH, title);
  for (; *shown != CONTESTANTS; shown++)
    printf (" %9s", contestant_names[*shown]);
  printf (" %6s\n", "spread");
}

void
print_race (const struct race *race, columns shown)
{
  double widest = 0;
  printf ("%-*s", NAME_WIDTH, race->name);
  for (; *shown != CONTESTANTS; shown++)
    {
      if (race->ns[*shown] > 0)
        printf (" %9.2f", race->ns[*shown]);
      else
        printf (" %9s", "-");
      widest = fmax (widest, race->spread[*shown]);
    }
  printf (" %5.0f%%\n", 100 * widest);
}

void
write_csv (FILE *csv, const char *section, const struct race *race)
{
  fprintf (csv, "%s,\"%s\"", section, race->name);
  for (int c = 0; c < CONTESTANTS; c++)
    if (race->ns[c] > 0)
      fprintf (csv, ",%.3f,%.3f", race->ns[c], race->spread[c]);
    else
      fputs (",,", csv);
  fputc ('\n', csv);
}

struct race
geometric_mean (const struct race *races, size_t count)
{
  struct race mean = { .name = "geometric mean" };
  for (int c = 0; c < CONTESTANTS; c++)
    {
      double ran = 0;
      double logs = 0;
      double spreads = 0;
      for (const struct race *race = races; race < races + count; race++)
        if (race->ns[c] > 0)
          {
            ran++;
            logs += log (race->ns[c]);
            spreads += race->spread[c];
          }
      mean.ns[c] = ran > 0 ? exp (logs / ran) : 0;
      mean.spread[c] = ran > 0 ? spreads / ran : 0;
    }
  return mean;
}
