/* ffi_call, ffi_prep_cif and ffi_prep_cif_var under the command.  */

#include "witness.h"
#include <stdarg.h>

static void
plans_a_call (void)
{
  for (int i = 0; i < 2; i++)
    {
      CHECK_EQ (call_binary (FFI_FN (subtract), 3, 10), -7);
      CHECK (was_planned ());
    }
}

static void (*volatile stored_in_data) (ffi_cif *, void (*) (void), void *,
                                        void **)
    = ffi_call;

static void
ffi_call_has_one_address (void)
{
  CHECK (stored_in_data == ffi_call);
  CHECK (dlsym (RTLD_DEFAULT, "ffi_call") == (void *)ffi_call);
}

static void
fail_with_errno (void)
{
  errno = errno == EDOM ? ERANGE : 0;
}

static void
leaves_errno_to_the_callee (void)
{
  ffi_cif cif;
  errno = EDOM;
  ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 0, &ffi_type_void, NULL);
  ffi_call (&cif, fail_with_errno, NULL, NULL);
  CHECK_EQ (errno, ERANGE);
}

static long
all_ones (void)
{
  return -1;
}

static void
writes_as_many_bytes_as_libffi (void)
{
  ffi_type *three[] = { &ffi_type_uint8, &ffi_type_uint8, &ffi_type_uint8, 0 };
  ffi_type bytes = { 0, 0, FFI_TYPE_STRUCT, three };
  const struct
  {
    ffi_type *type;
    uint64_t first_word;
  } cases[] = { { &ffi_type_void, 0x5555555555555555 },
                { &ffi_type_uint8, 0xff },
                { &ffi_type_sint16, UINT64_MAX },
                { &ffi_type_uint32, 0xffffffff },
                { &bytes, 0x5555555555ffffff } };
  for (size_t i = 0; i < COUNT_OF (cases); i++)
    {
      ffi_cif cif;
      uint64_t result[2];
      memset (result, 0x55, sizeof result);
      ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 0, cases[i].type, NULL);
      ffi_call (&cif, FFI_FN (all_ones), result, NULL);
      CHECK_EQ (result[0], cases[i].first_word);
      CHECK_EQ (result[1], 0x5555555555555555);
    }
}

static ffi_type *
random_type (ffi_type *room, ffi_type **elements)
{
  ffi_type *scalars[]
      = { &ffi_type_sint,       &ffi_type_double,       &ffi_type_float,
          &ffi_type_uint8,      &ffi_type_sint64,       &ffi_type_pointer,
          &ffi_type_longdouble, &ffi_type_complex_float };
  if (rand () % 4)
    return scalars[rand () % COUNT_OF (scalars)];
  int count = rand () % 4; /* libffi refuses an empty struct */
  for (int i = 0; i < count; i++)
    elements[i] = scalars[rand () % COUNT_OF (scalars)];
  elements[count] = NULL;
  *room = (ffi_type){ 0, 0, FFI_TYPE_STRUCT, elements };
  return room;
}

/* libffi's own answers come from a copy in another namespace.  That copy has
   its own ffi_type_float, which it tells by address.  */
static void
prepares_what_libffi_would (void)
{
  Dl_info info;
  CHECK (dladdr ((void *)ffi_raw_size, &info));
  void *copy = dlmopen (LM_ID_NEWLM, info.dli_fname, RTLD_NOW);
  CHECK (copy);
  __typeof__ (ffi_prep_cif) *prepare[]
      = { ffi_prep_cif, dlsym (copy, "ffi_prep_cif") };
  __typeof__ (ffi_prep_cif_var) *prepare_var[]
      = { ffi_prep_cif_var, dlsym (copy, "ffi_prep_cif_var") };
  CHECK (lies_in ((void *)prepare[0], "ffi-plan-engine.so"));
  CHECK (lies_in ((void *)prepare[1], "libffi.so"));
  ffi_type *floats[] = { &ffi_type_float, dlsym (copy, "ffi_type_float") };

  for (unsigned round = 0; round < 20000; round++)
    {
      ffi_cif cifs[2];
      ffi_status statuses[2];
      ffi_type structs[2][20] = { 0 }, *elements[20][4], *types[20];
      for (int side = 0; side < 2; side++)
        {
          srand (round / 2);
          unsigned count = rand () % (rand () % 4 ? 4 : 20);
          unsigned fixed = count && rand () % 2 ? 1 + rand () % count : 0;
          ffi_abi abi = rand () % 8 ? FFI_DEFAULT_ABI : (ffi_abi)(rand () % 6);
          for (unsigned i = 0; i <= count; i++)
            {
              types[i] = random_type (&structs[side][i], elements[i]);
              types[i] = types[i] == floats[0] ? floats[side] : types[i];
            }
          statuses[side] = fixed
                               ? prepare_var[side](&cifs[side], abi, fixed,
                                                   count, types[0], types + 1)
                               : prepare[side](&cifs[side], abi, count,
                                               types[0], types + 1);
          CHECK (statuses[side] != FFI_OK || cifs[side].rtype == types[0]);
          cifs[side].rtype = NULL;
        }
      CHECK_EQ (statuses[0], statuses[1]);
      CHECK (statuses[0] != FFI_OK || !memcmp (cifs, cifs + 1, sizeof *cifs));
      for (int i = 0; i < 20; i++)
        {
          CHECK_EQ (structs[0][i].size, structs[1][i].size);
          CHECK_EQ (structs[0][i].alignment, structs[1][i].alignment);
        }
    }
}

