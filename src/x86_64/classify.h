/* The classes of the System V AMD64 ABI, section 3.2.3.  */

#ifndef FFIPLAN_CLASSIFY_H
#define FFIPLAN_CLASSIFY_H

#include "backend.h"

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
struct classes ffiplan_classify (const ffi_type *type);

#endif
