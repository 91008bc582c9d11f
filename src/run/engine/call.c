/* ffi_call: the one-shot call, but that what has no native plan goes to libffi
   untouched.  */

#include "plan/intern/guess.h"
#include "run/engine/libffi.h"
#include "run/engine/report.h"
#include <dlfcn.h>

/* Another release of this library may have made it, with another summary.  */
static bool
holds_layout (const ffi_type *type)
{
  if (type->type != FFI_TYPE_STRUCT || type->size > LARGEST_IN_REGISTERS
      || !type->elements)
    return false;
  if (summary_of (type))
    return true;
  for (ffi_type **element = type->elements; *element; element++)
    if (holds_layout (*element))
      return true;
  return false;
}

static bool
can_be_planned (const ffi_cif *cif)
{
  for (unsigned i = 0; i < cif->nargs; i++)
    if (holds_layout (cif->arg_types[i]))
      return false;
  return cif->abi == FFI_DEFAULT_ABI && !holds_layout (cif->rtype);
}

ffi_call_plan *
plan_for (ffi_cif *cif)
{
  ffi_call_plan *plan = known_scalar_plan (cif);
  if (LIKELY (plan))
    return plan;
  uint64_t words[LONG_KEY_WORDS];
  struct key key = spell_call (words, cif);
  if (!key.length)
    return NULL;
  plan = look_up (&ffiplan_called, key);
  if (!plan && !read_published (&ffiplan_called.is_full)
      && can_be_planned (cif))
    plan = ffiplan_known_plan (cif);
  return plan && !is_fallback (plan) ? plan : NULL;
}

/* These search from the library that calls them, which must stay libffi.  */
static void (*const loader_functions[]) (void)
    = { FFI_FN (dlopen), FFI_FN (dlmopen), FFI_FN (dlsym), FFI_FN (dlvsym) };
#define LOADER_FUNCTIONS (sizeof loader_functions / sizeof *loader_functions)

static inline bool
minds_its_caller (void (*fn) (void))
{
  for (size_t i = 0; i < LOADER_FUNCTIONS; i++)
    if (fn == loader_functions[i])
      return true;
  return false;
}

__attribute__ ((constructor)) static void
never_guess_for_the_loader (void)
{
  for (size_t i = 0; i < LOADER_FUNCTIONS; i++)
    never_guess_for (loader_functions[i]);
}

static inline ffi_call_plan *
plan_for_call (ffi_cif *cif, void (*fn) (void))
{
  return cif->abi == FFI_DEFAULT_ABI && !minds_its_caller (fn) ? plan_for (cif)
                                                               : NULL;
}

static void
call_by_look_up (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  ffi_call_plan *plan = plan_for_call (cif, fn);
  if (LIKELY (plan))
    invoke_and_guess (plan, fn, rvalue, avalue);
  else
    libffi.call (cif, fn, rvalue, avalue);
}

void
ffi_call (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  call_by_guess (cif, fn, rvalue, avalue);
}

void
call_and_count (ffi_cif *cif, void (*fn) (void), void *rvalue, void **avalue)
{
  count_use (CALL, cif, plan_for_call (cif, fn), (uintptr_t)fn);
  ffi_call (cif, fn, rvalue, avalue);
}
