/* See support.h.  */

#ifdef _WIN32
#include "support.h"
#include <ffi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#define PAGE_BYTES 4096
#define STACK_BYTES (8 << 20)

/* A libffi that MSVC built has no complex types.  */
#if FFI_TYPE_LONGDOUBLE == FFI_TYPE_DOUBLE
#define COMPLEX(part)                                                         \
  {                                                                           \
    2 * sizeof (part), _Alignof(part), FFI_TYPE_COMPLEX,                      \
        (ffi_type *[]){ &(ffi_type){ sizeof (part), _Alignof(part),           \
                                     sizeof (part) == 4 ? FFI_TYPE_FLOAT      \
                                                        : FFI_TYPE_DOUBLE,    \
                                     NULL },                                  \
                        NULL }                                                \
  }
ffi_type ffi_type_complex_float = COMPLEX (float);
ffi_type ffi_type_complex_double = COMPLEX (double);
ffi_type ffi_type_complex_longdouble = COMPLEX (long double);
#endif

static volatile DWORD child;

static void
need (BOOL succeeded, const char *what)
{
  if (succeeded)
    return;
  printf ("%s failed: error %lu\n", what, GetLastError ());
  exit (1);
}

__attribute__ ((noreturn)) static void
end_with (int status)
{
  if (GetCurrentThreadId () == child)
    ExitThread ((DWORD)status);
  _exit (WIFSIGNALED (status) ? 128 + WTERMSIG (status)
                              : WEXITSTATUS (status));
}

void
leave_child (int status)
{
  end_with (status << 8);
}

/* Vectored, so that it runs even if the stack cannot be unwound.  */
static LONG WINAPI
crashed (EXCEPTION_POINTERS *exception)
{
  switch (exception->ExceptionRecord->ExceptionCode)
    {
    case EXCEPTION_ILLEGAL_INSTRUCTION:
      end_with (SIGILL);
    case EXCEPTION_BREAKPOINT:
      end_with (SIGTRAP);
    case EXCEPTION_ACCESS_VIOLATION:
    case EXCEPTION_STACK_OVERFLOW:
      end_with (SIGSEGV);
    default:
      return EXCEPTION_CONTINUE_SEARCH;
    }
}

static DWORD WINAPI
start_child (void *function)
{
  child = GetCurrentThreadId ();
  ((void (*) (void))function) ();
  return 0;
}

int
in_child (void (*function) (void))
{
  DWORD parent = child;
  void *handler = AddVectoredExceptionHandler (FALSE, crashed);
  HANDLE thread = CreateThread (NULL, STACK_BYTES, start_child, function,
                                STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  need (thread != NULL, "CreateThread");
  WaitForSingleObject (thread, INFINITE);
  DWORD status;
  need (GetExitCodeThread (thread, &status), "GetExitCodeThread");
  CloseHandle (thread);
  RemoveVectoredExceptionHandler (handler);
  child = parent;
  return (int)status;
}

char *
guarded_pages (size_t size, char **end)
{
  size_t length = (size / PAGE_BYTES + 1) * PAGE_BYTES;
  char *map = VirtualAlloc (NULL, length + 2 * PAGE_BYTES, MEM_RESERVE,
                            PAGE_NOACCESS);
  need (map
            && VirtualAlloc (map + PAGE_BYTES, length, MEM_COMMIT,
                             PAGE_READWRITE),
        "VirtualAlloc");
  *end = map + PAGE_BYTES + length;
  return map + PAGE_BYTES;
}
#endif
