/* The promises of ffi_call_plan_intern.  */

#include "interned.h"

RECORD (mixed, long whole; double part;);
RECORD (large, long word[12];);

static mixed
scale (mixed value, int by)
{
  return (mixed){ value.whole * by, value.part * by };
}

static void
check_scales (ffi_call_plan *plan)
{
  mixed result;
  CALL (plan, scale, &result, ARGS (&(mixed){ 2, 1.5 }, &(int){ 3 }));
  CHECK (result.whole == 6 && result.part == 4.5);
}

static void
equal_content_gives_one_plan (void)
{
  ffi_type copy = ffi_type_sint32;
  CHECK (INTERN (INT, PTR, INT) != NULL);
  CHECK (INTERN (INT, PTR, INT) == INTERN (&copy, PTR, &copy));

  /* Shared or not, laid out or not.  */
  ffi_type *shared = STRUCT (LONG, DOUBLE);
  ffi_call_plan *plan = INTERN (VOID, shared, shared);
  CHECK (plan != NULL);
  CHECK (plan == INTERN (VOID, shared, shared));
  CHECK (
      plan
      == INTERN (VOID, STRUCT (LONG, DOUBLE), PRESET (mixed, LONG, DOUBLE)));
  CHECK (INTERN (STRUCT (shared, shared))
         == INTERN (STRUCT (shared, STRUCT (LONG, DOUBLE))));
}

static void
other_content_gives_another (void)
{
  ffi_type *two[] = { PTR, INT };
  ffi_call_plan *plans[]
      = { INTERN (VOID),
          INTERN (INT),
          INTERN (VOID, INT),
          INTERN (VOID, U32),
          INTERN (VOID, VOID, INT),
          INTERN (VOID, INT, VOID),
          INTERN (VOID, ALIGNED (INT, 1)),
          INTERN (VOID, STRUCT (INT)),
          INTERN (VOID, STRUCT (FLOAT)),
          INTERN (VOID, STRUCT (STRUCT (INT))),
          INTERN (VOID, STRUCT (INT, INT)),
          INTERN (VOID, STRUCT (INT), INT),
          INTERN (VOID, STRUCT (INT, STRUCT (INT))),
          INTERN (VOID, STRUCT (STRUCT (INT), INT)),
          INTERN (VOID, STRUCT (INT, ALIGNED (INT, 1))),
          INTERN (VOID, STRUCT (INT), STRUCT (FLOAT), STRUCT (INT)),
          INTERN (VOID, STRUCT (INT), STRUCT (FLOAT), STRUCT (FLOAT)),
          INTERN (VOID, PRESET (large, U8)),
          INTERN (VOID, PRESET (large, S8)),
          INTERN (VOID, PRESET (large, NULL)),
          INTERN (VOID, PTR, INT),
          ffi_call_plan_intern_var (FFI_DEFAULT_ABI, 1, 2, VOID, two),
          ffi_call_plan_intern_var (FFI_DEFAULT_ABI, 2, 2, VOID, two),
#if defined __x86_64__ && !defined _WIN32
          ffi_call_plan_intern (FFI_WIN64, 2, VOID, two),
          ffi_call_plan_intern (FFI_GNUW64, 2, VOID, two),
#endif
        };
  for (size_t i = 0; i < COUNT_OF (plans); i++)
    for (size_t j = 0; j <= i; j++)
      CHECK (plans[i] && (plans[i] == plans[j]) == (i == j));
}

/* Across the lengths at which a key takes another word.  */
static void
every_position_counts (void)
{
  enum
  {
    MOST = 48
  };
  ffi_type *types[MOST];
  for (unsigned count = 1; count <= MOST; count++)
    for (unsigned odd = 0; odd < count; odd++)
      {
        for (unsigned i = 0; i < count; i++)
          types[i] = i == odd ? DOUBLE : PTR;
        ffi_cif *cif = ffi_call_plan_get_cif (
            ffi_call_plan_intern (FFI_DEFAULT_ABI, count, VOID, types));
        CHECK_EQ (cif->nargs, count);
        CHECK (!memcmp (cif->arg_types, types, count * sizeof (ffi_type *)));
      }
}

