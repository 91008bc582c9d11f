/* One signature, with the code that generate.c writes for it.  */

#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include "mix.h"
#include "types.h"
#ifdef HAVE_FFCALL
#include <callback.h>
#endif

#if defined __x86_64__ && !defined _WIN32
#define HAVE_MS_ABI
#endif

typedef void function (void);
typedef void invoker (void *plan, function *fn, void *rvalue, void **avalue);
typedef void caller (function *fn, void *rvalue, size_t calls);

struct row
{
  const char *name;
  ffi_abi abi;
  ffi_type *result;
  ffi_type **args;
  unsigned nargs;
  unsigned fixed_args;
  void **avalue;

  function *callee;
  invoker *stub;  /* what a JIT would emit */
  caller *direct; /* compiled calls of any function with this signature */
  void (*handler) (ffi_cif *, void *, void **, void *);

  /* NULL where libffcall cannot express the signature.  */
  caller *avcall;
  function *ffcall_handler;
};

struct set
{
  const char *name;
  const struct row *rows;
  size_t count;
};

/* The first is a chosen list, and the others are random.  A null name ends
   them.  */
extern const struct set sets[];
extern const unsigned random_seed;

/* The comparator that qsort gets, in each contestant's form.  */
int compare_ints (const void *a, const void *b);
void compare_ints_handler (ffi_cif *cif, void *rvalue, void **avalue,
                           void *data);
#ifdef HAVE_FFCALL
void compare_ints_ffcall (void *data, va_alist list);
#endif

#endif
