/* Passes the turn to run Lua code between threads.  */

#include "callback/gate.h"
#include "callback/report.h"

#include <stdlib.h>
#include <time.h>

enum
{
  /* Until then a running thread may pass a sleeping one, which saves a
     context switch for each call.  */
  OVERDUE_MS = 1,
  /* An owner that has not yet seen the gate shared wakes no one.  */
  UNSETTLED_POLL_MS = 4,
  IDLE_POLL_MS = 500,
  EXPLAIN_MS = 3000
};

static int64_t
milliseconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* A thread cancelled here would leave the mutex locked.  */
static void
sleep_on (struct gate *gate, struct seat *seat, long pause_ms)
{
  struct timespec until;
  clock_gettime (CLOCK_REALTIME, &until);
  until.tv_nsec += pause_ms * 1000000;
  until.tv_sec += until.tv_nsec / 1000000000;
  until.tv_nsec %= 1000000000;
  int cancellation;
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancellation);
  pthread_cond_timedwait (&seat->wake, &gate->mutex, &until);
  pthread_setcancelstate (cancellation, &cancellation);
}

static struct seat *
find_seat (const struct gate *gate, const void *thread)
{
  struct seat *seat = gate->seats;
  while (seat && seat->thread != thread)
    seat = seat->next;
  return seat;
}

static struct seat *
take_seat (struct gate *gate)
{
  struct seat *seat = find_seat (gate, current_thread ());
  if (seat)
    return seat;
  if (!process_watch_thread ())
    return NULL;
  seat = find_seat (gate, NULL);
  if (!seat)
    {
      seat = calloc (1, sizeof *seat);
      if (!seat)
        return NULL;
      pthread_cond_init (&seat->wake, NULL);
      seat->next = gate->seats;
      gate->seats = seat;
    }
  seat->thread = current_thread ();
  return seat;
}

static void
set_sole_thread (struct gate *gate, void *thread)
{
  atomic_store (&gate->sole_thread, thread);
  atomic_store (&gate->state->lane.thread, thread);
}

static void
share (struct gate *gate)
{
  gate->is_shared = true;
  gate->is_settled = !gate->owner;
  gate->holder = gate->owner ? gate->owner : &gate->absent;
  set_sole_thread (gate, NULL);
  if (gate->owner && gate->owner->thread != current_thread ()
      && !gate->state->lane.needs_fence)
    process_fence ();
}

static void
release (struct gate *gate, const struct seat *seat)
{
  if (gate->holder != seat)
    return;
  gate->holder = NULL;
  if (gate->waiting)
    pthread_cond_signal (&gate->waiting->wake);
}

/* Takes over the owner's last note.  Only the owner knows that "not in C" will
   stay true.  */
static void
settle (struct gate *gate, const struct seat *seat)
{
  if (!gate->is_shared || gate->is_settled)
    return;
  lua_State *caller = atomic_load (&gate->state->lane.caller);
  if (!caller && seat != gate->owner)
    return;
  gate->is_settled = true;
  gate->owner->caller = caller;
  if (caller)
    release (gate, gate->owner);
}

static void
explain_wait (struct gate *gate)
{
  gate->has_explained_wait = true;
  const struct seat *holder = gate->holder;
  report_line (
      "a callback on another thread is waiting for ",
      holder == &gate->absent
          ? "a Lua state whose thread has exited; if no thread will use the "
            "state, call ffi.handover () first"
      : holder == gate->owner && !gate->is_handed_over
          ? "the Lua state's thread to call C through the module; if no "
            "thread uses the state, call ffi.handover () first"
          : "another callback to return or call C");
}

/* Returns false only for a NEW_VISIT, if the state closes first.  */
static bool
acquire (struct gate *gate, struct seat *seat, bool is_new_visit)
{
  if (gate->holder == seat)
    return true;
  if (!gate->holder && !(gate->waiting && gate->waiting->is_overdue))
    {
      gate->holder = seat;
      return true;
    }

  struct seat **link = &gate->waiting;
  while (*link)
    link = &(*link)->next_waiting;
  *link = seat;
  seat->next_waiting = NULL;
  seat->is_overdue = false;
  int64_t start = milliseconds ();
  while ((gate->holder || gate->waiting != seat)
         && !(is_new_visit && gate->is_closed))
    {
      sleep_on (gate, seat,
                !seat->is_overdue  ? OVERDUE_MS
                : gate->is_settled ? IDLE_POLL_MS
                                   : UNSETTLED_POLL_MS);
      settle (gate, seat);
      int64_t waited = milliseconds () - start;
      seat->is_overdue = waited > OVERDUE_MS;
      if (waited >= EXPLAIN_MS && (is_new_visit || seat != gate->owner)
          && gate->holder && !gate->has_explained_wait && !gate->is_closed)
        explain_wait (gate);
    }

  for (link = &gate->waiting; *link && *link != seat;)
    link = &(*link)->next_waiting;
  *link = seat->next_waiting;
  if (is_new_visit && gate->is_closed)
    {
      if (gate->waiting)
        pthread_cond_signal (&gate->waiting->wake);
      return false;
    }
  gate->holder = seat;
  return true;
}

