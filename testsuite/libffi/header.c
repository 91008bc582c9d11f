/* Must compile without a warning as C and as C++, and give right results when
   the inline invoke meets objects smaller than a register.  */

#include <ffi_plan.h>

typedef struct
{
  char first, second, third;
} three_bytes;

static float
halve (float number)
{
  return number / 2;
}

static three_bytes
spell (float number)
{
  three_bytes word = { 'a', 'b', 'c' };
  if (number > 0)
    word.third = 'z';
  return word;
}

static int
round_down (float number)
{
  return (int)number;
}

static float noted;

static void
note (float number)
{
  noted = number;
}

static ffi_call_plan *
plan_returning (ffi_cif *cif, ffi_type *result)
{
  static ffi_type *types[] = { &ffi_type_float };
  return ffi_prep_cif (cif, FFI_DEFAULT_ABI, 1, result, types) == FFI_OK
             ? ffi_call_plan_alloc (cif)
             : NULL;
}

int
main (void)
{
  ffi_type *bytes[]
      = { &ffi_type_schar, &ffi_type_schar, &ffi_type_schar, NULL };
  ffi_type word_type = { 0, 0, FFI_TYPE_STRUCT, bytes };
  ffi_type *results[]
      = { &ffi_type_float, &word_type, &ffi_type_sint, &ffi_type_void };
  ffi_cif cifs[4];
  ffi_call_plan *plans[4];
  for (int i = 0; i < 4; i++)
    if ((plans[i] = plan_returning (&cifs[i], results[i])) == NULL)
      return 1;

  float number = 5, half = 0;
  three_bytes word = { 0, 0, 0 };
  ffi_sarg whole = 0;
  char untouched = 'u';
  void *avalue[] = { &number };
  ffi_call_plan_invoke (plans[0], FFI_FN (halve), &half, avalue);
  ffi_call_plan_invoke (plans[0], FFI_FN (halve), NULL, avalue);
  ffi_call_plan_invoke (plans[1], FFI_FN (spell), &word, avalue);
  ffi_call_plan_invoke (plans[2], FFI_FN (round_down), &whole, avalue);
  ffi_call_plan_invoke (plans[3], FFI_FN (note), &untouched, avalue);
  for (int i = 0; i < 4; i++)
    ffi_call_plan_free (plans[i]);
  return !(half == 2.5f && word.first == 'a' && word.third == 'z' && whole == 5
           && noted == 5 && untouched == 'u');
}
