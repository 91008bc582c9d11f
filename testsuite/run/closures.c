/* What programs do with libffi's closures, under the command.  */

#include "witness.h"
#include <malloc.h>

static void
plans_a_closure (void)
{
  binary *code;
  binary_closure (&code, 100);
  CHECK_EQ (code (3, 10), 93);
  CHECK (was_planned ());
}

static void
answer_with_cif (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)avalue;
  NOTE_CALLER ();
  *(ffi_sarg *)rvalue = cif == user_data;
}

static void
fields_are_read_and_written (void)
{
  binary *code;
  ffi_closure *closure = binary_closure (&code, 100);
  CHECK (closure->fun == handle_binary);
  CHECK_EQ ((intptr_t)closure->user_data, 100);
  closure->user_data = (void *)200;
  CHECK_EQ (code (3, 10), 193);
  closure->fun = answer_with_cif;
  closure->user_data = closure->cif;
  CHECK_EQ (code (3, 10), 1);
}

static void
its_cif_is_moved (void)
{
  void *code;
  ffi_cif first, second;
  ffi_closure *closure = ffi_closure_alloc (sizeof *closure, &code);
  ffi_prep_closure_loc (closure, binary_cif (&first), answer_with_cif, &second,
                        code);
  second = first;
  closure->cif = &second;
  memset (&first, 0x5a, sizeof first);
  CHECK_EQ (((binary *)code) (3, 10), 1);
  CHECK (was_planned ());
}

static void
an_oversized_one_keeps_its_tail (void)
{
  void *code;
  struct
  {
    ffi_closure closure;
    ffi_cif cif;
    char tail[5000];
  } *big = ffi_closure_alloc (sizeof *big, &code);
  memset (big->tail, 7, sizeof big->tail);
  ffi_prep_closure_loc (&big->closure, binary_cif (&big->cif), handle_binary,
                        NULL, code);
  CHECK_EQ (((binary *)code) (3, 10), -7);
  CHECK (was_planned ());
  for (size_t i = 0; i < sizeof big->tail; i++)
    CHECK_EQ (big->tail[i], 7);
}

static void
halve (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif, (void)user_data;
  NOTE_CALLER ();
  *(double *)rvalue = *(double *)avalue[0] / 2;
}

static void
is_prepared_again_and_again (void)
{
  binary *code;
  ffi_closure *closure = binary_closure (&code, 0);
  for (intptr_t i = 0; i < 2; i++)
    {
      ffi_cif cif;
      ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 1, &ffi_type_double,
                    (ffi_type *[]){ &ffi_type_double });
      ffi_prep_closure_loc (closure, &cif, halve, NULL, code);
      CHECK (((double (*) (double))FFI_FN (code)) (5) == 2.5);
      CHECK (was_planned ());

      ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 2, &ffi_type_sint,
                    (ffi_type *[]){ &unknown_layout, &ffi_type_sint });
      ffi_prep_closure_loc (closure, &cif, handle_binary, NULL, code);
      CHECK_EQ (code (3, 10), -7);
      CHECK (!was_planned ());

      for (intptr_t addend = 1; addend < 3; addend++)
        {
          ffi_prep_closure_loc (closure, binary_cif (&cif), handle_binary,
                                (void *)addend, code);
          CHECK_EQ (code (3, 10), addend - 7);
          CHECK (was_planned ());
        }
    }
}

static void
free_itself (ffi_cif *cif, void *rvalue, void **avalue, void *closure)
{
  (void)cif;
  ffi_closure_free (closure);
  *(long double *)rvalue = *(long double *)avalue[0] + 1;
}

static void
a_handler_frees_its_closure (void)
{
  mallopt (M_PERTURB, 0x5a);
  void *code;
  ffi_cif cif;
  ffi_closure *closure = ffi_closure_alloc (sizeof *closure, &code);
  ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 1, &ffi_type_longdouble,
                (ffi_type *[]){ &ffi_type_longdouble });
  ffi_prep_closure_loc (closure, &cif, free_itself, closure, code);
  CHECK (((long double (*) (long double))code) (2) == 3);
}

static void
many_live_at_once (void)
{
  static binary *codes[10000];
  for (size_t i = 0; i < COUNT_OF (codes); i++)
    binary_closure (&codes[i], (intptr_t)i);
  for (size_t i = 0; i < COUNT_OF (codes); i++)
    CHECK_EQ (codes[i](1, 0), i + 1);
  CHECK (was_planned ());
}

static void
freeing_keeps_nothing (void)
{
  size_t before = 0;
  for (int i = 0; i < 20000; i++)
    {
      binary *code;
      ffi_closure_free (binary_closure (&code, 0));
      before = i == 100 ? mallinfo2 ().uordblks : before;
    }
  CHECK_EQ (mallinfo2 ().uordblks, before);
}

#ifdef STATIC_TRAMPOLINES
static void
the_code_is_the_engines (void)
{
  binary *code;
  binary_closure (&code, 0);
  CHECK (lies_in ((void *)code, "ffi-plan-engine.so"));
}
#else
static ffi_closure *
executable_closure (binary **code)
{
  ffi_closure *closure = binary_closure (code, 100);
  if ((void *)*code != closure)
    skip ("this libffi's closures are not their own code");
  return closure;
}

static void
the_two_addresses_stay_one (void)
{
  binary *code;
  ffi_closure *closure = executable_closure (&code);
  CHECK_EQ (((binary *)(void *)closure) (3, 10), 93);
  CHECK (was_planned ());
  CHECK (((ffi_closure *)(void *)code)->fun == handle_binary);
  ffi_closure_free ((void *)code);
}

static void
handle_raw (ffi_cif *cif, void *rvalue, ffi_raw *raw, void *user_data)
{
  (void)cif, (void)user_data;
  NOTE_CALLER ();
  *(ffi_sarg *)rvalue = raw[0].sint * raw[1].sint;
}

static void
leaves_a_raw_closure (void)
{
  ffi_cif cif;
  binary *code;
  executable_closure (&code);
  ffi_raw_closure *raw = ffi_closure_alloc (sizeof *raw, (void **)&code);
  ffi_prep_closure_loc ((ffi_closure *)raw, binary_cif (&cif), handle_binary,
                        NULL, code);
  ffi_prep_raw_closure_loc (raw, &cif, handle_raw, NULL, code);
  CHECK_EQ (code (3, 10), 30);
  CHECK (!was_planned ());
}

static void
leaves_one_in_the_programs_memory (void)
{
  ffi_cif cif;
  ffi_closure *closure = mmap (NULL, sizeof *closure, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ffi_prep_closure_loc (closure, binary_cif (&cif), handle_binary, NULL,
                        closure);
  CHECK (mprotect (closure, sizeof *closure, PROT_READ | PROT_EXEC) == 0);
  CHECK_EQ (((binary *)(void *)closure) (3, 10), -7);
  CHECK (lies_in (caller, "libffi.so"));
}
#endif

int
main (void)
{
  RUN (plans_a_closure);
  RUN (fields_are_read_and_written);
  RUN (its_cif_is_moved);
  RUN (an_oversized_one_keeps_its_tail);
  RUN (is_prepared_again_and_again);
  RUN (a_handler_frees_its_closure);
  RUN (many_live_at_once);
  RUN (freeing_keeps_nothing);
#ifdef STATIC_TRAMPOLINES
  RUN (the_code_is_the_engines);
#else
  RUN (the_two_addresses_stay_one);
  RUN (leaves_a_raw_closure);
  RUN (leaves_one_in_the_programs_memory);
#endif
  return check_status ();
}
