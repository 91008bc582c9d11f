/* One process uses libffi's plans and ours, and none reaches the wrong
   library.  */

#ifdef LIBFFI_FIRST
#include <ffi.h>
#endif
#include <ffi_plan.h>
#ifndef LIBFFI_FIRST
#include <ffi.h>
#endif

#include "check.h"
#include "plan-user.h"

#include <dlfcn.h>

static const struct plan_user our_user = THIS_PLAN_USER;
extern const struct plan_user libffi_user, third_party_user;

static const char *
file_holding (void *function)
{
#ifdef WHOLLY_STATIC
  (void)function;
  return "the program";
#else
  Dl_info found;
  CHECK (dladdr (function, &found));
  return found.dli_fname;
#endif
}

static const char *
provider (const struct plan_user *user)
{
  const char *file = file_holding (user->alloc);
  CHECK_STR (file_holding (user->invoke), file);
  CHECK_STR (file_holding (user->free), file);
  return file;
}

static long
scale (long number, int factor)
{
  return number * factor;
}

int
main (void)
{
  const struct plan_user *users[] = {
    &our_user,
    &libffi_user,
#ifndef WHOLLY_STATIC
    &third_party_user,
#endif
  };
  const char *ours = file_holding (ffi_call_plan_describe);
  const char *libffi = file_holding (ffi_prep_cif);
  CHECK_STR (provider (&our_user), ours);
#ifdef PLAIN_NAMES_ARE_OURS
  CHECK_STR (provider (&libffi_user), ours);
#else
  CHECK_STR (provider (&libffi_user), libffi);
  CHECK (libffi_user.alloc != our_user.alloc
         && libffi_user.invoke != our_user.invoke
         && libffi_user.free != our_user.free);
#endif
#ifndef WHOLLY_STATIC
  CHECK_STR (provider (&third_party_user), libffi);
#endif

  /* All the plans are alive at once, on one cif.  */
  ffi_cif cif;
  ffi_type *types[] = { &ffi_type_slong, &ffi_type_sint };
  ffi_call_plan *inline_plan = checked_plan (&cif, types[0], 2, types);
  CHECK_EQ (ffi_call_plan_get_kind (inline_plan) != FFI_CALL_PLAN_FALLBACK,
            NATIVE);
  ffi_call_plan *plans[COUNT_OF (users)];
  for (size_t i = 0; i < COUNT_OF (users); i++)
    CHECK (plans[i] = users[i]->alloc (&cif));

  long number = -21, result = 0;
  int factor = 2;
  void *avalue[] = { &number, &factor };
  for (size_t i = 0; i < COUNT_OF (users); i++)
    {
      factor++;
      users[i]->invoke (plans[i], FFI_FN (scale), &result, avalue);
      CHECK_EQ (result, number * factor);
      users[i]->free (plans[i]);
      factor++;
      ffi_call_plan_invoke (inline_plan, FFI_FN (scale), &result, avalue);
      CHECK_EQ (result, number * factor);
    }
  ffi_call_plan_free (inline_plan);
  return 0;
}
