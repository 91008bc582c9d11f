/* Draws signatures until each routine in the tables has been picked, and runs
   every signature that picks a new one.  A call must fill the registers and
   the stack as its move list says; then it must carry every byte into a
   closure, and the result back.  */

#include "check.h"
#include "closure/closure.h"
#include "routines.h"
#include <stdarg.h>

#define MOST_ARGS 24
#define LARGEST 640
#define MOST_DRAWS 20000000

#ifdef __x86_64__
#define GP_PARAMETERS long g0, long g1, long g2, long g3, long g4, long last
#define GP_VALUES g0, g1, g2, g3, g4, last
#else
#define GP_PARAMETERS                                                         \
  long g0, long g1, long g2, long g3, long g4, long g5, long g6, long last
#define GP_VALUES g0, g1, g2, g3, g4, g5, g6, last
#endif

/* The types to draw from.  Only the bytes FROM up to TO hold a value.  */

struct shape
{
  ffi_type *type;
  size_t from, to;
};
static struct shape shapes[200];
static size_t shape_count;

static void
add_whole (ffi_type *type)
{
  shapes[shape_count++] = (struct shape){ type, 0, type->size };
}

/* FIRST fills the first word; NULL leaves it as padding.  */
static void
add_struct (ffi_type *first, size_t offset, ffi_type *rest, size_t count)
{
  ffi_call_plan_member members[]
      = { { rest, offset, count }, { first, 0, 1 } };
  size_t size = offset + count * rest->size;
  ffi_type *type = ffi_call_plan_type_alloc (size, 1, members, first ? 2 : 1);
  CHECK (type);
  shapes[shape_count++] = (struct shape){ type, first ? 0 : offset, size };
}

/* The commonest come first; draw_signature favours them.  */
static void
make_shapes (void)
{
  static ffi_type *lanes[] = { &ffi_type_double, &ffi_type_double, NULL };
  static ffi_type vector = { 16, 16, TYPE_VECTOR, lanes };
  ffi_type *byte = &ffi_type_uint8;
  ffi_type *const scalars[] = { &ffi_type_pointer,
                                &ffi_type_sint32,
                                &ffi_type_uint32,
                                &ffi_type_double,
                                &ffi_type_float,
                                &ffi_type_sint16,
                                &ffi_type_uint16,
                                &ffi_type_sint8,
                                byte,
                                &vector };
  for (size_t i = 0; i < COUNT_OF (scalars); i++)
    add_whole (scalars[i]);
  static const size_t odd_sizes[] = { 3, 5, 6, 7, 24, 65, 100, LARGEST - 3 };
  for (size_t i = 0; i < COUNT_OF (odd_sizes); i++)
    add_struct (NULL, 0, byte, odd_sizes[i]);

  for (size_t size = 1; size <= 64; size++)
    add_struct (NULL, 0, byte, size);
  ffi_type *const firsts[] = { NULL, &ffi_type_double, &ffi_type_pointer };
  for (size_t i = 0; i < COUNT_OF (firsts); i++)
    {
      for (size_t size = 1; size <= 8; size++)
        add_struct (firsts[i], 8, byte, size);
      add_struct (firsts[i], 8, &ffi_type_float, 1);
      add_struct (firsts[i], 8, &ffi_type_double, 1);
    }
  for (size_t count = 2; count <= 4; count++)
    {
      add_struct (NULL, 0, &ffi_type_float, count);
      add_struct (NULL, 0, &ffi_type_double, count);
      add_struct (NULL, 0, &vector, count);
    }
  add_whole (&ffi_type_longdouble);
  add_whole (&ffi_type_complex_longdouble);
  shapes[shape_count++] = (struct shape){ &ffi_type_void, 0, 0 };
}

/* The signature under test.  */

static ffi_cif cif;
static ffi_call_plan *plan;
static ffi_type *types[MOST_ARGS];
static const struct shape *arg_shapes[MOST_ARGS], *result_shape;
static _Alignas(16) unsigned char values[MOST_ARGS + 1][LARGEST];
static unsigned char *const result_value = values[MOST_ARGS];

static size_t
below (size_t limit)
{
  return (size_t)lrand48 () % limit;
}

