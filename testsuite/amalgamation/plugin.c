/* A plug-in, to be built with ffi_plan.c.  */

#include "plugin.h"
#include "ffi_plan.h"

#define ARGUMENTS 11

static ffi_call_plan_closure *closures[PLUGIN_CLOSURES];

static ffi_call_plan *
adder_plan (void)
{
  ffi_type *types[] = { &ffi_type_sint };
  return ffi_call_plan_intern (FFI_DEFAULT_ABI, 1, &ffi_type_sint, types);
}

static int
is_native (void)
{
  return ffi_call_plan_get_kind (adder_plan ()) != FFI_CALL_PLAN_FALLBACK;
}

static const void *
interned_plan (void)
{
  return adder_plan ();
}

static void
add (ffi_cif *cif, void *rvalue, void **avalue, void *place)
{
  (void)cif;
  *(ffi_sarg *)rvalue
      = *(int *)avalue[0] + ((ffi_call_plan_closure **)place - closures);
}

static int
make_adders (adder *adders[PLUGIN_CLOSURES])
{
  for (int i = 0; i < PLUGIN_CLOSURES; i++)
    {
      void *code;
      closures[i] = ffi_call_plan_closure_alloc (adder_plan (), add,
                                                 &closures[i], &code);
      if (!closures[i])
        return 0;
      adders[i] = (adder *)code;
    }
  return 1;
}

static void
free_adders (void)
{
  for (int i = 0; i < PLUGIN_CLOSURES; i++)
    ffi_call_plan_closure_free (closures[i]);
}

static double
halve (double value)
{
  return value / 2;
}

/* The callee ignores the arguments that tell the signatures apart.  */
static int
call_many_ways (void)
{
  double value = 5;
  ffi_type *types[1 + ARGUMENTS] = { &ffi_type_double };
  void *avalue[1 + ARGUMENTS] = { &value };
  for (unsigned pattern = 0; pattern < 1U << ARGUMENTS; pattern++)
    {
      for (unsigned i = 0; i < ARGUMENTS; i++)
        {
          types[1 + i] = pattern >> i & 1 ? &ffi_type_sint : &ffi_type_float;
          avalue[1 + i] = &value;
        }
      ffi_call_plan *plan = ffi_call_plan_intern (
          FFI_DEFAULT_ABI, 1 + ARGUMENTS, &ffi_type_double, types);
      if (!plan)
        return 0;
      double kept = 0;
      double at_once = 0;
      ffi_call_plan_invoke (plan, FFI_FN (halve), &kept, avalue);
      ffi_call_plan_call (ffi_call_plan_get_cif (plan), FFI_FN (halve),
                          &at_once, avalue);
      if (kept != 2.5 || at_once != 2.5)
        return 0;
    }
  return 1;
}

#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__ ((visibility ("default")))
#endif
    const struct plugin plugin = { is_native, interned_plan, make_adders,
                                   free_adders, call_many_ways };
