/* Runs the races that the command line asks for.  */

#include "report.h"
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[]
    = "usage: timer [OPTION...]\n"
      "  -s, --sets A,B         only these of: named, headers, scalars, "
      "structs,\n"
      "                         stack, ms_abi, shuffled, threads, qsort\n"
      "  -c, --contestants A,B  only these, by their names below\n"
      "  -r, --rows             print every row of the random sets too\n"
      "  -p, --peer LIBFFI      a libffi.so that has plans of its own\n"
      "  -o, --csv FILE         also write every time there\n\n";

static const char legend[]
    = "Times are medians, in nanoseconds per operation; means are geometric.\n"
      "  direct     a compiled call through a pointer\n"
      "  stub       C compiled for the one signature, as a JIT would emit it\n"
      "  plan       ffi_call_plan_invoke, inline\n"
      "  exported   ffi_call_plan_invoke, as the library's function\n"
      "  one_shot   ffi_call_plan_call\n"
      "  interned   ffi_call_plan_intern, then ffi_call_plan_invoke\n"
      "  fallback   a plan that hands the call to libffi\n"
      "  closure    ffi_call_plan_closure_alloc's function\n"
      "  alloc      a plan's alloc plus free; c_alloc is a closure's\n"
      "  prep_call  ffi_prep_cif, then ffi_call\n"
      "  ffi_call, ffi_plan, ffi_clos, ffi_alloc, ffi_c_all   libffi's\n"
      "  avcall, ffcall                                       libffcall's\n";

struct options
{
  const char *sets, *contestants, *peer, *csv;
  bool every_row;
};

static struct options
read_options (int argc, char **argv)
{
  static const struct option known[] = {
    { "sets", required_argument, NULL, 's' },
    { "contestants", required_argument, NULL, 'c' },
    { "rows", no_argument, NULL, 'r' },
    { "peer", required_argument, NULL, 'p' },
    { "csv", required_argument, NULL, 'o' },
    { "help", no_argument, NULL, 'h' },
    { NULL, 0, NULL, 0 },
  };
  struct options options = { 0 };
  for (int letter;
       (letter = getopt_long (argc, argv, "s:c:rp:o:h", known, NULL)) != -1;)
    switch (letter)
      {
      case 's':
        options.sets = optarg;
        break;
      case 'c':
        options.contestants = optarg;
        break;
      case 'r':
        options.every_row = true;
        break;
      case 'p':
        options.peer = optarg;
        break;
      case 'o':
        options.csv = optarg;
        break;
      case 'h':
        printf ("%s%s", usage, legend);
        exit (0);
      default:
        die ("%s%s", usage, legend);
      }
  if (optind < argc)
    die ("%s%s", usage, legend);
  return options;
}

/* A null LIST has everything.  */
static bool
is_listed (const char *list, const char *name)
{
  if (!list)
    return true;
  for (size_t length; *list; list += length + (list[length] == ','))
    {
      length = strcspn (list, ",");
      if (length == strlen (name) && !strncmp (list, name, length))
        return true;
    }
  return false;
}

static struct group
new_group (const char *name, size_t most)
{
  struct group group = { name, calloc (most, sizeof (struct race)), 0, false };
  if (!group.races)
    die ("out of memory");
  return group;
}

static struct group
race_set (const struct set *set)
{
  struct group group = new_group (set->name, set->count);
  group.is_sample = set != sets;
  for (; group.count < set->count; group.count++)
    {
      /* Its plans and closures are kept, so the next lie elsewhere.  */
      struct job *job = aligned_alloc (_Alignof(struct job), sizeof *job);
      if (!job)
        die ("out of memory");
      prepare_job (job, &set->rows[group.count]);

      struct race *race = &group.races[group.count];
      *race = (struct race){ .name = job->row->name, .subject = job };
      for (enum contestant c = 0; c < CONTESTANTS; c++)
        race->loops[c] = loop_for (job, c);
      run_race (race, 15, 40e3);
    }
  return group;
}

static struct group
race_shuffles (void)
{
  const struct set *headers = set_named ("headers");
  const struct set *scalars = set_named ("scalars");
  const struct set *structs = set_named ("structs");
  struct group group = new_group ("shuffled", 4);
  struct race *races = group.races;
  *races++ = race_shuffled ("64 of headers, shuffled", headers, 64);
  *races++ = race_shuffled ("4,096 of headers, shuffled", headers, 4096);
  *races++ = race_shuffled ("scalars, shuffled", scalars, scalars->count);
  *races++ = race_shuffled ("structs, shuffled", structs, structs->count);
  group.count = (size_t)(races - group.races);
  return group;
}

static const struct row *
row_named (const char *name)
{
  const struct row *row = sets->rows;
  while (strcmp (row->name, name) != 0)
    row++;
  return row;
}

static struct group
race_threads (void)
{
  struct group group = new_group ("threads", 2);
  group.races[group.count++]
      = race_two_threads ("long (ptr, int, ptr), in two threads",
                          row_named ("long (ptr, int, ptr)"));
  group.races[group.count++] = race_two_threads (
      "vec2 (vec2, vec2), in two threads", row_named ("vec2 (vec2, vec2)"));
  return group;
}

static struct group
race_sort (void)
{
  struct group group = new_group ("qsort", 1);
  group.races[group.count++] = race_qsort ();
  return group;
}

int
run_benchmark (int argc, char **argv)
{
  struct options options = read_options (argc, argv);
  for (int c = 0; c < CONTESTANTS; c++)
    left_out[c] = !is_listed (options.contestants, contestant_names[c]);
  if (!options.contestants)
    fputs (legend, stdout);
  printf ("The random sets are from seed %u.\n", random_seed);
  if (options.peer)
    load_peer (options.peer);
  else if (!left_out[PEER_PLAN])
    puts (
        "libffi's own plans are absent: set PEER to libffi.so 3.7 or later.");
#ifndef HAVE_FFCALL
  puts ("libffcall is absent: install it and configure again.");
#endif
  bool two_cores = pin_to_core (1);
  if (!two_cores)
    puts ("Two threads are not timed: there is one processor.");
  pin_to_core (0);

  static struct group groups[16];
  size_t count = 0;
  for (const struct set *set = sets; set->name; set++)
    if (is_listed (options.sets, set->name))
      groups[count++] = race_set (set);
  if (is_listed (options.sets, "shuffled"))
    groups[count++] = race_shuffles ();
  if (is_listed (options.sets, "threads") && two_cores)
    groups[count++] = race_threads ();
  if (is_listed (options.sets, "qsort"))
    groups[count++] = race_sort ();
  if (!count)
    die ("%s%s", usage, legend);

  print_report (groups, count, options.every_row);
  if (options.csv)
    write_csv (options.csv, groups, count);
  return fflush (stdout) != 0;
}
