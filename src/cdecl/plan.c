/* The plans of function types, and the ffi_types of values.  */

#include "type.h"

#include <errno.h>

struct plan
{
  struct plan *next; /* for another ABI */
  ffi_call_plan *plan;
  ffi_cif cif;
  ffi_type *types[];
};

struct plan_query
{
  ctype *type;
  ffi_abi abi;
  void *answer;
};

static void
release_plan (void *plan)
{
  ffi_call_plan_free (plan);
}

static ffi_call_plan *
make_plan (ffi_cdecl_scope *scope, ctype *function, ffi_abi abi)
{
  unsigned count = (unsigned)function->count;
  struct plan *made
      = scope_keep (scope, sizeof *made + count * sizeof (ffi_type *));
  ffi_type *result = descriptor_of (scope, function->target);
  for (unsigned i = 0; i < count; i++)
    {
      ctype *type = function->members[i].type;
      made->types[i] = descriptor_of (
          scope, type->is_transparent ? type->members[0].type : type);
    }
  ffi_status status
      = function->is_variadic
            ? ffi_prep_cif_var (&made->cif, abi, count, count, result,
                                made->types)
            : ffi_prep_cif (&made->cif, abi, count, result, made->types);
  if (status == FFI_BAD_ABI)
    scope_fail (scope, EINVAL, "libffi has no ABI %d on this target",
                (int)abi);
  if (status != FFI_OK)
    scope_fail (scope, ENOTSUP, "libffi refuses the type '%s'",
                SPELL (function));
  void **owned = scope_own (scope, release_plan);
  *owned = made->plan = ffi_call_plan_alloc (&made->cif);
  if (!made->plan)
    scope_out_of_memory (scope);
  made->next = node_of (function)->plans;
  node_of (function)->plans = made;
  return made->plan;
}

static void
answer_plan_query (ffi_cdecl_scope *scope, void *data)
{
  struct plan_query *query = data;
  ctype *type = query->type;
  ctype *function = type->kind == FFI_CDECL_POINTER ? type->target : type;
  if (function->kind != FFI_CDECL_FUNCTION)
    scope_fail (scope, EINVAL, "'%s' is not a function type", SPELL (type));
  if (function->is_foreign)
    scope_fail (scope, ENOTSUP,
                "'%s' has a calling convention that is not supported",
                SPELL (function));
  const struct plan *made = node_of (function)->plans;
  while (made && made->cif.abi != query->abi)
    made = made->next;
  query->answer = made ? made->plan : make_plan (scope, function, query->abi);
}

ffi_call_plan *
ffi_cdecl_get_plan (ffi_cdecl_scope *scope, const ffi_cdecl_type *type,
                    ffi_abi abi)
{
  struct plan_query query = { type, abi, NULL };
  if (type)
    scope_transact (scope, answer_plan_query, &query);
  return query.answer;
}

static void
answer_descriptor_query (ffi_cdecl_scope *scope, void *data)
{
  struct plan_query *query = data;
  query->answer = descriptor_of (scope, query->type);
}

ffi_type *
ffi_cdecl_get_ffi_type (ffi_cdecl_scope *scope, const ffi_cdecl_type *type)
{
  struct plan_query query = { .type = type };
  if (type)
    scope_transact (scope, answer_descriptor_query, &query);
  return query.answer;
}
