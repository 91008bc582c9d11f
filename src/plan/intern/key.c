/* The sizes and alignments that keys take for granted.  */

#include "plan/intern/key.h"

/* clang-format off */
#define FOR_EACH_PLAIN_SCALAR(X)                                              \
  X (FFI_TYPE_VOID, char)       X (FFI_TYPE_POINTER, void *)                  \
  X (FFI_TYPE_FLOAT, float)     X (FFI_TYPE_DOUBLE, double)                   \
  X (FFI_TYPE_INT, int)         X (TYPE_LONGDOUBLE, long double)              \
  X (FFI_TYPE_UINT8, uint8_t)   X (FFI_TYPE_SINT8, int8_t)                    \
  X (FFI_TYPE_UINT16, uint16_t) X (FFI_TYPE_SINT16, int16_t)                  \
  X (FFI_TYPE_UINT32, uint32_t) X (FFI_TYPE_SINT32, int32_t)                  \
  X (FFI_TYPE_UINT64, uint64_t) X (FFI_TYPE_SINT64, int64_t)
/* clang-format on */

#define SIZE_OF_PLAIN(code, c_type) [code] = sizeof (c_type),
#define REST_OF_PLAIN(code, c_type)                                           \
  [code] = CODE_AND_ALIGNMENT (code, _Alignof(c_type)),

const struct plain_scalars ffiplan_plain_scalars
    = { { FOR_EACH_PLAIN_SCALAR (SIZE_OF_PLAIN) },
        { FOR_EACH_PLAIN_SCALAR (REST_OF_PLAIN) } };
