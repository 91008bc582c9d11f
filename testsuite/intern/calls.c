/* The promises of ffi_call_plan_call.  A signature's first call makes its
   plan and later ones find it, so the cases call at least twice.  */

#include "interned.h"

#define TWICE for (int turn = 0; turn < 2; turn++)

RECORD (longs, int64_t a; int64_t b;);
RECORD (doubles, double a; double b;);
RECORD (large, int64_t word[12];);
RECORD (larger, int64_t word[40];);

static int64_t
of_longs (longs value)
{
  return value.a - value.b;
}

static int64_t
of_doubles (doubles value)
{
  return (int64_t)(value.a - value.b);
}

static int64_t
of_int (int value)
{
  return value;
}

static int64_t
of_double (double value)
{
  return (int64_t)value;
}

/* Runtimes keep the cif on the stack, and rebuild types in place.  */
static void
addresses_mean_nothing (void)
{
  ffi_type *elements[3] = { NULL };
  ffi_type type;
  ffi_type *args[] = { &type };
  ffi_cif cif;
  int64_t result;
  for (int turn = 0; turn < 12; turn++)
    {
      elements[0] = elements[1] = turn % 2 ? DOUBLE : S64;
      type = turn % 4 < 2 ? (ffi_type){ 0, 0, FFI_TYPE_STRUCT, elements }
             : turn % 2   ? ffi_type_double
                          : ffi_type_sint;
      CHECK_EQ (ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 1, S64, args), FFI_OK);
      if (turn % 4 == 0)
        ONE_SHOT (&cif, of_longs, &result, ARGS (&(longs){ 50, turn }));
      else if (turn % 4 == 1)
        ONE_SHOT (&cif, of_doubles, &result, ARGS (&(doubles){ 50, turn }));
      else if (turn % 4 == 2)
        ONE_SHOT (&cif, of_int, &result, ARGS (&(int){ 50 - turn }));
      else
        ONE_SHOT (&cif, of_double, &result, ARGS (&(double){ 50 - turn }));
      CHECK_EQ (result, 50 - turn);
    }
}

/* One function, whose result each signature reads in its own way.  */
static int32_t
minus_one (void)
{
  return -1;
}

static void
nor_does_the_functions_address (void)
{
  ffi_type *wrapped = STRUCT (INT);
  ffi_cif *cifs[]
      = { CIF (U8), CIF (U16), CIF (U8, wrapped), CIF (U16, wrapped) };
  for (int turn = 0; turn < 1000; turn++)
    {
      ffi_cif *cif = cifs[turn * turn / 7 % 4];
      ffi_arg result;
      ONE_SHOT (cif, minus_one, &result, ARGS (&turn));
      CHECK_EQ (result, cif->rtype == U8 ? 0xff : 0xffff);
    }
}

static large
swap_ends (large value)
{
  return (large){ { value.word[11], [11] = value.word[0] } };
}

static int64_t
last_of_larger (larger value)
{
  return value.word[39];
}

static int64_t
last_of_large (large value)
{
  return value.word[11];
}

/* Also with the first call's descriptors gone, and with no room for the
   result.  */
static void
large_structs_go_by_size (void)
{
  TWICE
  {
    ffi_type *type = PRESET (large, U8);
    ffi_cif *cif = CIF (type, type);
    large value = { { 1, [11] = 2 } };
    large result;
    void *avalue[] = { &value };
    ONE_SHOT (cif, swap_ends, &result, avalue);
    CHECK (result.word[0] == 2 && result.word[11] == 1);
    CHECK (avalue[0] == &value);
    ONE_SHOT (cif, swap_ends, NULL, avalue);

    int64_t last;
    ONE_SHOT (CIF (S64, type), last_of_large, &last, avalue);
    CHECK_EQ (last, 2);
    ONE_SHOT (CIF (S64, PRESET (larger, U8)), last_of_larger, &last,
              ARGS (&(larger){ { [39] = 5 } }));
    CHECK_EQ (last, 5);
    memset (cif, 0xa5, sizeof *cif);
    memset (type, 0xa5, sizeof *type);
  }
}

static int
real_of (either value)
{
  return (int)value.real;
}