static void
descriptors_may_be_wiped (void)
{
  ffi_type scalars[] = { ffi_type_slong, ffi_type_double, ffi_type_sint };
  ffi_type *elements[] = { &scalars[0], &scalars[1], NULL };
  ffi_type type = { 0, 0, FFI_TYPE_STRUCT, elements };
  ffi_type *args[] = { &type, &scalars[2] };
  ffi_call_plan *plan = ffi_call_plan_intern (FFI_DEFAULT_ABI, 2, &type, args);
  memset (scalars, 0xa5, sizeof scalars);
  memset (elements, 0xa5, sizeof elements);
  memset (&type, 0xa5, sizeof type);
  memset (args, 0xa5, sizeof args);
  check_scales (plan);

  ffi_cif *cif = ffi_call_plan_get_cif (plan);
  CHECK_EQ (cif->rtype->size, sizeof (mixed));
  CHECK (cif->arg_types[0]->elements[1] == DOUBLE);
  CHECK (cif->arg_types[0]->elements[2] == NULL);
  CHECK (plan
         == ffi_call_plan_intern (cif->abi, 2, cif->rtype, cif->arg_types));

  mixed result;
  ffi_call (cif, FFI_FN (scale), &result,
            ARGS (&(mixed){ 2, 1.5 }, &(int){ 2 }));
  CHECK (result.whole == 4 && result.part == 3);
}

static void
layouts_may_be_freed (void)
{
  ffi_type *first = LAYOUT (either, { FLOAT, 0, 1 }, { INT, 0, 1 });
  ffi_type *second = LAYOUT (either, { FLOAT, 0, 1 }, { INT, 0, 1 });
  ffi_type *floats = LAYOUT (either, { FLOAT, 0, 1 }, { FLOAT, 0, 1 });
  ffi_call_plan *plan = INTERN (INT, first);
  ffi_call_plan *nested = INTERN (INT, STRUCT (first));
  CHECK (plan == INTERN (INT, second));
  CHECK (plan != INTERN (INT, floats));
  memset (first, 0xa5, sizeof *first);
  ffi_call_plan_type_free (first);

  ffi_arg result;
  CALL (plan, whole_of, &result, ARGS (&(either){ .whole = 42 }));
  CHECK_EQ (result, 42);
  CALL (nested, whole_of, &result, ARGS (&(either){ .whole = 43 }));
  CHECK_EQ (result, 43);
  CHECK (plan == INTERN (INT, ffi_call_plan_get_cif (plan)->arg_types[0]));
}

/* As ctypes describes a union.  */
static void
fallback_plans_own_their_types (void)
{
  ffi_type *type = PRESET (either, INT, INT);
  ffi_call_plan *plan = INTERN (INT, type);
#ifndef _WIN32
  CHECK (falls_back (plan));
#endif
  memset (type->elements, 0xa5, 3 * sizeof (ffi_type *));
  memset (type, 0xa5, sizeof *type);

  either padded[2] = { { .whole = 6 } };
  ffi_arg result;
  CALL (plan, whole_of, &result, ARGS (padded));
  CHECK_EQ (result, 6);
}

static void
structs_are_laid_out_every_time (void)
{
  for (int i = 0; i < 3; i++)
    {
      ffi_type *inner = STRUCT (LONG, DOUBLE);
      ffi_type *outer = STRUCT (inner, inner);
      ffi_type *result = STRUCT (U8, U16);
      CHECK (INTERN (result, outer) != NULL);
      CHECK_EQ (inner->size, sizeof (mixed));
      CHECK_EQ (inner->alignment, _Alignof(mixed));
      CHECK_EQ (outer->size, 2 * sizeof (mixed));
      CHECK (result->size == 4 && result->alignment == 2);
    }
}

static void
the_cif_is_what_libffi_makes (void)
{
  ffi_type *args[] = { PTR, INT, DOUBLE };
  ffi_cif *own = ffi_call_plan_get_cif (
      ffi_call_plan_intern_var (FFI_DEFAULT_ABI, 1, 3, INT, args));
  ffi_cif expected;
  memset (&expected, 0, sizeof expected);
  CHECK_EQ (
      ffi_prep_cif_var (&expected, FFI_DEFAULT_ABI, 1, 3, INT, own->arg_types),
      FFI_OK);
  CHECK (!memcmp ((char *)own, (char *)&expected, sizeof expected));
}

