/* Windows.  A copy of the trampolines is one more view of the module's file as
   an image, which brings its own zeros at the right distance.  */

#ifdef _WIN32

#include "os/os.h"
#include <string.h>

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

void *
ffiplan_map_pages (size_t bytes)
{
  return VirtualAlloc (NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void
ffiplan_unmap_pages (void *pages, size_t bytes)
{
  (void)bytes;
  VirtualFree (pages, 0, MEM_RELEASE);
}

static SRWLOCK pool_lock = SRWLOCK_INIT;
static SRWLOCK borrowing_lock = SRWLOCK_INIT;

bool
ffiplan_lock_pool (void)
{
  AcquireSRWLockExclusive (&pool_lock);
  return true;
}

void
ffiplan_unlock_pool (void)
{
  ReleaseSRWLockExclusive (&pool_lock);
}

/* Nothing forks here, but callers also rely on the exclusion.  */
void
ffiplan_hold_forks (void)
{
  AcquireSRWLockExclusive (&borrowing_lock);
}

void
ffiplan_allow_forks (void)
{
  ReleaseSRWLockExclusive (&borrowing_lock);
}

static void (*volatile unload_hooks[UNLOAD_HOOKS]) (void);

void
ffiplan_at_unload (enum unload_hook hook, void (*release) (void))
{
  unload_hooks[hook] = release;
}

/* MSVC has no destructors in C, so its copies release nothing.  */
#ifdef __MINGW32__

/* The module that holds this copy of the library.  */
static HMODULE
own_module (void)
{
  MEMORY_BASIC_INFORMATION region;
  VirtualQuery (&pool_lock, &region, sizeof region);
  return region.AllocationBase;
}

static bool
is_process_exiting (void)
{
  FARPROC is_shutting_down = GetProcAddress (GetModuleHandleW (L"ntdll.dll"),
                                             "RtlDllShutdownInProgress");
  return own_module () == GetModuleHandleW (NULL) || !is_shutting_down
         || (BOOLEAN)is_shutting_down ();
}

#if FFIPLAN_COPIES_TABLES

static HANDLE own_file = INVALID_HANDLE_VALUE;

/* Done at load, since an upgrade may rename the file and take its path.  */
__attribute__ ((constructor (101))) static void
open_own_file (void)
{
  static WCHAR path[32768];
  if (GetModuleFileNameW (own_module (), path, ARRAYSIZE (path)))
    own_file = CreateFileW (path, GENERIC_READ | GENERIC_EXECUTE,
                            FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                            OPEN_EXISTING, 0, NULL);
}

static size_t
trampolines_in_module (void)
{
  return (uintptr_t)ffiplan_trampolines - (uintptr_t)own_module ();
}

/* The file of a packed program does not hold its code.  */
static bool
holds_trampolines (const char *view, const char *copy)
{
  MEMORY_BASIC_INFORMATION region;
  return VirtualQuery (copy, &region, sizeof region)
         && region.AllocationBase == view
         && region.Protect == PAGE_EXECUTE_READ
         && region.RegionSize >= TABLE_CODE_BYTES
         && memcmp (copy, ffiplan_trampolines, TABLE_CODE_BYTES) == 0;
}

char *
ffiplan_copy_table (void)
{
  if (own_file == INVALID_HANDLE_VALUE)
    return NULL;
  HANDLE image = CreateFileMappingW (
      own_file, NULL, PAGE_EXECUTE_READ | SEC_IMAGE, 0, 0, NULL);
  if (!image)
    return NULL;
  char *view
      = MapViewOfFile (image, FILE_MAP_READ | FILE_MAP_EXECUTE, 0, 0, 0);
  CloseHandle (image);
  if (!view)
    return NULL;

  char *copy = view + trampolines_in_module ();
  if (holds_trampolines (view, copy))
    return copy;
  UnmapViewOfFile (view);
  return NULL;
}

void
ffiplan_unmap_table (char *copy)
{
  UnmapViewOfFile (copy - trampolines_in_module ());
}

#endif

/* The priority puts this after the plug-in's own destructors.  */
__attribute__ ((destructor (101))) static void
run_unload_hooks (void)
{
  if (is_process_exiting ())
    return;
  for (unsigned i = 0; i < UNLOAD_HOOKS; i++)
    if (unload_hooks[i])
      unload_hooks[i]();
#if FFIPLAN_COPIES_TABLES
  if (own_file != INVALID_HANDLE_VALUE)
    CloseHandle (own_file);
#endif
}

#endif
#endif
