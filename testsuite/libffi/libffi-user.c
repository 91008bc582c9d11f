/* Code written for libffi's own plans, which knows nothing of ours.  */

#include <ffi.h>

#if defined FFI_VERSION_NUMBER && FFI_VERSION_NUMBER >= 30700
#include "plan-user.h"

#ifdef THIRD_PARTY
const struct plan_user third_party_user = THIS_PLAN_USER;
#else
const struct plan_user libffi_user = THIS_PLAN_USER;
#endif
#endif
