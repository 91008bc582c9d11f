/* What every file of the library uses.  */

#ifndef CDECL_COMMON_H
#define CDECL_COMMON_H

#include <ffi_plan_cdecl.h>
#include <limits.h>
#include <string.h>

/* library.c makes these static.  */
#ifndef INTERNAL
#define INTERNAL
#endif

#define COUNT_OF(array) (sizeof (array) / sizeof (array)[0])
#define PRINTF(format_, first)                                                \
  __attribute__ ((format (printf, format_, first)))

enum
{
  MAX_NESTING = 100,
  MAX_PARAMETERS = 127,
  MAX_ALIGNMENT = 32768,
  MAX_SCOPE_MIB = 128
};

#define MAX_SIZE ((size_t)PTRDIFF_MAX)

typedef const ffi_cdecl_type ctype;

static inline size_t
align_up (size_t size, size_t alignment)
{
  return (size + alignment - 1) & ~(alignment - 1);
}

static inline size_t
larger (size_t a, size_t b)
{
  return a > b ? a : b;
}

static inline size_t
smaller (size_t a, size_t b)
{
  return a < b ? a : b;
}

#endif