static void
variadic_calls (void)
{
  ffi_type *size = sizeof (size_t) == 8 ? U64 : U32;
  ffi_type *args[] = { PTR, size, PTR, INT, DOUBLE };
  char text[16];
  ffi_arg length;
  CALL (ffi_call_plan_intern_var (FFI_DEFAULT_ABI, 3, 5, INT, args), snprintf,
        &length,
        ARGS (&(char *){ text }, &(size_t){ sizeof text },
              &(const char *){ "%d %.1f" }, &(int){ -4 }, &(double){ 2.5 }));
  CHECK_STR (text, "-4 2.5");
}

static void
freeing_does_nothing (void)
{
  ffi_type *type = STRUCT (LONG, DOUBLE);
  ffi_call_plan *plan = INTERN (type, type, INT);
  ffi_call_plan_free (plan);
  ffi_call_plan_free (plan);
  CHECK (plan == INTERN (type, type, INT));
  CHECK (ffi_call_plan_size (plan) > 0);
  check_scales (plan);
}

static void
answer (ffi_cif *cif, void *rvalue, void **avalue, void *plan)
{
  CHECK (cif == ffi_call_plan_get_cif (plan));
  *(ffi_sarg *)rvalue = *(int *)avalue[0] + 1;
}

static void
closures_get_the_owned_cif (void)
{
  ffi_call_plan *plan = INTERN (INT, INT);
  CHECK_EQ (CLOSURE (int (int), plan, answer, plan) (41), 42);
}

static ffi_call_plan *
variadic_with (ffi_type *type)
{
  return ffi_call_plan_intern_var (FFI_DEFAULT_ABI, 1, 2, VOID,
                                   TYPES (PTR, type));
}

/* Twice, in case the first refusal left something behind.  */
static void
bad_signatures_are_refused (void)
{
  CHECK (INTERN (VOID) && INTERN (VOID, PTR, FLOAT) && variadic_with (INT));
  for (int i = 0; i < 2; i++)
    {
      ffi_type float_copy = ffi_type_float;
      ffi_type sizeless = { 0, 4, FFI_TYPE_SINT32, NULL };
      ffi_type no_list = { 0, 0, FFI_TYPE_STRUCT, NULL };
      CHECK_REFUSED (ffi_call_plan_intern (FFI_FIRST_ABI, 0, VOID, NULL),
                     EINVAL);
      CHECK_REFUSED (ffi_call_plan_intern (FFI_LAST_ABI, 0, VOID, NULL),
                     EINVAL);
      CHECK_REFUSED (INTERN (STRUCT (NULL)), EINVAL);
      CHECK_REFUSED (INTERN (VOID, &no_list), EINVAL);
      CHECK_REFUSED (INTERN (VOID, STRUCT (INT, STRUCT (NULL))), EINVAL);
      CHECK_REFUSED (INTERN (&sizeless), EINVAL);
      CHECK_REFUSED (variadic_with (&float_copy), EINVAL);
      CHECK_REFUSED (variadic_with (FLOAT), EINVAL);
      CHECK_REFUSED (variadic_with (S16), EINVAL);

      CHECK_REFUSED (ffi_call_plan_intern (FFI_DEFAULT_ABI, 0, NULL, NULL),
                     EINVAL);
      CHECK_REFUSED (ffi_call_plan_intern (FFI_DEFAULT_ABI, 1, VOID, NULL),
                     EINVAL);
      CHECK_REFUSED (
          ffi_call_plan_intern (FFI_DEFAULT_ABI, 2, VOID, TYPES (INT)),
          EINVAL);
      CHECK_REFUSED (
          ffi_call_plan_intern_var (FFI_DEFAULT_ABI, 2, 1, VOID, TYPES (INT)),
          EINVAL);
    }
}

int
main (void)
{
  RUN (equal_content_gives_one_plan);
  RUN (other_content_gives_another);
  RUN (every_position_counts);
  RUN (descriptors_may_be_wiped);
  RUN (layouts_may_be_freed);
  RUN (fallback_plans_own_their_types);
  RUN (structs_are_laid_out_every_time);
  RUN (the_cif_is_what_libffi_makes);
  RUN (variadic_calls);
  RUN (freeing_does_nothing);
  RUN (closures_get_the_owned_cif);
  RUN (bad_signatures_are_refused);
  return check_status ();
}
