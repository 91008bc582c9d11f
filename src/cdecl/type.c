/* Makes types, each once.  */

#include "type.h"

struct node *
type_new (ffi_cdecl_scope *scope, ffi_cdecl_type type)
{
  struct node *node = scope_keep (scope, sizeof *node);
  node->type = type;
  node->type.plain = &node->type;
  return node;
}

static ctype *
enlist (ffi_cdecl_scope *scope, struct node *node, uint32_t hash)
{
  if (!table_add (&scope->types, &node->link, hash))
    scope_out_of_memory (scope);
  return &node->type;
}

/* Makes VARIANT what its variation makes of its plain type.  */
static void
follow_plain (struct node *variant)
{
  const struct node *plain = node_of (variant->type.plain);
  const struct variation *variation = &variant->variation;
  ffi_cdecl_type *type = &variant->type;
  *type = plain->type;
  type->is_const |= variation->is_const;
  type->is_transparent |= variation->is_transparent;
  if (variation->alignment)
    type->alignment = variation->alignment;
  else if (variation->is_atomic)
    type->alignment
        = larger (type->alignment, target_atomic_alignment (type->size));
  variant->depth = plain->depth;
  variant->has_empty_array = plain->has_empty_array;
  variant->is_user_aligned = plain->is_user_aligned || variation->alignment;
}

static uint32_t
variation_code (struct variation v)
{
  return (uint32_t)(v.alignment << 3 | v.is_const << 2 | v.is_atomic << 1
                    | v.is_transparent);
}

ctype *
type_vary (ffi_cdecl_scope *scope, ctype *type, struct variation variation)
{
  ctype *plain = type->plain;
  uint32_t code = variation_code (variation);
  if (!code || plain->kind == FFI_CDECL_FUNCTION)
    return plain;
  uint32_t hash = hash_finish (hash_mix ((uintptr_t)plain << 8, code));
  for (struct link *link = table_bucket (&scope->types, hash); link;
       link = link->next)
    {
      const struct node *node = (struct node *)link;
      if (node->type.plain == plain
          && variation_code (node->variation) == code)
        return &node->type;
    }

  struct node *node = scope_keep (scope, sizeof *node);
  node->type.plain = plain;
  node->variation = variation;
  follow_plain (node);
  if (!plain->is_complete)
    {
      struct node **first = &node_of (plain)->variant;
      scope_save (scope, first, sizeof (struct node *));
      node->variant = *first;
      *first = node;
    }
  return enlist (scope, node, hash);
}

ctype *
type_const (ffi_cdecl_scope *scope, ctype *type)
{
  struct variation variation = node_of (type)->variation;
  /* As in C, it is the elements of an array that are const.  */
  if (type->kind == FFI_CDECL_ARRAY)
    type = type_array (scope, type_const (scope, type->target),
                       type_length (type));
  else
    variation.is_const = true;
  return type_vary (scope, type, variation);
}

ctype *
type_aligned (ffi_cdecl_scope *scope, ctype *type, size_t alignment)
{
  struct variation variation = node_of (type)->variation;
  variation.alignment = (uint16_t)alignment;
  return type_vary (scope, type, variation);
}

void
type_complete (ffi_cdecl_scope *scope, ctype *type, const struct node *body)
{
  struct node *plain = node_of (type);
  for (struct node *node = plain; node; node = node->variant)
    {
      scope_save (scope, &node->type,
                  offsetof (struct node, variant)
                      - offsetof (struct node, type));
      if (node != plain)
        {
          /* What was aligned while incomplete can only gain alignment.  */
          if (node->variation.alignment
              && node->variation.alignment < type->alignment)
            node->variation.alignment = (uint16_t)type->alignment;
          follow_plain (node);
          continue;
        }
      const char *tag = type->tag;
      node->type = body->type;
      node->type.plain = type;
      node->type.tag = tag;
      node->depth = body->depth;
      node->has_values = body->has_values;
      node->is_packed_enum = body->is_packed_enum;
      node->has_empty_array = body->has_empty_array;
      node->is_user_aligned = body->is_user_aligned;
    }
}

/* Nothing that walks a type follows a pointer into a record, but a transparent
 * union stands for its members.  */
static uint8_t
depth_through (ctype *type)
{
  return kind_is_record (type->kind) && !type->is_transparent
             ? 1
             : (uint8_t)(node_of (type)->depth + 1);
}

