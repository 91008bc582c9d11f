/* The ops and destinations of moves, for C and for assembly.  */

#ifndef FFIPLAN_OPS_H
#define FFIPLAN_OPS_H

/* X (name, bytes moved).  Within a bank the commonest ops come first, since a
   family of routines covers only the first few.  */
#define FOR_EACH_OP(X)                                                        \
  X (GP64, 8)    /* void * */                                                 \
  X (SE32, 4)    /* int, sign-extended */                                     \
  X (ZE32, 4)    /* unsigned, zero-extended */                                \
  X (SE16, 2)    /* short */                                                  \
  X (ZE16, 2)    /* unsigned short */                                         \
  X (SE8, 1)     /* signed char */                                            \
  X (ZE8, 1)     /* bool */                                                   \
  X (ZE24, 3)    /* struct { char r, g, b; } */                               \
  X (ZE40, 5)    /* struct { char c[5]; } */                                  \
  X (ZE48, 6)    /* struct { short x, y, z; } */                              \
  X (ZE56, 7)    /* struct { char c[7]; } */                                  \
  X (REF, 8)     /* the address of the copy that a STACK move made */         \
  X (SSE64, 8)   /* double */                                                 \
  X (SSE32, 4)   /* float */                                                  \
  X (SSE128, 16) /* a 16-byte vector */                                       \
  X (X87, 16)    /* a long double result, of which 10 bytes are stored */     \
  X (RESULT, 8)  /* the address of a result that is returned in memory */     \
  X (NONE, 8)    /* no result, or a word of padding in one */                 \
  X (STACK, 0)   /* a copy of a whole value of more than 8 bytes */

/* Registers are numbered by bank, in the order that arguments take them.  */
#define REG_GP 0
#define REG_FP 16
#define REG_STACK 32
#define BANK_SIZE 16

#ifdef __ASSEMBLER__
/* clang-format off */
#define DEFINE_OP(name, bytes) .set OP_##name, OP_COUNT; .set OP_COUNT, OP_COUNT + 1;
	.set OP_COUNT, 0
	FOR_EACH_OP (DEFINE_OP)
/* clang-format on */
#else
#define DEFINE_OP(name, bytes) OP_##name,
enum op
{
  FOR_EACH_OP (DEFINE_OP) OP_COUNT
};
#endif

#endif
