/* What each pattern of a family stands for, and the name of its routine.  */

#include "routines/generator/generator.h"
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char *const kind_names[ROW_COUNT] = {
  [ROW_GP] = "gp",
  [ROW_FP] = "fp",
  [ROW_AFTER_RESULT] = "after_result",
  [ROW_RESULT_ALONE] = "result_alone",
  [ROW_BOTH_BANKS] = "both_banks",
  [ROW_STACK] = "stack",
  [ROW_COPY] = "copy",
  [ROW_THUNK] = "thunk",
  [ROW_RESULT_THUNK] = "result_thunk",
  [ROW_HOME_THUNK] = "home_thunk",
  [ROW_FRAME] = "frame",
  [ROW_STACK_FRAME] = "stack_frame",
  [ROW_PUSH_FRAME] = "push_frame",
  [ROW_COPY_FRAME] = "copy_frame",
  [ROW_FOLLOWING_LOCATOR] = "following_locator",
  [ROW_DIRECT_ENTRY] = "direct_entry",
  [ROW_POINTING_ENTRY] = "pointing_entry",
  [ROW_GENERAL_ENTRY] = "general_entry",
  [ROW_LOCATOR] = "locator",
  [ROW_GATHER] = "gather",
};

__attribute__ ((format (printf, 2, 3))) static void
add_to_name (struct routine *routine, const char *format, ...)
{
  size_t used = strlen (routine->name);
  va_list args;
  va_start (args, format);
  vsnprintf (routine->name + used, sizeof routine->name - used, format, args);
  va_end (args);
  for (char *letter = routine->name + used; *letter; letter++)
    *letter = (char)tolower (*letter);
}

enum row
row_of (const struct line *line)
{
  return (enum row) (line->kind + line->first_register);
}

bool
has_op_patterns (enum row kind)
{
  switch (kind)
    {
    case ROW_GP:
    case ROW_FP:
    case ROW_AFTER_RESULT:
    case ROW_BOTH_BANKS:
    case ROW_STACK:
    case ROW_THUNK:
    case ROW_RESULT_THUNK:
    case ROW_HOME_THUNK:
    case ROW_PUSH_FRAME:
      return true;
    default:
      return false;
    }
}

/* The op with DIGIT in LINE's alphabet, or OP_NONE.  */
static unsigned
op_of_digit (const struct routine_set *set, const struct line *line,
             unsigned digit)
{
  enum alphabet alphabet = row_alphabet (line->kind, set->is_positional);
  enum bank bank = line->kind == ROW_FP ? BANK_FP : BANK_GP;
  for (unsigned op = 0; op < OP_COUNT; op++)
    if (op_digit (op, alphabet) == digit
        && (alphabet == ALPHABET_MIXED || op_bank (op) == bank))
      return op;
  return OP_NONE;
}

/* 0 if the line's last op is not in its alphabet.  */
unsigned
radix_of (const struct routine_set *set, const struct line *line)
{
  switch (line->kind)
    {
    case ROW_RESULT_ALONE:
      return set->is_positional ? 1 : set->fp_registers + 1;
    case ROW_COPY:
    case ROW_COPY_FRAME:
      return LARGEST_EXACT_COPY + 1;
    case ROW_FRAME:
    case ROW_STACK_FRAME:
    case ROW_GENERAL_ENTRY:
      return RESULT_PATTERNS;
    case ROW_DIRECT_ENTRY:
    case ROW_POINTING_ENTRY:
      return result_pattern (make_result (OP_COUNT, OP_NONE, 0));
    case ROW_LOCATOR:
      return locator_pattern (MOST_POINTED_AT - 2 * line->length + 1, false);
    case ROW_FOLLOWING_LOCATOR:
      return locator_pattern (FOLLOWED_BITS + 1, false);
    case ROW_GATHER:
      return 2;
    default:
      break;
    }
  unsigned digit = op_digit (line->last_op,
                             row_alphabet (line->kind, set->is_positional));
  return digit != NO_DIGIT && op_of_digit (set, line, digit) == line->last_op
             ? digit + 1
             : 0;
}

size_t
pattern_count (const struct routine_set *set, const struct line *line)
{
  size_t count = 1;
  for (unsigned i = has_op_patterns (line->kind) ? line->length : 1; i; i--)
    count *= radix_of (set, line);
  return count;
}

