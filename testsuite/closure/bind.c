/* Reserving, binding and binding again, with native and fallback plans.  */

#include "adders.h"

static void
subtract_user_data (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif;
  *(long *)rvalue = *(long *)avalue[0] - (long)(intptr_t)user_data;
}

static struct adder
reserve (void)
{
  void *code = NULL;
  ffi_call_plan_closure *closure = ffi_call_plan_closure_reserve (&code);
  CHECK (closure && code);
  return (struct adder){ closure, (long (*) (long))code };
}

#define BIND(closure, plan, fun, user_data)                                   \
  CHECK_EQ (ffi_call_plan_closure_bind (closure, plan, fun,                   \
                                        (void *)(intptr_t)(user_data)),       \
            0)
#define USER_DATA(closure)                                                    \
  ((intptr_t)ffi_call_plan_closure_get_user_data (closure))
#define CHECK_FAILS(call, error)                                              \
  (errno = 0, CHECK_EQ (call, -1), CHECK_EQ (errno, error))

static void
reserve_then_bind (void)
{
  ffi_call_plan *plan = adder_plan ();
  struct adder *adders = guarded (NULL, MANY * sizeof *adders);
  for (long i = 0; i < MANY; i++)
    {
      adders[i] = reserve ();
      CHECK_EQ (USER_DATA (adders[i].closure), 0);
    }
  for (long i = 0; i < MANY; i++)
    {
      BIND (adders[i].closure, plan, add_user_data, i);
      CHECK_EQ (USER_DATA (adders[i].closure), i);
    }
  check_adders (adders, MANY);
  free_adders (adders, MANY);
}

static void
unbound_closure_traps (void)
{
  struct adder fresh = reserve ();
  expect_trap (fresh.add);

  BIND (fresh.closure, adder_plan (), add_user_data, 5);
  ffi_call_plan_closure_free (fresh.closure);
  struct adder reused = reserve ();
  CHECK (reused.add == fresh.add);
  CHECK_EQ (USER_DATA (reused.closure), 0);
  expect_trap (reused.add);
}

RECORD (mixed, double a; long b;);

static void
sum_mixed (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  CHECK (cif == ffi_call_plan_get_cif (user_data));
  const mixed *pair = avalue[1];
  *(double *)rvalue = *(float *)avalue[0] + pair->a + (double)pair->b;
}

static void
bind_again (void)
{
  struct adder adder = new_adder (adder_plan (), 1);
  ffi_call_plan *other = PLAN (DOUBLE, FLOAT, STRUCT (DOUBLE, LONG));
  double (*sum) (float, mixed) = (double (*) (float, mixed))FFI_FN (adder.add);
  for (long i = 0; i < 4; i++)
    {
      BIND (adder.closure, other, sum_mixed, other);
      CHECK (sum (0.5F, (mixed){ 20, 300 }) == 320.5);

      for (int turn = 0; turn < 3; turn++)
        {
          use_fallback = !use_fallback;
          BIND (adder.closure, adder_plan (), add_user_data, i);
          CHECK_EQ (adder.add (7), 7 + i);
          BIND (adder.closure, adder_plan (), subtract_user_data, -i - 1);
          CHECK_EQ (adder.add (7), 8 + i);
          CHECK_EQ (USER_DATA (adder.closure), -i - 1);
        }
    }
}

/* The running call still returns a long.  */
static void
rebind_self (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif;
  const struct adder *self = user_data;
  BIND (self->closure, PLAN (DOUBLE, FLOAT, STRUCT (DOUBLE, LONG)), sum_mixed,
        NULL);
  BIND (self->closure, adder_plan (), add_user_data, 100);
  *(long *)rvalue = self->add (*(long *)avalue[0]) + *(long *)avalue[0];
}

static void
handler_binds_its_own_closure (void)
{
  struct adder adder = reserve ();
  BIND (adder.closure, adder_plan (), rebind_self, &adder);
  CHECK_EQ (adder.add (3), 106);
  CHECK_EQ (adder.add (3), 103);
}

