/* The races that are more than one signature in a loop.  */

#include "race.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* One call site that runs many plans, as an interpreter's does.  The order is
   too long for a branch predictor to learn.  */

#define ORDER_LENGTH (1 << 18)
#define MOST_PLANS 4096

struct site
{
  ffi_call_plan *plan;
  void *peer_plan;
  invoker *stub;
  ffi_cif *cif;
  const struct row *row;
  function *fn;
  void **avalue;
};

struct shuffle
{
  _Alignas(64) char result[sizeof (struct bytes64)];
  struct site sites[MOST_PLANS];
  uint16_t order[ORDER_LENGTH];
  size_t position;
};

#define SHUFFLED_LOOP(name, call, plan)                                       \
  static void name (void *subject, size_t times)                              \
  {                                                                           \
    struct shuffle *shuffle = subject;                                        \
    size_t at = shuffle->position;                                            \
    shuffle->position += times;                                               \
    while (times--)                                                           \
      {                                                                       \
        const struct site *site                                               \
            = &shuffle->sites[shuffle->order[at++ % ORDER_LENGTH]];           \
        call (site->plan, site->fn, shuffle->result, site->avalue);           \
      }                                                                       \
  }

SHUFFLED_LOOP (shuffle_stub, site->stub, plan)
SHUFFLED_LOOP (shuffle_plan, ffi_call_plan_invoke, plan)
SHUFFLED_LOOP (shuffle_exported, exported_invoke, plan)
SHUFFLED_LOOP (shuffle_ffi_call, ffi_call, cif)
SHUFFLED_LOOP (shuffle_peer_plan, peer.invoke, peer_plan)
SHUFFLED_LOOP (shuffle_one_shot, ffi_call_plan_call, cif)
SHUFFLED_LOOP (shuffle_interned, intern_and_invoke, row)
SHUFFLED_LOOP (shuffle_prep_and_call, prep_and_call, row)

struct race
race_shuffled (const char *name, const struct set *set, size_t plans)
{
  static struct shuffle shuffle;
  static struct job jobs[MOST_PLANS];
  for (size_t i = 0; i < plans; i++)
    {
      const struct row *row = &set->rows[i % set->count];
      struct job *job = &jobs[i];
      prepare_plans (job, row);
      if (job->has_copied_struct)
        die ("%s: libffi would overwrite its avalue", row->name);
      shuffle.sites[i]
          = (struct site){ job->plan, job->peer_plan, row->stub,  &job->cif,
                           row,       row->callee,    row->avalue };
    }
  srand48 (random_seed);
  for (size_t i = 0; i < ORDER_LENGTH; i++)
    shuffle.order[i] = (uint16_t)(drand48 () * (double)plans);

  struct race race = {
    .name = name,
    .subject = &shuffle,
    .loops = { [STUB] = shuffle_stub,
               [PLAN] = shuffle_plan,
               [EXPORTED] = shuffle_exported,
               [FFI_CALL] = shuffle_ffi_call,
               [ONE_SHOT] = shuffle_one_shot,
               [INTERNED] = shuffle_interned,
               [PREP_AND_CALL] = shuffle_prep_and_call,
               [PEER_PLAN] = peer.invoke ? shuffle_peer_plan : NULL },
  };
  run_race (&race, 15, 2e6);
  return race;
}

/* Two threads on one plan, each with its own result.  */

struct share
{
  struct job job;
  loop *run;
  size_t times;
};

static void *
run_share (void *data)
{
  struct share *share = data;
  share->run (&share->job, share->times);
  return NULL;
}

static void
run_in_two_threads (struct job *job, enum contestant contestant, size_t times)
{
  struct share share = { *job, loop_for (job, contestant), times };
  pthread_t thread;
  pin_to_core (1); /* so that the thread starts there */
  if (pthread_create (&thread, NULL, run_share, &share))
    die ("cannot start a thread");
  pin_to_core (0);
  share.run (job, times);
  pthread_join (thread, NULL);
}

#define THREADED_LOOP(name, contestant)                                       \
  static void name (void *subject, size_t times)                              \
  {                                                                           \
    run_in_two_threads (subject, contestant, times);                          \
  }

