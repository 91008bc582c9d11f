/* Makes and compares C types.  */

#include "ctype.h"
#include "call/signature.h"

static struct ctype *
new_type (lua_State *L, struct state *state, struct shape shape)
{
  struct ctype *type = state_alloc (L, state, sizeof *type);
  type->shape = shape;
  type->state = state;
  type->plain = type;
  type->fingerprint = (uintptr_t)type;
  return type;
}

#define SHAPE(kind_, type)                                                    \
  {                                                                           \
    .kind = (kind_), .is_complete = true, .size = sizeof (type),              \
    .align = _Alignof(type)                                                   \
  }

void
ctype_add_scalars (lua_State *L, struct state *state)
{
  static const struct shape shapes[] = {
    { .kind = KIND_VOID, .align = 1 },
    SHAPE (KIND_BOOL, bool),
    SHAPE (KIND_INT8, int8_t),
    SHAPE (KIND_UINT8, uint8_t),
    SHAPE (KIND_INT16, int16_t),
    SHAPE (KIND_UINT16, uint16_t),
    SHAPE (KIND_INT32, int32_t),
    SHAPE (KIND_UINT32, uint32_t),
    SHAPE (KIND_INT64, int64_t),
    SHAPE (KIND_UINT64, uint64_t),
    SHAPE (KIND_FLOAT, float),
    SHAPE (KIND_DOUBLE, double),
    SHAPE (KIND_LONG_DOUBLE, long double),
  };
  for (size_t i = 0; i < COUNT_OF (shapes); i++)
    state->scalars[shapes[i].kind] = new_type (L, state, shapes[i]);
  struct ctype *nothing = state->scalars[KIND_VOID];
  state->void_pointer = ctype_pointer (L, nothing);
  state->const_void_pointer = ctype_pointer (L, ctype_const (L, nothing));
}

struct ctype *
ctype_tagged (lua_State *L, struct state *state, enum tag tag,
              const struct name *name)
{
  struct shape shape
      = { .kind = tag == TAG_ENUM ? KIND_UINT32 : KIND_RECORD, .align = 1 };
  struct ctype *type = new_type (L, state, shape);
  type->tag = tag;
  type->name = name;
  return type;
}

void
ctype_reshape (struct ctype *type, struct shape shape)
{
  for (; type; type = type->next_variant)
    {
      type->shape = shape;
      if (type->forced_align)
        type->shape.align = type->forced_align;
    }
}

static struct ctype *
variant (lua_State *L, struct ctype *plain, bool is_const, size_t align)
{
  struct ctype *type = plain;
  do
    if (type->is_const == is_const && type->forced_align == align)
      return type;
  while ((type = type->next_variant));

  type = new_type (L, plain->state, plain->shape);
  type->target = plain->target;
  type->length = plain->length;
  type->tag = plain->tag;
  type->plain = plain;
  type->is_const = is_const;
  type->forced_align = align;
  type->fingerprint
      = fingerprint_mix (plain->fingerprint, align * 2 + is_const);
  if (align)
    type->shape.align = align;
  type->next_variant = plain->next_variant;
  plain->next_variant = type;
  return type;
}

struct ctype *
ctype_const (lua_State *L, struct ctype *type)
{
  if (type->is_const || type->shape.kind == KIND_FUNCTION)
    return type;
  /* As in C, it is the elements of an array that are const.  */
  struct ctype *plain
      = type->shape.kind == KIND_ARRAY
            ? ctype_array (L, ctype_const (L, type->target), type->length)
            : type->plain;
  return variant (L, plain, true, type->forced_align);
}

struct ctype *
ctype_aligned (lua_State *L, struct ctype *type, size_t align)
{
  if (type->shape.kind == KIND_FUNCTION)
    return type;
  return variant (L, type->plain, type->is_const, align);
}

/* Nothing that walks a type follows a pointer into a record.  */
static int
depth_through (const struct ctype *type)
{
  return type->shape.kind == KIND_RECORD ? 1 : type->shape.depth + 1;
}

struct ctype *
ctype_pointer (lua_State *L, struct ctype *target)
{
  if (!target->pointer)
    {
      struct ctype *type = new_type (
          L, target->state, (struct shape)SHAPE (KIND_POINTER, void *));
      type->shape.depth = depth_through (target);
      type->target = target;
      type->fingerprint = fingerprint_mix (target->fingerprint, KIND_POINTER);
      if (!target->pointer) /* a finalizer may have got there first */
        target->pointer = type;
    }
  return target->pointer;
}

