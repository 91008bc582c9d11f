/* Runs a function on a thread whose stack the test lays out.  */

#ifndef STACK_H
#define STACK_H

#include "check.h"

#include <pthread.h>

static inline void *
call_thread_function (void *function)
{
  (*(void (**) (void))function) ();
  return NULL;
}

static inline void
run_on_stack (void (*function) (void), void *stack, size_t size)
{
  pthread_attr_t attributes;
  pthread_t thread;
  CHECK (pthread_attr_init (&attributes) == 0);
  CHECK (pthread_attr_setstack (&attributes, stack, size) == 0);
  CHECK (pthread_create (&thread, &attributes, call_thread_function, &function)
         == 0);
  CHECK (pthread_join (thread, NULL) == 0);
  pthread_attr_destroy (&attributes);
}

static inline void
run_on_stack_of (void (*function) (void), size_t size)
{
  char *end;
  run_on_stack (function, guarded_pages (size, &end), size);
}

#endif
