/* Compares C types.  */

#include "types/ctype.h"
#include "call/signature.h"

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
  /* As in C, T[] is any array of T.  Parameters such as a[n][n] give it.  */
  while (from->shape.kind == KIND_ARRAY && to->shape.kind == KIND_ARRAY
         && (to->length == LENGTH_UNKNOWN || to->length == from->length))
    {
      from = from->target;
      to = to->target;
    }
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