/* As ctypes describes a union.  */
static void
fallbacks_use_the_callers_cif (void)
{
  TWICE
  {
    ffi_type *type = PRESET (either, INT, INT);
    ffi_cif *cif = CIF (INT, type);
    either padded[2] = { { .whole = 6 } };
    ffi_arg result;
    ONE_SHOT (cif, whole_of, &result, ARGS (padded));
    CHECK_EQ (result, 6);
    memset (cif, 0xa5, sizeof *cif);
    memset (type, 0xa5, sizeof *type);
  }
}

typedef union
{
  float real;
  float same;
} floats;

static int
of_floats (floats value)
{
  return (int)value.same;
}

static void
layouts_go_by_their_members (void)
{
  ffi_type *mixed = LAYOUT (either, { FLOAT, 0, 1 }, { INT, 0, 1 });
  ffi_type *real = LAYOUT (floats, { FLOAT, 0, 1 }, { FLOAT, 0, 1 });
  TWICE
  {
    ffi_arg result;
    ONE_SHOT (CIF (INT, mixed), real_of, &result, ARGS (&(either){ 3 }));
    CHECK_EQ (result, 3);
    ONE_SHOT (CIF (INT, real), of_floats, &result, ARGS (&(floats){ 4 }));
    CHECK_EQ (result, 4);
  }
}

#if defined __x86_64__ && !defined _WIN32
__attribute__ ((ms_abi)) static int64_t
of_int_elsewhere (int value)
{
  return value + 1;
}

static void
the_abi_counts (void)
{
  TWICE
  {
    int64_t result;
    ONE_SHOT (CIF (S64, INT), of_int, &result, ARGS (&(int){ 7 }));
    CHECK_EQ (result, 7);
    ONE_SHOT (prepared_cif (FFI_WIN64, TYPES (S64, INT)), of_int_elsewhere,
              &result, ARGS (&(int){ 8 }));
    CHECK_EQ (result, 9);
  }
}
#endif

static int
swap_errno (int value)
{
  int found = errno;
  errno = value;
  return found;
}

static void
errno_is_the_callees (void)
{
  ffi_cif *cif = CIF (INT, INT);
  TWICE
  {
    ffi_arg found;
    errno = EDOM;
    ONE_SHOT (cif, swap_errno, &found, ARGS (&(int){ ERANGE }));
    CHECK_EQ (errno, ERANGE);
    CHECK_EQ (found, EDOM);
  }
}

static void
the_cif_is_only_read (void)
{
  struct description
  {
    ffi_cif cif;
    ffi_type type;
    ffi_type *elements[3];
    ffi_type *args[1];
  };
  char *end;
  struct description *d = (void *)guarded_pages (sizeof *d, &end);
  *d = (struct description){ .type = { 0, 0, FFI_TYPE_STRUCT, d->elements },
                             .elements = { S64, S64 },
                             .args = { &d->type } };
  CHECK_EQ (ffi_prep_cif (&d->cif, FFI_DEFAULT_ABI, 1, S64, d->args), FFI_OK);
#ifdef _WIN32
  struct description before = *d;
#else
  CHECK (mprotect (d, (size_t)(end - (char *)d), PROT_READ) == 0);
#endif
  TWICE
  {
    int64_t result;
    ONE_SHOT (&d->cif, of_longs, &result, ARGS (&(longs){ 5, 2 }));
    CHECK_EQ (result, 3);
  }
#ifdef _WIN32
  CHECK (!memcmp (&before, d, sizeof before));
#endif
}

static void
many_signatures (void)
{
  TWICE
  {
    for (unsigned long number = 0; number < 20000; number++)
      call_numbered (number);
  }
}

int
main (void)
{
  RUN (addresses_mean_nothing);
  RUN (nor_does_the_functions_address);
  RUN (large_structs_go_by_size);
  RUN (fallbacks_use_the_callers_cif);
  RUN (layouts_go_by_their_members);
#if defined __x86_64__ && !defined _WIN32
  RUN (the_abi_counts);
#endif
  RUN (errno_is_the_callees);
  RUN (the_cif_is_only_read);
  RUN (many_signatures);
  return check_status ();
}
