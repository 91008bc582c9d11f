/* Variadic closures: the fixed arguments, and then a va_list.  */

#include "adders.h"
#include <stdarg.h>

#define ARG(c_type, index) (*(c_type *)avalue[index])
#define REST (*(va_list *)avalue[cif->nargs])

typedef void handler (ffi_cif *, void *, void **, void *);

static void *
variadic_closure (ffi_call_plan *plan, handler *fun, void *user_data)
{
  if (!NATIVE)
    skip ("no back end");
  void *code;
  ffi_call_plan_closure *closure = ffi_call_plan_closure_reserve (&code);
  CHECK (closure != NULL);
  CHECK_EQ (ffi_call_plan_closure_bind_var (closure, plan, fun, user_data), 0);
  return code;
}

static char text[1000];

/* The format is the last fixed argument.  A copy serves for a second pass.  */
static void
format_text (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)user_data;
  const char *format = ARG (const char *, cif->nargs - 1);
  va_list copy;
  va_copy (copy, REST);
  int length = vsnprintf (NULL, 0, format, copy);
  va_end (copy);
  CHECK_EQ (vsnprintf (text, sizeof text, format, REST), length);
  *(int *)rvalue = length;
}

#define EXPECT_FORMAT(call, ...)                                              \
  do                                                                          \
    {                                                                         \
      char expected[sizeof text];                                             \
      int length = snprintf (expected, sizeof expected, __VA_ARGS__);         \
      spoil_stack ();                                                         \
      CHECK_EQ (call (__VA_ARGS__), length);                                  \
      CHECK_STR (text, expected);                                             \
    }                                                                         \
  while (0)

/* The later ones overflow the registers of both banks.  */
#define EXPECT_FORMATS(call)                                                  \
  EXPECT_FORMAT (call, "nothing");                                            \
  EXPECT_FORMAT (call, "%s:%d: %g", "file", -7, 0.25);                        \
  EXPECT_FORMAT (call, "%d %d %d %d %d %d %d %d %d %lld", 1, 2, 3, 4, 5, 6,   \
                 7, 8, 9, -5000000000LL);                                     \
  EXPECT_FORMAT (call, "%g %g %g %g %g %g %g %g %g %c %g", 1., 2., 3., 4.,    \
                 5., 6., 7., 8., 9., 'x', 10.);                               \
  EXPECT_FORMAT (call, "%d %Lg %g %Lg %s", 1, 2.5L, 3.5, 4.5L, "end")

static void
vsnprintf_takes_the_rest (void)
{
  int (*log) (const char *, ...)
      = variadic_closure (PLAN (INT, PTR), format_text, NULL);
  EXPECT_FORMATS (log);
}

RECORD (mixed, double a; long b;);
RECORD (big, long long a[5];);
RECORD (three_bytes, char a[3];);

static void
check_then_format (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  for (unsigned i = 0; i + 1 < cif->nargs; i++)
    CHECK (memcmp (avalue[i], ((void **)user_data)[i], cif->arg_types[i]->size)
           == 0);
  format_text (cif, rvalue, avalue, NULL);
}

static void
fixed_arguments_in_both_banks (void)
{
  double real = 1.5;
  float narrow = 2.5F;
  int level = -3;
  int (*log) (double, int, float, const char *, ...)
      = variadic_closure (PLAN (INT, DOUBLE, INT, FLOAT, PTR),
                          check_then_format, ARGS (&real, &level, &narrow));
#define AFTER_THREE(...) log (real, level, narrow, __VA_ARGS__)
  EXPECT_FORMATS (AFTER_THREE);
}

static void
fixed_arguments_on_the_stack (void)
{
  big large = { { 1, 2, 3, 4, 5 } };
  three_bytes odd = { { 6, 7, 8 } };
  int n = 9;
  int (*log) (big, int, int, int, int, int, int, int, int, three_bytes,
              const char *, ...)
      = variadic_closure (PLAN (INT, STRUCT (S64, S64, S64, S64, S64), INT,
                                INT, INT, INT, INT, INT, INT, INT,
                                STRUCT (S8, S8, S8), PTR),
                          check_then_format,
                          ARGS (&large, &n, &n, &n, &n, &n, &n, &n, &n, &odd));
#define AFTER_TEN(...) log (large, n, n, n, n, n, n, n, n, odd, __VA_ARGS__)
  EXPECT_FORMATS (AFTER_TEN);
}

