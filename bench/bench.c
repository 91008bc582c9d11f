/* Runs every race.

     bench CSV [LIBFFI]

   LIBFFI is the path of a shared libffi that has plans of its own.  */

#include "targets.h"
#include <stdlib.h>
#include <string.h>

static columns calls = { DIRECT,   STUB,      PLAN,   EXPORTED,
                         FFI_CALL, PEER_PLAN, AVCALL, CONTESTANTS };
static columns closures
    = { DIRECT, PLAN_CLOSURE, LIBFFI_CLOSURE, FFCALL_CLOSURE, CONTESTANTS };
static columns allocation = { PLAN_ALLOC, PEER_ALLOC, PLAN_CLOSURE_ALLOC,
                              LIBFFI_CLOSURE_ALLOC, CONTESTANTS };

static const char legend[]
    = "Nanoseconds per operation: medians, with the widest interquartile\n"
      "range of each row as its spread.\n"
      "  direct     a compiled call through a pointer\n"
      "  stub       C compiled for the one signature, as a JIT would emit it\n"
      "  plan       ffi_call_plan_invoke, inline\n"
      "  exported   ffi_call_plan_invoke, as the library's function\n"
      "  closure    ffi_call_plan_closure_alloc's function\n"
      "  alloc      a plan's alloc plus free; c_alloc is a closure's\n"
      "  ffi_*      libffi's counterparts; avcall and ffcall are libffcall's";

static struct race
race_row (struct job *job, const struct row *row)
{
  struct race race = { .name = row->name, .subject = job };
  prepare_job (job, row);
  for (enum contestant c = 0; c < CONTESTANTS; c++)
    race.loops[c] = loop_for (job, c);
  run_race (&race, 21, 80e3);
  return race;
}

static void
print_rows (const char *title, const struct race *rows,
            const struct race *mean, columns shown)
{
  print_heading (title, shown);
  for (size_t i = 0; i < named_row_count; i++)
    print_race (&rows[i], shown);
  print_race (mean, shown);
}

static FILE *
open_csv (const char *path)
{
  FILE *csv = fopen (path, "w");
  if (!csv)
    die ("cannot write %s", path);
  fputs ("section,row", csv);
  for (int c = 0; c < CONTESTANTS; c++)
    fprintf (csv, ",%s,%s_spread", contestant_names[c], contestant_names[c]);
  fputc ('\n', csv);
  return csv;
}

static const struct job *
find_job (const struct job *jobs, const char *name)
{
  while (strcmp (jobs->row->name, name) != 0)
    jobs++;
  return jobs;
}

int
run_benchmark (int argc, char **argv)
{
  if (argc < 2 || argc > 3)
    die ("usage: bench CSV [LIBFFI]");
  FILE *csv = open_csv (argv[1]);
  setvbuf (stdout, NULL, _IOLBF, 0);
  puts (legend);
  if (argc == 3)
    load_peer (argv[2]);
  else
    puts (
        "libffi's own plans are absent: set PEER to libffi.so 3.7 or later.");
#ifndef HAVE_FFCALL
  puts ("libffcall is absent: install it and configure again.");
#endif
  bool two_cores = pin_to_core (1);
  pin_to_core (0);

  size_t count = named_row_count + RANDOM_ROWS;
  struct job *jobs
      = aligned_alloc (_Alignof(struct job), count * sizeof *jobs);
  struct race *rows = calloc (count, sizeof *rows);
  if (!jobs || !rows)
    die ("out of memory");
  for (size_t i = 0; i < count; i++)
    {
      bool named = i < named_row_count;
      fprintf (stderr, "\rsignature %zu of %zu", i + 1, count);
      rows[i] = race_row (&jobs[i], named ? &named_rows[i]
                                          : &random_rows[i - named_row_count]);
      write_csv (csv, named ? "named" : "random", &rows[i]);
    }
  fputc ('\n', stderr);

  char mean_name[64];
  struct race mean = geometric_mean (rows + named_row_count, RANDOM_ROWS);
  snprintf (mean_name, sizeof mean_name, "%d random, seed %u, geometric mean",
            RANDOM_ROWS, random_seed);
  mean.name = mean_name;
  write_csv (csv, "mean", &mean);

  print_rows ("Calls", rows, &mean, calls);
  struct race others[] = {
    race_shuffled ("64 plans, shuffled", 64),
    race_shuffled ("4096 plans, shuffled", 4096),
    two_cores ? race_two_threads (find_job (jobs, "long (ptr, int, ptr)"))
              : (struct race){ .name = "two threads: only one processor" },
  };
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    {
      print_race (&others[i], calls);
      write_csv (csv, "workload", &others[i]);
    }

  print_rows ("Closures", rows, &mean, closures);
  struct race sort = race_qsort ();
  print_race (&sort, closures);
  write_csv (csv, "workload", &sort);

  print_rows ("Allocating and freeing", rows, &mean, allocation);
  print_targets (rows, others, 2);
  free (rows);
  free (jobs);
  return fclose (csv) != 0;
}
