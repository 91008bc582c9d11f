/* The promises of the interface, whatever the signature.  */

#include "signature.h"

#ifdef __GLIBC__
#include <malloc.h>

/* Counts the process's allocations.  */
static volatile size_t allocations, live;
void *__libc_malloc (size_t size);
void *__libc_calloc (size_t count, size_t size);
void *__libc_realloc (void *ptr, size_t size);
void __libc_free (void *ptr);

void *
malloc (size_t size)
{
  allocations++, live++;
  return __libc_malloc (size);
}

void *
calloc (size_t nmemb, size_t size)
{
  allocations++, live++;
  return __libc_calloc (nmemb, size);
}

void *
realloc (void *ptr, size_t size)
{
  allocations++, live += !ptr;
  return __libc_realloc (ptr, size);
}

void
free (void *ptr)
{
  live -= ptr != NULL;
  __libc_free (ptr);
}
#endif

static void
null_arguments (void)
{
  errno = 0;
  CHECK (ffi_call_plan_alloc (NULL) == NULL);
  CHECK_EQ (errno, EINVAL);
  ffi_call_plan_free (NULL);
  CHECK_EQ (ffi_call_plan_size (NULL), 0);

  ffi_sarg result;
  CALL (PLAN (INT), getpid, &result, NULL);
  CHECK_EQ (result, getpid ());
}

RECORD (big, long a[40];);
static ffi_type *const big_type = PRESET (big, LONG);
static ffi_type *const overlapping = UNKNOWN_WORD (int32_t);
static ffi_type *const split = STRUCT (INT, DOUBLE);

/* One signature for each route through the library, ending with NULL.  */
static ffi_call_plan **
assorted_plans (void)
{
  static ffi_call_plan *plans[8];
  plans[0] = PLAN (VOID, PTR);
  plans[1] = PLAN (LONG, PTR, INT);
  plans[2] = PLAN (DOUBLE, U8, FLOAT, split);
  plans[3] = PLAN (INT, INT, INT, INT, INT, INT, INT, INT, INT, INT);
  plans[4] = PLAN (big_type, big_type, big_type);
  plans[5] = PLAN (INT, overlapping, big_type);
  return plans;
}

static void
fail_with_edom (void)
{
  CHECK_EQ (errno, ERANGE);
  errno = EDOM;
}

static big
fail_with_a_big_result (void)
{
  fail_with_edom ();
  return (big){ { 0 } };
}

static double
fail_with_a_double (void)
{
  fail_with_edom ();
  return 0;
}

/* errno passes both ways, and nothing is allocated or changed.  */
static void
invoking_has_no_side_effect (void)
{
  ffi_call_plan **plans = assorted_plans ();
  for (size_t i = 0; plans[i / 2]; i++)
    {
      ffi_call_plan *plan = plans[i / 2];
      void (*fn) (void) = i / 2 == 4   ? FFI_FN (fail_with_a_big_result)
                          : i / 2 == 2 ? FFI_FN (fail_with_a_double)
                                       : fail_with_edom;
      static big value;
      static big result;
      void **args = guarded (NULL, 9 * sizeof *args);
      for (int n = 0; n < 9; n++)
        args[n] = &value;
#ifndef _WIN32
      size_t page = (size_t)getpagesize ();
      CHECK (mprotect ((char *)(args + 9) - page, page, PROT_READ) == 0);
#endif
      size_t size = ffi_call_plan_size (plan);
      void *before = guarded (plan, size);

#ifdef __GLIBC__
      size_t allocated = allocations;
#endif
      errno = ERANGE;
      CALL (plan, fn, i % 2 ? &result : NULL, args);
      CHECK_EQ (errno, EDOM);
#ifdef __GLIBC__
      CHECK_EQ (allocations, allocated);
#endif
      CHECK (memcmp (before, plan, size) == 0);
    }
}

