/* What check.h needs of the system, on Windows.  It is compiled apart, since
   <windows.h> claims names that the tests use.

   There is no fork, so a child is a thread, and its status is encoded as wait
   would.  Cases therefore share the library's state.  */

#ifndef WINDOWS_SUPPORT_H
#define WINDOWS_SUPPORT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C"
{
#endif

#define SIGTRAP 5
#define WIFEXITED(status) (WTERMSIG (status) == 0)
#define WIFSIGNALED(status) (WTERMSIG (status) != 0)
#define WEXITSTATUS(status) ((status) >> 8)
#define WTERMSIG(status) ((status)&0xff)

  int in_child (void (*function) (void));

  /* Ends the child that calls it, or else the process.  */
  __attribute__ ((noreturn)) void leave_child (int status);

  char *guarded_pages (size_t size, char **end);

#ifdef __cplusplus
}
#endif

#endif
