/* A row made ready for every contestant, and the loops that run it.  */

#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "row.h"
#include <ffi_plan.h>

#define COUNT_OF(array) (sizeof (array) / sizeof (array)[0])

/* libffi's own plans, from a library that is loaded by its path.  */
struct peer
{
  ffi_status (*prep_cif) (ffi_cif *, ffi_abi, unsigned, ffi_type *,
                          ffi_type **);
  void *(*alloc) (ffi_cif *);
  invoker *invoke;
  void (*free) (void *);
};
extern struct peer peer;

struct job
{
  _Alignas(64) char result[sizeof (struct bytes64)];
  const struct row *row;
  ffi_cif cif;
  ffi_cif peer_cif;
  ffi_call_plan *plan;
  ffi_cif fallback_cif;
  ffi_call_plan *fallback_plan;
  void *peer_plan;
  void *avalue[MOST_ARGS];
  bool has_copied_struct;

  /* Functions with the row's signature.  */
  void *plan_closure;
  void *libffi_closure;
  void *ffcall_closure;
};

enum contestant
{
  DIRECT,
  STUB,
  PLAN,
  EXPORTED,
  FFI_CALL,
  PEER_PLAN,
  AVCALL,
  ONE_SHOT,
  INTERNED,
  PREP_AND_CALL,
  FALLBACK,
  PLAN_ALLOC,
  PEER_ALLOC,
  PLAN_CLOSURE,
  LIBFFI_CLOSURE,
  FFCALL_CLOSURE,
  PLAN_CLOSURE_ALLOC,
  LIBFFI_CLOSURE_ALLOC,
  CONTESTANTS
};

extern const char *const contestant_names[CONTESTANTS];

/* The library's function, through a pointer, as libffi's plans are.  */
extern void (*exported_invoke) (ffi_call_plan *, function *, void *, void **);

static inline ffi_status
prep_row (ffi_cif *cif, const struct row *row)
{
  return row->fixed_args < row->nargs
             ? ffi_prep_cif_var (cif, row->abi, row->fixed_args, row->nargs,
                                 row->result, row->args)
             : ffi_prep_cif (cif, row->abi, row->nargs, row->result,
                             row->args);
}

/* What a runtime does that keeps nothing between calls.  */
__attribute__ ((always_inline)) static inline void
prep_and_call (const struct row *row, function *fn, void *rvalue,
               void **avalue)
{
  ffi_cif cif;
  prep_row (&cif, row);
  ffi_call (&cif, fn, rvalue, avalue);
}

__attribute__ ((always_inline)) static inline void
intern_and_invoke (const struct row *row, function *fn, void *rvalue,
                   void **avalue)
{
  ffi_call_plan *plan
      = row->fixed_args < row->nargs
            ? ffi_call_plan_intern_var (row->abi, row->fixed_args, row->nargs,
                                        row->result, row->args)
            : ffi_call_plan_intern (row->abi, row->nargs, row->result,
                                    row->args);
  ffi_call_plan_invoke (plan, fn, rvalue, avalue);
}

/* Word by word, since a call of memcpy would cost more.  */
static inline void **
restored (void **avalue, void *const *original, unsigned nargs)
{
  for (unsigned i = 0; i < nargs; i++)
    ((void *volatile *)avalue)[i] = original[i];
  return avalue;
}

/* Does the contestant's work on SUBJECT, TIMES times.  */
typedef void loop (void *subject, size_t times);

__attribute__ ((noreturn, format (printf, 1, 2))) void die (const char *format,
                                                            ...);

const struct set *set_named (const char *name);

void load_peer (const char *path);
void prepare_plans (struct job *job, const struct row *row);

void prepare_closures (struct job *job);

/* Does both, and checks each contestant's result.  */
void prepare_job (struct job *job, const struct row *row);

/* NULL if the contestant is absent or cannot express the job.  */
loop *loop_for (const struct job *job, enum contestant contestant);

#endif
