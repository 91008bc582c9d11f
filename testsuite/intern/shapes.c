/* Descriptors of every shape: random, huge, deep, shared and circular.  */

#include "interned.h"
#include <stdarg.h>
#include <stdbool.h>

static ffi_type *
new_struct (size_t size, unsigned short alignment, size_t count)
{
  ffi_type *type = calloc (1, sizeof *type + (count + 1) * sizeof (void *));
  CHECK (type != NULL);
  *type = (ffi_type){ size, alignment, FFI_TYPE_STRUCT, (void *)(type + 1) };
  return type;
}

static bool
same_content (const ffi_type *a, const ffi_type *b)
{
  if (a->size != b->size || a->alignment != b->alignment || a->type != b->type)
    return false;
  if (a->type != FFI_TYPE_STRUCT)
    return true;
  size_t i = 0;
  for (; a->elements[i] && b->elements[i]; i++)
    if (!same_content (a->elements[i], b->elements[i]))
      return false;
  return !a->elements[i] && !b->elements[i];
}

static unsigned
below (unsigned limit)
{
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)(state >> 33) % limit;
}

static void fill_list (ffi_type **types, unsigned count, int depth);

/* So few kinds that many signatures differ in one place only.  */
static ffi_type *
random_type (int depth)
{
  static ffi_type packed = { 4, 1, FFI_TYPE_SINT32, NULL };
  if (depth == 0 || below (3))
    return below (8) ? INT : below (2) ? FLOAT : &packed;
  unsigned count = below (6) ? 1 + below (3) : 7 + below (28);
  ffi_type *type = new_struct (0, 0, count);
  fill_list (type->elements, count, depth - 1);
  return type;
}

static void
fill_list (ffi_type **types, unsigned count, int depth)
{
  for (unsigned i = 0; i < count; i++)
    types[i]
        = i && below (count > 3 ? 8 : 2) ? types[i - 1] : random_type (depth);
}

/* The same content, sharing nothing.  */
static ffi_type *
unshared (const ffi_type *type)
{
  size_t count = 0;
  while (type->elements && type->elements[count])
    count++;
  ffi_type *copy = new_struct (0, 0, count);
  for (size_t i = 0; i < count; i++)
    copy->elements[i] = unshared (type->elements[i]);
  if (!count)
    *copy = *type;
  return copy;
}

/* A key that stood for two contents would hand one of them the wrong types. */
static void
random_signatures_keep_their_content (void)
{
  for (int turn = 0; turn < 6000; turn++)
    {
      ffi_type *types[40];
      ffi_type *copies[40];
      unsigned nargs = below (4) ? below (4) : 12 + below (24);
      fill_list (types, 1 + nargs, nargs < 4 ? 3 : 1);
      ffi_call_plan *plan
          = ffi_call_plan_intern (FFI_DEFAULT_ABI, nargs, types[0], types + 1);
      CHECK (plan != NULL);

      const ffi_cif *cif = ffi_call_plan_get_cif (plan);
      CHECK_EQ (cif->nargs, nargs);
      for (unsigned i = 0; i <= nargs; i++)
        {
          CHECK (
              same_content (i ? cif->arg_types[i - 1] : cif->rtype, types[i]));
          copies[i] = unshared (types[i]);
        }
      CHECK (plan
             == ffi_call_plan_intern (FFI_DEFAULT_ABI, nargs, copies[0],
                                      copies + 1));
    }
}

static ffi_type *
array_of (ffi_type *element, size_t count)
{
  ffi_type *type = new_struct (0, 0, count);
  for (size_t i = 0; i < count; i++)
    type->elements[i] = element;
  return type;
}

static void
a_million_elements (void)
{
  ffi_type *type = array_of (U8, 1000000);
  ffi_call_plan *plan = INTERN (VOID, type);
  CHECK (plan && plan == INTERN (VOID, array_of (U8, 1000000)));
  type->elements[765432] = S8;
  CHECK (plan != INTERN (VOID, type));

  /* With no runs, there is no key.  */
  for (size_t i = 0; i < 1000000; i += 2)
    type->elements[i] = S8;
  plan = INTERN (VOID, type);
  CHECK (plan && plan == INTERN (VOID, type));
  CHECK (same_content (ffi_call_plan_get_cif (plan)->arg_types[0], type));
}

static ffi_type *
wrapped (ffi_type *type, size_t size, int depth)
{
  while (depth--)
    {
      ffi_type *outer = new_struct (size, 4, 1);
      outer->elements[0] = type;
      type = outer;
    }
  return type;
}

/* Large, or libffi itself would recurse.  */
static void
deep_nesting (void)
{
  enum
  {
    DEPTH = 200000
  };
  ffi_call_plan *plan = INTERN (VOID, wrapped (INT, 256, DEPTH));
  CHECK (plan && plan == INTERN (VOID, wrapped (INT, 256, DEPTH)));
  CHECK (plan != INTERN (VOID, wrapped (FLOAT, 256, DEPTH)));

  const ffi_type *type = ffi_call_plan_get_cif (plan)->arg_types[0];
  for (int i = 0; i < DEPTH; i++)
    type = type->elements[0];
  CHECK (type == INT);
}

