/* With -include of this file, clang for mingw-w64 stands in for MSVC: it reads
   the system's headers as itself, and then gives up GNU C.  */

#include <errno.h>
#include <intrin.h>
#include <limits.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#undef __clang__
#undef __GNUC__
#undef __MINGW32__
#undef __MINGW64__
#undef __SIZEOF_POINTER__
#undef __STDC_VERSION__
#undef __x86_64__
#undef __BYTE_ORDER__
#undef __ORDER_BIG_ENDIAN__
#undef __ORDER_LITTLE_ENDIAN__
#undef __declspec
#define _MSC_VER 1930
#define static_assert _Static_assert
#define __INTRIN_H /* keeps out clang's own for MSVC */

#pragma GCC poison __asm__ __typeof__ __int128 __extension__ _Atomic