/* Pushes the COUNT WORDS that describe a type, and finds that type.  */
static struct ctype *
find_derived (lua_State *L, const struct state *state, const uintptr_t *words,
              size_t count)
{
  luaL_checkstack (L, 4, NULL);
  lua_pushlstring (L, (const char *)words, count * sizeof *words);
  return state_get (L, state, TABLE_DERIVED, -1);
}

struct ctype *
ctype_array (lua_State *L, struct ctype *element, size_t length)
{
  /* A cdef that fails takes back its definitions, so the element may yet get
     another shape.  */
  const uintptr_t key[]
      = { KIND_ARRAY, (uintptr_t)element, length,
          (uintptr_t)element->shape.record, element->shape.size };
  struct ctype *type = find_derived (L, element->state, key, COUNT_OF (key));
  if (!type)
    {
      struct shape shape = {
        .kind = KIND_ARRAY,
        .is_complete = length != LENGTH_UNKNOWN,
        .is_variable = length == LENGTH_VARIABLE,
        .depth = element->shape.depth + 1,
        .size = length < LENGTH_VARIABLE ? length * element->shape.size : 0,
        .align = element->shape.align,
      };
      type = new_type (L, element->state, shape);
      type->target = element;
      type->length = length;
      type->is_const = element->is_const;
      type->fingerprint = fingerprint_mix (
          fingerprint_mix (element->fingerprint, KIND_ARRAY), length);
      state_set (L, type->state, TABLE_DERIVED, -1, type);
    }
  lua_pop (L, 1);
  return type;
}

struct ctype *
ctype_function (lua_State *L, struct ctype *result,
                struct ctype *const *parameters, int count, bool is_variadic)
{
  uintptr_t key[3 + MAX_ARGUMENTS];
  key[0] = KIND_FUNCTION;
  key[1] = (uintptr_t)result;
  key[2] = is_variadic;
  for (int i = 0; i < count; i++)
    key[3 + i] = (uintptr_t)parameters[i];

  struct state *state = result->state;
  struct ctype *type = find_derived (L, state, key, 3 + (size_t)count);
  if (!type)
    {
      struct shape shape = { .kind = KIND_FUNCTION,
                             .align = 1,
                             .depth = depth_through (result) };
      type = new_type (L, state, shape);
      type->target = result;
      type->fingerprint
          = fingerprint_mix (result->fingerprint, KIND_FUNCTION + is_variadic);
      for (int i = 0; i < count; i++)
        {
          type->fingerprint = fingerprint_mix (type->fingerprint,
                                               parameters[i]->fingerprint);
          if (type->shape.depth < depth_through (parameters[i]))
            type->shape.depth = depth_through (parameters[i]);
        }
      type->signature
          = signature_new (L, type, parameters, count, is_variadic);
      state_set (L, state, TABLE_DERIVED, -1, type);
    }
  lua_pop (L, 1);
  return type;
}

static bool
passed_alike (const struct ctype *a, const struct ctype *b)
{
  return a->shape.kind == KIND_POINTER ? b->shape.kind == KIND_POINTER
                                       : ctype_alike (a, b);
}

static bool
called_alike (const struct signature *a, const struct signature *b)
{
  if (a->count != b->count || a->is_variadic != b->is_variadic)
    return false;
  for (int i = 0; i < a->count; i++)
    if (!passed_alike (a->parameters[i].type, b->parameters[i].type))
      return false;
  return passed_alike (a->result, b->result);
}

bool
ctype_alike (const struct ctype *a, const struct ctype *b)
{
  if (a->plain == b->plain)
    return true;
  if (kind_is_integer (a->shape.kind) && kind_is_integer (b->shape.kind))
    return a->shape.size == b->shape.size;
  if (a->shape.kind != b->shape.kind)
    return false;
  switch (a->shape.kind)
    {
    case KIND_ARRAY:
    case KIND_POINTER:
      return a->length == b->length && ctype_alike (a->target, b->target);
    case KIND_FUNCTION:
      return called_alike (a->signature, b->signature);
    default:
      return false;
    }
}

bool
ctype_pointee_converts (const struct ctype *from, const struct ctype *to)
{
  if (from->is_const && !to->is_const)
    return false;
  if (from->shape.kind == KIND_VOID || to->shape.kind == KIND_VOID)
    return true;
  if (!ctype_alike (from, to))
    return false;
  /* Below the first level, even adding const would open a way around it.  */
  while (from->shape.kind == KIND_POINTER)
    {
      from = from->target;
      to = to->target;
      if (from->is_const != to->is_const)
        return false;
    }
  return true;
}
