/* Calls real functions through plans, and times each beside ffi_call.  */

#include <ffi_plan.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef _WIN32
#include <windows.h>
#endif

#define TYPES(...) ((ffi_type *[]){ __VA_ARGS__, NULL })
#define VALUES(...) ((void *[]){ __VA_ARGS__ })
#define POINTER (&ffi_type_pointer)
#define INT (&ffi_type_sint)
#define LONG (&ffi_type_slong)
#define SIZE (sizeof (size_t) == 8 ? &ffi_type_uint64 : &ffi_type_uint32)
#define DOUBLE (&ffi_type_double)

#define ROUNDS 25
#define CALLS 20000

typedef void function (void);

struct call
{
  function *fn;
  ffi_cif cif;
  ffi_call_plan *plan;
  void **avalue;
  union
  {
    ffi_sarg integer;
    double real;
    div_t quotient;
  } result;
};

static void *
need (void *pointer, const char *what)
{
  if (!pointer)
    {
      fprintf (stderr, "demo: cannot get %s\n", what);
      exit (1);
    }
  return pointer;
}

/* Plans a signature, of which FIXED arguments precede any "...", and prints
   its move list.  */
static void
plan_call (struct call *call, const char *prototype, ffi_type *result,
           ffi_type **types, unsigned fixed)
{
  unsigned nargs = 0;
  while (types[nargs])
    nargs++;
  ffi_status status
      = fixed < nargs
            ? ffi_prep_cif_var (&call->cif, FFI_DEFAULT_ABI, fixed, nargs,
                                result, types)
            : ffi_prep_cif (&call->cif, FFI_DEFAULT_ABI, nargs, result, types);
  call->plan = need (
      status == FFI_OK ? ffi_call_plan_alloc (&call->cif) : NULL, "a plan");

  char moves[512];
  ffi_call_plan_describe (call->plan, moves, sizeof moves);
  printf ("\n%s\n%s", prototype, moves);
}

static void
run_call (struct call *call, function *fn, void **avalue)
{
  call->fn = fn;
  call->avalue = avalue;
  ffi_call_plan_invoke (call->plan, fn, &call->result, avalue);
}

static double
now (void)
{
#ifdef _WIN32
  LARGE_INTEGER ticks;
  LARGE_INTEGER per_second;
  QueryPerformanceCounter (&ticks);
  QueryPerformanceFrequency (&per_second);
  return (double)ticks.QuadPart * 1e9 / (double)per_second.QuadPart;
#else
  struct timespec time;
  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
#endif
}

/* Takes turns, and keeps each side's best round.  */
static void
time_and_free (struct call *call)
{
  double best_libffi = 1e18;
  double best_plan = 1e18;
  for (int round = 0; round < ROUNDS; round++)
    {
      double start = now ();
      for (int i = 0; i < CALLS; i++)
        ffi_call (&call->cif, call->fn, &call->result, call->avalue);
      double middle = now ();
      for (int i = 0; i < CALLS; i++)
        ffi_call_plan_invoke (call->plan, call->fn, &call->result,
                              call->avalue);
      double end = now ();
      best_libffi
          = middle - start < best_libffi ? middle - start : best_libffi;
      best_plan = end - middle < best_plan ? end - middle : best_plan;
    }
  printf ("ffi_call %.1f ns, plan %.1f ns: %.1fx\n", best_libffi / CALLS,
          best_plan / CALLS, best_libffi / best_plan);
  ffi_call_plan_free (call->plan);
}

static void
show_strlen (void)
{
  struct call call;
  const char *text = "precompiled";
  plan_call (&call, "size_t strlen (const char *)", SIZE, TYPES (POINTER), 1);
  run_call (&call, FFI_FN (strlen), VALUES (&text));
  printf ("strlen (\"%s\") = %ld\n", text, (long)call.result.integer);
  time_and_free (&call);
}

