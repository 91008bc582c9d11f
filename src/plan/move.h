/* The steps of a call: moves for the arguments, and pieces of the result.  */

#ifndef FFIPLAN_MOVE_H
#define FFIPLAN_MOVE_H

#include "plan/ops.h"

/* Every destination is a place in one range of bytes.  Registers take a word
   each, in the order that arguments take them.

     0                   64                  128      144
     | general registers | vector registers  | unused | the stack area ...

   A closure's frame has the same shape, with its frame record in the gap.  */
#define BANK_REGISTERS 8
#define PLACE_GP 0
#define PLACE_FP (8 * BANK_REGISTERS)
#define PLACE_STACK (2 * 8 * BANK_REGISTERS + 16)

#define MOST_PLANNED_ARGUMENTS 500000
#define ARG_BITS 19
#define ARG_MASK ((1U << ARG_BITS) - 1)
#define OP_BITS (24 - ARG_BITS)
#define OP_MASK ((1U << OP_BITS) - 1)

/* Packed, so that a plan for six scalars takes 128 bytes.  */
#pragma pack(push, 2)
struct move
{
  uint32_t to; /* a place */
  union
  {
    uint32_t size; /* the bytes that are read */
    uint32_t copy; /* a REF reads none, and gives the address of this place */
  };
  uint32_t arg : ARG_BITS; /* the source is avalue[arg] + offset */
  uint32_t op : OP_BITS;
  uint32_t offset : 8;
  uint16_t next; /* on a stage's last move, the routine that follows */
};
#pragma pack(pop)

#define MOST_PIECES 4

/* A result in registers is COUNT pieces that lie end to end.  The first is
   moved by FIRST, and any others by REST, which is otherwise OP_NONE.  */
struct result
{
  unsigned first, rest, count;
};

/* Only pieces of one kind come in more than twos, and they fill SIZE.  */
static inline struct result
make_result (unsigned first, unsigned rest, uint32_t size)
{
  unsigned count = first != OP_NONE && first != OP_RESULT;
  if (rest != OP_NONE)
    count = rest == first ? size / op_bytes (first) : 2;
  return (struct result){ first, rest, count };
}

static inline bool
is_on_stack (const struct move *move)
{
  return move->to >= PLACE_STACK;
}

/* A register's number within its bank.  */
static inline unsigned
register_at (uint32_t place)
{
  return place / 8 % BANK_REGISTERS;
}

#endif
