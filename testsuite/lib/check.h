/* Checks and guard pages for test programs, in C or C++.

     static void adds (void) { CHECK_EQ (1 + 1, 2); }
     int main (void) { RUN (adds); return check_status (); }

   A program with one case may also use the checks straight from main.  */

#ifndef CHECK_H
#define CHECK_H

#include <errno.h>
#include <ffi_plan.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include "windows/support.h"
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#define leave_child _exit
#endif

/* Whether the library was built with a back end.  */
#ifdef NO_BACKEND
#define NATIVE 0
#else
#define NATIVE 1
#endif

/* Whether the program runs under an emulator.  */
#ifndef EMULATED
#define EMULATED 0
#endif

#define COUNT_OF(array) (sizeof (array) / sizeof (array)[0])

/* Where the SIZE least significant bytes of the integer *POINTER lie.  */
#define IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
#define LOW_BYTES(pointer, size)                                              \
  ((char *)(pointer) + (IS_BIG_ENDIAN ? sizeof *(pointer) - (size) : 0))

/* A failed check ends its case.  */
#define CHECK(condition)                                                      \
  ((condition) ? (void)0 : check_failed (__FILE__, __LINE__, #condition))

/* For integers.  */
#define CHECK_EQ(actual, expected)                                            \
  check_equal (__FILE__, __LINE__, #actual " == " #expected,                  \
               (long long)(actual), (long long)(expected))

#define CHECK_STR(actual, expected)                                           \
  check_string (__FILE__, __LINE__, #actual, actual, expected)

/* Runs a case in a process of its own, so that a crash spares the others.  */
#define RUN(function) check_run (#function, function)

static const char *check_case;
static int check_failures;
enum
{
  CHECK_SKIPPED = 77
};

__attribute__ ((noreturn)) static inline void
check_failed (const char *file, int line, const char *what)
{
  printf ("%s:%d: failed: %s\n", file, line, what);
  fflush (stdout);
  leave_child (1);
}

static inline void
check_equal (const char *file, int line, const char *what, long long actual,
             long long expected)
{
  if (actual == expected)
    return;
  printf ("got %lld (%#llx), expected %lld (%#llx)\n", actual,
          (unsigned long long)actual, expected, (unsigned long long)expected);
  check_failed (file, line, what);
}

static inline void
check_string (const char *file, int line, const char *what, const char *actual,
              const char *expected)
{
  if (strcmp (actual, expected) == 0)
    return;
  printf ("got:\n%s\nexpected:\n%s\n", actual, expected);
  check_failed (file, line, what);
}

/* Ends a case, or a program, that does not apply to this configuration.  */
__attribute__ ((noreturn)) static inline void
skip (const char *reason)
{
  printf ("UNSUPPORTED: %s: %s\n", check_case ? check_case : "all", reason);
  fflush (stdout);
  leave_child (check_case ? CHECK_SKIPPED : 0);
}

/* Some ports of libffi have no complex types.  A case that names one ends.  */
#if defined FFI_TARGET_HAS_COMPLEX_TYPE || defined _WIN32
#define HAS_COMPLEX_TYPES 1
#else
#define HAS_COMPLEX_TYPES 0
#define ffi_type_complex_float                                                \
  (*(skip ("this libffi has no complex types"), &ffi_type_void))
#define ffi_type_complex_double ffi_type_complex_float
#define ffi_type_complex_longdouble ffi_type_complex_float
#endif

#ifndef _WIN32
/* Runs FUNCTION in a child that dumps no core.  Returns the wait status.  */
static inline int
in_child (void (*function) (void))
{
  fflush (stdout);
  pid_t child = fork ();
  CHECK (child >= 0);
  if (child == 0)
    {
      const struct rlimit none = { 0, 0 };
      setrlimit (RLIMIT_CORE, &none);
      function ();
      exit (0);
    }
  int status;
  CHECK (waitpid (child, &status, 0) == child);
  return status;
}

/* Maps whole pages for SIZE bytes between two inaccessible ones, for good.
   Returns their start and stores their end.  */
static inline char *
guarded_pages (size_t size, char **end)
{
  size_t page = (size_t)sysconf (_SC_PAGESIZE);
  size_t length = (size / page + 1) * page;
  char *map = (char *)mmap (NULL, length + 2 * page, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK (map != MAP_FAILED);
  CHECK (mprotect (map + page, length, PROT_READ | PROT_WRITE) == 0);
  *end = map + page + length;
  return map + page;
}
#endif

static inline void
check_run (const char *name, void (*function) (void))
{
  check_case = name;
  int status = in_child (function);
  check_case = NULL;
  if (WIFEXITED (status) && WEXITSTATUS (status) == CHECK_SKIPPED)
    return;
  if (WIFSIGNALED (status))
    printf ("signal %d\n", WTERMSIG (status));
  printf ("%s: %s\n", status == 0 ? "PASS" : "FAIL", name);
  check_failures += status != 0;
}

/* What main returns.  */
static inline int
check_status (void)
{
  return check_failures != 0;
}

/* SIZE bytes that end at an inaccessible page: a copy of VALUE, or zeros if
   that is NULL.  */
static inline void *
guarded (const void *value, size_t size)
{
  char *end;
  guarded_pages (size, &end);
  return value ? memcpy (end - size, value, size) : end - size;
}

/* Leaves no zeros or earlier values where the library will build its frame. */
__attribute__ ((noinline, unused)) static void
spoil_stack (void)
{
  char below[4096];
  memset (below, 0xa5, sizeof below);
  __asm__ volatile("" : : "r"(below) : "memory");
}

/* verify.c: what is wrong with a plan's move list, or NULL.  */
FFIPLAN_BEGIN_C
const char *plan_fault (const ffi_call_plan *plan);
FFIPLAN_END_C

static inline ffi_call_plan *
verified (ffi_call_plan *plan)
{
  CHECK (plan != NULL);
  const char *fault = plan_fault (plan);
  if (fault)
    check_failed (__FILE__, __LINE__, fault);
  return plan;
}

/* Prepares CIF with the default ABI and plans it.  */
static inline ffi_call_plan *
checked_plan (ffi_cif *cif, ffi_type *result, unsigned count, ffi_type **args)
{
  CHECK (ffi_prep_cif (cif, FFI_DEFAULT_ABI, count, result, args) == FFI_OK);
  return verified (ffi_call_plan_alloc (cif));
}

/* The library's ffi_call_plan_invoke, rather than the header's inline one.  */
static inline void
exported_invoke (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
                 void **avalue)
{
  void (*volatile invoke) (ffi_call_plan *, void (*) (void), void *, void **)
      = ffi_call_plan_invoke;
  invoke (plan, fn, rvalue, avalue);
}

#endif
