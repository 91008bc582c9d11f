/* Draws signatures until each routine in the tables has been picked, and runs
   every signature that picks a new one.  A call must fill the registers and
   the stack as its move list says, with its cif out of reach; then it must
   carry every byte into a closure, and the result back.  */

#include "abi/abi.h"
#include "check.h"
#include "closure/closure.h"

#define MOST_ARGS 32
#define LARGEST 640
#define MOST_DRAWS 5000000

static ffi_abi abi_code;
static const struct abi *abi;

/* The types to draw from.  Only the bytes FROM up to TO hold a value.  */

struct shape
{
  ffi_type *type;
  size_t from, to;
};
static struct shape shapes[300];
static size_t shape_count;

/* A shape that each op moves, and one that nothing does.  */
static const struct shape *op_shapes[OP_COUNT];
static const struct shape no_shape = { &ffi_type_void, 0, 0 };

static const struct shape *
add_whole (ffi_type *type)
{
  shapes[shape_count] = (struct shape){ type, 0, type->size };
  return &shapes[shape_count++];
}

/* FIRST fills the first word; NULL leaves it as padding.  */
static const struct shape *
add_struct (ffi_type *first, size_t offset, ffi_type *rest, size_t count,
            size_t alignment)
{
  ffi_call_plan_member members[]
      = { { rest, offset, count }, { first, 0, 1 } };
  size_t size = offset + count * rest->size;
  ffi_type *type
      = ffi_call_plan_type_alloc (size, alignment, members, first ? 2 : 1);
  CHECK (type && shape_count < COUNT_OF (shapes));
  shapes[shape_count] = (struct shape){ type, first ? 0 : offset, size };
  return &shapes[shape_count++];
}

static const struct shape *
add_bytes (size_t size)
{
  return add_struct (NULL, 0, &ffi_type_uint8, size, 1);
}

/* A closure reads a result by its alignment.  */
static void
add_at_each_grain (ffi_type *first, size_t offset, ffi_type *rest,
                   size_t count)
{
  for (unsigned short grain = 1; grain <= 8; grain *= 2)
    if ((offset + count * rest->size) % grain == 0)
      add_struct (first, offset, rest, count, grain);
}

/* The commonest come first; draw_any favours them.  */
static void
make_shapes (void)
{
  static ffi_type *lanes[] = { &ffi_type_double, &ffi_type_double, NULL };
  static ffi_type vector = { 16, 16, TYPE_VECTOR, lanes };
  ffi_type *byte = &ffi_type_uint8;
  op_shapes[OP_GP64] = add_whole (&ffi_type_pointer);
  op_shapes[OP_SE32] = add_whole (&ffi_type_sint32);
  op_shapes[OP_ZE32] = add_whole (&ffi_type_uint32);
  op_shapes[OP_SSE64] = add_whole (&ffi_type_double);
  op_shapes[OP_SSE32] = add_whole (&ffi_type_float);
  op_shapes[OP_SE16] = add_whole (&ffi_type_sint16);
  op_shapes[OP_ZE16] = add_whole (&ffi_type_uint16);
  op_shapes[OP_SE8] = add_whole (&ffi_type_sint8);
  op_shapes[OP_ZE8] = add_whole (byte);
  op_shapes[OP_SSE128] = add_whole (&vector);
  op_shapes[OP_ZE24] = add_bytes (3);
  op_shapes[OP_ZE40] = add_bytes (5);
  op_shapes[OP_ZE48] = add_bytes (6);
  op_shapes[OP_ZE56] = add_bytes (7);
  op_shapes[OP_REF] = add_bytes (24);
  add_struct (&ffi_type_double, 8, &ffi_type_pointer, 1, 8);
  add_struct (&ffi_type_pointer, 8, &ffi_type_double, 1, 8);
  add_struct (NULL, 1, &ffi_type_uint32, 1, 1); /* small, yet in memory */
  add_bytes (65);
  add_bytes (100);
  add_bytes (LARGEST - 3);

  for (size_t size = 1; size <= 64; size++)
    if (size <= 8)
      add_at_each_grain (NULL, 0, byte, size);
    else
      add_bytes (size);
  ffi_type *const firsts[] = { NULL, &ffi_type_double, &ffi_type_pointer };
  for (size_t i = 0; i < COUNT_OF (firsts); i++)
    {
      for (size_t size = 1; size <= 8; size++)
        add_at_each_grain (firsts[i], 8, byte, size);
      add_at_each_grain (firsts[i], 8, &ffi_type_float, 1);
      add_at_each_grain (firsts[i], 8, &ffi_type_double, 1);
    }
  for (size_t count = 2; count <= 4; count++)
    {
      add_struct (NULL, 0, &ffi_type_float, count, 4);
      add_struct (NULL, 0, &ffi_type_double, count, 8);
      add_struct (NULL, 0, &vector, count, 16);
    }
  add_whole (&ffi_type_longdouble);
  add_whole (&ffi_type_complex_longdouble);
}

