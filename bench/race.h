/* Times contestants side by side.  */

#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "job.h"

struct race
{
  const char *name;
  void *subject;
  loop *loops[CONTESTANTS]; /* NULL for those that do not take part */

  double ns[CONTESTANTS];     /* the median; 0 for those that did not run */
  double spread[CONTESTANTS]; /* the interquartile range over the median */
};

extern bool left_out[CONTESTANTS];

/* Binds this thread to the Nth processor that the process may use.  False if
   it has fewer.  */
bool pin_to_core (int n);

/* Runs each contestant ROUNDS times in turn, for about SAMPLE_NS each time. */
void run_race (struct race *race, int rounds, double sample_ns);

/* The races that are not generated rows.  */
struct race race_shuffled (const char *name, const struct set *set,
                           size_t plans);
struct race race_two_threads (const char *name, const struct row *row);
struct race race_qsort (void);

int run_benchmark (int argc, char **argv);

#endif
