/* Prints the results as Markdown tables, and writes them as CSV.  */

#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "race.h"

/* Races that are shown together: a set's rows, or workloads.  */
struct group
{
  const char *name;
  struct race *races;
  size_t count;
  bool is_sample; /* stands for more than its rows, so it has a mean */
};

void print_report (const struct group *groups, size_t count, bool every_row);
void write_csv (const char *path, const struct group *groups, size_t count);

#endif