static bool
decode_ops (struct routine *routine)
{
  const struct routine_set *set = routine->set;
  const struct line *line = routine->line;
  bool is_thunk = line->kind == ROW_THUNK || line->kind == ROW_RESULT_THUNK
                  || line->kind == ROW_HOME_THUNK;
  unsigned gp = line->kind == ROW_RESULT_THUNK;
  unsigned fp = 0;
  unsigned radix = radix_of (set, line);
  unsigned digits = routine->pattern;

  if (!radix)
    return false;
  if (line->kind == ROW_GP || line->kind == ROW_FP)
    add_to_name (routine, "%u", line->first_register);
  for (unsigned i = 0; i < line->length; i++, digits /= radix)
    {
      unsigned op = routine->ops[i] = op_of_digit (set, line, digits % radix);
      add_to_name (routine, "_%s", op_name (op));
      /* A REF needs a place from the plan, and a copy made before it.  */
      if (!set->can_move (op)
          || (op == OP_REF
              && (is_thunk || line->kind == ROW_PUSH_FRAME
                  || line->kind == ROW_BOTH_BANKS)))
        return false;
      if (op_bank (op) != BANK_FP || set->is_positional)
        gp++;
      else if (line->kind == ROW_BOTH_BANKS && gp)
        return false;
      else
        fp++;
    }
  if (line->kind == ROW_BOTH_BANKS && !(gp && fp))
    return false;
  return !(is_thunk || line->kind == ROW_BOTH_BANKS)
         || (gp <= set->gp_registers && fp <= set->fp_registers);
}

/* Searches, so that result_pattern alone defines the encoding.  */
static bool
find_result (struct routine *routine)
{
  for (unsigned first = 0; first < OP_COUNT; first++)
    for (unsigned rest = 0; rest < OP_COUNT; rest++)
      for (unsigned count = 2; op_bytes (first) && count <= MOST_PIECES;
           count++)
        {
          routine->result
              = make_result (first, rest, count * op_bytes (first));
          if (result_pattern (routine->result) == routine->pattern)
            return routine->set->can_return (routine->result);
        }
  return false;
}

/* By position, no struct is returned in a vector register.  */
static bool
is_read_by_grain (const struct routine *routine, unsigned grain)
{
  const struct routine_set *set = routine->set;
  if (!set->has_grains
      || (set->is_positional && op_bank (routine->result.first) == BANK_FP))
    return grain == COARSEST_GRAIN;
  for (unsigned members = 0; members <= COARSEST_GRAIN; members++)
    if (entry_grain (routine->result, members) == grain)
      return true;
  return false;
}

static bool
decode_result (struct routine *routine)
{
  if (!find_result (routine))
    return false;
  struct result result = routine->result;
  const struct line *line = routine->line;
  bool is_scalar = result.first == OP_NONE
                   || op_digit (result.first, ALPHABET_MIXED)
                          <= op_digit (OP_ZE8, ALPHABET_MIXED);

  if (line->kind == ROW_DIRECT_ENTRY || line->kind == ROW_POINTING_ENTRY)
    add_to_name (routine, "%u", line->length);
  else if (line->kind == ROW_GENERAL_ENTRY && line->length < COARSEST_GRAIN)
    add_to_name (routine, "_by%u", 1U << line->length);
  add_to_name (routine, "_%s", op_name (result.first));
  for (unsigned piece = 1; piece < result.count; piece++)
    add_to_name (routine, "_%s", op_name (result.rest));

  switch (line->kind)
    {
    case ROW_FRAME:
    case ROW_STACK_FRAME:
      if (!result_pattern (result))
        return line->kind == ROW_STACK_FRAME;
      return !is_stored_inline (result, !op_facts (result.first)->is_signed);
    case ROW_GENERAL_ENTRY:
      return is_read_by_grain (routine, line->length);
    case ROW_POINTING_ENTRY:
      return is_scalar || result.first == OP_X87;
    default:
      return is_scalar;
    }
}

/* Only a value split between the banks, or aligned to 16, is joined.  */
static bool
decode_locator (struct routine *routine)
{
  unsigned joins = routine->line->length;
  unsigned nargs = located_arguments (routine);
  bool saves_vectors = locator_saves_vectors (routine);
  add_to_name (routine, "%u%s", nargs, saves_vectors ? "_vectors" : "");
  if (joins)
    add_to_name (routine, "_joins%u", joins);
  if (joins || routine->line->kind == ROW_FOLLOWING_LOCATOR)
    return nargs && nargs >= joins && saves_vectors;
  return nargs || !saves_vectors;
}

bool
decode_pattern (struct routine *routine)
{
  enum row kind = routine->line->kind;
  routine->name[0] = '\0';
  add_to_name (routine, "ffiplan_%s_%s", routine->set->abi, kind_names[kind]);
  switch (kind)
    {
    case ROW_RESULT_ALONE:
      add_to_name (routine, "_vectors%u", routine->pattern);
      return true;
    case ROW_COPY:
      add_to_name (routine, routine->pattern ? "_%u" : "_any",
                   routine->pattern);
      return !routine->pattern || routine->set->can_copy (routine->pattern);
    case ROW_COPY_FRAME:
      add_to_name (routine, "_%u", routine->pattern);
      return routine->pattern && routine->set->can_copy (routine->pattern);
    case ROW_LOCATOR:
    case ROW_FOLLOWING_LOCATOR:
      return decode_locator (routine);
    case ROW_GATHER:
      add_to_name (routine, routine->pattern ? "_variadic" : "_fixed");
      return true;
    default:
      return has_op_patterns (kind) ? decode_ops (routine)
                                    : decode_result (routine);
    }
}
