/* Tells a harmless redeclaration from a conflict.  */

#include "type.h"

#include <math.h>

enum
{
  REMEMBERED = 64
};

/* Types can double at each level, so the pairs that agreed are remembered,
   and the work has a bound.  */
struct comparison
{
  ctype *agreed[REMEMBERED][2];
  size_t steps_left;
};

static bool agree (struct comparison *c, ctype *a, ctype *b);

/* A member with no name is an anonymous record, whose members count as the
   outer one's.  */
static bool
members_agree (struct comparison *c, ctype *a, ctype *b, bool names_count)
{
  if (a->count != b->count || c->steps_left < a->count)
    return false;
  c->steps_left -= a->count;
  for (size_t i = 0; i < a->count; i++)
    {
      const ffi_cdecl_member *x = &a->members[i], *y = &b->members[i];
      if (x->offset != y->offset || x->is_bitfield != y->is_bitfield
          || x->bit != y->bit || x->width != y->width
          || !agree (c, x->type, y->type))
        return false;
      if (names_count
          && (x->name != y->name
              || (!x->name && !x->is_bitfield
                  && !members_agree (c, x->type, y->type, true))))
        return false;
    }
  return true;
}

/* Pointers are all passed alike, but what C calls through one must be too.  */
static bool
pointees_agree (struct comparison *c, ctype *a, ctype *b)
{
  return a->kind != FFI_CDECL_FUNCTION || b->kind != FFI_CDECL_FUNCTION
         || agree (c, a, b);
}

static bool
parts_agree (struct comparison *c, ctype *a, ctype *b)
{
  switch (a->kind)
    {
    case FFI_CDECL_POINTER:
      return pointees_agree (c, a->target, b->target);
    case FFI_CDECL_FUNCTION:
      return a->is_variadic == b->is_variadic
             && a->returns_string == b->returns_string
             && a->is_foreign == b->is_foreign
             && agree (c, a->target, b->target)
             && members_agree (c, a, b, false);
    case FFI_CDECL_STRUCT:
    case FFI_CDECL_UNION:
      return a->is_transparent == b->is_transparent
             && members_agree (c, a, b, false);
    default:
      return a->is_complete == b->is_complete
             && a->is_variable == b->is_variable && a->count == b->count
             && (!a->target || agree (c, a->target, b->target));
    }
}

static bool
agree (struct comparison *c, ctype *a, ctype *b)
{
  if (a == b)
    return true;
  if (kind_is_record (a->kind) && kind_is_record (b->kind)
      && (!a->is_complete || !b->is_complete))
    return true;
  if (a->size != b->size || a->alignment != b->alignment)
    return false;
  /* Compilers differ on the sign of an enum, and bindings write int.  */
  if (a->is_enum || b->is_enum)
    return a->kind == b->kind
           || (kind_is_integer (a->kind) && kind_is_integer (b->kind));
  if (a->kind != b->kind)
    return false;

  uint32_t hash = hash_finish (hash_mix ((uintptr_t)a << 8, (uintptr_t)b));
  ctype **pair = c->agreed[hash % REMEMBERED];
  if (pair[0] == a && pair[1] == b)
    return true;
  if (!parts_agree (c, a, b))
    return false;
  pair[0] = a;
  pair[1] = b;
  return true;
}

#define NEW_COMPARISON (&(struct comparison){ .steps_left = 1 << 22 })

bool
types_agree (ctype *a, ctype *b)
{
  return a == b || agree (NEW_COMPARISON, a, b);
}

bool
values_agree (const ffi_cdecl_symbol *a, const ffi_cdecl_symbol *b)
{
  return a->integer == b->integer
         && (a->long_real == b->long_real
             || (isnan (a->real) && isnan (b->real)));
}

bool
bodies_agree (ctype *a, ctype *b)
{
  if (a->size != b->size || a->alignment != b->alignment || a->kind != b->kind
      || a->is_transparent != b->is_transparent
      || a->constant_count != b->constant_count)
    return false;
  for (size_t i = 0; i < a->constant_count; i++)
    {
      const ffi_cdecl_symbol *x = &a->constants[i], *y = &b->constants[i];
      if (x->name != y->name || !values_agree (x, y))
        return false;
    }
  return a->is_enum ? a->count == b->count
                    : members_agree (NEW_COMPARISON, a, b, true);
}