struct two_floats
{
  float a, b;
};

static float
subtract_floats (struct two_floats value)
{
  return value.a - value.b;
}

static float
subtract_ints (div_t value)
{
  return (float)(value.quot - value.rem);
}

static void
follows_descriptors_that_change_in_place (void)
{
  ffi_type *elements[3] = { 0 };
  ffi_type pair = { 8, 4, FFI_TYPE_STRUCT, elements }, *types[] = { &pair };
  for (int i = 0; i < 4; i++)
    {
      ffi_cif cif;
      float result;
      elements[0] = elements[1] = i % 2 ? &ffi_type_float : &ffi_type_sint;
      ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 1, &ffi_type_float, types);
      if (i % 2)
        ffi_call (&cif, FFI_FN (subtract_floats), &result,
                  (void *[]){ &(struct two_floats){ 5, 3 } });
      else
        ffi_call (&cif, FFI_FN (subtract_ints), &result,
                  (void *[]){ &(div_t){ .quot = 5, .rem = 3 } });
      CHECK (result == 2);
    }
}

static double
second_as_told (const char *kind, ...)
{
  va_list rest;
  va_start (rest, kind);
  double value = *kind == 'i'   ? va_arg (rest, int)
                 : *kind == 'd' ? va_arg (rest, double)
                 : *kind == 'I'
                     ? subtract_ints (va_arg (rest, div_t))
                     : subtract_floats (va_arg (rest, struct two_floats));
  va_end (rest);
  return value;
}

static void
one_function_has_many_signatures (void)
{
  ffi_type ints = { 8, 4, FFI_TYPE_STRUCT,
                    (ffi_type *[]){ &ffi_type_sint, &ffi_type_sint, NULL } };
  ffi_type floats
      = { 8, 4, FFI_TYPE_STRUCT,
          (ffi_type *[]){ &ffi_type_float, &ffi_type_float, NULL } };
  ffi_type *types[] = { &ffi_type_sint, &ffi_type_double, &ints, &floats };
  void *values[]
      = { &(int){ 2 }, &(double){ 2 }, &(div_t){ .quot = 5, .rem = 3 },
          &(struct two_floats){ 5, 3 } };
  for (int i = 0; i < 1000; i++)
    {
      int choice = rand () % 4;
      const char *kind = &"idIF"[choice];
      ffi_cif cif;
      double result;
      ffi_prep_cif_var (&cif, FFI_DEFAULT_ABI, 1, 2, &ffi_type_double,
                        (ffi_type *[]){ &ffi_type_pointer, types[choice] });
      ffi_call (&cif, FFI_FN (second_as_told), &result,
                (void *[]){ &kind, values[choice] });
      CHECK (result == 2);
    }
}

static void
check_left_to_libffi (ffi_abi abi, unsigned count, ffi_type **types,
                      void (*fn) (void))
{
  long values[] = { 3, 10 };
  void *arguments[count];
  for (unsigned i = 0; i < count; i++)
    arguments[i] = &values[i > 0];
  for (int i = 0; i < 2; i++)
    {
      ffi_cif cif;
      ffi_sarg result;
      CHECK_EQ (ffi_prep_cif (&cif, abi, count, &ffi_type_sint, types),
                FFI_OK);
      ffi_call (&cif, fn, &result, arguments);
      CHECK_EQ (result, -7);
      CHECK (lies_in (caller, "libffi.so"));
    }
}

static void
leaves_an_unknown_layout (void)
{
  check_left_to_libffi (FFI_DEFAULT_ABI, 2,
                        (ffi_type *[]){ &unknown_layout, &ffi_type_sint },
                        FFI_FN (subtract));
}

static void
leaves_a_huge_signature (void)
{
  static ffi_type *types[5000];
  for (size_t i = 0; i < COUNT_OF (types); i++)
    types[i] = i % 3 == 2 ? &ffi_type_double : &ffi_type_sint;
  check_left_to_libffi (FFI_DEFAULT_ABI, COUNT_OF (types), types,
                        FFI_FN (subtract));
}

#ifdef __x86_64__
__attribute__ ((ms_abi))
#endif
static int
subtract_for_windows (int a, int b)
{
  NOTE_CALLER ();
  return a - b;
}

static void
leaves_another_abi (void)
{
  check_left_to_libffi (FFI_WIN64, 2, two_ints, FFI_FN (subtract_for_windows));
}

static void
leaves_raw_and_go_calls (void)
{
  ffi_cif cif;
  ffi_sarg result;
  ffi_raw raw[] = { { .sint = 3 }, { .sint = 10 } };
  ffi_raw_call (binary_cif (&cif), FFI_FN (subtract), &result, raw);
  CHECK_EQ (result, -7);
  CHECK (lies_in (caller, "libffi.so"));
  ffi_call_go (&cif, FFI_FN (subtract), &result, (void *[]){ raw + 1, raw },
               NULL);
  CHECK_EQ (result, 7);
  CHECK (lies_in (caller, "libffi.so"));
}

int
main (void)
{
  RUN (plans_a_call);
  RUN (ffi_call_has_one_address);
  RUN (leaves_errno_to_the_callee);
  RUN (writes_as_many_bytes_as_libffi);
  RUN (prepares_what_libffi_would);
  RUN (follows_descriptors_that_change_in_place);
  RUN (one_function_has_many_signatures);
  RUN (leaves_an_unknown_layout);
  RUN (leaves_a_huge_signature);
  RUN (leaves_another_abi);
  RUN (leaves_raw_and_go_calls);
  return check_status ();
}
