/* The GNU extensions that the fallback uses, in Microsoft's C.  */

#ifndef FFIPLAN_MSVC_H
#define FFIPLAN_MSVC_H

#if defined _MSC_VER && !defined __clang__
#include <intrin.h>
#include <malloc.h>
#include <string.h>

/* Flexible arrays, narrow bit-fields, initializers that are not constant, and
   GCC's pragmas.  */
#pragma warning(disable : 4068 4200 4204 4214 4221)

#ifndef __attribute__
#define __attribute__(attributes)
#endif

/* Without /std:c11, these have other names.  */
#ifndef __STDC_VERSION__
#define _Static_assert static_assert
#define _Alignof __alignof
#define _Alignas(bytes) __declspec(align (bytes))
#endif

#define __builtin_alloca _alloca
#define __builtin_expect(value, likely) (value)
#define __builtin_memcpy memcpy
#define __builtin_unreachable() __assume (0)
#define __builtin_trap() __fastfail (7) /* FAST_FAIL_FATAL_APP_EXIT */
#endif

#endif
