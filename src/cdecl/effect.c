/* What attributes do to a type, and to a thing declared.  */

#include "parser.h"

/* One of gcc's machine modes: an integer of SIZE, or a real of KIND.  */
struct mode
{
  const char *name;
  size_t size;
  ffi_cdecl_kind kind;
  bool is_complex;
};

const struct mode *
find_mode (const char *text, size_t length)
{
  static const struct mode modes[] = {
    { "QI", .size = 1 },
    { "HI", .size = 2 },
    { "SI", .size = 4 },
    { "DI", .size = 8 },
    { "TI", .size = 16 },
    { "byte", .size = 1 },
    { "word", .size = sizeof (long) },
    { "unwind_word", .size = sizeof (long) },
    { "pointer", .size = sizeof (void *) },
    { "HF", .kind = FFI_CDECL_FLOAT16 },
    { "SF", .kind = FFI_CDECL_FLOAT },
    { "DF", .kind = FFI_CDECL_DOUBLE },
    { "XF", .kind = FFI_CDECL_LONG_DOUBLE },
    { "TF", .kind = QUAD_KIND },
    { "HC", .kind = FFI_CDECL_FLOAT16, .is_complex = true },
    { "SC", .kind = FFI_CDECL_FLOAT, .is_complex = true },
    { "DC", .kind = FFI_CDECL_DOUBLE, .is_complex = true },
    { "XC", .kind = FFI_CDECL_LONG_DOUBLE, .is_complex = true },
    { "TC", .kind = QUAD_KIND, .is_complex = true },
  };
  for (size_t i = 0; i < COUNT_OF (modes); i++)
    if (strncmp (modes[i].name, text, length) == 0 && !modes[i].name[length])
      return &modes[i];
  return NULL;
}

/* TYPE with the qualifiers of MODEL, but not its alignment.  */
static ctype *
qualified_like (struct parser *p, ctype *type, ctype *model)
{
  struct variation variation = node_of (model)->variation;
  variation.alignment = 0;
  return type_vary (p->scope, type, variation);
}

static ctype *
apply_mode (struct parser *p, ctype *type, const struct mode *mode)
{
  ffi_cdecl_kind kind = type->kind;
  bool is_integer = kind_is_integer (kind) || kind_is_int128 (kind);
  if (kind == FFI_CDECL_POINTER && mode->size == type->size)
    return qualified_like (p, type, type);
  if (mode->size ? !is_integer
      : mode->is_complex
          ? kind != FFI_CDECL_COMPLEX
          : is_integer || kind <= FFI_CDECL_BOOL || (int)kind > LAST_SCALAR)
    parser_fail (p, "mode '%s' does not suit '%s'", mode->name, SPELL (type));
  ctype *scalar = p->scope->scalars[mode->size ? integer_kind (
                                        mode->size, !kind_is_signed (kind))
                                               : mode->kind];
  return qualified_like (
      p, mode->is_complex ? type_complex (p->scope, scalar) : scalar, type);
}

/* It is the scalar at the bottom of TYPE that becomes a vector.  */
static ctype *
apply_vector_size (struct parser *p, ctype *type, size_t size)
{
  if (type->kind == FFI_CDECL_POINTER)
    return qualified_like (
        p, type_pointer (p->scope, apply_vector_size (p, type->target, size)),
        type);
  if (type->kind == FFI_CDECL_ARRAY)
    return array_of (p, apply_vector_size (p, type->target, size),
                     type_length (type));
  if (type->kind == FFI_CDECL_FUNCTION)
    {
      ffi_cdecl_type function = *type;
      function.target = apply_vector_size (p, type->target, size);
      return type_function (p->scope, &function);
    }
  if (type->kind <= FFI_CDECL_BOOL || (int)type->kind > LAST_SCALAR
      || !type->is_complete)
    parser_fail (p, "there is no vector of '%s'", SPELL (type));
  size_t count = size / type->size;
  if (!count || size % type->size || (count & (count - 1))
      || size > MAX_ALIGNMENT)
    parser_fail (p,
                 "vector size is not a power of two of elements, up to %d "
                 "bytes",
                 MAX_ALIGNMENT);
  return qualified_like (p, type_vector (p->scope, type->plain, size), type);
}

