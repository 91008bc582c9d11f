/* Huge signatures give right results in linear time, and planning them needs
   little stack.  */

#include "check.h"
#include "support/stack.h"

#include <stdarg.h>
#include <time.h>

enum
{
  MANY = 100000,
  MEBIBYTE = 1 << 20,
  SMALL_STACK = 192 << 10,
  HUGE_STACK = 128 << 20
};

static ffi_cif cif;
static ffi_call_plan *plan;

static void
plan_and_describe (void)
{
  plan = ffi_call_plan_alloc (&cif);
  CHECK (plan);
  CHECK (ffi_call_plan_describe (plan, NULL, 0) > 0);
}

static void *
closure_for (void (*handler) (ffi_cif *, void *, void **, void *))
{
  void *code;
  CHECK (ffi_call_plan_closure_alloc (plan, handler, NULL, &code));
  return code;
}

static double
least_processor_time (void (*job) (size_t), size_t size)
{
  double least = 1e9;
  for (int i = 0; i < 3; i++)
    {
      clock_t start = clock ();
      job (size);
      double taken = (double)(clock () - start);
      least = taken < least ? taken : least;
    }
  return least;
}

/* One large job against the same work in 50 pieces.  Quadratic growth makes
   it 50 times slower; caches and noise do not make it 10.  */
static void (*whole_job) (size_t);

static void
job_in_pieces (size_t size)
{
  for (int i = 0; i < 50; i++)
    whole_job (size / 50);
}

static void
expect_linear (void (*job) (size_t), size_t size)
{
  whole_job = job;
  CHECK (least_processor_time (job, size)
         < 10 * least_processor_time (job_in_pieces, size));
}

static ffi_type *types[MEBIBYTE + 1];
static void *values[MANY];

/* The arguments are a count, then each one's index: as a double when odd.  */
static int
count_right_arguments (int count, ...)
{
  va_list rest;
  va_start (rest, count);
  int right = 1;
  for (int i = 1; i < count; i++)
    right += (i % 2 ? va_arg (rest, double) : va_arg (rest, int)) == i;
  va_end (rest);
  return right;
}

static void
count_right_avalues (ffi_cif *signature, void *rvalue, void **avalue,
                     void *unused)
{
  (void)unused;
  int right = *(int *)avalue[0] == (int)signature->nargs;
  for (int i = 1; i < (int)signature->nargs; i++)
    right += (i % 2 ? *(double *)avalue[i] : *(int *)avalue[i]) == i;
  *(ffi_sarg *)rvalue = right;
}

static void
pass_arguments (size_t count)
{
  static int integers[MANY];
  static double reals[MANY];
  for (size_t i = 0; i < count; i++)
    {
      reals[i] = integers[i] = (int)(i ? i : count);
      types[i] = i % 2 ? &ffi_type_double : &ffi_type_sint;
      values[i] = i % 2 ? (void *)&reals[i] : &integers[i];
    }
  CHECK (
      ffi_prep_cif_var (&cif, FFI_DEFAULT_ABI, 1, count, &ffi_type_sint, types)
      == FFI_OK);
  plan_and_describe ();
  CHECK (ffi_call_plan_size (plan) < 64 * count);
  CHECK_EQ (ffi_call_plan_get_kind (plan) != FFI_CALL_PLAN_FALLBACK, NATIVE);

  ffi_sarg right = 0;
  ffi_call_plan_invoke (plan, FFI_FN (count_right_arguments), &right, values);
  CHECK_EQ (right, count);
  right = 0;
  exported_invoke (plan, FFI_FN (closure_for (count_right_avalues)), &right,
                   values);
  CHECK_EQ (right, count);
}

static void
many_arguments (void)
{
  pass_arguments (MANY);
  run_on_stack_of (plan_and_describe, SMALL_STACK);
  expect_linear (pass_arguments, MANY);
}

struct huge
{
  unsigned char bytes[MEBIBYTE];
};

static struct huge
add_to_each (struct huge value, int addend)
{
  for (size_t i = 0; i < MEBIBYTE; i++)
    value.bytes[i] += addend;
  return value;
}

static void
add_in_handler (ffi_cif *signature, void *rvalue, void **avalue, void *unused)
{
  (void)signature;
  (void)unused;
  *(struct huge *)rvalue
      = add_to_each (*(struct huge *)avalue[0], *(int *)avalue[1]);
}