/* What the table says of each routine, by its number.  */

struct routine
{
  bool unused;
  unsigned row, length, pattern;
};
static struct routine routines[1 << 16];
static unsigned unused;
static uint16_t wanted[1 << 16];
static size_t wanted_count;

/* The signature under test.  */

static ffi_cif cif;
static ffi_call_plan *plan;
static ffi_type *types[MOST_ARGS];
static const struct shape *arg_shapes[MOST_ARGS], *result_shape;
static unsigned nargs;
static _Alignas(16) unsigned char values[MOST_ARGS + 1][LARGEST];
static unsigned char *const result_value = values[MOST_ARGS];

static size_t
below (size_t limit)
{
  return (size_t)lrand48 () % limit;
}

static void
add_argument (const struct shape *shape)
{
  arg_shapes[nargs] = shape;
  types[nargs++] = shape->type;
}

static void
draw_result (void)
{
  result_shape
      = below (8) ? &shapes[below (below (2) ? shape_count : 10)] : &no_shape;
}

/* A few runs of arguments, each from its own range of shapes.  */
static void
draw_any (void)
{
  const size_t ranges[][2]
      = { { 0, 1 },  { 0, 3 },  { 0, 5 },  { 3, 2 },          { 0, 10 },
          { 0, 21 }, { 14, 1 }, { 15, 2 }, { 0, shape_count } };
  for (size_t runs = below (4); runs > 0; runs--)
    {
      const size_t *range = ranges[below (COUNT_OF (ranges))];
      for (size_t length = 1 + below (8); length > 0; length--)
        add_argument (&shapes[range[0] + below (range[1])]);
    }
  draw_result ();
}

static const struct shape *
shape_of_digit (unsigned digit, enum alphabet alphabet, enum bank bank)
{
  for (unsigned op = 0; op < OP_COUNT; op++)
    if (op_digit (op, alphabet) == digit
        && (alphabet == ALPHABET_MIXED || op_bank (op) == bank))
      return op_shapes[op];
  return op_shapes[OP_GP64];
}

static void
add_random_ops (size_t count, enum bank bank)
{
  while (count--)
    add_argument (shape_of_digit (below (bank == BANK_FP ? 3 : 12),
                                  ALPHABET_BANK, bank));
}

/* The routine's own pattern, among arguments that may lead selection to it. */
static void
draw_toward (const struct routine *routine)
{
  unsigned row = routine->row;
  bool to_stack = row == ROW_STACK || row == ROW_PUSH_FRAME;
  bool to_vectors = row >= ROW_FP && row < ROW_FP + BANK_REGISTERS;
  enum bank bank = to_vectors ? BANK_FP : BANK_GP;

  /* No thunk takes a void argument.  */
  if (below (2))
    add_argument (&no_shape);
  for (unsigned i = 0;
       to_stack && i < BANK_REGISTERS && *abi->argument_registers[0][i]; i++)
    add_argument (op_shapes[OP_GP64]);
  if (row < ROW_AFTER_RESULT)
    add_random_ops (row - (to_vectors ? ROW_FP : ROW_GP), bank);

  unsigned radix = abi->routines->families[row][routine->length].radix;
  for (unsigned i = 0, digits = routine->pattern; i < routine->length;
       i++, digits /= radix)
    add_argument (shape_of_digit (
        digits % radix, row_alphabet (row, abi->is_positional), bank));
  add_random_ops (below (2), bank);

  draw_result ();
  if (row == ROW_AFTER_RESULT || row == ROW_RESULT_THUNK)
    result_shape = op_shapes[OP_REF];
}

static bool
has_op_patterns (unsigned row)
{
  return row <= ROW_AFTER_RESULT || row == ROW_BOTH_BANKS || row == ROW_STACK
         || (row >= ROW_THUNK && row <= ROW_HOME_THUNK)
         || row == ROW_PUSH_FRAME;
}