static void
failure_changes_nothing (void)
{
  ffi_call_plan *plan = adder_plan ();
  struct adder adder = new_adder (plan, 5);
  errno = 0;
  CHECK (!ffi_call_plan_closure_reserve (NULL) && errno == EINVAL);
  CHECK (!ffi_call_plan_closure_get_user_data (NULL));

  __typeof__ (ffi_call_plan_closure_bind) *const binders[]
      = { ffi_call_plan_closure_bind, ffi_call_plan_closure_bind_var };
  for (size_t i = 0; i < COUNT_OF (binders); i++)
    {
      CHECK_FAILS (binders[i](NULL, plan, add_user_data, NULL), EINVAL);
      CHECK_FAILS (binders[i](adder.closure, NULL, add_user_data, NULL),
                   EINVAL);
      CHECK_FAILS (binders[i](adder.closure, plan, NULL, NULL), EINVAL);
    }
  if (falls_back (plan))
    CHECK_FAILS (ffi_call_plan_closure_bind_var (adder.closure, plan,
                                                 subtract_user_data, NULL),
                 ENOTSUP);
  CHECK_EQ (adder.add (7), 12);
  CHECK_EQ (USER_DATA (adder.closure), 5);
}

static void
abi_without_closures (void)
{
#if !defined __x86_64__ && !defined __aarch64__
  skip ("this port of libffi does not check a closure's ABI");
#endif
  struct adder adder = new_adder (adder_plan (), 5);
  ffi_cif cif = *ffi_call_plan_get_cif (adder_plan ());
  cif.abi = FFI_LAST_ABI;
  ffi_call_plan *plan = ffi_call_plan_alloc (&cif);
  CHECK_FAILS (ffi_call_plan_closure_bind (adder.closure, plan,
                                           subtract_user_data, NULL),
               ENOTSUP);
  CHECK_EQ (adder.add (7), 12);

  void *code = &code;
  errno = 0;
  CHECK (!ffi_call_plan_closure_alloc (plan, add_user_data, NULL, &code));
  CHECK (errno == ENOTSUP && !code);
}

static void
freed_closure_stays_free (void)
{
  ffi_call_plan *plan = adder_plan ();
  struct adder *adders = new_adders (plan, 3);
  struct adder never_bound = reserve ();
  for (int twice = 0; twice < 2; twice++)
    {
      free_adders (adders, 3);
      ffi_call_plan_closure_free (never_bound.closure);
    }
  CHECK_EQ (USER_DATA (adders[1].closure), 0);
  CHECK_FAILS (ffi_call_plan_closure_bind (adders[1].closure, plan,
                                           add_user_data, NULL),
               EINVAL);

  /* Two that shared a slot would add the same number.  */
  new_adders (plan, 20);
}

/* clang's -fsanitize=function reads them, to find the callee's type.  */
static void
bytes_before_each_function_are_mapped (void)
{
  skip_if_borrowed ();
  const long count = ONE_TABLE ? 4000 : MANY;
  for (long i = 0; i < count; i++)
    {
      const volatile char *code = (const volatile char *)reserve ().add;
      (void)code[-8];
      CHECK (memcmp ((const char *)code - 8, "\xfe\xca\x05\xc1", 4) != 0);
    }
}

int
main (void)
{
  RUN (bytes_before_each_function_are_mapped);
  RUN_EACH_KIND (reserve_then_bind);
  RUN_EACH_KIND (unbound_closure_traps);
  RUN_EACH_KIND (bind_again);
  RUN_EACH_KIND (handler_binds_its_own_closure);
  RUN_EACH_KIND (failure_changes_nothing);
  RUN_EACH_KIND (abi_without_closures);
  RUN_EACH_KIND (freed_closure_stays_free);
  return check_status ();
}