static ctype *
apply_to_function (struct parser *p, ctype *type, enum attribute_kind kind)
{
  if (type->kind == FFI_CDECL_POINTER
      && type->target->kind == FFI_CDECL_FUNCTION)
    return type_vary (
        p->scope,
        type_pointer (p->scope, apply_to_function (p, type->target, kind)),
        node_of (type)->variation);
  if (kind == ATTRIBUTE_RETURNS_STRING
      && (type->kind != FFI_CDECL_FUNCTION
          || type->target->kind != FFI_CDECL_POINTER
          || !kind_is_integer (type->target->target->kind)
          || type->target->target->size != 1))
    parser_fail (p,
                 "attribute 'returns_string' needs a function that returns "
                 "a pointer to char, not '%s'",
                 SPELL (type));
  if (type->kind != FFI_CDECL_FUNCTION)
    return type;
  ffi_cdecl_type function = *type;
  function.returns_string |= kind == ATTRIBUTE_RETURNS_STRING;
  function.is_foreign |= kind == ATTRIBUTE_FOREIGN;
  return type_function (p->scope, &function);
}

/* gcc ignores the attribute unless the first member has the union's mode.  */
bool
can_be_transparent (ctype *type)
{
  if (type->kind != FFI_CDECL_UNION || type->count == 0)
    return false;
  const ffi_cdecl_member *first = type->members;
  ffi_cdecl_kind kind = first->type->kind;
  return first->type->size == type->size && !first->is_bitfield
         && (kind == FFI_CDECL_POINTER || kind == FFI_CDECL_BOOL
             || kind_is_integer (kind));
}

ctype *
apply_to_type (struct parser *p, ctype *type,
               const struct attribute *attribute)
{
  struct variation variation = node_of (type)->variation;
  switch (attribute->kind)
    {
    case ATTRIBUTE_ALIGNED:
      return type_aligned (p->scope, type, attribute->value);
    case ATTRIBUTE_ALIGNAS:
      return type_aligned (p->scope, type,
                           larger (attribute->value, type->alignment));
    case ATTRIBUTE_MODE:
      return apply_mode (p, type, attribute->mode);
    case ATTRIBUTE_VECTOR_SIZE:
      return apply_vector_size (p, type, attribute->value);
    case ATTRIBUTE_TRANSPARENT:
      variation.is_transparent = can_be_transparent (type);
      return type_vary (p->scope, type, variation);
    case ATTRIBUTE_RETURNS_STRING:
    case ATTRIBUTE_FOREIGN:
      return apply_to_function (p, type, attribute->kind);
    default:
      return type;
    }
}

/* A type takes the last alignment that it is given, and an object or a member
   the largest.  */
void
apply_to_declarator (struct parser *p, struct declarator *d,
                     const struct attribute *attributes)
{
  bool is_type
      = d->form == DECLARATOR_TYPE_NAME || d->form == DECLARATOR_TYPEDEF;
  for (const struct attribute *a = attributes; a; a = a->next)
    if (a->kind == ATTRIBUTE_PACKED)
      d->is_packed |= d->is_bitfield || d->type->alignment > 1;
    else if (!is_type
             && (a->kind == ATTRIBUTE_ALIGNED || a->kind == ATTRIBUTE_ALIGNAS))
      d->alignment = larger (d->alignment, a->value);
    else if (d->form == DECLARATOR_TYPE_NAME
                 ? !is_ignored_on_enum (d->type, a)
                 : is_type || a->kind != ATTRIBUTE_TRANSPARENT)
      d->type = apply_to_type (p, d->type, a);
}
