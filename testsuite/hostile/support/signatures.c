/* The signatures that the crossings have.  */

#include "crossing.h"

#include <complex.h>

/* Each NAME is a C type, and ffi_type_NAME describes it.  None has padding,
   so values compare as bytes.  */
typedef void *pointer;
typedef int8_t sint8;
typedef uint16_t uint16;
typedef int32_t sint32;
typedef int64_t sint64;
typedef long double longdouble;
typedef long double complex complex_longdouble;

#define AGGREGATE(name, keyword, members, ...)                                \
  typedef keyword members name;                                               \
  static ffi_type *name##_elements[] = { __VA_ARGS__, NULL };                 \
  static ffi_type ffi_type_##name                                             \
      = { sizeof (name), _Alignof(name), FFI_TYPE_STRUCT, name##_elements }

/* clang-format off */
AGGREGATE (vec2, struct, { double x[2]; }, &ffi_type_double, &ffi_type_double);
AGGREGATE (split, struct, { double x; int64_t y; },
           &ffi_type_double, &ffi_type_sint64);
AGGREGATE (odd, struct, { int8_t x[3]; },
           &ffi_type_sint8, &ffi_type_sint8, &ffi_type_sint8);
AGGREGATE (triple, struct, { int64_t x[3]; },
           &ffi_type_sint64, &ffi_type_sint64, &ffi_type_sint64);
AGGREGATE (large, struct, { int8_t x[LARGE_SIZE]; }, &ffi_type_sint8);
AGGREGATE (wide, struct __attribute__ ((aligned (64))), { int8_t x[64]; },
           &ffi_type_sint8);
/* Elements that overflow the size hide the layout and force the fallback.  */
AGGREGATE (opaque, union, { int32_t x; int32_t y; },
           &ffi_type_sint32, &ffi_type_sint32);

/* Argument lists, as X (index, type).  */
#define WORDS(X) X (0, pointer) X (1, pointer) X (2, pointer)
#define INTS(X) X (0, pointer) X (1, sint32) X (2, pointer)
#define NARROW(X) X (0, sint8) X (1, uint16) X (2, odd)
#define BANKS(X) X (0, sint32) X (1, double) X (2, sint64) X (3, float)
#define PAIRS(X) X (0, vec2) X (1, split)
#define SPILLS(X)                                                             \
  X (0, sint64) X (1, sint32) X (2, sint64) X (3, sint64) X (4, sint64)       \
  X (5, sint64) X (6, sint64) X (7, sint32) X (8, sint8) X (9, double)        \
  X (10, sint64)
#define X87(X) X (0, longdouble) X (1, sint32)
#define MEMORY(X) X (0, sint32) X (1, triple)
#define LARGE(X) X (0, sint32) X (1, large) X (2, double)
#define WIDE(X) X (0, triple) X (1, wide) X (2, sint32)
#define OPAQUE(X) X (0, opaque) X (1, double)

/* X (name, what it returns, result type, arguments, convention) */
#define SIGNATURES(X)                                                         \
  X (words, VALUE, sint64, WORDS, DEFAULT)                                    \
  X (words_void, NOTHING, void, WORDS, DEFAULT)                               \
  X (ints, VALUE, sint32, INTS, DEFAULT)                                      \
  X (narrow, VALUE, sint8, NARROW, DEFAULT)                                   \
  X (banks, VALUE, double, BANKS, DEFAULT)                                    \
  X (banks_void, NOTHING, void, BANKS, DEFAULT)                               \
  X (vec2_result, VALUE, vec2, PAIRS, DEFAULT)                                \
  X (split_result, VALUE, split, PAIRS, DEFAULT)                              \
  X (odd_result, VALUE, odd, INTS, DEFAULT)                                   \
  X (spills, VALUE, float, SPILLS, DEFAULT)                                   \
  X (spills_void, NOTHING, void, SPILLS, DEFAULT)                             \
  X (long_double, VALUE, longdouble, X87, DEFAULT)                            \
  COMPLEX_SIGNATURES (X)                                                      \
  X (memory_result, VALUE, triple, INTS, DEFAULT)                             \
  X (memory_both, VALUE, triple, MEMORY, DEFAULT)                             \
  X (large_struct, VALUE, large, LARGE, DEFAULT)                              \
  X (over_aligned, VALUE, wide, WIDE, DEFAULT)                                \
  X (unknown_layout, VALUE, sint32, OPAQUE, DEFAULT)                          \
  FOREIGN_SIGNATURES (X)
/* clang-format on */

#if HAS_COMPLEX_TYPES
#define COMPLEX_SIGNATURES(X)                                                 \
  X (complex_result, VALUE, complex_longdouble, BANKS, DEFAULT)
#else
#define COMPLEX_SIGNATURES(X)
#endif

#define DEFAULT_ABI FFI_DEFAULT_ABI
#define DEFAULT_ATTRIBUTE
#ifdef __x86_64__
#define FOREIGN_SIGNATURES(X) X (win64, VALUE, double, BANKS, WIN64)
#define WIN64_ABI FFI_WIN64
#define WIN64_ATTRIBUTE __attribute__ ((ms_abi))
#else
#define FOREIGN_SIGNATURES(X)
#endif

#define AFTER_FIRST(first, ...) __VA_ARGS__
#define EXPAND_AFTER_FIRST(...) AFTER_FIRST (__VA_ARGS__)
#define LIST(arguments, X) EXPAND_AFTER_FIRST (0 arguments (X))
#define PARAMETER(i, type) , type a##i
#define ADDRESS(i, type) , &a##i
#define LOAD(i, type) , *(type *)avalue[i]
#define DESCRIPTOR(i, type) , &ffi_type_##type

#define VALUE_ARRIVE(type, avalue)                                            \
  type result;                                                                \
  arrive (&result, avalue);                                                   \
  return result
#define NOTHING_ARRIVE(type, avalue) arrive (NULL, avalue)
#define VALUE_STORE(type) *(type *)rvalue =
#define NOTHING_STORE(type) (void)rvalue;

#define DEFINE(name, returns, type, arguments, convention)                    \
  static ffi_type *name##_types[] = { LIST (arguments, DESCRIPTOR) };         \
  static convention##_ATTRIBUTE type callee_##name (                          \
      LIST (arguments, PARAMETER))                                            \
  {                                                                           \
    void *avalue[] = { LIST (arguments, ADDRESS) };                           \
    returns##_ARRIVE (type, avalue);                                          \
  }                                                                           \
  DIRECT_CALLER static void call_##name (void (*code) (void), void *rvalue,   \
                                         void **avalue)                       \
  {                                                                           \
    __typeof__ (&callee_##name) typed = (__typeof__ (typed))code;             \
    returns##_STORE (type) typed (LIST (arguments, LOAD));                    \
    NO_TAIL_CALL ();                                                          \
  }
SIGNATURES (DEFINE)

struct signature
{
  const char *name;
  ffi_type *rtype;
  ffi_type **types;
  unsigned nargs;
  ffi_abi abi;
  void (*callee) (void); /* NULL: call a closure instead */
  void (*call_closure) (void (*code) (void), void *rvalue, void **avalue);
};

#define ROW(name, returns, type, arguments, convention)                       \
  { #name,                                                                    \
    &ffi_type_##type,                                                         \
    name##_types,                                                             \
    COUNT_OF (name##_types),                                                  \
    convention##_ABI,                                                         \
    FFI_FN (callee_##name),                                                   \
    call_##name },
static const struct signature compiled[] = { SIGNATURES (ROW) };

static const char *current_name;
static const struct crossing *current;

void
crossing_failed (const char *what)
{
  static const char *const routes[ROUTE_COUNT]
      = { "inline invoke", "exported invoke", "rvalue NULL", "closure" };
  printf ("failed: %s\n", what);
  fflush (stdout);
  if (current)
    {
      char moves[2000];
      printf ("in %s, by %s\n", current_name, routes[current->route]);
      fflush (stdout);
      ffi_call_plan_describe (current->plan, moves, sizeof moves);
      puts (moves);
      fflush (stdout);
    }
  _exit (1);
}

static void
on_crash (int number, siginfo_t *info, void *context)
{
  (void)info;
  (void)context;
  crossing_failed (strsignal (number));
}

static void
name_crashes (void)
{
  struct sigaction action
      = { .sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_RESETHAND };
  sigaction (SIGSEGV, &action, NULL);
  sigaction (SIGILL, &action, NULL);
  sigaction (SIGABRT, &action, NULL);
}

static void
test_route (const struct signature *signature, enum route route,
            void (*test) (const struct crossing *))
{
  ffi_cif cif;
  CHECK (ffi_prep_cif (&cif, signature->abi, signature->nargs,
                       signature->rtype, signature->types)
         == FFI_OK);
  ffi_call_plan *plan = ffi_call_plan_alloc (&cif);
  CHECK (plan);
  void *code;
  ffi_call_plan_closure *closure
      = ffi_call_plan_closure_alloc (plan, trip_handler, NULL, &code);
  CHECK (closure);

  struct crossing crossing = {
    .route = route,
    .cif = &cif,
    .plan = plan,
    .native = ffi_call_plan_get_kind (plan) != FFI_CALL_PLAN_FALLBACK,
    .target = route != ROUTE_CLOSURE && signature->callee ? signature->callee
                                                          : FFI_FN (code),
    .call_closure = signature->call_closure,
  };
  current_name = signature->name;
  current = &crossing;
  EXPECT (crossing.native == NATIVE || signature->abi != FFI_DEFAULT_ABI
          || signature->types == unknown_layout_types);
  /* libffi misplaces over-aligned values.  */
  if (crossing.native || signature->rtype != &ffi_type_wide)
    test (&crossing);
  current = NULL;
  ffi_call_plan_closure_free (closure);
  ffi_call_plan_free (plan);
}

static void
test_compiled (void (*test) (const struct crossing *), bool any_abi)
{
  name_crashes ();
  for (size_t i = 0; i < COUNT_OF (compiled); i++)
    if (any_abi || compiled[i].abi == FFI_DEFAULT_ABI)
      for (enum route route = 0; route < ROUTE_COUNT; route++)
        test_route (&compiled[i], route, test);
}

void
for_each_crossing (void (*test) (const struct crossing *))
{
  test_compiled (test, true);
}

void
for_each_unwindable_crossing (void (*test) (const struct crossing *))
{
  test_compiled (test, false);
}

/* Commonest first: a signature draws from a prefix of one of these, so that
   the fused routines for plain shapes come up often.  */
static ffi_type *const integers_first[] = {
  &ffi_type_pointer,
  &ffi_type_sint32,
  &ffi_type_uint32,
  &ffi_type_double,
  &ffi_type_float,
  &ffi_type_sint8,
  &ffi_type_uint8,
  &ffi_type_sint16,
  &ffi_type_uint16,
  &ffi_type_vec2,
  &ffi_type_split,
  &ffi_type_odd,
  &ffi_type_triple,
  &ffi_type_longdouble,
  &ffi_type_wide,
#if HAS_COMPLEX_TYPES
  &ffi_type_complex_float,
  &ffi_type_complex_double,
  &ffi_type_complex_longdouble,
#endif
};
static ffi_type *const floats_first[]
    = { &ffi_type_double, &ffi_type_float, &ffi_type_pointer };

enum
{
  MOST_ELEMENTS = 80
};

/* An array in a struct, or a pair whose words may differ in bank.  */
static ffi_type *
random_struct (unsigned *seed, ffi_type *type, ffi_type **elements)
{
  static ffi_type *const lanes[] = { &ffi_type_uint8, &ffi_type_uint8,
                                     &ffi_type_float, &ffi_type_double };
  ffi_type *lane = lanes[rand_r (seed) % COUNT_OF (lanes)];
  size_t most_bytes = rand_r (seed) % 3 ? 16 : MOST_ELEMENTS;
  size_t count = 1 + rand_r (seed) % (most_bytes / lane->size);
  for (size_t i = 0; i < count; i++)
    elements[i] = lane;
  if (count == 2 && lane->size == 8 && rand_r (seed) % 2)
    elements[0] = &ffi_type_sint64;
  elements[count] = NULL;
  *type = (ffi_type){ .type = FFI_TYPE_STRUCT, .elements = elements };
  return type;
}

void
for_each_generated_crossing (void (*test) (const struct crossing *))
{
  static const size_t prefixes[]
      = { 2, 2, 3, 5, 9, COUNT_OF (integers_first) };
  name_crashes ();
  unsigned seed = 1;
  for (int n = 0; n < 1500; n++)
    {
      bool floats = n % 4 == 0;
      ffi_type *const *palette = floats ? floats_first : integers_first;
      size_t prefix = floats ? 2 + (size_t)rand_r (&seed) % 2
                             : prefixes[rand_r (&seed) % COUNT_OF (prefixes)];
      ffi_type *types[MOST_ARGUMENTS];
      unsigned nargs = rand_r (&seed) % (n % 7 ? 9 : MOST_ARGUMENTS);
      for (unsigned i = 0; i < nargs; i++)
        types[i] = palette[rand_r (&seed) % prefix];
      size_t result = rand_r (&seed) % (n % 3 ? 4 : COUNT_OF (integers_first));

      char name[32];
      snprintf (name, sizeof name, "generated signature %d", n);
      struct signature signature = {
        .name = name,
        .abi = FFI_DEFAULT_ABI,
        .rtype = n % 5 ? integers_first[result] : &ffi_type_void,
        .types = types,
        .nargs = nargs,
      };

      ffi_type structs[2], *elements[2][MOST_ELEMENTS + 1];
      if (n % 3 == 1)
        signature.rtype = random_struct (&seed, &structs[0], elements[0]);
      if (nargs && n % 5 == 1)
        types[rand_r (&seed) % nargs]
            = random_struct (&seed, &structs[1], elements[1]);
      test_route (&signature, rand_r (&seed) % ROUTE_CLOSURE, test);
    }
}
