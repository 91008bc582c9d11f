/* The text of a move list, with each op.  The other files run them.  */

#include "signature.h"

static const char *
text (const ffi_call_plan *plan)
{
  static char buffer[2048];
  CHECK (ffi_call_plan_describe (plan, buffer, sizeof buffer) < sizeof buffer);
  return buffer;
}

static void
fallback (void)
{
  CHECK_STR (text (PLAN (VOID, UNKNOWN_WORD (int32_t))),
             "FALLBACK ffi_call\n");
}

/* win64.c has the listings for Windows.  */
#if NATIVE && !defined _WIN32
#ifdef __x86_64__
#define R0 "rdi"
#define R1 "rsi"
#define R2 "rdx"
#define R3 "rcx"
#define R4 "r8"
#define R5 "r9"
#define RESULT "rax"
#else
#define R0 "x0"
#define R1 "x1"
#define R2 "x2"
#define R3 "x3"
#define R4 "x4"
#define R5 "x5"
#define RESULT "x0"
#endif

static void
nothing_to_move (void)
{
  CHECK_STR (text (PLAN (VOID)), "");
}

static void
integers (void)
{
  CHECK_STR (text (PLAN (PTR, INT, U32, S16, U16, S8, U8)),
             "SE32   avalue[0] -> " R0 "\n"
             "ZE32   avalue[1] -> " R1 "\n"
             "SE16   avalue[2] -> " R2 "\n"
             "ZE16   avalue[3] -> " R3 "\n"
             "SE8    avalue[4] -> " R4 "\n"
             "ZE8    avalue[5] -> " R5 "\n"
             "GP64   " RESULT " -> rvalue\n");
}

static void
struct_tails (void)
{
  CHECK_STR (
      text (PLAN (VOID, STRUCT (U8, U8, U8), STRUCT (U8, U8, U8, U8, U8),
                  STRUCT (S16, S16, S16), STRUCT (U8, U8, U8, U8, U8, U8, U8),
                  STRUCT (INT, INT, INT))),
      "ZE24   avalue[0] -> " R0 "\n"
      "ZE40   avalue[1] -> " R1 "\n"
      "ZE48   avalue[2] -> " R2 "\n"
      "ZE56   avalue[3] -> " R3 "\n"
      "GP64   avalue[4] -> " R4 "\n"
      "ZE32   avalue[4]+8 -> " R5 "\n");
}
#endif

#if NATIVE && defined __x86_64__ && !defined _WIN32
static void
both_banks_and_the_stack (void)
{
  CHECK_STR (text (PLAN (LONG, PTR, INT, DOUBLE, STRUCT (LONG, LONG, LONG))),
             "GP64   avalue[0] -> rdi\n"
             "SE32   avalue[1] -> rsi\n"
             "SSE64  avalue[2] -> xmm0\n"
             "STACK  avalue[3] -> stack+0, 24 bytes\n"
             "GP64   rax -> rvalue\n");
  CHECK_STR (
      text (UNPREPARED_PLAN (FLOAT, FLOAT, VECTOR (16, DOUBLE, DOUBLE))),
      "SSE32  avalue[0] -> xmm0\n"
      "SSE128 avalue[1] -> xmm1\n"
      "SSE32  xmm0 -> rvalue\n");
}

static void
results (void)
{
  CHECK_STR (text (PLAN (STRUCT (DOUBLE, LONG))), "SSE64  xmm0 -> rvalue\n"
                                                  "GP64   rax -> rvalue+8\n");
  CHECK_STR (text (PLAN (STRUCT (INT, INT, INT))), "GP64   rax -> rvalue\n"
                                                   "ZE32   rdx -> rvalue+8\n");
  CHECK_STR (text (PLAN (&ffi_type_complex_longdouble)),
             "X87    st0 -> rvalue\n"
             "X87    st1 -> rvalue+16\n");
  CHECK_STR (text (PLAN (STRUCT (LONG, LONG, LONG), PTR)),
             "RESULT rvalue -> rdi\n"
             "GP64   avalue[0] -> rsi\n");
}
#elif NATIVE && defined __aarch64__
static void
both_banks_and_the_stack (void)
{
  CHECK_STR (text (PLAN (LONG, PTR, INT, DOUBLE, STRUCT (LONG, LONG, LONG))),
             "GP64   avalue[0] -> x0\n"
             "SE32   avalue[1] -> x1\n"
             "FP64   avalue[2] -> v0\n"
             "COPY   avalue[3] -> stack+0, 24 bytes\n"
             "REF    stack+0 -> x2\n"
             "GP64   x0 -> rvalue\n");
  CHECK_STR (
      text (UNPREPARED_PLAN (FLOAT, FLOAT, VECTOR (16, DOUBLE, DOUBLE))),
      "FP32   avalue[0] -> v0\n"
      "FP128  avalue[1] -> v1\n"
      "FP32   v0 -> rvalue\n");
}

static void
results (void)
{
  CHECK_STR (text (PLAN (STRUCT (FLOAT, FLOAT, FLOAT))),
             "FP32   v0 -> rvalue\n"
             "FP32   v1 -> rvalue+4\n"
             "FP32   v2 -> rvalue+8\n");
  CHECK_STR (text (PLAN (STRUCT (INT, INT, INT))), "GP64   x0 -> rvalue\n"
                                                   "ZE32   x1 -> rvalue+8\n");
  CHECK_STR (text (PLAN (STRUCT (LONG, LONG, LONG), PTR)),
             "RESULT rvalue -> x8\n"
             "GP64   avalue[0] -> x0\n");
}
#endif

int
main (void)
{
  RUN (fallback);
#if NATIVE && !defined _WIN32
  RUN (nothing_to_move);
  RUN (integers);
  RUN (struct_tails);
  RUN (both_banks_and_the_stack);
  RUN (results);
#endif
  return check_status ();
}