static void
draw_signature (void)
{
  /* Those used since they were listed make way for the last.  */
  size_t pick = below (wanted_count);
  while (!routines[wanted[pick]].unused)
    {
      wanted[pick] = wanted[--wanted_count];
      pick = below (wanted_count);
    }
  uint16_t aim = wanted[pick];
  nargs = 0;
  if (has_op_patterns (routines[aim].row))
    draw_toward (&routines[aim]);
  else
    draw_any ();

  /* ffi_prep_cif need not know the vector type.  */
  cif = (ffi_cif){ .abi = abi_code,
                   .nargs = nargs,
                   .arg_types = types,
                   .rtype = result_shape->type };
}

/* The top bits make every integer negative and every long double valid.  */
static void
fill_values (void)
{
  static unsigned char noise[2 * LARGEST];
  for (size_t at = 0; !noise[sizeof noise - 1]; at++)
    noise[at] = (unsigned char)(0x80 + below (0x70));
  for (size_t i = 0; i < nargs; i++)
    memcpy (values[i], noise + below (LARGEST), arg_shapes[i]->to);
  memcpy (result_value, noise + below (LARGEST), result_shape->to);
}

/* What a move should leave in a word.  */
static uint64_t
extended (unsigned op, const unsigned char *bytes)
{
  uint64_t word = op_facts (op)->is_signed ? UINT64_MAX : 0;
  memcpy (&word, bytes, op_bytes (op));
  return word;
}

/* The probe is a callee that notes its registers, for check_moves.  */
__attribute__ ((used)) static struct
{
  _Alignas(16) unsigned char vectors[BANK_REGISTERS][16];
  uint64_t general[BANK_REGISTERS + 1];
} seen __asm__("seen");

void probe (void);
#ifdef __x86_64__
static const char *const seen_names[]
    = { "rdi", "rsi", "rdx", "rcx", "r8", "r9", "rax" };
__asm__(".pushsection .text\n"
        "probe: endbr64\n"
        "lea seen(%rip), %r10\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "movaps %xmm\\n, 16 * \\n(%r10)\n"
        ".endr\n"
        ".irp r, rdi, rsi, rdx, rcx, r8, r9, rax\n"
        "mov %\\r, 128(%r10)\n"
        "add $8, %r10\n"
        ".endr\n"
        "lea 8(%rsp), %rdi\n"
        "jmp check_moves\n"
        ".popsection");
#else
static const char *const seen_names[]
    = { "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8" };
__asm__(".pushsection .text\n"
        "probe: hint 34\n"
        "adrp x9, seen\n"
        "add x9, x9, :lo12:seen\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "str q\\n, [x9, 16 * \\n]\n"
        "str x\\n, [x9, 128 + 8 * \\n]\n"
        ".endr\n"
        "str x8, [x9, 192]\n"
        "mov x0, sp\n"
        "b check_moves\n"
        ".popsection");
#endif

static uint64_t *
seen_register (const char *name)
{
  size_t i = 0;
  while (strcmp (seen_names[i], name))
    i++;
  return &seen.general[i];
}

static void
check_move (const struct move *move, const unsigned char *stack)
{
  const unsigned char *value = values[move->arg] + move->offset;
  const void *general
      = is_on_stack (move) ? (const void *)(stack + (move->to - PLACE_STACK))
        : move->to < PLACE_FP || abi->is_positional ? seen_register (
              abi->argument_registers[0][register_at (move->to)])
                                                    : NULL;
  uint64_t word = 0;
  if (general)
    memcpy (&word, general, sizeof word);

  if (move->op == OP_REF)
    CHECK_EQ (word, (uintptr_t)stack + (move->copy - PLACE_STACK));
  else if (op_bank (move->op) == BANK_GP)
    CHECK_EQ (word, extended (move->op, value));
  else if (general)
    CHECK (!memcmp (general, value, move->size));
  if (op_bank (move->op) == BANK_FP)
    CHECK (!memcmp (seen.vectors[register_at (move->to)], value, move->size));
}

