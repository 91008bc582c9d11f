/* Making a loaded library's functions resolve to others.  */

#ifndef FFIPLAN_RUN_REDIRECT_H
#define FFIPLAN_RUN_REDIRECT_H

#include "run/object.h"

struct redirection
{
  const char *name;
  void *original;             /* a function pointer, to be filled in */
  void (*replacement) (void); /* NULL to find the original only */
};

/* False while another thread is loading OBJECT.  */
bool is_relocated (const struct object *object);

/* Whatever the loader has bound or will bind to these functions of LIBRARY
   gets their replacements, but for LIBRARY's own calls.  SYMBOLS is lasting
   room for count_symbols (LIBRARY).  Does nothing if a function is missing. */
void redirect (const struct object *library, Elf64_Sym *symbols,
               const struct redirection *list, size_t count);

#endif