/* A few runs of arguments, each from its own range of shapes.  */
static void
draw_signature (void)
{
  const size_t ranges[][2]
      = { { 0, 1 }, { 0, 2 },  { 0, 3 },  { 0, 5 }, { 3, 2 },
          { 3, 1 }, { 0, 10 }, { 0, 18 }, { 5, 9 }, { 0, shape_count } };
  unsigned nargs = 0;
  for (size_t runs = below (4); runs > 0; runs--)
    {
      const size_t *range = ranges[below (COUNT_OF (ranges))];
      for (size_t length = 1 + below (8); length > 0; length--, nargs++)
        {
          arg_shapes[nargs] = &shapes[range[0] + below (range[1])];
          types[nargs] = arg_shapes[nargs]->type;
        }
    }
  result_shape = &shapes[below (2) ? below (shape_count) : below (10)];
  if (!below (8))
    result_shape = &shapes[shape_count - 1];

  /* ffi_prep_cif need not know the vector type.  */
  cif = (ffi_cif){ .abi = FFI_DEFAULT_ABI,
                   .nargs = nargs,
                   .arg_types = types,
                   .rtype = result_shape->type };
}

/* The top bits make every integer negative and every long double valid.  */
static void
fill_values (void)
{
  for (size_t i = 0; i <= MOST_ARGS; i++)
    for (size_t at = 0; at < LARGEST; at++)
      values[i][at] = (unsigned char)(0x80 + below (0x70));
}

/* What a move should leave in a word.  */
static uint64_t
extended (unsigned op, const unsigned char *bytes)
{
  bool is_signed = op == OP_SE32 || op == OP_SE16 || op == OP_SE8;
  uint64_t word = is_signed ? UINT64_MAX : 0;
  memcpy (&word, bytes, op_bytes (op));
  return word;
}

typedef char vector __attribute__ ((vector_size (16)));
__attribute__ ((used)) unsigned char vector_count;

void check_moves (vector, vector, vector, vector, vector, vector, vector,
                  vector, GP_PARAMETERS, ...);
#ifdef __x86_64__
void probe (void);
__asm__(".pushsection .text\n"
        "probe: endbr64\n"
        "mov %al, vector_count(%rip)\n"
        "jmp check_moves\n"
        ".popsection");
#else
#define probe FFI_FN (check_moves)
#endif

__attribute__ ((used)) void
check_moves (vector v0, vector v1, vector v2, vector v3, vector v4, vector v5,
             vector v6, vector v7, GP_PARAMETERS, ...)
{
  const vector fp[] = { v0, v1, v2, v3, v4, v5, v6, v7 };
  const long gp[] = { GP_VALUES };
  static long stack[MOST_ARGS * (LARGEST / 8 + 2)];
  va_list list;
  va_start (list, last);
  for (size_t i = 0; i < plan->stack_bytes / 8; i++)
    stack[i] = va_arg (list, long);
  va_end (list);

#ifdef __x86_64__
  CHECK_EQ (vector_count, plan->fp_moves);
#endif
  for (uint32_t i = 0; i < plan->move_count; i++)
    {
      const struct move *move = &plan->moves[i];
      if (move->op == OP_RESULT)
        continue;
      const unsigned char *value = values[move->arg];
      bool on_stack = move->reg == REG_STACK;
      const long *word = on_stack ? &stack[move->offset / 8]
                         : move->reg >= REG_FP
                             ? (long *)&fp[move->reg - REG_FP]
                             : &gp[move->reg];
      if (move->op == OP_STACK || move->op == OP_REF)
        CHECK (!memcmp (move->op == OP_REF ? (void *)*word : word, value,
                        types[move->arg]->size));
      else if (op_bank (move->op) == REG_FP)
        CHECK (!memcmp (word, value + move->offset, op_bytes (move->op)));
      else
        CHECK_EQ (*word,
                  extended (move->op, value + (on_stack ? 0 : move->offset)));
    }
}

static bool
same_value (const struct shape *shape, const unsigned char *a,
            const unsigned char *b)
{
  return !memcmp (a + shape->from, b + shape->from, shape->to - shape->from);
}

static void
check_arguments (ffi_cif *called, void *rvalue, void **avalue, void *calls)
{
  CHECK (called == &cif);
  for (unsigned i = 0; i < cif.nargs; i++)
    CHECK (same_value (arg_shapes[i], avalue[i], values[i]));
  memcpy (rvalue, result_value, result_shape->to);
  ++*(int *)calls;
}

static void
check_result (unsigned char *result)
{
  size_t size = result_shape->to;
  unsigned op = plan->result.first;
  if (op <= OP_ZE8 && !is_composite (cif.rtype) && size < 8)
    {
      uint64_t word = extended (op, result_value);
      CHECK (!memcmp (result, &word, sizeof word));
      size = sizeof word;
    }
  else if (op == OP_X87)
    for (size_t at = 0; at < size; at += 16)
      CHECK (!memcmp (result + at, result_value + at, 10));
  else
    CHECK (same_value (result_shape, result, result_value));

  for (size_t at = size; at < LARGEST; at++)
    CHECK_EQ (result[at], 0);
}

