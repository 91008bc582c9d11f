/* Prints the results as Markdown tables, and writes them as CSV.  */

#include "report.h"
#include <math.h>
#include <stdio.h>

#define NAME_WIDTH 44

/* A column of times, or if UNDER is a contestant, of OVER's time divided by
   UNDER's.  */
struct column
{
  enum contestant over, under;
};

#define TIME(contestant)                                                      \
  {                                                                           \
    contestant, CONTESTANTS                                                   \
  }

/* A table lists the races that either of its KEYS ran in.  */
static const struct table
{
  const char *title;
  enum contestant keys[2];
  size_t count;
  struct column columns[10];
} tables[] = {
  { "Cached plans",
    { PLAN, EXPORTED },
    10,
    { TIME (DIRECT),
      TIME (STUB),
      TIME (PLAN),
      TIME (EXPORTED),
      TIME (FFI_CALL),
      TIME (PEER_PLAN),
      TIME (AVCALL),
      { PLAN, STUB },
      { FFI_CALL, PLAN },
      { PEER_PLAN, PLAN } } },
  { "With no plan kept",
    { ONE_SHOT, INTERNED },
    8,
    { TIME (ONE_SHOT),
      TIME (FFI_CALL),
      TIME (INTERNED),
      TIME (PREP_AND_CALL),
      { FFI_CALL, ONE_SHOT },
      { PEER_PLAN, ONE_SHOT },
      { ONE_SHOT, STUB },
      { PREP_AND_CALL, INTERNED } } },
  { "Closures",
    { PLAN_CLOSURE, PLAN_CLOSURE },
    7,
    { TIME (DIRECT),
      TIME (PLAN_CLOSURE),
      TIME (LIBFFI_CLOSURE),
      TIME (FFCALL_CLOSURE),
      { PLAN_CLOSURE, DIRECT },
      { LIBFFI_CLOSURE, PLAN_CLOSURE },
      { FFCALL_CLOSURE, PLAN_CLOSURE } } },
  { "The fallback",
    { FALLBACK, FALLBACK },
    3,
    { TIME (FALLBACK), TIME (FFI_CALL), { FALLBACK, FFI_CALL } } },
  { "Alloc plus free",
    { PLAN_ALLOC, PLAN_CLOSURE_ALLOC },
    4,
    { TIME (PLAN_ALLOC), TIME (PEER_ALLOC), TIME (PLAN_CLOSURE_ALLOC),
      TIME (LIBFFI_CLOSURE_ALLOC) } },
};

/* The ratios whose worst row is worth naming.  */
static const struct extreme
{
  struct column ratio;
  bool higher_is_worse;
} extremes[] = {
  { { PLAN, STUB }, true },
  { { FFI_CALL, ONE_SHOT }, false },
  { { PREP_AND_CALL, INTERNED }, false },
  { { LIBFFI_CLOSURE, PLAN_CLOSURE }, false },
  { { FALLBACK, FFI_CALL }, true },
};

/* 0 if a contestant did not run.  */
static double
figure (const struct race *race, struct column column)
{
  if (column.under == CONTESTANTS)
    return race->ns[column.over];
  double under = race->ns[column.under];
  return under > 0 ? race->ns[column.over] / under : 0;
}

/* The geometric mean, over the races that have the figure.  */
static double
mean_figure (const struct race *races, size_t count, struct column column)
{
  double logs = 0;
  double measured = 0;
  for (size_t i = 0; i < count; i++)
    if (figure (&races[i], column) > 0)
      {
        logs += log (figure (&races[i], column));
        measured++;
      }
  return measured > 0 ? exp (logs / measured) : 0;
}

static bool
is_shown (struct column column)
{
  return !left_out[column.over]
         && (column.under == CONTESTANTS || !left_out[column.under]);
}

struct heading
{
  char text[32];
  int width;
};

static struct heading
heading_of (struct column column)
{
  struct heading heading;
  bool is_ratio = column.under != CONTESTANTS;
  int length = snprintf (heading.text, sizeof heading.text, "%s%s%s",
                         contestant_names[column.over], is_ratio ? "/" : "",
                         is_ratio ? contestant_names[column.under] : "");
  heading.width = length < 6 ? 6 : length;
  return heading;
}

static void
print_headings (const struct table *table)
{
  printf ("\n| %-*s |", NAME_WIDTH, table->title);
  for (size_t i = 0; i < table->count; i++)
    if (is_shown (table->columns[i]))
      {
        struct heading heading = heading_of (table->columns[i]);
        printf (" %*s |", heading.width, heading.text);
      }
  fputs ("\n|---|", stdout);
  for (size_t i = 0; i < table->count; i++)
    if (is_shown (table->columns[i]))
      fputs ("--:|", stdout);
  putchar ('\n');
}

