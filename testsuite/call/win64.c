/* Microsoft x64, where it is one of two ABIs and where it is the only one.  */

#include "signature.h"

#if NATIVE && defined __x86_64__

#define WINDOWS __attribute__ ((ms_abi))
#define WIN64_PLAN(...) plan_for (abi, TYPES (__VA_ARGS__))

static ffi_abi abi;

RECORD (three_ints, int a[3];);
RECORD (two_floats, float x; float y;);
RECORD (rgb, unsigned char c[3];);

static const char *
text (const ffi_call_plan *plan)
{
  static char buffer[1024];
  CHECK (ffi_call_plan_describe (plan, buffer, sizeof buffer) < sizeof buffer);
  return buffer;
}

static void
registers_go_by_position (void)
{
  CHECK_STR (
      text (WIN64_PLAN (DOUBLE, INT, STRUCT (S64, S64), FLOAT, S8, S16)),
      "SE32   avalue[0] -> rcx\n"
      "COPY   avalue[1] -> stack+48, 16 bytes\n"
      "REF    stack+48 -> rdx\n"
      "SSE32  avalue[2] -> xmm2\n"
      "SE8    avalue[3] -> r9\n"
      "STACK  avalue[4] -> stack+32, 2 bytes\n"
      "SSE64  xmm0 -> rvalue\n");
  CHECK_STR (text (WIN64_PLAN (STRUCT (U8, U8, U8), DOUBLE)),
             "RESULT rvalue -> rcx\n"
             "SSE64  avalue[0] -> xmm1\n");
}

WINDOWS static double
add_and_spoil (int a, double b, three_ints c, float d, long long e, rgb f)
{
  double sum = a + b + c.a[2] + d + (double)e + f.c[2];
  *(volatile int *)&c.a[2] = 0;
  return sum;
}

static void
callee_may_change_its_copy (void)
{
  ffi_call_plan *plan
      = WIN64_PLAN (DOUBLE, INT, DOUBLE, STRUCT (INT, INT, INT), FLOAT, S64,
                    STRUCT (U8, U8, U8));
  CHECK (!falls_back (plan));
  three_ints c = { { 0, 0, 300 } };
  void **args
      = ARGS (&(int){ 0 }, &(double){ 20 }, &c, &(float){ 4000 },
              &(long long){ 50000 }, guarded (&(rgb){ { 0, 0, 1 } }, 3));
  double result;
  CALL (plan, add_and_spoil, &result, args);
  CHECK (result == 54321 && args[2] == &c && c.a[2] == 300);
}

WINDOWS static two_floats
swap (two_floats pair)
{
  return (two_floats){ pair.y, pair.x };
}

static void
floats_in_a_struct_take_a_general_register (void)
{
  two_floats result;
  CALL (WIN64_PLAN (STRUCT (FLOAT, FLOAT), STRUCT (FLOAT, FLOAT)), swap,
        &result, ARGS (&(two_floats){ 1, 2 }));
  CHECK (result.x == 2 && result.y == 1);
}

WINDOWS static double
add_doubles (int count, ...)
{
  __builtin_ms_va_list rest;
  __builtin_ms_va_start (rest, count);
  double sum = 0;
  while (count--)
    sum = 10 * sum + __builtin_va_arg(rest, double);
  __builtin_ms_va_end (rest);
  return sum;
}

static void
variadic_callee_needs_no_variadic_cif (void)
{
  double result;
  CALL (WIN64_PLAN (DOUBLE, INT, DOUBLE, DOUBLE, DOUBLE, DOUBLE), add_doubles,
        &result,
        ARGS (&(int){ 4 }, &(double){ 1 }, &(double){ 2 }, &(double){ 3 },
              &(double){ 4 }));
  CHECK (result == 1234);
}

/* Only a struct's size counts, so one with no known layout is native.  */
static void
unknown_layouts_are_native (void)
{
  CHECK_STR (text (WIN64_PLAN (VOID, PRESET (int32_t, INT, FLOAT))),
             "ZE32   avalue[0] -> rcx\n");
}

static void
note_first_address (ffi_cif *cif, void *rvalue, void **avalue, void *address)
{
  (void)cif, (void)rvalue;
  *(void **)address = avalue[0];
  CHECK (((double *)avalue[0])[1] == 2);
}

static void
closure_aligns_the_callers_copy (void)
{
  _Alignas(16) double words[] = { 0, 1, 2 };
  ffi_type *types[]
      = { &(ffi_type){ 16, 16, FFI_TYPE_STRUCT, TYPES (DOUBLE, DOUBLE) },
          &(ffi_type){ 16, 16, FFI_TYPE_COMPLEX, TYPES (DOUBLE) } };
  for (size_t i = 0; i < COUNT_OF (types); i++)
    {
      /* Not every libffi can prepare a complex type.  */
      ffi_cif cif
          = { .abi = abi, .nargs = 1, .arg_types = &types[i], .rtype = VOID };
      void *code, *address = NULL;
      CHECK (ffi_call_plan_closure_alloc (
          ffi_call_plan_alloc (&cif), note_first_address, &address, &code));
      ((void (WINDOWS *) (void *))code) (&words[1]);
      CHECK (address && (uintptr_t)address % 16 == 0);
    }
}

static void
run_cases (void)
{
  registers_go_by_position ();
  callee_may_change_its_copy ();
  floats_in_a_struct_take_a_general_register ();
  variadic_callee_needs_no_variadic_cif ();
  unknown_layouts_are_native ();
  closure_aligns_the_callers_copy ();
}

static void
microsoft (void)
{
  abi = FFI_WIN64;
  run_cases ();
}

static void
gnu (void)
{
  abi = FFI_GNUW64;
  run_cases ();
}

int
main (void)
{
  RUN_BOTH (microsoft);
  RUN_BOTH (gnu);
  return check_status ();
}

#else

int
main (void)
{
  skip ("this build has no routines for Microsoft x64");
}

#endif
