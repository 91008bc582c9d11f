/* How far a binding's description of a struct can be trusted.  */

#ifndef FFIPLAN_DESCRIPTOR_H
#define FFIPLAN_DESCRIPTOR_H

#include "plan/layout.h"

/* Whether the elements, laid out in order, make exactly this struct.  Bindings
   preset the size, and then list overlapping or stand-in elements.  */
static inline bool
elements_fill (const ffi_type *type)
{
  if (!type->elements || !type->alignment)
    return false;
  size_t end = 0;
  for (ffi_type *const *member = type->elements; *member; member++)
    {
      if (!(*member)->alignment || (*member)->size > type->size)
        return false;
      end = round_up (end, (*member)->alignment) + (*member)->size;
    }
  return round_up (end, type->alignment) == type->size;
}

#endif
