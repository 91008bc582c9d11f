/* Goes through the whole interface, for memory checkers to watch.  */

#include "check.h"
#include "support/crossing.h"

static void
cross_and_describe (const struct crossing *crossing)
{
  expect_right (crossing);

  /* Exact sizes, so that one byte too many is noticed.  */
  size_t length = ffi_call_plan_describe (crossing->plan, NULL, 0);
  const size_t sizes[] = { 1, length / 2 + 1, length + 1 };
  for (size_t i = 0; i < COUNT_OF (sizes); i++)
    {
      char *text = malloc (sizes[i]);
      CHECK (text);
      EXPECT (ffi_call_plan_describe (crossing->plan, text, sizes[i])
              == length);
      EXPECT (strlen (text) == sizes[i] - 1);
      free (text);
    }
}

union number
{
  float real;
  int32_t integer;
};

static void
read_and_free_self (ffi_cif *cif, void *rvalue, void **avalue, void *self)
{
  (void)cif;
  *(ffi_sarg *)rvalue = ((union number *)avalue[0])->integer;
  ffi_call_plan_closure_free (*(ffi_call_plan_closure **)self);
}

static void
unions_and_many_closures (void)
{
  const ffi_call_plan_member members[]
      = { { &ffi_type_float, 0, 1 }, { &ffi_type_sint32, 0, 1 } };
  ffi_type *type = ffi_call_plan_type_alloc (4, 4, members, 2);
  if (!NATIVE && !type && errno == ENOTSUP)
    type = &ffi_type_sint32;
  CHECK (type);
  ffi_cif cif;
  ffi_call_plan *plan = checked_plan (&cif, &ffi_type_sint32, 1, &type);

  static ffi_call_plan_closure *closures[10000];
  static void *codes[COUNT_OF (closures)];
  for (size_t i = 0; i < COUNT_OF (closures); i++)
    {
      closures[i] = ffi_call_plan_closure_alloc (plan, read_and_free_self,
                                                 &closures[i], &codes[i]);
      CHECK (closures[i]);
    }
  for (int32_t i = 0; i < (int32_t)COUNT_OF (closures); i++)
    CHECK_EQ (((int32_t (*) (union number))codes[i]) (
                  (union number){ .integer = i }),
              i);
  ffi_call_plan_free (plan);
  if (type != &ffi_type_sint32)
    ffi_call_plan_type_free (type);
}

int
main (void)
{
  run_on_both_sets (for_each_crossing, cross_and_describe);
  RUN (unions_and_many_closures);
  return check_status ();
}
