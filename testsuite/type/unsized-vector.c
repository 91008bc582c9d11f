/* libffi 3.8 has its users leave a vector's size and alignment 0.  This stands
   in for its ffi_get_struct_offsets, which fills them in only for a member. */

#include "signature.h"

typedef float floats __attribute__ ((vector_size (16)));
typedef union
{
  floats all;
} holder;

#ifdef __ELF__
ffi_status
ffi_get_struct_offsets (ffi_abi abi, ffi_type *type, size_t *offsets)
{
  (void)abi, (void)offsets;
  if (type->type != FFI_TYPE_STRUCT)
    return FFI_BAD_TYPEDEF;
  ffi_type *vector = type->elements[0];
  for (ffi_type **lane = vector->elements; *lane; lane++)
    vector->size += (*lane)->size;
  vector->alignment = (unsigned short)vector->size;
  return FFI_OK;
}
#endif

static float
last_lane (holder held)
{
  return held.all[3];
}

int
main (void)
{
#ifndef __ELF__
  skip ("only ELF lets a program replace a library's function");
#endif
  if (!NATIVE)
    skip ("no back end, and this libffi has no vectors");

  ffi_type *vector = VECTOR (0, FLOAT, FLOAT, FLOAT, FLOAT);
  float result;
  CALL (PLAN (FLOAT, LAYOUT (holder, { vector, 0, 1 })), last_lane, &result,
        ARGS (&(holder){ { 1, 2, 3, 4 } }));
  CHECK (result == 4);
  return 0;
}
