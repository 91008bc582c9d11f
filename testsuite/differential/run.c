/* Runs each signature of a compiled batch from compiled code to compiled code,
   which shows what is right, and then through each kind of plan and into each
   kind of closure.  */

#include "model.h"
#include "probe.h"
#include <setjmp.h>
#include <stdarg.h>

#ifdef _WIN32
/* Given no frame, longjmp does not unwind, which the probes could not bear. */
#define sigjmp_buf jmp_buf
#define sigsetjmp(buffer, save_mask) _setjmp (buffer, NULL)
#define siglongjmp longjmp
#else
#include <dlfcn.h>
#endif

typedef void function (void);
typedef void invoker (void *plan_or_cif, function *, void *, void **);
typedef void handler (ffi_cif *, void *, void **, void *);

struct compiled
{
  function *callee;
  void (*caller) (function *fn, void *result, void **args);
  void (*reader) (void **avalue);
};

#if NATIVE && defined __x86_64__
#define AMD64 1
#else
#define AMD64 0
#endif

enum
{
  RESULT = MAX_ARGS, /* its index among the values */
  AVALUE,            /* and one more guarded page */
  FILLER = 0xa5,
  MAX_REPORTS = 5,
  X87_EMPTY = 0x5555
};

struct probe outer, inner;

/* The signature under test.  */
static const struct signature *signature;
static const struct compiled *compiled;
static ffi_cif *cif; /* the one that a handler must get */
static ffi_call_plan *plan;
static struct probe reference; /* what the compiler did */
static _Alignas(64) unsigned char values[RESULT + 1][MAX_SIZE];

/* The step under way.  */
static const char *step;
static bool through_plan;
static bool reads_va_list;
static unsigned arrivals;
static char complaint[200];
static sigjmp_buf failure;

static struct
{
  char *start, *end;
} pages[AVALUE + 1];

#define EXPECT(condition, ...) ((condition) ? (void)0 : complain (__VA_ARGS__))

#ifndef _WIN32
__attribute__ ((format (printf, 1, 2)))
#endif
__attribute__ ((noreturn)) static void
complain (const char *format, ...)
{
  va_list args;
  va_start (args, format);
  vsnprintf (complaint, sizeof complaint, format, args);
  va_end (args);
  siglongjmp (failure, 1);
}

static void
crashed (int number)
{
  complain ("signal %d", number);
}

static struct type *
type_of (unsigned index)
{
  return index == RESULT ? signature->result : signature->args[index];
}

static void
expect_value (unsigned index, const void *actual)
{
  const struct type *type = type_of (index);
  const unsigned char *bytes = actual;
  for (size_t i = 0; i < type->size; i++)
    if ((bytes[i] ^ values[index][i]) & type->mask[i])
      {
        char name[16] = "the result";
        if (index != RESULT)
          snprintf (name, sizeof name, "a%u", index);
        complain ("byte %zu of %s is %#x, not %#x", i, name, bytes[i],
                  values[index][i]);
      }
}

static void
expect_filler (const char *start, const char *end)
{
  for (; start < end; start++)
    EXPECT ((unsigned char)*start == FILLER, "wrote outside the result");
}

/* An integer value as 64 bits.  */
static uint64_t
extended (unsigned index)
{
  const struct type *type = type_of (index);
  uint64_t value = 0;
  memcpy (LOW_BYTES (&value, type->size), values[index], type->size);
  uint64_t sign = is_signed (type) ? (uint64_t)1 << (8 * type->size - 1) : 0;
  return (value ^ sign) - sign;
}

static bool
result_is_widened (void)
{
  return is_integer (signature->result)
         && signature->result->size < sizeof (ffi_arg);
}

static void
choose_value (unsigned index)
{
  for (size_t i = 0; i < type_of (index)->size; i += 8)
    {
      uint64_t bits = random_bits ();
#ifdef __i386__
      /* No NaNs: the x87 changes some of those that pass through it.  */
      bits &= ~0x4000000040000000U;
#endif
      memcpy (&values[index][i], &bits, sizeof bits);
    }
}

