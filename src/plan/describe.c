/* The move list as text.  */

#include "backend.h"
#include "plan/plan.h"
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

struct text
{
  char *buf;
  size_t size;
  size_t length;
};

__attribute__ ((format (printf, 2, 3))) static void
append (struct text *text, const char *format, ...)
{
  size_t room = text->length < text->size ? text->size - text->length : 0;
  va_list args;
  va_start (args, format);
  int length
      = vsnprintf (room ? text->buf + text->length : NULL, room, format, args);
  va_end (args);
  text->length += (size_t)length;
}

static void
append_op (struct text *text, unsigned op)
{
#define OP_NAME(name, bytes) #name,
  static const char names[][8] = { FOR_EACH_OP (OP_NAME) };
  if (op_bank (op) == REG_FP)
    append (text, VECTOR_OP_PREFIX "%-*u", 8 - (int)sizeof VECTOR_OP_PREFIX,
            8 * op_bytes (op));
  else
    append (text, "%-7s", names[op]);
}

static void
append_offset (struct text *text, uint32_t offset)
{
  if (offset)
    append (text, "+%" PRIu32, offset);
}

static void
append_move (struct text *text, const ffi_cif *cif, const struct move *move)
{
  bool on_stack = move->reg == REG_STACK;
  append_op (text, on_stack && move->op != OP_REF ? OP_STACK : move->op);

  if (move->op == OP_RESULT)
    append (text, "rvalue");
  else if (move->op == OP_REF)
    append (text, "stack+%" PRIu32, on_stack ? move[-1].offset : move->offset);
  else
    {
      append (text, "avalue[%" PRIu32 "]", move->arg);
      append_offset (text, on_stack ? 0 : move->offset);
    }

  if (on_stack)
    append (text, " -> stack+%" PRIu32 ", %zu bytes\n", move->offset,
            move->op == OP_REF ? sizeof (void *)
                               : cif->arg_types[move->arg]->size);
  else
    append (text, " -> %s\n", argument_register (move->reg));
}

static bool
precedes (const struct move *a, const struct move *b)
{
  if (a->op == OP_RESULT || b->op == OP_RESULT)
    return a->op == OP_RESULT;
  return a->arg != b->arg ? a->arg < b->arg : a->offset < b->offset;
}

/* Merges the three groups back into the order of the arguments.  */
static void
append_arguments (struct text *text, const ffi_call_plan *plan)
{
  const struct move *fp = plan->moves + stack_moves (plan);
  const struct move *gp = fp + plan->fp_moves;
  const struct move *next[] = { plan->moves, fp, gp };
  const struct move *const end[] = { fp, gp, gp + plan->gp_moves };

  for (uint32_t i = 0; i < plan->move_count; i++)
    {
      unsigned best = next[0] < end[0] ? 0 : next[1] < end[1] ? 1 : 2;
      for (unsigned group = best + 1; group < 3; group++)
        if (next[group] < end[group] && precedes (next[group], next[best]))
          best = group;
      append_move (text, plan->cif, next[best]++);
    }
}

static void
append_result (struct text *text, struct result result)
{
  for (unsigned piece = 0; piece < result.count; piece++)
    {
      unsigned op = piece ? result.rest : result.first;
      if (op == OP_NONE)
        continue;
      bool same_bank
          = result.first != OP_NONE && op_bank (op) == op_bank (result.first);
      append_op (text, op);
      append (text, "%s -> rvalue",
              result_register (op, same_bank ? piece : 0));
      append_offset (text, piece * op_bytes (result.first));
      append (text, "\n");
    }
}

size_t
ffi_call_plan_describe (const ffi_call_plan *plan, char *buf, size_t size)
{
  struct text text = { buf, buf ? size : 0, 0 };
  if (text.size)
    buf[0] = '\0';
  if (!plan)
    return 0;

  if (is_fallback (plan))
    append (&text, "FALLBACK ffi_call\n");
  else
    {
      append_arguments (&text, plan);
      append_result (&text, plan->result);
    }
  return text.length;
}
