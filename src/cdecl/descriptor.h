/* What the two files that describe types share.  */

#ifndef CDECL_DESCRIPTOR_H
#define CDECL_DESCRIPTOR_H

#include "type.h"

/* A record being described, and the outermost one for messages.  */
struct request
{
  ffi_cdecl_scope *scope;
  ctype *outer;
};

INTERNAL _Noreturn void refuse (const struct request *request,
                                const char *reason);

/* A layout that the scope owns.  */
INTERNAL ffi_type *compose (const struct request *request, size_t size,
                            size_t alignment,
                            const ffi_call_plan_member *members, size_t count);

/* quirks.c: WHOLE describes RECORD as a member.  Returns what describes it as
 * an argument or a result.  */
INTERNAL ffi_type *describe_value (const struct request *request,
                                   ctype *record, ffi_type *whole);

#endif
