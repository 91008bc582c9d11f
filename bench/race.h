/* Times contestants side by side, and reports the times.  */

#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "job.h"
#include <stdio.h>

struct race
{
  const char *name;
  void *subject;
  loop *loops[CONTESTANTS]; /* NULL for those that do not take part */

  double ns[CONTESTANTS];     /* the median; 0 for those that did not run */
  double spread[CONTESTANTS]; /* the interquartile range over the median */
};

/* Binds this thread to the Nth processor that the process may use.  False if
   it has fewer.  */
bool pin_to_core (int n);

/* Runs each contestant ROUNDS times in turn, for about SAMPLE_NS each time. */
void run_race (struct race *race, int rounds, double sample_ns);

/* A list of contestants that ends with CONTESTANTS.  */
typedef const enum contestant columns[];

void print_heading (const char *title, columns shown);
void print_race (const struct race *race, columns shown);
void write_csv (FILE *csv, const char *section, const struct race *race);

/* Over the races that the contestant ran in.  */
struct race geometric_mean (const struct race *races, size_t count);

/* The races that are not generated rows.  */
struct race race_shuffled (const char *name, size_t plans);
struct race race_two_threads (const struct job *job);
struct race race_qsort (void);

int run_benchmark (int argc, char **argv);

#endif
