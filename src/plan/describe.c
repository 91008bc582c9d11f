/* The move list as text.  */

#include "abi/abi.h"
#include <stdarg.h>
#include <stdio.h>

struct text
{
  char *buf;
  size_t size;
  size_t length;
};

static struct text
empty_text (char *buf, size_t size)
{
  if (buf && size)
    buf[0] = '\0';
  return (struct text){ buf, buf ? size : 0, 0 };
}

#ifdef __GNUC__
__attribute__ ((format (printf, 2, 3)))
#endif
static void
print (struct text *text, const char *format, ...)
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
print_op (struct text *text, const struct abi *abi, unsigned op)
{
  size_t end = text->length + 7;
  if (op_bank (op) == BANK_FP)
    print (text, "%s%u", abi->vector_op_prefix, 8 * op_bytes (op));
  else
    print (text, "%s", op_name (op));
  print (text, "%*s", (int)(end - text->length), "");
}

static void
print_offset (struct text *text, unsigned offset)
{
  if (offset)
    print (text, "+%u", offset);
}

static void
print_move (struct text *text, const struct abi *abi, const struct move *move)
{
  bool is_address = move->op == OP_REF;
  bool is_stack_word
      = is_on_stack (move) && op_bank (move->op) == BANK_GP && !is_address;
  print_op (text, abi, is_stack_word ? OP_STACK : move->op);

  if (is_address)
    print (text, "stack+%u", (unsigned)(move->copy - PLACE_STACK));
  else
    print (text, "avalue[%u]", (unsigned)move->arg);
  print_offset (text, move->offset);

  if (is_on_stack (move))
    print (text, " -> stack+%u, %u bytes\n",
           (unsigned)(move->to - PLACE_STACK),
           is_address ? op_bytes (OP_REF) : (unsigned)move->size);
  else
    print (
        text, " -> %s\n",
        abi->argument_registers[move->to >= PLACE_FP][register_at (move->to)]);
}

static bool
precedes (const struct move *a, const struct move *b)
{
  if (a->arg != b->arg)
    return a->arg < b->arg;
  return a->op == OP_COPY || (b->op != OP_COPY && a->offset < b->offset);
}

/* The moves lie in up to four ordered groups: the stack, copies, and each
   bank.  This merges them.  */
static void
print_arguments (struct text *text, const struct abi *abi,
                 const ffi_call_plan *plan)
{
  struct
  {
    const struct move *next, *end;
  } groups[4];
  unsigned count = 0;
  for (const struct move *move = plan->moves;
       move < plan->moves + plan->move_count; move++)
    {
      if (!count || (precedes (move, move - 1) && count < 4))
        groups[count++].next = move;
      groups[count - 1].end = move + 1;
    }

  while (count)
    {
      unsigned best = 0;
      for (unsigned i = 1; i < count; i++)
        if (precedes (groups[i].next, groups[best].next))
          best = i;
      print_move (text, abi, groups[best].next++);
      if (groups[best].next == groups[best].end)
        groups[best] = groups[--count];
    }
}

static void
print_result (struct text *text, const struct abi *abi, struct result result)
{
  for (unsigned piece = 0; piece < result.count; piece++)
    {
      unsigned op = piece_op (result, piece);
      if (op == OP_NONE)
        continue;
      unsigned reg = op_bank (op) == op_bank (result.first) ? piece : 0;
      print_op (text, abi, op);
      if (op == OP_X87)
        print (text, "st%u", reg);
      else
        print (text, "%s",
               op_bank (op) == BANK_FP ? abi->argument_registers[1][reg]
                                       : abi->result_registers[reg]);
      print (text, " -> rvalue");
      print_offset (text, piece * op_bytes (result.first));
      print (text, "\n");
    }
}

size_t
ffiplan_list_moves (const struct abi *abi, const ffi_call_plan *plan,
                    char *buf, size_t size)
{
  struct text text = empty_text (buf, size);
  if (!abi)
    print (&text, "FALLBACK ffi_call\n");
  else
    {
      if (plan->result_first == OP_RESULT)
        print (&text, "RESULT rvalue -> %s\n", abi->result_address);
      print_arguments (&text, abi, plan);
      print_result (&text, abi, plan_result (plan));
    }
  return text.length;
}

size_t
ffi_call_plan_describe (const ffi_call_plan *plan, char *buf, size_t size)
{
  if (!plan)
    return empty_text (buf, size).length;
  return ffiplan_list_moves (is_fallback (plan) ? NULL : abi_of (plan->cif),
                             plan, buf, size);
}