static void
describe_truncates_as_snprintf_does (void)
{
  for (ffi_call_plan **plan = assorted_plans (); *plan; plan++)
    {
      char whole[1024];
      size_t length = ffi_call_plan_describe (*plan, whole, sizeof whole);
      CHECK (length > 0 && length == strlen (whole));
      CHECK_EQ (ffi_call_plan_describe (*plan, NULL, 0), length);
      char *end = guarded (NULL, sizeof whole);
      end += sizeof whole;
      for (size_t size = 0; size <= length + 1; size++)
        {
          memset (end - size, '?', size);
          CHECK_EQ (ffi_call_plan_describe (*plan, end - size, size), length);
          CHECK (size == 0
                 || (end[-1] == '\0'
                     && memcmp (end - size, whole, size - 1) == 0));
        }
      CHECK_EQ (strstr (whole, "FALLBACK") != NULL, falls_back (*plan));
    }
}

#ifdef _WIN64
#define IN_REGISTERS 4
#else
#define IN_REGISTERS 6
#endif

static void
all_gp64_is_one_thunk (void)
{
  ffi_type *results[] = { VOID, PTR, S64, U64, INT, U8 };
  ffi_type *types[] = { PTR, S64, U64, PTR, PTR, S64 };
  for (size_t i = 0; i < COUNT_OF (results); i++)
    for (unsigned count = 0; count <= COUNT_OF (types); count++)
      {
        ffi_cif cif;
        CHECK_EQ (ffi_call_plan_get_kind (
                      checked_plan (&cif, results[i], count, types)),
                  !NATIVE                 ? FFI_CALL_PLAN_FALLBACK
                  : count <= IN_REGISTERS ? FFI_CALL_PLAN_THUNK
                                          : FFI_CALL_PLAN_MOVES);
      }
}

static void
mixed_banks_and_stack_are_moves (void)
{
  CHECK_EQ (
      ffi_call_plan_get_kind (PLAN (big_type, U8, big_type, DOUBLE, S16)),
      NATIVE ? FFI_CALL_PLAN_MOVES : FFI_CALL_PLAN_FALLBACK);
}

static void
one_small_allocation (void)
{
#ifndef __GLIBC__
  skip ("allocations are counted only with glibc");
#else
  ffi_type *scalars[] = { PTR, INT, U8, S16, FLOAT, DOUBLE, LONG_DOUBLE };
  const size_t kinds = COUNT_OF (scalars);
  for (size_t mix = 0; mix < kinds * kinds * (kinds + 1); mix++)
    for (unsigned count = 0; count <= 6; count++)
      {
        ffi_type *types[6];
        for (unsigned i = 0; i < count; i++)
          types[i] = scalars[(i % 2 ? mix : mix / kinds) % kinds];
        size_t result = mix / kinds / kinds;
        ffi_cif cif;
        size_t allocated = allocations;
        size_t lived = live;
        ffi_call_plan *plan = checked_plan (
            &cif, result < kinds ? scalars[result] : big_type, count, types);
        size_t size = ffi_call_plan_size (plan);
        CHECK_EQ (allocations, allocated + 1);
        CHECK (size <= 128 && size <= malloc_usable_size (plan));
        /* The allocator rounds up by less than this.  */
        CHECK (malloc_usable_size (plan) < size + 64);
        ffi_call_plan_free (plan);
        CHECK_EQ (live, lived);
      }
#endif
}

/* A binding may plan a cif and still give it to ffi_call.  */
static void
planning_leaves_the_cif (void)
{
  ffi_cif cif;
  ffi_cif before;
  ffi_type *types[] = { LONG };
  ffi_call_plan_free (checked_plan (&cif, LONG, 1, types));
  memcpy (&before, &cif, sizeof cif);
  ffi_call_plan_free (ffi_call_plan_alloc (&cif));
  CHECK (memcmp (&before, &cif, sizeof cif) == 0);
  ffi_sarg result;
  ffi_call (&cif, FFI_FN (labs), &result, ARGS (&(long){ -3 }));
  CHECK_EQ (result, 3);
}

int
main (void)
{
  RUN_BOTH (null_arguments);
  RUN_BOTH (invoking_has_no_side_effect);
  RUN (describe_truncates_as_snprintf_does);
  RUN (all_gp64_is_one_thunk);
  RUN (mixed_banks_and_stack_are_moves);
  RUN (one_small_allocation);
  RUN (planning_leaves_the_cif);
  return check_status ();
}