static void
collect (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)user_data;
  big *sums = memset (rvalue, 0, sizeof *sums);
  for (int i = 0; i < ARG (int, 0); i++)
    {
      mixed pair = va_arg (REST, mixed);
      sums->a[0] += (long long)pair.a;
      sums->a[1] += pair.b;
      sums->a[2] += va_arg (REST, big).a[4];
      sums->a[3] += va_arg (REST, int);
    }
}

/* The result's address takes a register too.  */
static void
va_arg_takes_structs (void)
{
  big (*sum) (int, ...) = variadic_closure (
      PLAN (STRUCT (S64, S64, S64, S64, S64), INT), collect, NULL);
#define GROUP(n) (mixed){ n, 10L * (n) }, (big){ { [4] = 100LL * (n) } }, -(n)
  big sums = sum (5, GROUP (1), GROUP (2), GROUP (3), GROUP (4), GROUP (5));
  CHECK (memcmp (&sums, &(big){ { 15, 150, 1500, -15 } }, sizeof sums) == 0);
}

#ifdef __x86_64__
typedef __attribute__ ((ms_abi)) int windows_log (double, const char *, ...);
#endif

/* The handler gets this system's va_list, whatever the caller's ABI.  */
static void
microsoft_caller (void)
{
#ifdef __x86_64__
  double real = 1.5;
  windows_log *log
      = variadic_closure (plan_for (FFI_WIN64, TYPES (INT, DOUBLE, PTR)),
                          check_then_format, ARGS (&real));
#define AFTER_ONE(...) log (real, __VA_ARGS__)
  EXPECT_FORMAT (AFTER_ONE, "%g %d %g %s %g", 1.5, 2, 3.5, "four", 5.5);
#else
  skip ("only x86-64 has a second ABI to call from");
#endif
}

static void
rebinding_switches_between_fixed_and_variadic (void)
{
  if (!NATIVE)
    skip ("no back end");
  struct adder adder = new_adder (PLAN (LONG, LONG), 1);
  int (*log) (const char *, ...)
      = (int (*) (const char *, ...))FFI_FN (adder.add);
  CHECK_EQ (ffi_call_plan_closure_bind_var (adder.closure, PLAN (INT, PTR),
                                            format_text, NULL),
            0);
  EXPECT_FORMAT (log, "%d %g", 1, 2.5);
  CHECK_EQ (ffi_call_plan_closure_bind (adder.closure, PLAN (LONG, LONG),
                                        add_user_data, (void *)2),
            0);
  CHECK_EQ (adder.add (7), 9);
}

/* Past its one table, a closure is libffi's.  A freed slot serves first.  */
static void
borrowed_closures_are_refused (void)
{
  if (NATIVE && !ONE_TABLE)
    skip ("no closure is borrowed");
  struct adder *adders = new_adders (PLAN (LONG, LONG), MANY);
  errno = 0;
  CHECK_EQ (ffi_call_plan_closure_bind_var (
                adders[MANY - 1].closure, PLAN (INT, PTR), format_text, NULL),
            -1);
  CHECK_EQ (errno, ENOTSUP);
  check_adders (adders, MANY);
  free_adders (adders, MANY);
  if (NATIVE)
    vsnprintf_takes_the_rest ();
}

int
main (void)
{
  RUN (vsnprintf_takes_the_rest);
  RUN (fixed_arguments_in_both_banks);
  RUN (fixed_arguments_on_the_stack);
  RUN (va_arg_takes_structs);
  RUN (microsoft_caller);
  RUN (rebinding_switches_between_fixed_and_variadic);
  RUN (borrowed_closures_are_refused);
  return check_status ();
}