/* Describes the struct as a binding would, with an element for each byte.  */
static void
plan_struct (size_t size)
{
  static ffi_type type;
  static ffi_type *arguments[] = { &type, &ffi_type_sint };
  for (size_t i = 0; i < size; i++)
    types[i] = &ffi_type_uint8;
  types[size] = NULL;
  type = (ffi_type){ .type = FFI_TYPE_STRUCT, .elements = types };
  plan = checked_plan (&cif, &type, 2, arguments);
}

static void
huge_struct (void)
{
  expect_linear (plan_struct, MEBIBYTE);
  plan_struct (MEBIBYTE);
  run_on_stack_of (plan_and_describe, SMALL_STACK);
  CHECK (ffi_call_plan_size (plan) < 1024);

  struct huge *value = guarded (NULL, sizeof *value);
  struct huge *sum = guarded (NULL, sizeof *sum);
  for (size_t i = 0; i < MEBIBYTE; i++)
    value->bytes[i] = i % 251;
  int addend = 1;
  void *avalue[] = { value, &addend };
  ffi_call_plan_invoke (plan, FFI_FN (add_to_each), NULL, avalue);
  ffi_call_plan_invoke (plan, FFI_FN (add_to_each), sum, avalue);
  *sum = ((__typeof__ (&add_to_each))closure_for (add_in_handler)) (*sum, 2);
  for (size_t i = 0; i < MEBIBYTE; i++)
    CHECK (value->bytes[i] == i % 251 && sum->bytes[i] == i % 251 + 3);
}

/* However deeply wrapped, a double is passed as this is.  */
struct wrapped
{
  double value;
};

static struct wrapped
halve (struct wrapped number)
{
  return (struct wrapped){ number.value / 2 };
}

static void
expect_halving (void)
{
  struct wrapped number = { 5 }, half = { 0 };
  void *avalue[] = { &number };
  ffi_call_plan_invoke (plan, FFI_FN (halve), &half, avalue);
  CHECK (half.value == 2.5);
}

static void
plan_nesting (size_t depth)
{
  static ffi_type levels[MANY];
  for (size_t i = 0; i < depth; i++)
    {
      types[2 * i] = i + 1 < depth ? &levels[i + 1] : &ffi_type_double;
      types[2 * i + 1] = NULL;
      levels[i]
          = (ffi_type){ .type = FFI_TYPE_STRUCT, .elements = &types[2 * i] };
    }
  static ffi_type *outermost = levels;
  plan = checked_plan (&cif, outermost, 1, &outermost);
}

static void
deep_nesting (void)
{
  expect_linear (plan_nesting, MANY);
  for (size_t depth = 1; depth <= MANY; depth *= 10)
    {
      plan_nesting (depth);
      run_on_stack_of (plan_and_describe, SMALL_STACK);
      expect_halving ();
    }
}

/* Each union has the one before as both its members: a walk of the whole tree
   would never end.  */
static void
nest_unions (void)
{
  ffi_type *type = &ffi_type_double;
  for (int i = 0; i < MANY; i++)
    {
      const ffi_call_plan_member twice[] = { { type, 0, 1 }, { type, 0, 1 } };
      type = types[i]
          = ffi_call_plan_type_alloc (8, _Alignof(double), twice, 2);
      if (!NATIVE && !type && errno == ENOTSUP)
        skip ("unions need a back end");
      CHECK (type);
    }
  plan = checked_plan (&cif, type, 1, &type);
  expect_halving ();
}

static void
deep_unions (void)
{
  run_on_stack_of (nest_unions, SMALL_STACK);
}

/* libffi recurses over nested types, and the calls themselves need room.  */
static void (*current_case) (void);

static void
on_huge_stack (void)
{
  alarm (120);
  run_on_stack_of (current_case, HUGE_STACK);
}

#define RUN_WITH_ROOM(function)                                               \
  (current_case = function, check_run (#function, on_huge_stack))

int
main (void)
{
  RUN_WITH_ROOM (many_arguments);
  RUN_WITH_ROOM (huge_struct);
  RUN_WITH_ROOM (deep_nesting);
  RUN_WITH_ROOM (deep_unions);
  return check_status ();
}
