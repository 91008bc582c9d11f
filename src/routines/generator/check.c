/* Refuses a list of families that would make wrong code, or leave some move
   without a routine.  */

#include "routines/generator/generator.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Far more than fit in the reach of a routine's number.  */
#define MOST_PATTERNS 100000

__attribute__ ((format (printf, 2, 3))) _Noreturn static void
refuse (const struct line *line, const char *format, ...)
{
  fprintf (stderr, "%s:%d: error: ", line->file, line->number);
  va_list args;
  va_start (args, format);
  vfprintf (stderr, format, args);
  va_end (args);
  fputc ('\n', stderr);
  exit (1);
}

static bool
is_gp_stage (const struct line *line)
{
  return line->kind == ROW_GP || line->kind == ROW_AFTER_RESULT;
}

/* The register after the last that a stage loads.  */
static unsigned
end_register (const struct line *line)
{
  return line->first_register + (line->kind == ROW_AFTER_RESULT)
         + line->length;
}

static bool
applies (const struct routine_set *set, enum row kind)
{
  switch (kind)
    {
    case ROW_FP:
    case ROW_BOTH_BANKS:
      return !set->is_positional;
    case ROW_AFTER_RESULT:
    case ROW_RESULT_THUNK:
      return set->result_takes_register;
    case ROW_HOME_THUNK:
      return set->is_positional;
    default:
      return has_op_patterns (kind) && set->processor->write[kind];
    }
}

static bool
has_a_routine (const struct routine_set *set, const struct line *line)
{
  struct routine routine = { .set = set, .line = line };
  for (; routine.pattern < pattern_count (set, line); routine.pattern++)
    if (decode_pattern (&routine))
      return true;
  return false;
}

static void
check_line (const struct routine_set *set, const struct line *line)
{
  bool may_be_empty = line->kind == ROW_THUNK || line->kind == ROW_HOME_THUNK;
  unsigned end = end_register (line);
  if (!applies (set, line->kind))
    refuse (line, "%s has no such kind of family to list", set->abi);
  if (line->length > LONGEST_FAMILY || (!line->length && !may_be_empty))
    refuse (line, "the length must be from 1 to %d", LONGEST_FAMILY);
  if (line->first_register && line->kind != ROW_GP && line->kind != ROW_FP)
    refuse (line, "only a GP or FP stage has a first register");
  if ((is_gp_stage (line) && end > set->gp_registers)
      || (line->kind == ROW_FP && end > set->fp_registers))
    refuse (line, "the stage runs past the last register");
  if (is_gp_stage (line) && end > set->linkable_gp_registers
      && line->ending != FINAL)
    refuse (line, "a stage that loads so many registers must be FINAL");
  if (!is_gp_stage (line) && line->ending == FINAL)
    refuse (line, "only a stage of general registers can be FINAL");
  if (!radix_of (set, line))
    refuse (line, "%s has no digit in this kind of family",
            op_name (line->last_op));
  if (pattern_count (set, line) > MOST_PATTERNS)
    refuse (line, "the family has too many patterns");
  if (!has_a_routine (set, line))
    refuse (line, "no plan could use this family");

  for (const struct line *other = set->lines; other < line; other++)
    if (row_of (other) == row_of (line) && other->length == line->length)
      refuse (line, "line %d has the same family", other->number);
}

/* Whether LINE has a digit for every op that can go where it loads.  */
static bool
takes_any_op (const struct routine_set *set, const struct line *line)
{
  enum alphabet alphabet = row_alphabet (line->kind, set->is_positional);
  enum bank bank = line->kind == ROW_FP ? BANK_FP : BANK_GP;
  for (unsigned op = 0; op < OP_COUNT; op++)
    if (set->can_move (op)
        && (op_bank (op) == bank || alphabet == ALPHABET_MIXED)
        && op_digit (op, alphabet) >= radix_of (set, line))
      return false;
  return true;
}

/* Selection must find a stage in ROW whenever LEFT moves remain.  */
static void
require_stage (const struct routine_set *set, unsigned row, unsigned left,
               const char *what, unsigned reg)
{
  for (const struct line *line = set->lines;
       line < set->lines + set->line_count; line++)
    if (row_of (line) == row && takes_any_op (set, line)
        && line->length <= LONGEST_FAR_STAGE
        && (line->ending == FINAL
                ? line->length == left
                : line->length <= (set->skips_registers ? 1 : left)))
      return;
  refuse (set->lines, "%s needs a stage for any op at %s %u, with %u to go",
          set->abi, what, reg, left);
}

/* Whether a stage can start at the general register REG.  */
static bool
is_reachable (const struct routine_set *set, unsigned reg)
{
  for (size_t i = 0; i < set->line_count; i++)
    if (is_gp_stage (&set->lines[i]) && set->lines[i].ending == LINKED
        && end_register (&set->lines[i]) == reg)
      return true;
  return !reg;
}

void
check_lines (const struct routine_set *set)
{
  bool has_empty_thunk = false;
  for (const struct line *line = set->lines;
       line < set->lines + set->line_count; line++)
    {
      check_line (set, line);
      if (line->kind == ROW_GP && !is_reachable (set, line->first_register))
        refuse (line, "no stage can hand over at this register");
      has_empty_thunk |= line->kind == ROW_THUNK && !line->length;
    }
  if (!has_empty_thunk)
    refuse (set->lines, "%s needs a thunk of length 0", set->abi);

  require_stage (set, ROW_STACK, 1, "stack word", 0);
  for (unsigned reg = 0; !set->is_positional && reg < set->fp_registers; reg++)
    require_stage (set, ROW_FP + reg, 1, "vector register", reg);
  for (unsigned reg = 0; reg < set->gp_registers; reg++)
    for (unsigned left = 1; reg + left <= set->gp_registers; left++)
      {
        if (is_reachable (set, reg))
          require_stage (set, ROW_GP + reg, left, "general register", reg);
        if (reg == 1 && set->result_takes_register)
          require_stage (set, ROW_AFTER_RESULT, left,
                         "the result's address and register", reg);
      }
}
