/* The classes of the System V AMD64 ABI, section 3.2.3.  */

#ifndef FFIPLAN_SYSV64_CLASSIFY_H
#define FFIPLAN_SYSV64_CLASSIFY_H

#include "plan/layout.h"

enum word_class
{
  CLASS_NONE,
  CLASS_INTEGER,
  CLASS_SSE,
  CLASS_SSEUP,
  CLASS_X87,
  CLASS_X87UP,
  CLASS_MEMORY,
  CLASS_UNKNOWN /* the descriptor does not tell */
};

/* MEMORY and UNKNOWN stand in both words.  A complex long double is X87 in
   both.  */
FFIPLAN_HIDDEN struct classes ffiplan_classify_sysv64 (const ffi_type *type);

/* Fills in this ABI's part of a layout's summary, and STAND_INS unless that is
   NULL.  False if the layout cannot be passed.  */
FFIPLAN_HIDDEN bool
ffiplan_summarize_sysv64 (struct layout *layout,
                          const ffi_call_plan_member *members, size_t count,
                          ffi_type **stand_ins);

#endif
