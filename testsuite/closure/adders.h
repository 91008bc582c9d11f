/* Closures of type long (long) that each add a number of their own.  */

#ifndef ADDERS_H
#define ADDERS_H

#include "signature.h"

/* More than a few tables of trampolines hold.  */
#define MANY 20000L

/* Whether closures past the first table are libffi's.  */
#if defined __APPLE__ || defined FFIPLAN_ONE_TABLE
#define ONE_TABLE 1
#else
#define ONE_TABLE 0
#endif

struct adder
{
  ffi_call_plan_closure *closure;
  long (*add) (long);
};

static inline void
add_user_data (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif;
  *(long *)rvalue = *(long *)avalue[0] + (long)(intptr_t)user_data;
}

/* Its closure is NULL if there is none to be had.  */
static inline struct adder
try_adder (ffi_call_plan *plan, long number)
{
  void *code = NULL;
  ffi_call_plan_closure *closure = ffi_call_plan_closure_alloc (
      plan, add_user_data, (void *)(intptr_t)number, &code);
  return (struct adder){ closure, (long (*) (long))code };
}

static inline struct adder
new_adder (ffi_call_plan *plan, long number)
{
  struct adder adder = try_adder (plan, number);
  CHECK (adder.closure != NULL);
  return adder;
}

/* Checks that each of COUNT adders adds its index.  */
static inline void
check_adders (const struct adder *adders, long count)
{
  /* An emulator would translate each trampoline anew.  */
  for (long i = 0; i < count; i += EMULATED ? 37 : 1)
    CHECK_EQ (adders[i].add (7), i + 7);
}

static inline void
fill_adders (struct adder *adders, ffi_call_plan *plan, long count)
{
  for (long i = 0; i < count; i++)
    adders[i] = new_adder (plan, i);
  check_adders (adders, count);
}

static inline struct adder *
new_adders (ffi_call_plan *plan, long count)
{
  struct adder *adders = guarded (NULL, (size_t)count * sizeof *adders);
  fill_adders (adders, plan, count);
  return adders;
}

static inline void
free_adders (struct adder *adders, long count)
{
  for (long i = 0; i < count; i++)
    ffi_call_plan_closure_free (adders[i].closure);
}

static int use_fallback;

#define RUN_EACH_KIND(function)                                               \
  (use_fallback = 0, RUN (function), use_fallback = 1,                        \
   check_run (#function ", fallback plan", function))

static ffi_type *const unknown_long = UNKNOWN_WORD (long);

static inline ffi_type *
argument_type (void)
{
  return use_fallback ? unknown_long : LONG;
}

static inline ffi_call_plan *
adder_plan (void)
{
  ffi_call_plan *plan = PLAN (LONG, argument_type ());
  CHECK_EQ (falls_back (plan), use_fallback || !NATIVE);
  return plan;
}

static long (*trapping) (long);

static inline void
call_trapping (void)
{
#ifndef _WIN32
  /* An emulator would tell of the signal.  */
  close (STDERR_FILENO);
#endif
  trapping (1);
}

static inline void
expect_trap (long (*function) (long))
{
  trapping = function;
  int status = in_child (call_trapping);
  CHECK (WIFSIGNALED (status));
  CHECK (WTERMSIG (status) == SIGILL || WTERMSIG (status) == SIGTRAP);
}

/* Ends a case about the library's own trampolines if it has none.  */
static inline void
skip_if_borrowed (void)
{
  if (!NATIVE)
    skip ("no back end: the closures are libffi's");
}

#endif