/* One line for the mean of RACES, if they belong in the table.  */
static void
print_line (const struct table *table, const char *name,
            const struct race *races, size_t count)
{
  if (!(races->ns[table->keys[0]] > 0 || races->ns[table->keys[1]] > 0))
    return;
  printf ("| %-*s |", NAME_WIDTH, name);
  for (size_t i = 0; i < table->count; i++)
    if (is_shown (table->columns[i]))
      {
        double value = mean_figure (races, count, table->columns[i]);
        int width = heading_of (table->columns[i]).width;
        int digits
            = table->columns[i].under == CONTESTANTS && value >= 10 ? 1 : 2;
        if (value > 0)
          printf (" %*.*f |", width, digits, value);
        else
          printf (" %*s |", width, "");
      }
  putchar ('\n');
}

static void
print_table (const struct table *table, const struct group *groups,
             size_t count, bool every_row)
{
  print_headings (table);
  for (const struct group *group = groups; group < groups + count; group++)
    if (group->is_sample)
      {
        char name[NAME_WIDTH];
        snprintf (name, sizeof name, "**%s**, mean of %zu", group->name,
                  group->count);
        print_line (table, name, group->races, group->count);
      }
  for (const struct group *group = groups; group < groups + count; group++)
    if (every_row || !group->is_sample)
      for (size_t i = 0; i < group->count; i++)
        print_line (table, group->races[i].name, &group->races[i], 1);
}

static void
print_extreme (struct extreme extreme, const struct group *group)
{
  const struct race *worst = NULL;
  for (size_t i = 0; i < group->count; i++)
    {
      double value = figure (&group->races[i], extreme.ratio);
      if (value > 0
          && (!worst
              || (value > figure (worst, extreme.ratio))
                     == extreme.higher_is_worse))
        worst = &group->races[i];
    }
  if (worst)
    printf ("| %-18s | %-9s | %5.2f | %s |\n", heading_of (extreme.ratio).text,
            group->name, figure (worst, extreme.ratio), worst->name);
}

static void
print_spread (const struct group *groups, size_t count)
{
  double sum = 0;
  double times = 0;
  for (const struct group *group = groups; group < groups + count; group++)
    for (size_t i = 0; i < group->count; i++)
      for (int c = 0; c < CONTESTANTS; c++)
        if (group->races[i].ns[c] > 0)
          {
            sum += group->races[i].spread[c];
            times++;
          }
  printf ("\nThe interquartile range is on average %.1f%% of the median.\n",
          100 * sum / fmax (times, 1));
}

void
print_report (const struct group *groups, size_t count, bool every_row)
{
  for (const struct table *table = tables; table < tables + COUNT_OF (tables);
       table++)
    if (!left_out[table->keys[0]] || !left_out[table->keys[1]])
      print_table (table, groups, count, every_row);

  puts ("\n| Worst rows | Set | Ratio | Row |\n|---|---|--:|---|");
  for (size_t i = 0; i < COUNT_OF (extremes); i++)
    for (const struct group *group = groups; group < groups + count; group++)
      print_extreme (extremes[i], group);
  print_spread (groups, count);
}

static void
write_line (FILE *csv, const char *section, const char *name,
            const struct race *races, size_t count)
{
  fprintf (csv, "%s,\"%s\"", section, name);
  for (enum contestant c = 0; c < CONTESTANTS; c++)
    {
      double ns = mean_figure (races, count, (struct column)TIME (c));
      fputc (',', csv);
      if (ns > 0)
        fprintf (csv, "%.3f", ns);
    }
  fputc ('\n', csv);
}

void
write_csv (const char *path, const struct group *groups, size_t count)
{
  FILE *csv = fopen (path, "w");
  if (!csv)
    die ("cannot write %s", path);
  fputs ("section,row", csv);
  for (int c = 0; c < CONTESTANTS; c++)
    fprintf (csv, ",%s", contestant_names[c]);
  fputc ('\n', csv);

  for (const struct group *group = groups; group < groups + count; group++)
    {
      for (size_t i = 0; i < group->count; i++)
        write_line (csv, group->name, group->races[i].name, &group->races[i],
                    1);
      if (group->is_sample)
        write_line (csv, "mean", group->name, group->races, group->count);
    }
  if (fclose (csv))
    die ("cannot write %s", path);
}