/* A host moves a state between threads under a lock of its own, so a thread
   that runs Lua code outside any callback has the state by right.  */
static void
make_owner (struct gate *gate, struct seat *seat)
{
  if (seat->depth || seat == gate->owner || gate->is_closed)
    return;
  gate->owner = seat;
  if (!gate->is_shared)
    {
      gate->state->lane.thread_errno = &errno;
      atomic_store (&gate->state->lane.caller, NULL);
      set_sole_thread (gate, seat->thread);
      return;
    }
  gate->is_settled = true;
  if (gate->holder && !gate->holder->depth)
    gate->holder = seat;
}

static size_t *
failure_of (struct gate *gate, struct seat *seat)
{
  return seat == gate->owner ? &gate->state->lane.failure : &seat->failure;
}

struct seat *
gate_claim (struct gate *gate)
{
  pthread_mutex_lock (&gate->mutex);
  struct seat *seat = take_seat (gate);
  if (seat)
    make_owner (gate, seat);
  pthread_mutex_unlock (&gate->mutex);
  return seat;
}

struct seat *
gate_enter_c (struct gate *gate, lua_State *caller)
{
  pthread_mutex_lock (&gate->mutex);
  struct seat *seat = take_seat (gate);
  if (seat)
    {
      make_owner (gate, seat);
      settle (gate, seat);
      *failure_of (gate, seat) = 0;
      seat->caller = caller;
      release (gate, seat);
    }
  pthread_mutex_unlock (&gate->mutex);
  return seat;
}

size_t *
gate_leave_c (struct gate *gate, struct seat *seat)
{
  pthread_mutex_lock (&gate->mutex);
  make_owner (gate, seat);
  if (gate->is_shared)
    {
      /* A call that began the short way has taken its note back.  */
      if (seat == gate->owner)
        gate->is_settled = true;
      acquire (gate, seat, false);
    }
  seat->caller = NULL;
  if (gate->is_handed_over && !seat->depth)
    release (gate, seat);
  size_t *failure = gate->is_closed ? NULL : failure_of (gate, seat);
  pthread_mutex_unlock (&gate->mutex);
  return failure;
}

static bool
begin_visit (struct gate *gate, struct visit *visit)
{
  if (gate->is_closed)
    return false;
  struct seat *seat = take_seat (gate);
  if (!seat)
    {
      report_line ("a callback was not run: ", "not enough memory");
      return false;
    }
  if (!gate->is_shared)
    share (gate);
  settle (gate, seat);
  seat->has_visited |= seat != gate->owner;
  *visit = (struct visit){ seat, seat->caller, failure_of (gate, seat),
                           gate->holder == seat };
  if (!acquire (gate, seat, true))
    return false;
  seat->caller = NULL;
  seat->depth++;
  return true;
}

bool
gate_begin_visit (struct gate *gate, struct visit *visit)
{
  pthread_mutex_lock (&gate->mutex);
  bool may_run = begin_visit (gate, visit);
  pthread_mutex_unlock (&gate->mutex);
  return may_run;
}

void
gate_end_visit (struct gate *gate, const struct visit *visit)
{
  struct seat *seat = visit->seat;
  pthread_mutex_lock (&gate->mutex);
  settle (gate, seat);
  seat->depth--;
  seat->caller = visit->caller;
  if (!visit->had_turn)
    release (gate, seat);
  pthread_mutex_unlock (&gate->mutex);
}

lua_State *
gate_find_call (struct gate *gate, const struct visit *visit, size_t **failure)
{
  pthread_mutex_lock (&gate->mutex);
  lua_State *caller = visit->caller;
  *failure = visit->failure;
  if (!caller && !visit->had_turn && gate->owner)
    {
      caller = gate->owner->caller;
      *failure = failure_of (gate, gate->owner);
    }
  pthread_mutex_unlock (&gate->mutex);
  return caller;
}