/* Returns a function that calls TARGET through PROBE.  MS tells whether that
   follows Microsoft's convention.  */
static function *
probed (struct probe *probe, function *target, bool ms)
{
#if NATIVE
  *probe = (struct probe){ .target = target };
  for (size_t i = 0; i < PROBE_PRESERVED; i++)
    probe->lent[i] = random_bits ();
  if (probe == &outer)
    probe->spoil_count = random_bits ();
#if AMD64
  if (ms)
    return probe == &inner ? inner_ms_entry : outer_ms_entry;
  for (size_t i = PROBE_PRESERVED_BY_SYSV; i < PROBE_PRESERVED; i++)
    probe->kept[i] = probe->lent[i];
#endif
  (void)ms;
  return probe == &inner ? inner_entry : outer_entry;
#else
  (void)probe, (void)ms;
  return target;
#endif
}

/* What both probes must have seen, with the library between them.  */
static void
expect_conventions (uint64_t x87_after)
{
  for (size_t i = 0; i < PROBE_PRESERVED; i++)
    EXPECT (outer.kept[i] == outer.lent[i], "preserved register %zu changed",
            i);
  EXPECT (outer.sp == outer.sp_after, "the stack pointer moved");
  EXPECT ((uintptr_t)inner.sp % 16 == 0, "the stack is misaligned");
  EXPECT (!AMD64 || inner.x87 == X87_EMPTY, "the x87 stack is in use");
  EXPECT (!AMD64 || outer.x87_after == x87_after, "the x87 stack is wrong");
}

/* Integers travel in order through the registers and then the stack, so each
   must be found, extended, after the one before.  */
static void
expect_extended_args (void)
{
  /* Microsoft's stack arguments lie above the homes of the four registers.  */
  size_t registers = ms_abi ? 4 : PROBE_ARG_REGISTERS;
  const uint64_t *stack = inner.sp + (ms_abi ? registers : 0);
  size_t words = registers;
  size_t at = 0;
  for (unsigned i = 0; i < signature->count; i++)
    {
      const struct type *type = type_of (i);
      /* On Apple's stack an integer takes only its own size.  */
      if (APPLE_ARM64 && (words >= 2 * registers || i >= signature->fixed))
        return;
      words += (type->size + type->align + 6) / 8;
      if (!is_integer (type))
        continue;
      uint64_t word;
      do
        {
          EXPECT (at < words, "a%u is not extended to 64 bits", i);
          word = at < registers ? inner.args[at] : stack[at - registers];
          at++;
        }
      while (word != extended (i));
    }
}

/* Checks the arguments, then overwrites them, as their receiver may.  */
static void
consume_args (void **args)
{
  arrivals++;
  for (unsigned i = 0; i < signature->count; i++)
    expect_value (i, args[i]);
  for (unsigned i = 0; i < signature->count; i++)
    if (type_of (i)->size)
      memset (args[i], FILLER, type_of (i)->size);
}

/* Every callee calls this with the addresses of its arguments.  */
static void *
received (void **addresses)
{
  void *args[MAX_ARGS] = { NULL };
  for (unsigned i = 0; i < signature->count; i++)
    if (type_of (i) != &void_type)
      args[i] = *addresses++;
  if (NATIVE && through_plan)
    expect_extended_args ();
  consume_args (args);
  errno = EDOM;
  return values[RESULT];
}

static void
handle (ffi_cif *given, void *rvalue, void **avalue, void *user_data)
{
  const struct type *result = signature->result;
  unsigned listed = reads_va_list ? signature->fixed : signature->count;
  EXPECT (given == cif && user_data == &plan, "wrong cif or user data");
  /* A larger one is the caller's, which gcc aligns to no more than 16.  */
  size_t align = result->align < 16 ? result->align : 16;
  EXPECT (rvalue != NULL && (uintptr_t)rvalue % align == 0,
          "the result buffer is at %p", rvalue);
  for (unsigned i = 0; NATIVE && i < listed; i++)
    EXPECT ((uintptr_t)avalue[i] % type_of (i)->align == 0,
            "a%u is misaligned", i);

  /* The result goes first, to show that it overlaps no argument.  libffi's
     own closures want a whole ffi_arg.  */
  if (!NATIVE && result_is_widened ())
    *(ffi_arg *)rvalue = (ffi_arg)extended (RESULT);
  else
    memcpy (rvalue, values[RESULT], result->size);
  if (reads_va_list)
    compiled->reader (avalue);
  else
    consume_args (avalue);
  memset (avalue, FILLER, (listed + reads_va_list) * sizeof *avalue);
  errno = EDOM;
}

