/* One signature, with the code that generate.c writes for it.  */

#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include "mix.h"
#include "types.h"
#ifdef HAVE_FFCALL
#include <callback.h>
#endif

typedef void function (void);
typedef void invoker (void *plan, function *fn, void *rvalue, void **avalue);
typedef void caller (function *fn, void *rvalue, size_t calls);

struct row
{
  const char *name;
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

extern const struct row named_rows[];
extern const size_t named_row_count;
extern const struct row random_rows[RANDOM_ROWS];
extern const unsigned random_seed;

/* The comparator that qsort gets, in each contestant's form.  */
int compare_ints (const void *a, const void *b);
void compare_ints_handler (ffi_cif *cif, void *rvalue, void **avalue,
                           void *data);
#ifdef HAVE_FFCALL
void compare_ints_ffcall (void *data, va_alist list);
#endif

#endif