RECORD (one_int, int value;);
RECORD (one_float, float value;);

static int
of_one_int (one_int held)
{
  return held.value;
}

static int
of_one_float (one_float held)
{
  return (int)held.value;
}

/* On both sides of the depth that a key can hold.  */
static void
one_shot_calls_see_to_the_bottom (void)
{
  for (int turn = 0; turn < 80; turn++)
    {
      ffi_arg result;
      int depth = 1 + turn / 2;
      ONE_SHOT (CIF (INT, wrapped (INT, 4, depth)), of_one_int, &result,
                ARGS (&(one_int){ turn }));
      CHECK_EQ (result, turn);
      ONE_SHOT (CIF (INT, wrapped (FLOAT, 4, depth)), of_one_float, &result,
                ARGS (&(one_float){ (float)turn + 1 }));
      CHECK_EQ (result, turn + 1);
    }
}

/* Each level holds both of the level below, so there are 2 ** LEVELS paths. */
static ffi_type *
lattice (ffi_type *leaf, int levels)
{
  ffi_type *pair[2] = { leaf, INT };
  while (levels--)
    {
      ffi_type *left = new_struct (256, 4, 2);
      ffi_type *right = new_struct (256, 4, 2);
      left->elements[0] = right->elements[1] = pair[0];
      left->elements[1] = right->elements[0] = pair[1];
      pair[0] = left;
      pair[1] = right;
    }
  return pair[0];
}

static void
shared_parts_are_walked_once (void)
{
  ffi_call_plan *plan = INTERN (VOID, lattice (FLOAT, 200));
  CHECK (plan && plan == INTERN (VOID, lattice (FLOAT, 200)));
  CHECK (plan != INTERN (VOID, lattice (U32, 200)));
}

static void
a_type_that_holds_itself_is_refused (void)
{
  /* Not yet laid out, for registers, and for memory.  */
  static const size_t sizes[] = { 0, 8, 256 };
  for (size_t i = 0; i < COUNT_OF (sizes); i++)
    {
      ffi_type *inner = new_struct (sizes[i], 4, 1);
      inner->elements[0] = wrapped (inner, sizes[i], 2);
      CHECK_REFUSED (INTERN (VOID, inner), EINVAL);
      CHECK_REFUSED (INTERN (inner, INT), EINVAL);
    }
}

static void
large_structs_may_list_nothing (void)
{
#ifdef __s390__
  skip ("this port of libffi reads the elements of every struct");
#endif
  ffi_type unlisted = { 256, 4, FFI_TYPE_STRUCT, NULL };
  ffi_call_plan *plan = INTERN (VOID, &unlisted);
  CHECK (plan && !ffi_call_plan_get_cif (plan)->arg_types[0]->elements);
  CHECK (plan != INTERN (VOID, new_struct (256, 4, 0)));
}

static int
add_the_rest (int count, ...)
{
  va_list list;
  va_start (list, count);
  int sum = 0;
  for (int i = 0; i < count; i++)
    sum += i % 2 ? (int)va_arg (list, double) : va_arg (list, int);
  va_end (list);
  return sum;
}

/* On both sides of each length that a key can hold.  */
static void
many_arguments (void)
{
  enum
  {
    MOST = 10000
  };
  static const int counts[] = { 12, 13, 14, 15, 16, 30, 1800, 1900, MOST };
  static ffi_type *types[1 + MOST] = { NULL };
  static void *avalue[1 + MOST];
  int one = 1;
  double two = 2;
  for (int i = 0; i <= MOST; i++)
    {
      types[i] = i && i % 2 == 0 ? DOUBLE : INT;
      avalue[i] = types[i] == INT ? (void *)&one : &two;
    }

  for (size_t turn = 0; turn < 2 * COUNT_OF (counts); turn++)
    {
      int count = counts[turn / 2];
      unsigned nargs = 1 + (unsigned)count;
      ffi_cif cif;
      ffi_arg result = 0;
      avalue[0] = &count;
      CHECK_EQ (ffi_prep_cif_var (&cif, FFI_DEFAULT_ABI, 1, nargs, INT, types),
                FFI_OK);
      ONE_SHOT (&cif, add_the_rest, &result, avalue);
      CHECK_EQ (result, count + count / 2);
      result = 0;
      CALL (ffi_call_plan_intern_var (FFI_DEFAULT_ABI, 1, nargs, INT, types),
            add_the_rest, &result, avalue);
      CHECK_EQ (result, count + count / 2);
    }
}

int
main (void)
{
  RUN (random_signatures_keep_their_content);
  RUN (a_million_elements);
  RUN (deep_nesting);
  RUN (one_shot_calls_see_to_the_bottom);
  RUN (shared_parts_are_walked_once);
  RUN (a_type_that_holds_itself_is_refused);
  RUN (large_structs_may_list_nothing);
  RUN (many_arguments);
  return check_status ();
}
