/* Lists a signature's moves under any ABI, whichever processor runs.  */

#include "abi/abi.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct abi *
abi_named (const char *name)
{
#if FFIPLAN_NATIVE
  if (!strcmp (name, "sysv64"))
    return &ffiplan_sysv64;
  if (!strcmp (name, "win64") || !strcmp (name, "gnuw64"))
    return &ffiplan_win64;
  if (!strcmp (name, "aapcs64"))
    return &ffiplan_aapcs64;
  if (!strcmp (name, "apple-arm64"))
    return &ffiplan_apple_arm64;
#endif
  (void)name;
  return NULL;
}

size_t
ffiplan_describe_for (const char *name, ffi_cif *cif, unsigned fixed,
                      char *buf, size_t size)
{
  const struct abi *abi = abi_named (name);
  ffi_call_plan *plan = abi ? malloc (plan_bytes_for (abi, cif)) : NULL;
  if (!plan)
    {
      errno = abi ? ENOMEM : EINVAL;
      return SIZE_MAX;
    }
  struct lowering lowered;
  bool is_native = cif->nargs <= MOST_PLANNED_ARGUMENTS
                   && ffiplan_lower (abi, cif, fixed, plan, &lowered);
  size_t length = ffiplan_list_moves (is_native ? abi : NULL, plan, buf, size);
  free (plan);
  return length;
}