/* SIZE bytes at either edge of guarded page INDEX.  */
static void *
place (unsigned index, size_t size, bool at_end)
{
  return at_end ? pages[index].end - size : pages[index].start;
}

/* Gives the arguments new values.  Returns their addresses.  */
static void **
begin (const char *name, bool at_end)
{
  step = name;
  arrivals = 0;
  through_plan = false;
  void **args = place (AVALUE, signature->count * sizeof *args, at_end);
  for (unsigned i = 0; i < signature->count; i++)
    {
      size_t size = type_of (i)->size;
      choose_value (i);
      args[i] = memcpy (place (i, size, at_end), values[i], size);
    }
  choose_value (RESULT);
  errno = 0;
  return args;
}

static void
expect_arrival (void)
{
  EXPECT (arrivals == 1, "the function ran %u times", arrivals);
  EXPECT (errno == EDOM, "errno was lost");
}

static void
call_from_compiled (const char *name, function *fn)
{
  void **args = begin (name, true);
  void *result = place (RESULT, signature->result->size, true);
  spoil_stack ();
  compiled->caller (fn, result, args);
  expect_arrival ();
  expect_value (RESULT, result);
}

static void
expect_result (const char *rvalue, size_t room)
{
  const struct type *type = signature->result;
  if (result_is_widened ())
    EXPECT (*(const ffi_arg *)rvalue == (ffi_arg)extended (RESULT),
            "the result is wrong, or not extended");
  else
    expect_value (RESULT, rvalue);
  size_t written
      = AMD64 && !ms_abi && type == &scalars[LONG_DOUBLE] ? 10 : room;
  expect_filler (pages[RESULT].start, rvalue);
  expect_filler (rvalue + written, pages[RESULT].end);
}

static void
call_through (const char *name, function *library, void *plan_or_cif,
              bool discard)
{
  const struct type *type = signature->result;
  /* libffi itself reads and writes past the ends of some values.  */
  bool at_end = NATIVE && chance (75);
  void **args = begin (name, at_end);
  through_plan = true;
  size_t room = result_is_widened () ? sizeof (ffi_arg) : type->size;
  char *rvalue = discard ? NULL : place (RESULT, room, at_end);
  memset (pages[RESULT].start, FILLER,
          (size_t)(pages[RESULT].end - pages[RESULT].start));

  invoker *invoke = (invoker *)probed (&outer, library, HOST_IS_MS);
  function *callee = probed (&inner, compiled->callee, ms_abi);
  /* Bits beyond a result are undefined.  */
  if (type->size < 8)
    inner.spoil_result = random_bits () << 8 * type->size;
  spoil_stack ();
  invoke (plan_or_cif, callee, rvalue, args);

  expect_arrival ();
  if (rvalue)
    expect_result (rvalue, room);
  for (unsigned i = 0; i < signature->count; i++)
    {
      size_t size = type_of (i)->size;
      EXPECT (args[i] == place (i, size, at_end), "avalue[%u] changed", i);
      EXPECT (memcmp (args[i], values[i], size) == 0, "a%u changed", i);
      EXPECT (!AMD64 || ms_abi
                  || (uintptr_t)inner.sp % type_of (i)->align == 0,
              "the stack is misaligned for a%u", i);
    }
  if (NATIVE)
    expect_conventions (X87_EMPTY);
  EXPECT (!AMD64 || ms_abi
              || (uint8_t)inner.vector_count
                     == (uint8_t)reference.vector_count,
          "%%al is %d, not %d", (uint8_t)inner.vector_count,
          (uint8_t)reference.vector_count);
}

