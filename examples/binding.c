/* The pattern for a binding: keep one plan beside each cif.

     cc binding.c $(pkg-config --cflags --libs libffi-plan) -lm  */

#include <ffi_plan.h>
#include <math.h>
#include <stdio.h>

/* The plan points at the cif, so this must not move once it is bound.  */
struct function
{
  void (*address) (void);
  ffi_cif cif;
  ffi_call_plan *plan;
};

static int
function_bind (struct function *function, void (*address) (void),
               ffi_type *result, unsigned nargs, ffi_type **args)
{
  if (ffi_prep_cif (&function->cif, FFI_DEFAULT_ABI, nargs, result, args)
      != FFI_OK)
    return -1;
  function->address = address;
  function->plan = ffi_call_plan_alloc (&function->cif);
  return function->plan ? 0 : -1;
}

static void
function_call (const struct function *function, void *result, void **args)
{
  ffi_call_plan_invoke (function->plan, function->address, result, args);
}

static void
function_unbind (struct function *function)
{
  ffi_call_plan_free (function->plan);
}

int
main (void)
{
  ffi_type *types[] = { &ffi_type_double, &ffi_type_sint };
  struct function scale;
  if (function_bind (&scale, FFI_FN (ldexp), &ffi_type_double, 2, types) != 0)
    {
      fputs ("cannot bind ldexp\n", stderr);
      return 1;
    }

  double fraction = 0.75;
  for (int exponent = 0; exponent < 3; exponent++)
    {
      double result;
      function_call (&scale, &result, (void *[]){ &fraction, &exponent });
      printf ("ldexp (%g, %d) = %g\n", fraction, exponent, result);
    }
  function_unbind (&scale);
  return 0;
}
