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
  [ONE_SHOT] = "one_shot",
  [INTERNED] = "interned",
  [PREP_AND_CALL] = "prep_call",
  [FALLBACK] = "fallback",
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
ffi_type point_type = STRUCT (&ffi_type_sint, &ffi_type_sint);
ffi_type rect_type
    = STRUCT (&ffi_type_sint, &ffi_type_sint, &ffi_type_sint, &ffi_type_sint);
ffi_type triple_type = STRUCT (&ffi_type_sint, &ffi_type_sint, &ffi_type_sint);
ffi_type vec2f_type = STRUCT (&ffi_type_float, &ffi_type_float);
ffi_type box_type = STRUCT (&vec2f_type, &vec2f_type);
ffi_type slice_type = STRUCT (&ffi_type_pointer, &ffi_type_uint);
ffi_type rgba_type = STRUCT (&ffi_type_uchar, &ffi_type_uchar, &ffi_type_uchar,
                             &ffi_type_uchar);
ffi_type weight_type = STRUCT (&ffi_type_double, &ffi_type_sint);
ffi_type sample_type = STRUCT (&ffi_type_sint, &ffi_type_float);
ffi_type handle_type = STRUCT (&ffi_type_pointer);
ffi_type date_type
    = STRUCT (&ffi_type_sshort, &ffi_type_sshort, &ffi_type_sshort);
ffi_type bytes24_type
    = STRUCT (&ffi_type_slong, &ffi_type_slong, &ffi_type_slong);
ffi_type frame_type = STRUCT (&vec2_type, &vec2_type);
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

const struct set *
set_named (const char *name)
{
  for (const struct set *set = sets; set->name; set++)
    if (!strcmp (set->name, name))
      return set;
  return NULL;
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
CALL_LOOP (loop_one_shot, &job->cif, ffi_call_plan_call)
CALL_LOOP (loop_interned, (void *)job->row, intern_and_invoke)
CALL_LOOP (loop_prep_and_call, (void *)job->row, prep_and_call)
CALL_LOOP (loop_fallback, job->fallback_plan, ffi_call_plan_invoke)

/* Some releases of libffi overwrite the pointers to structs that they copy. */
#define RESTORING_LOOP(name, plan_of_job, call)                               \
  static void name (void *subject, size_t times)                              \
  {                                                                           \
    struct job *job = subject;                                                \
    void *avalue[MOST_ARGS];                                                  \
    while (times--)                                                           \
      call (plan_of_job, job->row->callee, job->result,                       \
            restored (avalue, job->avalue, job->cif.nargs));                  \
  }

RESTORING_LOOP (loop_ffi_call_restoring, &job->cif, ffi_call)
RESTORING_LOOP (loop_prep_and_call_restoring, job->row, prep_and_call)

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
    = job->has_copied_struct ? loop_ffi_call_restoring : loop_ffi_call,
    [PEER_PLAN] = job->peer_plan ? loop_peer_plan : NULL,
    [AVCALL] = job->row->avcall ? loop_avcall : NULL,
    [ONE_SHOT] = loop_one_shot,
    [INTERNED] = loop_interned,
    [PREP_AND_CALL] = job->has_copied_struct ? loop_prep_and_call_restoring
                                             : loop_prep_and_call,
    [FALLBACK] = loop_fallback,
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
  job->plan = prep_row (&job->cif, row) == FFI_OK
                  ? ffi_call_plan_alloc (&job->cif)
                  : NULL;

  /* Under an ABI that no back end knows, any signature gets the plan that a
     target without a back end would make.  */
  job->fallback_cif = job->cif;
  job->fallback_cif.abi = FFI_LAST_ABI;
  job->fallback_plan
      = job->plan ? ffi_call_plan_alloc (&job->fallback_cif) : NULL;
  job->fallback_cif.abi = row->abi;
  if (!job->fallback_plan
      || ffi_call_plan_get_kind (job->fallback_plan) != FFI_CALL_PLAN_FALLBACK)
    die ("%s: no plan", row->name);

  if (peer.alloc
      && peer.prep_cif (&job->peer_cif, row->abi, row->nargs, row->result,
                        row->args)
             == FFI_OK)
    job->peer_plan = peer.alloc (&job->peer_cif);

  for (unsigned i = 0; i < row->nargs; i++)
    {
      job->avalue[i] = row->avalue[i];
      job->has_copied_struct |= row->args[i]->size > 16
                                || (row->abi != FFI_DEFAULT_ABI
                                    && row->args[i]->type == FFI_TYPE_STRUCT);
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

/* Padding does not count.  */
static bool
same_result (const ffi_type *type, const char *a, const char *b)
{
  if (type == &ffi_type_longdouble)
    return *(const long double *)a == *(const long double *)b;
  if (type->type != FFI_TYPE_STRUCT)
    return !memcmp (a, b, type == &ffi_type_void ? sizeof sink : type->size);

  size_t offset = 0;
  for (ffi_type **member = type->elements; *member; member++)
    {
      offset += -offset % (*member)->alignment;
      if (!same_result (*member, a + offset, b + offset))
        return false;
      offset += (*member)->size;
    }
  return true;
}

static bool
agrees (struct job *job, enum contestant contestant, const char *expected)
{
  loop *run = loop_for (job, contestant);
  if (!run)
    return true;
  run_once (job, run);
  if (same_result (job->row->result, job->result, expected))
    return true;
  fprintf (stderr, "%s: %s gives a wrong result\n", job->row->name,
           contestant_names[contestant]);
  return false;
}

void
prepare_job (struct job *job, const struct row *row)
{
  static const enum contestant must_agree[]
      = { STUB, PLAN, EXPORTED, ONE_SHOT, INTERNED, PLAN_CLOSURE };
  /* libffi misplaces a few signatures, which are timed all the same.  */
  static const enum contestant may_differ[]
      = { FFI_CALL, PEER_PLAN,      PREP_AND_CALL, FALLBACK,
          AVCALL,   LIBFFI_CLOSURE, FFCALL_CLOSURE };

  prepare_plans (job, row);
  prepare_closures (job);

  run_once (job, loop_direct);
  struct job expected = *job;
  for (size_t i = 0; i < COUNT_OF (must_agree); i++)
    if (!agrees (job, must_agree[i], expected.result)
        && ffi_call_plan_get_kind (job->plan) != FFI_CALL_PLAN_FALLBACK)
      exit (1);
  for (size_t i = 0; i < COUNT_OF (may_differ); i++)
    agrees (job, may_differ[i], expected.result);
}