static void
run_signature (void *code, const int *calls)
{
  void *avalue[MOST_ARGS];
  _Alignas(16) unsigned char result[LARGEST];
  fill_values ();
  for (size_t i = 0; i < MOST_ARGS; i++)
    avalue[i] = values[i];

  /* The probe leaves nothing on the x87 stack to be popped.  */
  if (plan->result.first != OP_X87)
    ffi_call_plan_invoke (plan, probe, NULL, avalue);
  ffi_call_plan_invoke (plan, (void (*) (void))code, NULL, avalue);
  memset (result, 0, sizeof result);
  ffi_call_plan_invoke (plan, (void (*) (void))code, result, avalue);
  CHECK_EQ (*calls, 2);
  check_result (result);
}

/* What the tables say of each routine.  */

struct routine
{
  bool unused;
  unsigned row, length, pattern;
};
static struct routine call_routines[1 << 16], closure_routines[1 << 16];
static unsigned unused;

static void
list_routines (struct routine *routines,
               const struct family (*families)[FAMILY_LENGTHS], unsigned rows,
               const uint16_t *table, bool one_digit)
{
  for (unsigned row = 0; row < rows; row++)
    for (unsigned length = 0; length < FAMILY_LENGTHS; length++)
      {
        struct family family = families[row][length];
        unsigned patterns = family.radix ? 1 : 0;
        for (unsigned i = 0; i < (one_digit ? 1 : length); i++)
          patterns *= family.radix;
        for (unsigned pattern = 0; pattern < patterns; pattern++)
          {
            uint16_t number = table[family.first_pattern + pattern];
            if (number)
              routines[number]
                  = (struct routine){ true, row, length, pattern };
            unused += number != 0;
          }
      }
}

static const struct routine *
use (struct routine *routine)
{
  unused -= routine->unused;
  routine->unused = false;
  return routine;
}

static size_t
number_of (const void *address, const char *code)
{
  return (size_t)((const char *)address - code) >> ROUTINE_SHIFT;
}

/* Follows the plan's links as its routines will.  */
static void
use_call_routines (void)
{
  const struct move *move = plan->moves;
  size_t next = number_of ((const void *)plan->entry, ffiplan_call_code);
  while (next > NEXT_CALLEE)
    {
      const struct routine *routine = use (&call_routines[next]);
      if (routine->row == ROW_THUNK)
        return;
      if (routine->row == ROW_ENTRY || routine->row == ROW_STACK_ENTRY)
        next = plan->first;
      else
        {
          move += routine->length + (routine->row == ROW_AFTER_RESULT);
          next = move[-1].next;
        }
    }
}

static void
print_unused (const char *kind, const struct routine *routines)
{
  for (const struct routine *r = routines; r < routines + (1 << 16); r++)
    if (r->unused)
      printf ("never picked: %s row %u, length %u, pattern %u\n", kind, r->row,
              r->length, r->pattern);
}

int
main (void)
{
  make_shapes ();
  list_routines (call_routines, ffiplan_call_families, CALL_ROWS,
                 ffiplan_call_routines, false);
  list_routines (closure_routines, ffiplan_closure_families, CLOSURE_ROWS,
                 ffiplan_closure_routines, true);
  unsigned total = unused;
  CHECK (total > 1000);

  srand48 (1);
  long draws = 0;
  for (; unused && draws < MOST_DRAWS; draws++)
    {
      draw_signature ();
      plan = ffi_call_plan_alloc (&cif);
      CHECK (plan && !is_fallback (plan));
      int calls = 0;
      void *code;
      ffi_call_plan_closure *closure
          = ffi_call_plan_closure_alloc (plan, check_arguments, &calls, &code);
      CHECK (closure);

      /* A plan that the probe must skip does not count for its stages.  */
      unsigned before = unused;
      if (plan->result.first != OP_X87)
        use_call_routines ();
      else
        use (&call_routines[number_of ((const void *)plan->entry,
                                       ffiplan_call_code)]);
      use (
          &closure_routines[number_of (closure->entry, ffiplan_closure_code)]);
      if (unused < before)
        run_signature (code, &calls);
      ffi_call_plan_closure_free (closure);
      ffi_call_plan_free (plan);
    }

  printf ("%u of %u routines ran after %ld draws\n", total - unused, total,
          draws);
  print_unused ("call", call_routines);
  print_unused ("closure", closure_routines);
  CHECK_EQ (unused, 0);
  return 0;
}