void check_moves (unsigned char *stack);
__attribute__ ((used)) void
check_moves (unsigned char *stack)
{
  CHECK_EQ ((uintptr_t)stack % 16, 0);
#ifdef __x86_64__
  if (!abi->is_positional)
    CHECK_EQ ((uint8_t)*seen_register ("rax"), plan->fp_taken);
#endif
  memset (stack, 0, abi->home_bytes);
  if (plan->result_first == OP_RESULT)
    memset ((void *)*seen_register (abi->result_address), 0,
            plan->result_size);
  for (uint32_t i = 0; i < plan->move_count; i++)
    check_move (&plan->moves[i], stack);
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
  unsigned op = plan->result_first;
  if (op_bank (op) == BANK_GP && !is_composite (cif.rtype) && size < 8)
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

  static const unsigned char zeros[LARGEST];
  CHECK (!memcmp (result + size, zeros, LARGEST - size));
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
  plan->cif = NULL;
  if (plan->result_first != OP_X87)
    ffi_call_plan_invoke (plan, probe, NULL, avalue);
  plan->cif = &cif;

  ffi_call_plan_invoke (plan, (void (*) (void))code, NULL, avalue);
  memset (result, 0, sizeof result);
  ffi_call_plan_invoke (plan, (void (*) (void))code, result, avalue);
  CHECK_EQ (*calls, 2);
  check_result (result);
}

static void
list_routines (void)
{
  for (unsigned row = 0; row < ROW_COUNT; row++)
    for (unsigned length = 0; length <= LONGEST_FAMILY; length++)
      {
        unsigned radix = abi->routines->families[row][length].radix;
        unsigned patterns = radix ? 1 : 0;
        for (unsigned i = 0; i < (has_op_patterns (row) ? length : 1); i++)
          patterns *= radix;
        for (unsigned pattern = 0; pattern < patterns; pattern++)
          {
            uint16_t number
                = find_routine (abi->routines, row, length, pattern);
            if (number)
              routines[wanted[wanted_count++] = number]
                  = (struct routine){ true, row, length, pattern };
            unused += number != 0;
          }
      }
}

static const struct routine *
use (size_t number)
{
  unused -= routines[number].unused;
  routines[number].unused = false;
  return &routines[number];
}

static size_t
number_of (const void *address)
{
  return (size_t)((const char *)address - abi->code) >> ROUTINE_SHIFT;
}

/* Follows the plan's links as its routines will.  A plan that the probe must
   skip does not count for its stages.  */
static void
use_call_routines (void)
{
  const struct move *move = plan->moves;
  size_t next = number_of ((const void *)plan->entry);
  while (next > LINK_TO_CALLEE)
    {
      const struct routine *routine = use (next);
      if ((routine->row >= ROW_THUNK && routine->row <= ROW_HOME_THUNK)
          || routine->row == ROW_RESULT_ALONE || plan->result_first == OP_X87)
        return;
      if (routine->row == ROW_FRAME || routine->row == ROW_STACK_FRAME)
        next = plan->first;
      else
        {
          move += routine->length;
          next = move[-1].next;
        }
    }
}

static void
try_signature (void)
{
  int calls = 0;
  void *code;
  plan = verified (ffi_call_plan_alloc (&cif));
  CHECK (!is_fallback (plan));
  ffi_call_plan_closure *closure = ffi_call_plan_closure_reserve (&code);
  CHECK (closure);
  CHECK (!(below (100) ? ffi_call_plan_closure_bind
                       : ffi_call_plan_closure_bind_var) (
      closure, plan, check_arguments, &calls));

  unsigned before = unused;
  use_call_routines ();
  if (use (number_of (closure->entry))->row == ROW_GENERAL_ENTRY)
    use (number_of (closure->locator));
  if (unused < before)
    run_signature (code, &calls);
  ffi_call_plan_closure_free (closure);
  ffi_call_plan_free (plan);
}

static void
run_every_routine (ffi_abi code)
{
  abi_code = code;
  abi = abi_of (&(ffi_cif){ .abi = code });
  make_shapes ();
  list_routines ();
  unsigned total = unused;
  CHECK (total > 1000);

  srand48 (1);
  long draws = 0;
  for (; unused && draws < MOST_DRAWS; draws++)
    {
      draw_signature ();
      try_signature ();
    }

  printf ("%u of %u routines ran after %ld draws\n", total - unused, total,
          draws);
  for (const struct routine *r = routines; r < routines + (1 << 16); r++)
    if (r->unused)
      printf ("never picked: row %u, length %u, pattern %u, at %#zx\n", r->row,
              r->length, r->pattern, (size_t)(r - routines) << ROUTINE_SHIFT);
  CHECK_EQ (unused, 0);
}

static void
default_abi (void)
{
  run_every_routine (FFI_DEFAULT_ABI);
}

#ifdef __x86_64__
static void
microsoft_x64 (void)
{
  run_every_routine (FFI_WIN64);
}
#endif

int
main (void)
{
  RUN (default_abi);
#ifdef __x86_64__
  RUN (microsoft_x64);
#endif
  return check_status ();
}