static void
call_both_ways (const char *name, function *library, void *plan_or_cif)
{
  static char discarding[80];
  call_through (name, library, plan_or_cif, false);
  snprintf (discarding, sizeof discarding, "%s, no rvalue", name);
  call_through (discarding, library, plan_or_cif, true);
}

/* A closure's handler, good for one call.  */
static handler *
probed_handler (bool variadic)
{
  reads_va_list = variadic;
  function *entry = probed (&inner, (function *)handle, HOST_IS_MS);
  inner.spoil_result = random_bits ();
  return (handler *)entry;
}

static void
call_closure (const char *name, void *code)
{
  const struct type *type = signature->result;
  call_from_compiled (name, probed (&outer, (function *)code, ms_abi));
  if (!NATIVE)
    return;

  expect_conventions (reference.x87_after);
  EXPECT (!is_integer (type) || outer.result == extended (RESULT),
          "the result is not extended");
  if (AMD64 && is_aggregate (type)
      && (ms_abi ? is_ms_by_address (type) : type->size > 16))
    EXPECT (outer.result == outer.args[0],
            "%%rax is not the result's address");
}

#if PLAIN_LIBFFI

static void
run_library (void)
{
  /* The second time, libffi's answer may be a remembered one.  */
  static ffi_cif own;
  for (int turn = 0; turn < 2; turn++)
    {
      wipe_descriptors ();
      prepare_cif (cif = &own, signature);
      call_both_ways ("ffi_call", (function *)ffi_call, cif);
    }

  void *code;
  step = "closure";
  ffi_closure *closure = ffi_closure_alloc (sizeof *closure, &code);
  EXPECT (closure != NULL
              && ffi_prep_closure_loc (closure, cif, probed_handler (false),
                                       &plan, code)
                     == FFI_OK,
          "no closure");
  call_closure (step, code);
  ffi_closure_free (closure);
}

#else

static void
inline_invoke (ffi_call_plan *its_plan, function *fn, void *rvalue,
               void **avalue)
{
  ffi_call_plan_invoke (its_plan, fn, rvalue, avalue);
}

static void
use_plan (ffi_call_plan *made)
{
  plan = made;
  EXPECT (plan != NULL, "no plan");
  EXPECT ((ffi_call_plan_get_kind (plan) != FFI_CALL_PLAN_FALLBACK) == NATIVE,
          "wrong kind of plan");
  EXPECT (!plan_fault (plan), "%s", plan_fault (plan));
  cif = ffi_call_plan_get_cif (plan);
}

static void
free_plan (void)
{
  ffi_call_plan_free (plan);
  plan = NULL;
}

static void
run_allocated_plan (void)
{
  static ffi_cif own;
  step = "planning";
  prepare_cif (&own, signature);
  use_plan (ffi_call_plan_alloc (&own));
  EXPECT (cif == &own, "the plan has another cif");
  call_both_ways ("inline call", (function *)inline_invoke, plan);
  call_both_ways ("exported call", (function *)ffi_call_plan_invoke, plan);

  /* The first makes the plan that the second finds.  */
  for (int turn = 0; turn < 2; turn++)
    call_through ("one-shot call", (function *)ffi_call_plan_call, cif, false);

  void *code;
  step = "closure";
  ffi_call_plan_closure *closure = ffi_call_plan_closure_alloc (
      plan, probed_handler (false), &plan, &code);
  EXPECT (closure != NULL, "no closure");
  call_closure (step, code);
  ffi_call_plan_closure_free (closure);
  free_plan ();
}

static void
run_with_descriptors_rebuilt (void)
{
  ffi_cif rebuilt;
  wipe_descriptors ();
  prepare_cif (&rebuilt, signature);
  call_both_ways ("later one-shot call", (function *)ffi_call_plan_call,
                  &rebuilt);
}

