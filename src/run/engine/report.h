/* Counting calls and callbacks, and reporting them when the process ends.  */

#ifndef FFIPLAN_RUN_REPORT_H
#define FFIPLAN_RUN_REPORT_H

#include "plan/plan.h"

enum direction
{
  CALL,
  CALLBACK
};

extern FFIPLAN_HIDDEN bool is_reporting;

/* PLAN is NULL if libffi makes the call.  Leaves errno alone.  */
void count_use (enum direction direction, const ffi_cif *cif,
                const ffi_call_plan *plan, uintptr_t callee);
void count_unplanned_closure (void);

bool has_counts (void);
void reset_counts (void);

/* Text that is cut short when its room runs out.  */
struct text
{
  char *start;
  size_t size, length;
};

__attribute__ ((format (printf, 2, 3))) void append (struct text *text,
                                                     const char *format, ...);

/* Neither allocates nor locks, since _exit may be called from anywhere.  */
void append_report (struct text *text);

void append_signature (struct text *text, const ffi_cif *cif);
void append_function_name (struct text *text, uintptr_t address);

#endif
