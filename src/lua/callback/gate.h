/* Lets one thread at a time run Lua code in a state that has callbacks.

   The thread that runs the state's own code is its owner.  It has the turn
   except while it is inside a C call made through the module.  A callback on
   another thread waits for the turn, and gives it up in the same way.

   Most states never see another thread, so a gate starts out private: the
   owner only notes in the state's lane whether it is in C, with no lock and no
   fence.  The first other thread makes the gate shared for good.  It takes the
   owner's name out of the lane, forces a fence on every thread, and looks at
   the note.  The owner looks for its name after each return from C, so one of
   the two sees what the other wrote.  From then on a mutex guards the turn.

   A gate outlives its state, since C may call a callback at any time.  */

#ifndef FFIPLAN_LUA_GATE_H
#define FFIPLAN_LUA_GATE_H

#include "state.h"

#include <pthread.h>

/* One thread's standing at one gate.  */
struct seat
{
  void *thread;         /* NULL once it has exited */
  lua_State *coroutine; /* for callbacks outside any call from Lua */
  lua_State *caller;    /* of its C call, once the gate is shared */
  size_t failure;       /* as in the lane, which has the owner's */
  int depth;            /* its callbacks in progress */
  bool has_visited;     /* it has called back without being the owner */
  bool is_overdue;      /* it has waited so long that none may pass it */
  bool holds_for_fork;
  pthread_cond_t wake;
  struct seat *next, *next_waiting;
};

struct gate
{
  void *_Atomic sole_thread; /* the owner's name, while the gate is private */
  struct state *state;       /* gone once the gate is closed */
  struct seat *owner;        /* NULL once it has exited */

  pthread_mutex_t mutex;
  struct seat *holder; /* who has the turn */
  struct seat *seats, *waiting;
  struct seat absent; /* holds the turn for whoever follows a dead owner */
  atomic_bool is_shared;
  bool is_settled; /* the holder is known, and the lane's note is obsolete */
  bool is_handed_over;
  bool is_closed;
  bool has_explained_wait;

  struct callback *callbacks; /* which are freed with it */
  bool is_expired;
  struct gate *next, **link;
};

/* One run of a callback.  */
struct visit
{
  struct seat *seat;
  lua_State *caller; /* of this thread's C call, if it is in one */
  size_t *failure;   /* where that call's is noted */
  bool had_turn;
};

static inline bool
gate_is_private_to (const struct gate *gate, const void *thread)
{
  return atomic_load (&gate->sole_thread) == thread;
}

/* gate.c.  Unless noted, each takes the mutex itself.  */

/* For a thread that is running Lua code.  Makes it the owner, unless that code
   is a callback.  Returns its seat, or NULL if memory ran out.  */
INTERNAL struct seat *gate_claim (struct gate *gate);

/* The same, and gives up the turn for a C call that CALLER makes.  */
INTERNAL struct seat *gate_enter_c (struct gate *gate, lua_State *caller);

/* Gets the turn back.  Returns where the call's failure is noted, or NULL if
   the state has closed meanwhile.  */
INTERNAL size_t *gate_leave_c (struct gate *gate, struct seat *seat);

/* Gets the turn for a callback.  False if it cannot run.  */
INTERNAL bool gate_begin_visit (struct gate *gate, struct visit *visit);
INTERNAL void gate_end_visit (struct gate *gate, const struct visit *visit);

/* For a callback that has the turn: the call that its error would be raised
   in, if any, and in *FAILURE where that is noted.  */
INTERNAL lua_State *gate_find_call (struct gate *gate,
                                    const struct visit *visit,
                                    size_t **failure);

/* Returns NULL, or why it cannot be done.  */
INTERNAL const char *gate_hand_over (struct gate *gate, struct seat *seat,
                                     bool is_handed_over);

/* Turns callbacks away, and waits for those in progress.  Returns whether a
   thread that has called back is still alive.  */
INTERNAL bool gate_close (struct gate *gate);

/* Gets the turn inside a C call that forks, so that the child does not inherit
   the state halfway through another thread's code.  */
INTERNAL void gate_hold_for_fork (struct gate *gate);

/* These need the mutex held.  */
INTERNAL void gate_forget_thread (struct gate *gate, struct seat *seat);
INTERNAL bool gate_has_visitors (const struct gate *gate);
INTERNAL bool gate_is_open_to_fork (struct gate *gate);
INTERNAL void gate_release_after_fork (struct gate *gate);

/* process.c: all the gates of the process.  */

/* Returns NULL if memory or thread keys ran out.  */
INTERNAL struct gate *process_new_gate (struct state *state);

/* Frees a closed gate and its callbacks once no call can be on its way.  */
INTERNAL void process_retire_gate (struct gate *gate);

/* Arranges that the gates forget this thread when it exits.  */
INTERNAL bool process_watch_thread (void);

/* Acts as a full fence on every thread.  */
INTERNAL void process_fence (void);

#endif