/* Each signature in turn takes this closure over from the one before.  */
static void
rebind_and_call (const char *name, bool variadic)
{
  static ffi_call_plan_closure *closure;
  static void *code;
  step = name;
  if (!closure)
    closure = ffi_call_plan_closure_reserve (&code);
  EXPECT (closure != NULL, "no closure");
  int status = (variadic ? ffi_call_plan_closure_bind_var
                         : ffi_call_plan_closure_bind) (
      closure, plan, probed_handler (variadic), &plan);
  if (variadic && !NATIVE)
    {
      EXPECT (status == -1 && errno == ENOTSUP, "not refused with ENOTSUP");
      return;
    }
  EXPECT (status == 0, "cannot bind: errno %d", errno);
  EXPECT (ffi_call_plan_closure_get_user_data (closure) == &plan,
          "wrong user data");
  call_closure (name, code);
}

static void
run_interned_plan (void)
{
  step = "interning";
  ffi_call_plan *first = intern_signature (signature);
  wipe_descriptors ();
  use_plan (first);
  call_both_ways ("interned call", (function *)inline_invoke, plan);
  rebind_and_call ("interned plan's closure", false);

  step = "interning again";
  EXPECT (intern_signature (signature) == plan, "a second plan");
}

static void
run_variadic_closure (void)
{
  static ffi_cif own;
  struct signature fixed = *signature;
  fixed.count = fixed.fixed;
  step = "planning the fixed arguments";
  prepare_cif (&own, &fixed);
  use_plan (ffi_call_plan_alloc (&own));
  rebind_and_call ("variadic closure", true);
  free_plan ();
}

static void
run_library (void)
{
  run_allocated_plan ();
  run_with_descriptors_rebuilt ();
  if (is_preparable (signature))
    run_interned_plan ();
  if (signature->fixed < signature->count)
    run_variadic_closure ();
}

#endif

static void
run_signature (void)
{
  /* Over-aligned values must be right at every depth.  */
  volatile char depth[1 + 16 * random_below (4)];
  depth[0] = 0;
  (void)depth;

  call_from_compiled ("the compiler against itself",
                      probed (&inner, compiled->callee, ms_abi));
  reference = inner;
  run_library ();
}

static bool
passes (void)
{
  if (sigsetjmp (failure, 1))
    return false;
  run_signature ();
  return true;
}

static void
report (const char *title, size_t index)
{
  printf ("%s, signature %zu: %s: %s\n", title, index, step, complaint);
  print_signature (stdout, signature);
  char moves[8192] = "";
  if (!PLAIN_LIBFFI && plan)
    ffi_call_plan_describe (plan, moves, sizeof moves);
  puts (moves);
}

#ifndef _WIN32
static void *
load_symbol (const char *library, const char *name)
{
  void *loaded = dlopen (library, RTLD_NOW);
  void *symbol = loaded ? dlsym (loaded, name) : NULL;
  if (!symbol)
    check_failed (__FILE__, __LINE__, dlerror ());
  return symbol;
}

static void
catch_crashes_with (void (*on_crash) (int))
{
  static char stack[1 << 17];
  const stack_t alternate = { .ss_sp = stack, .ss_size = sizeof stack };
  const struct sigaction action
      = { .sa_handler = on_crash, .sa_flags = SA_ONSTACK };
  const int numbers[] = { SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT };
  CHECK (sigaltstack (&alternate, NULL) == 0);
  for (size_t i = 0; i < COUNT_OF (numbers); i++)
    CHECK (sigaction (numbers[i], &action, NULL) == 0);
}
#endif

/* Returns the number of failures.  */
size_t
run_batch (const char *library, const char *title,
           const struct signature *signatures, size_t count)
{
  const struct compiled *functions = load_symbol (library, "compiled");
  *(void *(**)(void **))load_symbol (library, "received") = received;
  for (size_t i = 0; i < COUNT_OF (pages); i++)
    pages[i].start = guarded_pages (MAX_SIZE, &pages[i].end);
  catch_crashes_with (crashed);

  size_t failures = 0;
  for (size_t i = 0; i < count; i++)
    {
      signature = &signatures[i];
      compiled = &functions[i];
      plan = NULL;
      if (!passes () && ++failures <= MAX_REPORTS)
        report (title, i);
      wipe_descriptors ();
    }
  return failures;
}
