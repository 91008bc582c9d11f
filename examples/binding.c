/* The patterns for a binding, with nothing to free in either.

     cc binding.c $(pkg-config --cflags --libs libffi-plan) -lm  */

#include <ffi_plan.h>
#include <math.h>
#include <stdio.h>

/* A function that is called often keeps its plan.  */
struct function
{
  void (*address) (void);
  ffi_call_plan *plan;
};

static int
call_ldexp (void)
{
  ffi_type *types[] = { &ffi_type_double, &ffi_type_sint };
  struct function scale
      = { FFI_FN (ldexp),
          ffi_call_plan_intern (FFI_DEFAULT_ABI, 2, &ffi_type_double, types) };
  if (!scale.plan)
    return -1;

  double fraction = 0.75;
  for (int exponent = 0; exponent < 3; exponent++)
    {
      double result;
      ffi_call_plan_invoke (scale.plan, scale.address, &result,
                            (void *[]){ &fraction, &exponent });
      printf ("ldexp (%g, %d) = %g\n", fraction, exponent, result);
    }
  return 0;
}

/* A variadic function's types change from call to call, so each looks its plan
   up.  */
static int
call_printf (const char *format, ffi_type *type, void *value)
{
  ffi_type *types[] = { &ffi_type_pointer, type };
  ffi_call_plan *plan = ffi_call_plan_intern_var (FFI_DEFAULT_ABI, 1, 2,
                                                  &ffi_type_sint, types);
  if (!plan)
    return -1;
  ffi_call_plan_invoke (plan, FFI_FN (printf), NULL,
                        (void *[]){ &format, value });
  return 0;
}

int
main (void)
{
  if (call_ldexp () != 0
      || call_printf ("an int: %d\n", &ffi_type_sint, &(int){ 42 }) != 0
      || call_printf ("a double: %g\n", &ffi_type_double, &(double){ 2.5 })
             != 0)
    {
      perror ("cannot make a plan");
      return 1;
    }
  return 0;
}
