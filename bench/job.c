/* A row made ready for every contestant, and the loops that run it.  */

#include "job.h"
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const contestant_names[CONTESTANTS] = {
  [DIRECT] = "direct",
  [STUB] = "stub",
  [PLAN] = "plan",
  [EXPORTED] = "exported",
  [FFI_CALL] = "ffi_call",
  [PEER_PLAN] = "ffi_plan",
  [AVCALL] = "avcall",
  [PLAN_ALLOC] = "alloc",
  [PEER_ALLOC] = "ffi_alloc",
  [PLAN_CLOSURE] = "closure",
  [LIBFFI_CLOSURE] = "ffi_clos",
  [FFCALL_CLOSURE] = "ffcall",
  [PLAN_CLOSURE_ALLOC] = "c_alloc",
  [LIBFFI_CLOSURE_ALLOC] = "ffi_c_all",
};

#define STRUCT(...)                                                           \
  {                                                                           \
    0, 0, FFI_TYPE_STRUCT, (ffi_type *[]) { __VA_ARGS__, NULL }               \
  }
#define EIGHT(type) type, type, type, type, type, type, type, type

ffi_type pair_type = STRUCT (&ffi_type_slong, &ffi_type_slong);
ffi_type vec2_type = STRUCT (&ffi_type_double, &ffi_type_double);
ffi_type vec3_type
    = STRUCT (&ffi_type_float, &ffi_type_float, &ffi_type_float);
ffi_type tagged_type = STRUCT (&ffi_type_slong, &ffi_type_double);
ffi_type rgb_type = STRUCT (&ffi_type_uchar, &ffi_type_uchar, &ffi_type_uchar);
ffi_type bytes64_type = STRUCT (EIGHT (&ffi_type_slong));
static ffi_type bytes512_type = STRUCT (EIGHT (&bytes64_type));
ffi_type bytes4k_type = STRUCT (EIGHT (&bytes512_type));

struct peer peer;
void (*exported_invoke) (ffi_call_plan *, function *, void *, void **)
    = ffi_call_plan_invoke;

void
die (const char *format, ...)
{
  va_list args;
  va_start (args, format);
  vfprintf (stderr, format, args);
  va_end (args);
  fputc ('\n', stderr);
  exit (1);
}

