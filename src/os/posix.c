/* Pages and locks, on every system but Windows.  */

#ifndef _WIN32

#include "os/os.h"
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

void *
ffiplan_map_pages (size_t bytes)
{
  void *pages = mmap (NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANON, -1, 0);
  return pages == MAP_FAILED ? NULL : pages;
}

void
ffiplan_unmap_pages (void *pages, size_t bytes)
{
  munmap (pages, bytes);
}

/* This lock is not held across fork, since the program's own handlers may run
   inside ours and use closures.  A child makes a new lock instead.  */
static pthread_mutex_t pool_mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint forks_under_way;
static _Atomic pid_t forking_process;
static int fork_handler_error;

static void
note_fork (void)
{
  forking_process = getpid ();
  forks_under_way++;
}

static void
end_fork_in_parent (void)
{
  forks_under_way--;
}

static void
end_fork_in_child (void)
{
  if (forks_under_way)
    pthread_mutex_init (&pool_mutex, NULL);
  forks_under_way = 0;
}

bool
ffiplan_lock_pool (void)
{
  if (fork_handler_error)
    return false;
  if (forks_under_way && getpid () != forking_process)
    end_fork_in_child ();
  pthread_mutex_lock (&pool_mutex);
  return true;
}

void
ffiplan_unlock_pool (void)
{
  pthread_mutex_unlock (&pool_mutex);
}

/* This one is held across fork, so those handlers may take it again.  A
   recursive mutex would not do: a child's thread does not own it.  */
static pthread_mutex_t fork_mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic (pthread_t) fork_mutex_holder;
static atomic_uint fork_mutex_depth;
static int cancel_state_before;

void
ffiplan_hold_forks (void)
{
  if (!fork_mutex_depth || !pthread_equal (fork_mutex_holder, pthread_self ()))
    {
      pthread_mutex_lock (&fork_mutex);
      fork_mutex_holder = pthread_self ();
      /* libffi opens files, where cancellation would leave both locks held. */
      pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state_before);
    }
  fork_mutex_depth++;
}

void
ffiplan_allow_forks (void)
{
  int state = cancel_state_before;
  if (--fork_mutex_depth == 0)
    {
      pthread_mutex_unlock (&fork_mutex);
      pthread_setcancelstate (state, &state);
    }
}

/* The priority puts this before the constructors of a static program.  */
__attribute__ ((constructor (101))) static void
watch_forks (void)
{
  fork_handler_error
      = pthread_atfork (note_fork, end_fork_in_parent, end_fork_in_child);
  if (!fork_handler_error)
    fork_handler_error = pthread_atfork (
        ffiplan_hold_forks, ffiplan_allow_forks, ffiplan_allow_forks);
}

#endif
