/* The project's targets, each beside what was measured.  */

#ifndef BENCH_TARGETS_H
#define BENCH_TARGETS_H

#include "race.h"

/* ROWS holds the named rows, then the random ones.  */
void print_targets (const struct race *rows, const struct race *shuffled,
                    size_t shuffled_count);

#endif
