/* Prints each set of routines with its table.  What depends on the object
   format is left to the macros of format.inc.  */

#include "routines/generator/generator.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* An unwinder reads a group's rules from the start.  */
#define ROUTINES_IN_A_GROUP 32
#define LONGEST_POINTING_ENTRY 4

static const struct routine_set *const sets[]
    = { &sysv64_set, &win64_set, &win64_on_windows_set, &aapcs64_set, NULL };

/* The families of the set being printed; unused ones have no file.  */
static struct line families[ROW_COUNT][LONGEST_FAMILY + 1];

void
emit (const char *format, ...)
{
  va_list args;
  va_start (args, format);
  vprintf (format, args);
  va_end (args);
  putchar ('\n');
}

void
emit_function (const char *name, void (*body) (void))
{
  emit (".p2align 4");
  emit ("begin_function %s", name);
  emit ("landing_pad");
  body ();
  emit ("end_function %s", name);
}

static void
add_family (enum row kind, unsigned length)
{
  families[kind][length]
      = (struct line){ .kind = kind, .length = length, .file = __FILE__ };
}

/* Those that a set lists, and those that follow from what it can pass.  */
static void
gather_families (const struct routine_set *set)
{
  for (unsigned row = 0; row < ROW_COUNT; row++)
    for (unsigned length = 0; length <= LONGEST_FAMILY; length++)
      families[row][length].file = NULL;
  for (size_t i = 0; i < set->line_count; i++)
    if (set->lines[i].kind != ROW_HOME_THUNK || set->always_needs_stack)
      families[row_of (&set->lines[i])][set->lines[i].length] = set->lines[i];

  if (set->result_takes_register)
    add_family (ROW_RESULT_ALONE, 1);
  if (!set->always_needs_stack)
    add_family (ROW_FRAME, 1);
  add_family (ROW_STACK_FRAME, 1);
  add_family (ROW_COPY, 1);
  if (set->processor->write[ROW_COPY_FRAME])
    add_family (ROW_COPY_FRAME, 1);

  for (unsigned nargs = 0; nargs <= set->gp_registers; nargs++)
    add_family (ROW_DIRECT_ENTRY, nargs);
  for (unsigned nargs = 1; nargs <= LONGEST_POINTING_ENTRY; nargs++)
    add_family (ROW_POINTING_ENTRY, nargs);
  for (unsigned grain = set->has_grains ? 0 : COARSEST_GRAIN;
       grain <= COARSEST_GRAIN; grain++)
    add_family (ROW_GENERAL_ENTRY, grain);
  for (unsigned joins = 0; joins <= set->most_joins; joins++)
    add_family (ROW_LOCATOR, joins);
  if (set->can_move (OP_REF))
    add_family (ROW_FOLLOWING_LOCATOR, 0);
  add_family (ROW_GATHER, 1);
}

static void
for_each_family (const struct routine_set *set,
                 void (*visit) (const struct routine_set *,
                                const struct line *))
{
  for (unsigned row = 0; row < ROW_COUNT; row++)
    for (unsigned length = 0; length <= LONGEST_FAMILY; length++)
      if (families[row][length].file)
        visit (set, &families[row][length]);
}

static void
print_routines (const struct routine_set *set, const struct line *line)
{
  struct routine routine = { .set = set, .line = line };
  unsigned printed = 0;
  emit ("begin_group");
  for (; routine.pattern < pattern_count (set, line); routine.pattern++)
    if (decode_pattern (&routine))
      {
        if (++printed % ROUTINES_IN_A_GROUP == 0)
          emit ("end_group\nbegin_group");
        emit ("begin_routine %s, %u", routine.name,
              set->processor->alignment_log2 (&routine));
        set->processor->write[line->kind](&routine);
        emit ("end_routine %s", routine.name);
      }
  emit ("end_group");
}

static void
print_numbers (const struct routine_set *set, const struct line *line)
{
  struct routine routine = { .set = set, .line = line };
  unsigned missing = 0;
  for (; routine.pattern < pattern_count (set, line); routine.pattern++)
    if (decode_pattern (&routine))
      {
        if (missing)
          emit (".skip %u", 2 * missing);
        missing = 0;
        emit ("routine_number %s, %d", routine.name, ROUTINE_SHIFT);
      }
    else
      missing++;
  if (missing)
    emit (".skip %u", 2 * missing);
}

/* A struct routine_table.  */
static void
print_table (const struct routine_set *set)
{
  size_t first_pattern = 1;
  emit ("begin_table ffiplan_%s_table", set->abi);
  for (unsigned row = 0; row < ROW_COUNT; row++)
    for (unsigned length = 0; length <= LONGEST_FAMILY; length++)
      {
        const struct line *line = &families[row][length];
        if (!line->file)
          {
            emit (".skip %zu", sizeof (struct family));
            continue;
          }
        emit (".long %zu\n.short %u, %d", first_pattern, radix_of (set, line),
              line->ending == FINAL);
        first_pattern += pattern_count (set, line);
      }
  emit (".short 0");
  for_each_family (set, print_numbers);
  emit ("fail_unless_routines_fit_their_numbers %d", 16 + ROUTINE_SHIFT);
}

/* The label 9 marks the start of the set's code, and 8 its end.  */
static void
print_set (const struct routine_set *set)
{
  gather_families (set);
  emit ("#if %s", set->condition);
  emit ("begin_code ffiplan_%s_code", set->abi);
  emit ("9:");
  emit (".skip %d", (LINK_TO_CALLEE + 1) << ROUTINE_SHIFT);
  for_each_family (set, print_routines);
  emit ("8:");
  emit ("end_code");
  print_table (set);
  emit ("#endif");
}

int
main (void)
{
  for (size_t i = 0; sets[i]; i++)
    check_lines (sets[i]);

  emit ("#include \"routines/format.inc\"");
  for (size_t i = 0; sets[i]; i++)
    print_set (sets[i]);
  for (size_t i = 0; sets[i]; i++)
    if (!i || sets[i]->processor != sets[i - 1]->processor)
      {
        emit ("#if %s\n.text", sets[i]->processor->condition);
        sets[i]->processor->write_trampolines ();
        emit ("reserve_closures ffiplan_first_closures, %d",
              (TRAMPOLINE_COUNT + 1) * CLOSURE_BYTES);
        emit ("#endif");
      }
  return fflush (stdout) != 0 || ferror (stdout);
}
