/* Types whose members lie at given offsets.  */

#ifndef FFIPLAN_LAYOUT_H
#define FFIPLAN_LAYOUT_H

#include "abi/summary.h"
#include "plan/plan.h"

/* No ABI that runs here reads the elements of a larger struct.  */
#ifdef FFIPLAN_AARCH64
#define LARGEST_IN_REGISTERS (16 * MOST_PIECES)
#else
#define LARGEST_IN_REGISTERS SYSV_LARGEST
#endif

/* Without a back end, libffi may look inside a struct as large as this.  */
#define STAND_INS (FFIPLAN_NATIVE ? 16 : 128)

/* To libffi this is a struct of preset size with stand-in elements.  Plans
   read SUMMARY instead, so nested unions cost no more than their members.  */
struct layout
{
  ffi_type type;
  ffi_type marker;
  struct summary summary;
  ffi_type *elements[STAND_INS + 1];
};

/* Fills in LAYOUT's summary and stand-ins, which start as zeros.  False if the
   default ABI cannot pass such a type.  */
FFIPLAN_HIDDEN bool ffiplan_summarize (struct layout *layout,
                                       const ffi_call_plan_member *members,
                                       size_t count);

/* The summary behind a struct type, or NULL for an ordinary one.  The mark is
   a scalar first element that points back at the list, so it survives a copy
   of the ffi_type and means the same to every copy of this library.  */
static inline const struct summary *
summary_of (const ffi_type *type)
{
  const ffi_type *first = type->elements ? type->elements[0] : NULL;
  if (!first || is_composite (first) || first->elements != type->elements)
    return NULL;
  const char *layout = (const char *)first - offsetof (struct layout, marker);
  return &((const struct layout *)layout)->summary;
}

#endif
