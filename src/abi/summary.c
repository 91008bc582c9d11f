/* Classifies a layout once, for every ABI.  */

#include "abi/aapcs64-classify.h"
#include "abi/sysv64-classify.h"

#if FFIPLAN_NATIVE

/* The stand-ins are for libffi, and so for the default ABI.  */
bool
ffiplan_summarize (struct layout *layout, const ffi_call_plan_member *members,
                   size_t count)
{
#if defined FFIPLAN_AARCH64
  ffiplan_summarize_sysv64 (layout, members, count, NULL);
  return ffiplan_summarize_aapcs64 (layout, members, count, layout->elements);
#else
  ffiplan_summarize_aapcs64 (layout, members, count, NULL);
  bool is_known
      = ffiplan_summarize_sysv64 (layout, members, count, layout->elements);
#ifdef _WIN32
  is_known = true;
#endif
  return is_known;
#endif
}

#endif