static void
show_ldexp (void)
{
  struct call call;
  double fraction = 0.75;
  int exponent = 4;
  plan_call (&call, "double ldexp (double, int)", DOUBLE, TYPES (DOUBLE, INT),
             2);
  run_call (&call, FFI_FN (ldexp), VALUES (&fraction, &exponent));
  printf ("ldexp (%g, %d) = %g\n", fraction, exponent, call.result.real);
  time_and_free (&call);
}

static void
show_div (void)
{
  struct call call;
  ffi_type div_type = { 0, 0, FFI_TYPE_STRUCT, TYPES (INT, INT) };
  int dividend = 47;
  int divisor = 5;
  plan_call (&call, "div_t div (int, int)", &div_type, TYPES (INT, INT), 2);
  run_call (&call, FFI_FN (div), VALUES (&dividend, &divisor));
  printf ("div (%d, %d) = { %d, %d }\n", dividend, divisor,
          call.result.quotient.quot, call.result.quotient.rem);
  time_and_free (&call);
}

static void
show_snprintf (void)
{
  struct call call;
  char text[32];
  char *buffer = text;
  size_t size = sizeof text;
  const char *format = "%d and %.1f";
  int whole = 42;
  double real = 2.5;
  plan_call (&call, "int snprintf (char *, size_t, const char *, ...)", INT,
             TYPES (POINTER, SIZE, POINTER, INT, DOUBLE), 3);
  run_call (&call, FFI_FN (snprintf),
            VALUES (&buffer, &size, &format, &whole, &real));
  printf ("snprintf wrote \"%s\" and returned %ld\n", text,
          (long)call.result.integer);
  time_and_free (&call);
}

static void
compare_chars (ffi_cif *cif, void *rvalue, void **avalue, void *calls)
{
  (void)cif;
  ++*(int *)calls;
  *(ffi_sarg *)rvalue = **(char **)avalue[0] - **(char **)avalue[1];
}

static void
show_callback (void)
{
  struct call call;
  char text[] = "callback";
  int calls = 0;
  void *code;
  plan_call (&call, "int compare (const void *, const void *), as a closure",
             INT, TYPES (POINTER, POINTER), 2);
  ffi_call_plan_closure *closure = need (
      ffi_call_plan_closure_alloc (call.plan, compare_chars, &calls, &code),
      "a closure");
  qsort (text, sizeof text - 1, 1, (int (*) (const void *, const void *))code);
  printf ("qsort called it %d times, making \"callback\" \"%s\"\n", calls,
          text);
  ffi_call_plan_closure_free (closure);
  ffi_call_plan_free (call.plan);
}

/* These do next to nothing, so their times are the cost of the call.  */

static long
count_equal (void *a, void *b, void *c)
{
  return (a == b) + (b == c);
}

static long
distance (void *from, int extra, void *to)
{
  return (long)((char *)to - (char *)from) + extra;
}

static void
show_bare_calls (void)
{
  struct call call;
  char bytes[8];
  char *first = bytes;
  char *last = bytes + 7;
  int extra = 1;

  plan_call (&call, "long (void *, void *, void *)", LONG,
             TYPES (POINTER, POINTER, POINTER), 3);
  run_call (&call, FFI_FN (count_equal), VALUES (&first, &first, &last));
  printf ("count_equal (p, p, p + 7) = %ld\n", (long)call.result.integer);
  time_and_free (&call);

  plan_call (&call, "long (void *, int, void *)", LONG,
             TYPES (POINTER, INT, POINTER), 3);
  run_call (&call, FFI_FN (distance), VALUES (&first, &extra, &last));
  printf ("distance (p, 1, p + 7) = %ld\n", (long)call.result.integer);
  time_and_free (&call);
}

int
main (void)
{
  puts ("Each signature's move list, a result, and the time of one call.");
  show_strlen ();
  show_ldexp ();
  show_div ();
  show_snprintf ();
  show_callback ();
  show_bare_calls ();
  return 0;
}