THREADED_LOOP (threads_stub, STUB)
THREADED_LOOP (threads_plan, PLAN)
THREADED_LOOP (threads_exported, EXPORTED)
THREADED_LOOP (threads_ffi_call, FFI_CALL)
THREADED_LOOP (threads_peer_plan, PEER_PLAN)
THREADED_LOOP (threads_one_shot, ONE_SHOT)
THREADED_LOOP (threads_interned, INTERNED)
THREADED_LOOP (threads_prep_and_call, PREP_AND_CALL)

struct race
race_two_threads (const char *name, const struct row *row)
{
  struct job own;
  prepare_plans (&own, row);
  struct race race = {
    .name = name,
    .loops = { [STUB] = threads_stub,
               [PLAN] = threads_plan,
               [EXPORTED] = threads_exported,
               [FFI_CALL] = threads_ffi_call,
               [ONE_SHOT] = threads_one_shot,
               [INTERNED] = threads_interned,
               [PREP_AND_CALL] = threads_prep_and_call,
               [PEER_PLAN] = peer.invoke ? threads_peer_plan : NULL },
  };
  race.subject = &own;
  run_race (&race, 5, 10e6);
  race.subject = NULL;
  return race;
}

/* qsort of 100,000 ints.  */

#define SORTED_INTS 100000

typedef int comparator (const void *, const void *);

struct sort
{
  int unsorted[SORTED_INTS];
  int sorted[SORTED_INTS];
  void *comparators[CONTESTANTS];
};

static void
sort_with (struct sort *sort, enum contestant contestant)
{
  memcpy (sort->sorted, sort->unsorted, sizeof sort->sorted);
  qsort (sort->sorted, SORTED_INTS, sizeof (int),
         (comparator *)sort->comparators[contestant]);
  for (size_t i = 1; i < SORTED_INTS; i++)
    if (sort->sorted[i - 1] > sort->sorted[i])
      die ("qsort: %s gives a wrong result", contestant_names[contestant]);
}

#define SORT_LOOP(name, contestant)                                           \
  static void name (void *subject, size_t times)                              \
  {                                                                           \
    while (times--)                                                           \
      sort_with (subject, contestant);                                        \
  }

SORT_LOOP (sort_direct, DIRECT)
SORT_LOOP (sort_plan, PLAN_CLOSURE)
SORT_LOOP (sort_libffi, LIBFFI_CLOSURE)
SORT_LOOP (sort_ffcall, FFCALL_CLOSURE)

struct race
race_qsort (void)
{
  static struct sort sort;
  static ffi_type *args[] = { &ffi_type_pointer, &ffi_type_pointer };
  static const struct row row = {
    .name = "qsort of 100,000 ints, per int",
    .abi = FFI_DEFAULT_ABI,
    .result = &ffi_type_sint,
    .args = args,
    .nargs = 2,
    .fixed_args = 2,
    .avalue = (void **)args,
    .handler = compare_ints_handler,
#ifdef HAVE_FFCALL
    .ffcall_handler = (function *)compare_ints_ffcall,
#endif
  };
  static struct job job;
  prepare_plans (&job, &row);
  prepare_closures (&job);
  sort.comparators[DIRECT] = (void *)compare_ints;
  sort.comparators[PLAN_CLOSURE] = job.plan_closure;
  sort.comparators[LIBFFI_CLOSURE] = job.libffi_closure;
  sort.comparators[FFCALL_CLOSURE] = job.ffcall_closure;
  for (size_t i = 0; i < SORTED_INTS; i++)
    sort.unsorted[i] = (int)lrand48 ();

  struct race race = {
    .name = row.name,
    .subject = &sort,
    .loops = { [DIRECT] = sort_direct,
               [PLAN_CLOSURE] = sort_plan,
               [LIBFFI_CLOSURE] = sort_libffi,
               [FFCALL_CLOSURE] = job.ffcall_closure ? sort_ffcall : NULL },
  };
  run_race (&race, 5, 1);
  for (int c = 0; c < CONTESTANTS; c++)
    race.ns[c] /= SORTED_INTS;
  return race;
}