/* The plain type of KIND that is made of LENGTH of TARGET.  *IS_NEW tells that
   the caller has yet to fill it in.  */
static struct node *
derive (ffi_cdecl_scope *scope, ffi_cdecl_kind kind, ctype *target,
        size_t length, bool *is_new)
{
  uint32_t hash = hash_finish (
      hash_mix ((uint64_t)(uintptr_t)target << 8 | kind, length));
  *is_new = false;
  for (struct link *link = table_bucket (&scope->types, hash); link;
       link = link->next)
    {
      ctype *type = &((struct node *)link)->type;
      if (type->target == target && type->kind == kind && type->plain == type
          && type_length (type) == length)
        return (struct node *)link;
    }
  *is_new = true;
  size_t count = length < LENGTH_VARIABLE ? length : 0;
  struct node *node = type_new (
      scope, (ffi_cdecl_type){ .kind = kind,
                               .is_complete = length != LENGTH_UNKNOWN,
                               .is_variable = length == LENGTH_VARIABLE,
                               .size = count * target->size,
                               .alignment = target->alignment,
                               .target = target,
                               .count = count });
  node->depth = (uint8_t)(node_of (target)->depth + 1);
  enlist (scope, node, hash);
  return node;
}

ctype *
type_pointer (ffi_cdecl_scope *scope, ctype *target)
{
  bool is_new;
  struct node *node = derive (scope, FFI_CDECL_POINTER, target, 0, &is_new);
  if (is_new)
    {
      node->type.size = sizeof (void *);
      node->type.alignment = _Alignof(void *);
      node->depth = depth_through (target);
    }
  return &node->type;
}

ctype *
type_complex (ffi_cdecl_scope *scope, ctype *part)
{
  bool is_new;
  return &derive (scope, FFI_CDECL_COMPLEX, part, 2, &is_new)->type;
}

ctype *
type_array (ffi_cdecl_scope *scope, ctype *element, size_t length)
{
  bool is_new;
  struct node *node
      = derive (scope, FFI_CDECL_ARRAY, element, length, &is_new);
  if (is_new)
    {
      const struct node *inner = node_of (element);
      node->type.is_const = element->is_const;
      node->is_user_aligned = inner->is_user_aligned;
      node->has_empty_array = inner->has_empty_array || !node->type.count;
      /* gcc lays an array out before it makes the elements atomic.  */
      if (inner->variation.is_atomic && !inner->variation.alignment)
        node->type.alignment = target_preferred_alignment (element->plain);
    }
  return &node->type;
}

ctype *
type_vector (ffi_cdecl_scope *scope, ctype *element, size_t size)
{
  bool is_new;
  struct node *node = derive (scope, FFI_CDECL_VECTOR, element,
                              size / element->size, &is_new);
  if (is_new)
    node->type.alignment = target_vector_alignment (element, size);
  return &node->type;
}

static bool
is_same_function (const struct node *node, ctype *b)
{
  ctype *a = &node->type;
  if (a->kind != FFI_CDECL_FUNCTION || a->target != b->target
      || a->count != b->count || a->is_variadic != b->is_variadic
      || a->returns_string != b->returns_string
      || a->is_foreign != b->is_foreign)
    return false;
  for (size_t i = 0; i < a->count; i++)
    if (a->members[i].type != b->members[i].type)
      return false;
  return true;
}

ctype *
type_function (ffi_cdecl_scope *scope, ctype *function)
{
  uint64_t mixed
      = hash_mix (function->is_variadic, (uintptr_t)function->target);
  for (size_t i = 0; i < function->count; i++)
    mixed = hash_mix (mixed, (uintptr_t)function->members[i].type);
  uint32_t hash = hash_finish (mixed);
  for (struct link *link = table_bucket (&scope->types, hash); link;
       link = link->next)
    if (link->hash == hash && is_same_function ((struct node *)link, function))
      return &((struct node *)link)->type;

  struct node *node = type_new (scope, *function);
  ffi_cdecl_member *parameters
      = scope_keep (scope, function->count * sizeof *parameters);
  node->type.kind = FFI_CDECL_FUNCTION;
  node->type.alignment = 1;
  node->type.members = parameters;
  node->depth = depth_through (function->target);
  for (size_t i = 0; i < function->count; i++)
    {
      parameters[i].type = function->members[i].type;
      node->depth
          = (uint8_t)larger (node->depth, depth_through (parameters[i].type));
    }
  return enlist (scope, node, hash);
}
