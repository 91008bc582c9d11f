/* Where the loaded library's .text section lies.  */

#ifndef LIBRARY_TEXT_H
#define LIBRARY_TEXT_H

#include <stdbool.h>
#include <stdint.h>

extern uintptr_t library_text_start, library_text_end;

/* Sets the two above.  */
void locate_library_text (void);

static inline bool
in_library_text (uintptr_t address)
{
  return address >= library_text_start && address < library_text_end;
}

/* Fails the current crossing, naming the file and offset of PC.  */
void step_failed (uintptr_t pc, const char *fault);

/* Changes the protection of the pages that hold START up to END.  */
bool protect_range (uintptr_t start, uintptr_t end, int protection);

#endif
