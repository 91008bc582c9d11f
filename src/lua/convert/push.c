/* Converts C data to Lua values.  */

#include "convert/convert.h"

void
convert_push (lua_State *L, struct ctype *type, const void *source)
{
  enum kind kind = type->shape.kind;
  if (push_number (L, kind, source))
    return;
  if (kind == KIND_POINTER)
    {
      cdata_push_pointer (L, type->plain, LOAD (void *, source));
      return;
    }
  if (!kind_is_aggregate (kind) || type->tag == TAG_OPAQUE)
    raise_error (L, "cannot convert '%s' to a Lua value",
                 ctype_push_text (L, type));
  memcpy (cdata_alloc (L, type, type->shape.size), source, type->shape.size);
  cdata_seal (L, type);
}

void
convert_push_place (lua_State *L, struct ctype *type, void *address,
                    size_t extent, int owner)
{
  /* A complex number is read by value, like any other.  The copy is const,
     since a write to it would be lost.  */
  if (type->tag == TAG_COMPLEX)
    convert_push (L, ctype_const (L, type), address);
  else if (kind_is_aggregate (type->shape.kind) && type->tag != TAG_OPAQUE)
    cdata_push_reference (L, type, address, extent, owner);
  else
    convert_push (L, type, address);
}
