/* A binding that loads the library and looks up the plain names.  */

#include "check.h"

#include <dlfcn.h>

static void *library;

/* The header's macros leave a stringized name alone.  */
#define LOOK_UP(name) ((__typeof__ (&name))look_up (#name))

static void *
look_up (const char *name)
{
  Dl_info found;
  void *address = dlsym (library, name);
  CHECK (strncmp (name, "ffi_call_plan_", 14) == 0);
  CHECK (address && dladdr (address, &found));
  CHECK (strstr (found.dli_fname, "libffi-plan.so"));
  return address;
}

static void
negate (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif;
  (void)user_data;
  *(long *)rvalue = -*(long *)avalue[0];
}

int
main (int argc, char **argv)
{
  CHECK (argc == 2);
  library = dlopen (argv[1], RTLD_NOW);
  CHECK (library);

  ffi_cif cif;
  ffi_type *types[] = { &ffi_type_slong };
  CHECK (ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 1, types[0], types) == FFI_OK);
  ffi_call_plan *plan = LOOK_UP (ffi_call_plan_alloc) (&cif);
  CHECK (plan);
  CHECK_EQ (LOOK_UP (ffi_call_plan_get_kind) (plan) != FFI_CALL_PLAN_FALLBACK,
            NATIVE);
  CHECK (LOOK_UP (ffi_call_plan_size) (plan) > 0);
  CHECK (LOOK_UP (ffi_call_plan_describe) (plan, NULL, 0) > 0);

  void *code;
  ffi_call_plan_closure *closure
      = LOOK_UP (ffi_call_plan_closure_alloc) (plan, negate, NULL, &code);
  CHECK (closure);
  long argument = 42, result = 0;
  void *avalue[] = { &argument };
  LOOK_UP (ffi_call_plan_invoke) (plan, FFI_FN (code), &result, avalue);
  CHECK_EQ (result, -42);
  LOOK_UP (ffi_call_plan_closure_free) (closure);
  LOOK_UP (ffi_call_plan_free) (plan);

  const ffi_call_plan_member member = { &ffi_type_sint32, 0, 1 };
  ffi_type *type = LOOK_UP (ffi_call_plan_type_alloc) (4, 4, &member, 1);
  CHECK (type ? type->size == 4 : !NATIVE && errno == ENOTSUP);
  LOOK_UP (ffi_call_plan_type_free) (type);
  return 0;
}
