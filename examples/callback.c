/* A closure gives qsort a comparator that carries data of its own.

     cc callback.c $(pkg-config --cflags --libs libffi-plan)  */

#include <ffi_plan.h>
#include <stdio.h>
#include <stdlib.h>

typedef int comparator (const void *, const void *);

/* Orders ints by their distance from *TARGET.  */
static void
compare (ffi_cif *cif, void *rvalue, void **avalue, void *target)
{
  (void)cif;
  int a = abs (**(int **)avalue[0] - *(int *)target);
  int b = abs (**(int **)avalue[1] - *(int *)target);
  *(ffi_sarg *)rvalue = (a > b) - (a < b);
}

int
main (void)
{
  ffi_type *types[] = { &ffi_type_pointer, &ffi_type_pointer };
  ffi_call_plan *plan
      = ffi_call_plan_intern (FFI_DEFAULT_ABI, 2, &ffi_type_sint, types);
  int target = 50;
  void *code = NULL;
  ffi_call_plan_closure *closure
      = plan ? ffi_call_plan_closure_alloc (plan, compare, &target, &code)
             : NULL;
  if (!closure)
    {
      perror ("cannot make the comparator");
      return 1;
    }

  int numbers[] = { 10, 95, 48, 70, 55 };
  qsort (numbers, 5, sizeof *numbers, (comparator *)code);
  for (int i = 0; i < 5; i++)
    printf (i < 4 ? "%d " : "%d\n", numbers[i]);

  ffi_call_plan_closure_free (closure);
  return 0;
}