void
load_peer (const char *path)
{
  void *library = dlopen (path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  if (!library)
    die ("%s", dlerror ());
  peer.prep_cif = dlsym (library, "ffi_prep_cif");
  peer.alloc = dlsym (library, "ffi_call_plan_alloc");
  peer.invoke = dlsym (library, "ffi_call_plan_invoke");
  peer.free = dlsym (library, "ffi_call_plan_free");
  if (!peer.prep_cif || !peer.alloc || !peer.invoke || !peer.free)
    die ("%s has no plans; they came in libffi 3.7", path);
}

/* Each contestant has one call site for all rows, as in a runtime, and keeps
   its arguments in registers.  */
#define CALL_LOOP(name, plan_of_job, call)                                    \
  static void name (void *subject, size_t times)                              \
  {                                                                           \
    struct job *job = subject;                                                \
    void *plan = (plan_of_job);                                               \
    function *fn = job->row->callee;                                          \
    void *rvalue = job->result;                                               \
    void **avalue = job->avalue;                                              \
    while (times--)                                                           \
      call (plan, fn, rvalue, avalue);                                        \
  }

CALL_LOOP (loop_stub, (void *)job->row, ((const struct row *)plan)->stub)
CALL_LOOP (loop_plan, job->plan, ffi_call_plan_invoke)
CALL_LOOP (loop_exported, job->plan, exported_invoke)
CALL_LOOP (loop_ffi_call, &job->cif, ffi_call)
CALL_LOOP (loop_peer_plan, job->peer_plan, peer.invoke)

/* Some releases of libffi overwrite the pointers to large structs.  */
static void
loop_ffi_call_restoring (void *subject, size_t times)
{
  struct job *job = subject;
  void *avalue[MOST_ARGS];
  while (times--)
    {
      for (unsigned i = 0; i < job->cif.nargs; i++)
        ((void *volatile *)avalue)[i] = job->avalue[i];
      ffi_call (&job->cif, job->row->callee, job->result, avalue);
    }
}

#define CALLER_LOOP(name, caller, fn)                                         \
  static void name (void *subject, size_t times)                              \
  {                                                                           \
    struct job *job = subject;                                                \
    job->row->caller ((function *)job->fn, job->result, times);               \
  }

CALLER_LOOP (loop_direct, direct, row->callee)
CALLER_LOOP (loop_avcall, avcall, row->callee)
CALLER_LOOP (loop_plan_closure, direct, plan_closure)
CALLER_LOOP (loop_libffi_closure, direct, libffi_closure)
CALLER_LOOP (loop_ffcall_closure, direct, ffcall_closure)

static ffi_closure *
make_libffi_closure (struct job *job, void **code)
{
  ffi_closure *closure = ffi_closure_alloc (sizeof *closure, code);
  if (!closure
      || ffi_prep_closure_loc (closure, &job->cif, job->row->handler, NULL,
                               *code))
    die ("%s: libffi makes no closure", job->row->name);
  return closure;
}

static ffi_call_plan_closure *
make_plan_closure (struct job *job, void **code)
{
  ffi_call_plan_closure *closure
      = ffi_call_plan_closure_alloc (job->plan, job->row->handler, NULL, code);
  if (!closure)
    die ("%s: no closure", job->row->name);
  return closure;
}

#define ALLOC_LOOP(name, work)                                                \
  static void name (void *subject, size_t times)                              \
  {                                                                           \
    struct job *job = subject;                                                \
    while (times--)                                                           \
      work;                                                                   \
  }

ALLOC_LOOP (loop_plan_alloc,
            ffi_call_plan_free (ffi_call_plan_alloc (&job->cif)))
ALLOC_LOOP (loop_peer_alloc, peer.free (peer.alloc (&job->peer_cif)))
ALLOC_LOOP (loop_plan_closure_alloc,
            ffi_call_plan_closure_free (make_plan_closure (job,
                                                           &(void *){ 0 })))
ALLOC_LOOP (loop_libffi_closure_alloc,
            ffi_closure_free (make_libffi_closure (job, &(void *){ 0 })))

loop *
loop_for (const struct job *job, enum contestant contestant)
{
  loop *const loops[CONTESTANTS] = {
    [DIRECT] = loop_direct,
    [STUB] = loop_stub,
    [PLAN] = loop_plan,
    [EXPORTED] = loop_exported,
    [FFI_CALL]
    = job->has_large_struct ? loop_ffi_call_restoring : loop_ffi_call,
    [PEER_PLAN] = job->peer_plan ? loop_peer_plan : NULL,
    [AVCALL] = job->row->avcall ? loop_avcall : NULL,
    [PLAN_ALLOC] = loop_plan_alloc,
    [PEER_ALLOC] = job->peer_plan ? loop_peer_alloc : NULL,
    [PLAN_CLOSURE] = loop_plan_closure,
    [LIBFFI_CLOSURE] = loop_libffi_closure,
    [FFCALL_CLOSURE] = job->ffcall_closure ? loop_ffcall_closure : NULL,
    [PLAN_CLOSURE_ALLOC] = loop_plan_closure_alloc,
    [LIBFFI_CLOSURE_ALLOC] = loop_libffi_closure_alloc,
  };
  return loops[contestant];
}

void
prepare_plans (struct job *job, const struct row *row)
{
  *job = (struct job){ .row = row };
  ffi_status status
      = row->fixed_args < row->nargs
            ? ffi_prep_cif_var (&job->cif, FFI_DEFAULT_ABI, row->fixed_args,
                                row->nargs, row->result, row->args)
            : ffi_prep_cif (&job->cif, FFI_DEFAULT_ABI, row->nargs,
                            row->result, row->args);
  job->plan = status == FFI_OK ? ffi_call_plan_alloc (&job->cif) : NULL;
  if (!job->plan)
    die ("%s: no plan", row->name);
  if (peer.alloc
      && peer.prep_cif (&job->peer_cif, FFI_DEFAULT_ABI, row->nargs,
                        row->result, row->args)
             == FFI_OK)
    job->peer_plan = peer.alloc (&job->peer_cif);

  for (unsigned i = 0; i < row->nargs; i++)
    {
      job->avalue[i] = row->avalue[i];
      job->has_large_struct |= row->args[i]->size > 16;
    }
}

void
prepare_closures (struct job *job)
{
  make_plan_closure (job, &job->plan_closure);
  make_libffi_closure (job, &job->libffi_closure);
#ifdef HAVE_FFCALL
  if (job->row->ffcall_handler)
    job->ffcall_closure
        = alloc_callback ((callback_function_t)job->row->ffcall_handler, NULL);
#endif
}

/* Leaves the outcome of one call in JOB->result.  */
static void
run_once (struct job *job, loop *run)
{
  memset (job->result, 0, sizeof job->result);
  sink = 0;
  run (job, 1);
  if (job->row->result == &ffi_type_void)
    memcpy (job->result, &sink, sizeof sink);
}

static bool
same_result (const ffi_type *type, const void *a, const void *b)
{
  if (type == &ffi_type_longdouble)
    return *(const long double *)a == *(const long double *)b;
  return !memcmp (a, b, type == &ffi_type_void ? sizeof sink : type->size);
}

void
prepare_job (struct job *job, const struct row *row)
{
  static const enum contestant checked[]
      = { STUB,   PLAN,         EXPORTED,       FFI_CALL,      PEER_PLAN,
          AVCALL, PLAN_CLOSURE, LIBFFI_CLOSURE, FFCALL_CLOSURE };

  prepare_plans (job, row);
  prepare_closures (job);

  run_once (job, loop_direct);
  struct job expected = *job;
  for (size_t i = 0; i < sizeof checked / sizeof *checked; i++)
    {
      loop *run = loop_for (job, checked[i]);
      if (!run)
        continue;
      run_once (job, run);
      if (!same_result (row->result, job->result, expected.result))
        die ("%s: %s gives a wrong result", row->name,
             contestant_names[checked[i]]);
    }
}
