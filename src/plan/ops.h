/* What a move can do.  */

#ifndef FFIPLAN_OPS_H
#define FFIPLAN_OPS_H

#include <stdbool.h>
#include <stdint.h>

enum bank
{
  BANK_NONE,
  BANK_GP, /* general registers, and words of the stack */
  BANK_FP  /* vector registers */
};

/* A family of routines covers the ops whose digit is below its radix, so the
   commonest have the lowest.  Families within one bank go by the first digit,
   and those that mix the banks by the second.  */
#define NO_DIGIT 255

/* clang-format off */
#define FOR_EACH_OP(X)                                                        \
  /* name  bytes bank  signed digit     mixed digit */                        \
  X (NONE,    8, NONE, false, NO_DIGIT, NO_DIGIT) /* void, or padding */      \
  X (GP64,    8, GP,   false,  0,        0)  /* void * */                     \
  X (SE32,    4, GP,   true,   1,        1)  /* int */                        \
  X (ZE32,    4, GP,   false,  2,        2)  /* unsigned */                   \
  X (SE16,    2, GP,   true,   3,        6)  /* short */                      \
  X (ZE16,    2, GP,   false,  4,        7)  /* unsigned short */             \
  X (SE8,     1, GP,   true,   5,        8)  /* signed char */                \
  X (ZE8,     1, GP,   false,  6,        9)  /* bool */                       \
  X (ZE24,    3, GP,   false,  7,       10)  /* struct { char r, g, b; } */   \
  X (ZE48,    6, GP,   false,  8,       11)  /* struct { short x, y, z; } */  \
  X (ZE40,    5, GP,   false,  9,       12)  /* struct { char c[5]; } */      \
  X (ZE56,    7, GP,   false, 10,       13)  /* struct { char c[7]; } */      \
  X (REF,     8, GP,   false, 11,        3)  /* the address of a COPY */      \
  X (SSE64,   8, FP,   false,  0,        4)  /* double */                     \
  X (SSE32,   4, FP,   false,  1,        5)  /* float */                      \
  X (SSE128, 16, FP,   false,  2, NO_DIGIT)  /* a 16-byte vector */           \
  X (X87,    16, NONE, false, NO_DIGIT, NO_DIGIT) /* a result in st0 */       \
  X (RESULT,  8, NONE, false, NO_DIGIT, NO_DIGIT) /* a result in memory */    \
  X (STACK,   0, NONE, false, NO_DIGIT, NO_DIGIT) /* a value over 8 bytes */  \
  X (COPY,    0, NONE, false, NO_DIGIT, NO_DIGIT) /* one passed by address */
/* clang-format on */

#define OP_ENUMERATOR(name, ...) OP_##name,
enum op
{
  FOR_EACH_OP (OP_ENUMERATOR) OP_COUNT
};

enum alphabet
{
  ALPHABET_BANK,
  ALPHABET_MIXED
};

struct op_facts
{
  uint8_t bytes;
  uint8_t bank;
  bool is_signed;
  uint8_t digits[2];
  uint8_t padding[3];
};

static inline const struct op_facts *
op_facts (unsigned op)
{
#define OP_FACTS(name, bytes, bank, is_signed, digit, mixed_digit)            \
  { bytes, BANK_##bank, is_signed, { digit, mixed_digit }, { 0 } },
  static const struct op_facts facts[] = { FOR_EACH_OP (OP_FACTS) };
  return &facts[op];
}

static inline const char *
op_name (unsigned op)
{
#define OP_NAME(name, ...) #name,
  static const char names[][8] = { FOR_EACH_OP (OP_NAME) };
  return names[op];
}

static inline unsigned
op_bytes (unsigned op)
{
  return op_facts (op)->bytes;
}

static inline enum bank
op_bank (unsigned op)
{
  return (enum bank)op_facts (op)->bank;
}

static inline unsigned
op_digit (unsigned op, enum alphabet alphabet)
{
  return op_facts (op)->digits[alphabet];
}

#endif
