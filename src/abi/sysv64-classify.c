/* Classifies a value by eightbytes, as gcc does.  */

#include "abi/sysv64-classify.h"
#include "abi/descriptor.h"
#include "abi/lowering.h"

#if FFIPLAN_NATIVE

static struct classes both_words (enum word_class class)
{
  return (struct classes){ (uint8_t) class, (uint8_t) class };
}

/* Two fields in one eightbyte: equal classes stay, no class yields, then
   MEMORY wins, then INTEGER; x87 data beside anything else means MEMORY, and
   what is left is SSE.  */
static uint8_t
merge_word (uint8_t a, uint8_t b)
{
  if (a == b || b == CLASS_NONE)
    return a;
  uint8_t higher = a > b ? a : b;
  if (a == CLASS_NONE || higher >= CLASS_MEMORY)
    return higher;
  if (a == CLASS_INTEGER || b == CLASS_INTEGER)
    return CLASS_INTEGER;
  return higher >= CLASS_X87 ? CLASS_MEMORY : CLASS_SSE;
}

static struct classes
merge_classes (struct classes a, struct classes b)
{
  return (struct classes){ merge_word (a.low, b.low),
                           merge_word (a.high, b.high) };
}

/* After merging: MEMORY in one word puts the whole aggregate there, as does
   X87 or X87UP without the other.  SSEUP without SSE before it becomes SSE. */
static inline struct classes
clean_up (struct classes classes)
{
  uint8_t low = classes.low;
  uint8_t high = classes.high;
  if (low >= CLASS_MEMORY || high >= CLASS_MEMORY)
    return both_words (low > high ? low : high);
  if ((high == CLASS_X87UP) != (low == CLASS_X87))
    return both_words (CLASS_MEMORY);
  if (high == CLASS_SSEUP && low != CLASS_SSE)
    classes.high = CLASS_SSE;
  return classes;
}

/* A field off its natural alignment puts its aggregate in memory.  */
static struct classes
field_classes (size_t offset, size_t size, enum word_class low,
               enum word_class high)
{
  if (offset & (size - 1))
    return both_words (CLASS_MEMORY);
  if (offset >= 8)
    return (struct classes){ CLASS_NONE, (uint8_t)low };
  return (struct classes){ (uint8_t)low,
                           (uint8_t)(size > 8 ? high : CLASS_NONE) };
}

/* Vectors of 8 and 16 bytes are SSE and smaller ones INTEGER, but a vector of
   one float or double has no machine mode and goes in memory.  */
__attribute__ ((cold)) static struct classes
classify_vector (const ffi_type *type, size_t offset)
{
  const ffi_type *lane = type->elements ? type->elements[0] : NULL;
  size_t size = type->size;
  if (!lane || !size || size & (size - 1) || lane->type == TYPE_LONGDOUBLE)
    return both_words (CLASS_UNKNOWN);
  if (lane->size == size && op_bank (scalar_op (lane)) == BANK_FP)
    return both_words (CLASS_MEMORY);
  return field_classes (offset, size, size < 8 ? CLASS_INTEGER : CLASS_SSE,
                        CLASS_SSEUP);
}

static inline struct classes
classify_scalar (const ffi_type *type, size_t offset)
{
  unsigned op = scalar_op (type);
  if (op != OP_NONE && type->size == op_bytes (op))
    return field_classes (offset, type->size,
                          op_bank (op) == BANK_FP ? CLASS_SSE : CLASS_INTEGER,
                          CLASS_NONE);
  if (type->type == TYPE_VECTOR)
    return classify_vector (type, offset);
  if (type->size != 16)
    return both_words (CLASS_UNKNOWN);
  if (type->type == TYPE_LONGDOUBLE)
    return FFIPLAN_SYSV_QUAD
               ? field_classes (offset, 16, CLASS_SSE, CLASS_SSEUP)
               : field_classes (offset, 16, CLASS_X87, CLASS_X87UP);
  if (type->type == TYPE_UINT128 || type->type == TYPE_SINT128)
    return field_classes (offset, 16, CLASS_INTEGER, CLASS_INTEGER);
  return both_words (CLASS_UNKNOWN);
}

/* A complex number is a struct of its two parts.  */
__attribute__ ((noinline)) static struct classes
classify_complex (const ffi_type *type, size_t offset)
{
  const ffi_type *part = type->elements ? type->elements[0] : NULL;
  if (!part || 2 * part->size != type->size)
    return both_words (CLASS_UNKNOWN);
  return clean_up (
      merge_classes (classify_scalar (part, offset),
                     classify_scalar (part, offset + part->size)));
}

