/* See support.h.  */

#ifdef _WIN32
#include "support.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#define PAGE_BYTES ((size_t)4096)
#define STACK_BYTES (8 << 20)

/* A libffi that MSVC built has no complex types.  */
#if FFI_TYPE_LONGDOUBLE == FFI_TYPE_DOUBLE
#define REAL(c_type, code)                                                    \
  {                                                                           \
    sizeof (c_type), _Alignof(c_type), code, NULL                             \
  }
#define COMPLEX(c_type, code)                                                 \
  {                                                                           \
    2 * sizeof (c_type), _Alignof(c_type), FFI_TYPE_COMPLEX, (ffi_type *[])   \
    {                                                                         \
      &(ffi_type)REAL (c_type, code), NULL                                    \
    }                                                                         \
  }
#define LONG_DOUBLE_CODE 4
ffi_type gnu_long_double = REAL (long double, LONG_DOUBLE_CODE);
ffi_type ffi_type_complex_float = COMPLEX (float, FFI_TYPE_FLOAT);
ffi_type ffi_type_complex_double = COMPLEX (double, FFI_TYPE_DOUBLE);
ffi_type ffi_type_complex_longdouble = COMPLEX (long double, LONG_DOUBLE_CODE);
#endif

static volatile DWORD child;
static void (*crash_handler) (int);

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

static int
signal_for (DWORD code)
{
  switch (code)
    {
    case EXCEPTION_ILLEGAL_INSTRUCTION:
      return SIGILL;
    case EXCEPTION_BREAKPOINT:
      return SIGTRAP;
    case EXCEPTION_ACCESS_VIOLATION:
    case EXCEPTION_STACK_OVERFLOW:
      return SIGSEGV;
    default:
      return 0;
    }
}

/* Vectored, so that it runs even if the stack cannot be unwound.  */
static LONG WINAPI
crashed (EXCEPTION_POINTERS *exception)
{
  int number = signal_for (exception->ExceptionRecord->ExceptionCode);
  if (number)
    crash_handler (number);
  return EXCEPTION_CONTINUE_SEARCH;
}

void
catch_crashes_with (void (*handler) (int))
{
  if (!crash_handler)
    AddVectoredExceptionHandler (FALSE, crashed);
  crash_handler = handler;
}

void *
load_symbol (const char *library, const char *name)
{
  HMODULE module = LoadLibraryA (library);
  need (module != NULL, library);
  FARPROC symbol = GetProcAddress (module, name);
  need (symbol != NULL, name);
  return (void *)symbol;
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
  catch_crashes_with (end_with);
  HANDLE thread = CreateThread (NULL, STACK_BYTES, start_child, function,
                                STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  need (thread != NULL, "CreateThread");
  WaitForSingleObject (thread, INFINITE);
  DWORD status;
  need (GetExitCodeThread (thread, &status), "GetExitCodeThread");
  CloseHandle (thread);
  child = parent;
  return (int)status;
}

char *
map_guarded (size_t length)
{
  char *map = VirtualAlloc (NULL, length + 2 * PAGE_BYTES, MEM_RESERVE,
                            PAGE_NOACCESS);
  need (map
            && VirtualAlloc (map + PAGE_BYTES, length, MEM_COMMIT,
                             PAGE_READWRITE),
        "VirtualAlloc");
  return map + PAGE_BYTES;
}
#endif
