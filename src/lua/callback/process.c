/* Keeps the gates right as threads exit, the process forks and states close.
   Locks are taken in the order: the list of gates, then a gate.  */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* dladdr, syscall */
#endif

#include "callback/callback.h"
#include "callback/gate.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/membarrier.h>
#include <sys/syscall.h>
#endif

/* A thread that was started just before its state closed has yet to show up.
   So a gate is kept until this many more have closed.  */
enum
{
  RETIRED_GATES = 16
};

static pthread_mutex_t list_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct gate *gates;
static struct gate *retired[RETIRED_GATES];
static unsigned retired_count;
static pthread_key_t exit_key;
static bool is_set_up, can_force_fence;

#ifdef __linux__

static bool
system_can_fence (void)
{
  long commands = syscall (SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0);
  return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED);
}

void
process_fence (void)
{
  /* Only a filter installed since can refuse.  By the end of a long sleep,
     every earlier store has landed all the same.  */
  if (syscall (SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0)
      || syscall (SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0))
    usleep (20000);
}

#else

static bool
system_can_fence (void)
{
  return false;
}

void
process_fence (void)
{
}

#endif

static void
free_gate (struct gate *gate)
{
  *gate->link = gate->next;
  if (gate->next)
    gate->next->link = gate->link;
  callback_free_list (gate->callbacks);
  while (gate->seats)
    {
      struct seat *seat = gate->seats;
      gate->seats = seat->next;
      pthread_cond_destroy (&seat->wake);
      free (seat);
    }
  pthread_cond_destroy (&gate->absent.wake);
  pthread_mutex_destroy (&gate->mutex);
  free (gate);
}

/* A thread that has called back may do so again, for as long as it lives.  */
static void
free_if_unreachable (struct gate *gate)
{
  if (!gate->is_expired)
    return;
  pthread_mutex_lock (&gate->mutex);
  bool is_reachable
      = gate->waiting
        || (gate_has_visitors (gate) && callback_any_live (gate->callbacks));
  pthread_mutex_unlock (&gate->mutex);
  if (!is_reachable)
    free_gate (gate);
}

static void
forget_thread (void *thread)
{
  pthread_mutex_lock (&list_mutex);
  for (struct gate *gate = gates, *next; gate; gate = next)
    {
      next = gate->next;
      pthread_mutex_lock (&gate->mutex);
      for (struct seat *seat = gate->seats; seat; seat = seat->next)
        if (seat->thread == thread)
          gate_forget_thread (gate, seat);
      pthread_mutex_unlock (&gate->mutex);
      free_if_unreachable (gate);
    }
  pthread_mutex_unlock (&list_mutex);
}

/* The first gate at which this thread is in a C call, but has no turn.  */
static struct gate *
find_open_gate (void)
{
  for (struct gate *gate = gates; gate; gate = gate->next)
    {
      pthread_mutex_lock (&gate->mutex);
      bool is_open = gate_is_open_to_fork (gate);
      pthread_mutex_unlock (&gate->mutex);
      if (is_open)
        return gate;
    }
  return NULL;
}

static void
before_fork (void)
{
  pthread_mutex_lock (&list_mutex);
  for (struct gate *gate; (gate = find_open_gate ());)
    {
      pthread_mutex_unlock (&list_mutex);
      gate_hold_for_fork (gate);
      pthread_mutex_lock (&list_mutex);
    }
  for (struct gate *gate = gates; gate; gate = gate->next)
    pthread_mutex_lock (&gate->mutex);
}

static void
after_fork (void)
{
  for (struct gate *gate = gates; gate; gate = gate->next)
    {
      gate_release_after_fork (gate);
      pthread_mutex_unlock (&gate->mutex);
    }
  pthread_mutex_unlock (&list_mutex);
}

static void
after_fork_in_child (void)
{
  for (struct gate *gate = gates; gate; gate = gate->next)
    {
      gate->waiting = NULL;
      for (struct seat *seat = gate->seats; seat; seat = seat->next)
        if (seat->thread && seat->thread != current_thread ())
          {
            pthread_cond_init (&seat->wake, NULL);
            gate_forget_thread (gate, seat);
          }
    }
  after_fork ();
}

/* lua_close unloads modules, but callbacks and these hooks outlive it.  */
static void
keep_module_loaded (void)
{
  Dl_info module;
  if (dladdr (&gates, &module))
    dlopen (module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static void
set_up (void)
{
  keep_module_loaded ();
  can_force_fence = system_can_fence ();
  is_set_up
      = pthread_key_create (&exit_key, forget_thread) == 0
        && pthread_atfork (before_fork, after_fork, after_fork_in_child) == 0;
}

bool
process_watch_thread (void)
{
  return pthread_setspecific (exit_key, current_thread ()) == 0;
}

struct gate *
process_new_gate (struct state *state)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once (&once, set_up);
  struct gate *gate = is_set_up ? calloc (1, sizeof *gate) : NULL;
  if (!gate)
    return NULL;
  gate->state = state;
  struct lane *lane = &state->lane;
  lane->needs_fence = !can_force_fence;
  atomic_store (&lane->caller, NULL);
  atomic_store (&lane->thread, NULL);
  pthread_mutex_init (&gate->mutex, NULL);
  pthread_cond_init (&gate->absent.wake, NULL);

  pthread_mutex_lock (&list_mutex);
  gate->next = gates;
  gate->link = &gates;
  if (gates)
    gates->link = &gate->next;
  gates = gate;
  pthread_mutex_unlock (&list_mutex);
  return gate;
}

void
process_retire_gate (struct gate *gate)
{
  pthread_mutex_lock (&list_mutex);
  struct gate **slot = &retired[retired_count++ % RETIRED_GATES];
  if (*slot)
    {
      (*slot)->is_expired = true;
      free_if_unreachable (*slot);
    }
  *slot = gate;
  pthread_mutex_unlock (&list_mutex);
}