static struct classes classify_struct (const ffi_type *type, size_t offset);

/* TYPE lies at OFFSET, within a value of at most 16 bytes.  */
static inline struct classes
classify_at (const ffi_type *type, size_t offset)
{
  if (type->type == FFI_TYPE_STRUCT)
    return classify_struct (type, offset);
  if (type->type == FFI_TYPE_COMPLEX)
    return classify_complex (type, offset);
  return classify_scalar (type, offset);
}

/* Structs that only wrap another are stripped in a loop.  Recursion enters
   only smaller members, so it is at most 16 deep.  */
static struct classes
classify_struct (const ffi_type *type, size_t offset)
{
  struct classes classes = both_words (CLASS_NONE);
  for (const ffi_type *wrapped = type; (type = wrapped);)
    {
      if (summary_of (type))
        return summary_of (type)->at[offset];
      if (!elements_fill (type))
        return both_words (CLASS_UNKNOWN);

      wrapped = NULL;
      size_t end = 0;
      for (ffi_type *const *next = type->elements; *next; next++)
        {
          const ffi_type *member = *next;
          size_t start = round_up (end, member->alignment);
          end = start + member->size;
          if (member->size == type->size && member->type == FFI_TYPE_STRUCT)
            wrapped = member;
          else if (member->size)
            classes = merge_classes (classes,
                                     classify_at (member, offset + start));
        }
    }
  return clean_up (classes);
}

struct classes
ffiplan_classify_sysv64 (const ffi_type *type)
{
  if (type->type == FFI_TYPE_VOID || !type->size)
    return both_words (CLASS_NONE);
  if (type->size <= SYSV_LARGEST)
    return classify_at (type, 0);
  if (type->type == FFI_TYPE_STRUCT)
    return both_words (CLASS_MEMORY);

  /* Where a wider vector goes depends on the callee's compiler flags.  */
  if (type->type != FFI_TYPE_COMPLEX || !type->elements || !type->elements[0])
    return both_words (CLASS_UNKNOWN);
  return both_words (type->elements[0]->type == TYPE_LONGDOUBLE
                             && !FFIPLAN_SYSV_QUAD
                         ? CLASS_X87
                         : CLASS_MEMORY);
}

/* An array's later elements repeat the classes of its first, so only that one
   has to be aligned.  */
static struct classes
classify_member (const ffi_call_plan_member *member, size_t base)
{
  size_t offset = base + member->offset;
  size_t bytes = member->count * member->type->size;
  if (!bytes)
    return both_words (CLASS_NONE);

  struct classes classes = classify_at (member->type, offset);
  if (offset + member->type->size <= 8 && offset + bytes > 8)
    classes.high = classes.low;
  return classes;
}

/* Elements that make libffi's own classifier agree, as far as any can.  */
static void
choose_stand_ins (ffi_type **element, struct classes classes, size_t size)
{
  static ffi_type *one_byte[] = { &ffi_type_uint8, NULL };
  static ffi_type too_large = { 128, 1, FFI_TYPE_STRUCT, one_byte };

  if (classes.low == CLASS_X87)
    element[0] = &ffi_type_longdouble;
  else if (classes.low == CLASS_MEMORY)
    {
      element[0] = &ffi_type_uint8;
      element[1] = size <= SYSV_LARGEST ? &too_large : NULL;
    }
  else
    for (size_t at = 0; at < size; at += (*element++)->size)
      {
        uint8_t class = at < 8 ? classes.low : classes.high;
        if (at == 8 && class == CLASS_NONE)
          break;
        bool sse = class == CLASS_SSE || class == CLASS_SSEUP;
        *element = sse ? &ffi_type_float : &ffi_type_uint8;
      }
}

bool
ffiplan_summarize_sysv64 (struct layout *layout,
                          const ffi_call_plan_member *members, size_t count,
                          ffi_type **stand_ins)
{
  size_t size = layout->type.size;
  struct classes *at = layout->summary.at;
  if (!size)
    return true;

  at[0] = both_words (CLASS_MEMORY);
  for (size_t base = 0; base + size <= SYSV_LARGEST; base++)
    {
      struct classes classes = both_words (CLASS_NONE);
      for (size_t i = 0; i < count; i++)
        classes = merge_classes (classes, classify_member (&members[i], base));
      at[base] = clean_up (classes);
    }
  if (stand_ins)
    choose_stand_ins (stand_ins, at[0], size);
  return at[0].low != CLASS_UNKNOWN;
}

#endif