static const char *
hand_over (struct gate *gate, struct seat *seat, bool is_handed_over)
{
  if (seat->depth)
    return "a callback is in progress on this thread";
  if (is_handed_over == gate->is_handed_over)
    return NULL;
  if (is_handed_over && gate->waiting)
    return "a callback is already waiting, and would run beside this code; "
           "start its thread afterwards";
  if (!gate->is_shared)
    share (gate);
  gate->is_settled = true;
  gate->is_handed_over = is_handed_over;
  if (is_handed_over)
    release (gate, seat);
  else
    acquire (gate, seat, false);
  return NULL;
}

const char *
gate_hand_over (struct gate *gate, struct seat *seat, bool is_handed_over)
{
  pthread_mutex_lock (&gate->mutex);
  const char *problem = hand_over (gate, seat, is_handed_over);
  pthread_mutex_unlock (&gate->mutex);
  return problem;
}

static bool
is_in_use_elsewhere (const struct gate *gate)
{
  for (const struct seat *seat = gate->seats; seat; seat = seat->next)
    if (seat->has_visited && seat->depth && seat->thread != current_thread ())
      return true;
  return false;
}

bool
gate_has_visitors (const struct gate *gate)
{
  for (const struct seat *seat = gate->seats; seat; seat = seat->next)
    if (seat->thread && seat->has_visited)
      return true;
  return false;
}

/* Their C calls may be using the state's memory.  Each gets an error when it
   returns, which unwinds its callback.  */
static void
await_visits (struct gate *gate)
{
  if (gate->holder && !gate->holder->depth)
    release (gate, gate->holder);
  release (gate, find_seat (gate, current_thread ()));
  int64_t start = milliseconds ();
  bool has_explained = false;
  while (is_in_use_elsewhere (gate))
    {
      sleep_on (gate, &gate->absent, UNSETTLED_POLL_MS);
      if (!has_explained && milliseconds () - start >= EXPLAIN_MS)
        {
          has_explained = true;
          report_line ("lua_close is waiting for ",
                       "a callback on another thread to return from C");
        }
    }
}

bool
gate_close (struct gate *gate)
{
  pthread_mutex_lock (&gate->mutex);
  gate->is_closed = gate->is_settled = true;
  set_sole_thread (gate, NULL);
  for (struct seat *seat = gate->waiting; seat; seat = seat->next_waiting)
    pthread_cond_signal (&seat->wake);
  if (is_in_use_elsewhere (gate))
    await_visits (gate);
  gate->holder = &gate->absent;
  struct seat *own = find_seat (gate, current_thread ());
  if (own)
    own->has_visited = false;
  bool has_visitors = gate_has_visitors (gate);
  pthread_mutex_unlock (&gate->mutex);
  return has_visitors;
}

void
gate_forget_thread (struct gate *gate, struct seat *seat)
{
  if (seat == gate->owner)
    {
      /* Another thread may take up the state without notice.  */
      if (gate->holder == seat)
        gate->holder = &gate->absent;
      gate->owner = NULL;
      gate->is_settled = gate->is_shared;
      if (!gate->is_closed)
        set_sole_thread (gate, NULL);
    }
  release (gate, seat);
  if (seat->depth) /* it exited inside a callback */
    seat->coroutine = NULL;
  seat->thread = NULL;
  seat->caller = NULL;
  seat->depth = 0;
  seat->has_visited = false;
}

bool
gate_is_open_to_fork (struct gate *gate)
{
  struct seat *seat = find_seat (gate, current_thread ());
  if (!seat || !gate->is_shared || gate->is_closed)
    return false;
  settle (gate, seat);
  return seat->caller && gate->holder != seat;
}

void
gate_hold_for_fork (struct gate *gate)
{
  pthread_mutex_lock (&gate->mutex);
  struct seat *seat = find_seat (gate, current_thread ());
  seat->holds_for_fork = acquire (gate, seat, true);
  pthread_mutex_unlock (&gate->mutex);
}

void
gate_release_after_fork (struct gate *gate)
{
  struct seat *seat = find_seat (gate, current_thread ());
  if (seat && seat->holds_for_fork)
    {
      seat->holds_for_fork = false;
      release (gate, seat);
    }
}
