/* What check.h needs of the system, on Windows.  It is compiled apart, since
   <windows.h> claims names that the tests use.

   There is no fork, so a child is a thread, and its status is encoded as wait
   would.  Cases therefore share the library's state.  */

#ifndef WINDOWS_SUPPORT_H
#define WINDOWS_SUPPORT_H

#include <ffi.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C"
{
#endif

#define SIGTRAP 5
#define WIFEXITED(status) (WTERMSIG (status) == 0)
#define WIFSIGNALED(status) (WTERMSIG (status) != 0)
#define WEXITSTATUS(status) ((status) >> 8)
#define WTERMSIG(status) ((status)&0xff)

/* Built by MSVC, libffi has a double under that name.  */
#if FFI_TYPE_LONGDOUBLE == FFI_TYPE_DOUBLE
#define ffi_type_longdouble gnu_long_double
  extern ffi_type gnu_long_double;
#endif

  int in_child (void (*function) (void));

  /* Ends the child that calls it, or else the process.  */
  __attribute__ ((noreturn)) void leave_child (int status);

  /* Has a crash call HANDLER, with the signal that Linux would send.  */
  void catch_crashes_with (void (*handler) (int));

  /* Exits if there is no such library or symbol.  */
  void *load_symbol (const char *library, const char *name);

  char *map_guarded (size_t length);

  static inline char *
  guarded_pages (size_t size, char **end)
  {
    size_t length = (size / 4096 + 1) * 4096;
    char *start = map_guarded (length);
    *end = start + length;
    return start;
  }

#ifdef __cplusplus
}
#endif

#endif
