/* Function types, each with its one plan.  */

#include "call/signature.h"
#include "convert/convert.h"

void
signature_release (void *prepared)
{
  ffi_call_plan **plan = &((struct prepared *)prepared)->plan;
  ffi_call_plan_free (*plan);
  *plan = NULL;
}

void
signature_plan (lua_State *L, const struct signature *signature,
                struct prepared *prepared, ffi_type *result, ffi_type **types,
                int count)
{
  if (prepared->plan) /* a finalizer got there first */
    return;
  ffi_cif *cif = &prepared->cif;
  ffi_status status = signature->is_variadic
                          ? ffi_prep_cif_var (cif, FFI_DEFAULT_ABI,
                                              (unsigned)signature->count,
                                              (unsigned)count, result, types)
                          : ffi_prep_cif (cif, FFI_DEFAULT_ABI,
                                          (unsigned)count, result, types);
  if (status != FFI_OK)
    raise_error (L, "libffi refuses the type '%s'",
                 ctype_push_text (L, signature->type));
  prepared->plan = ffi_call_plan_alloc (cif);
  if (!prepared->plan)
    raise_error (L, "not enough memory");
}

static enum expectation
expectation_for (const struct ctype *type)
{
  switch (type->shape.kind)
    {
    case KIND_DOUBLE:
      return EXPECT_DOUBLE;
    case KIND_RECORD:
      return EXPECT_CDATA;
    case KIND_POINTER:
      return takes_string (type->target) ? EXPECT_STRING : EXPECT_CDATA;
    default:
      /* Calls store an integer of any width as 64 bits, of which the plan
         reads the first bytes.  */
      return kind_is_integer (type->shape.kind)
                     && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
                 ? EXPECT_INTEGER
                 : EXPECT_OTHER_NUMBER;
    }
}

struct signature *
signature_new (lua_State *L, struct ctype *type,
               struct ctype *const *parameters, int count, bool is_variadic)
{
  struct signature *signature = state_alloc (
      L, type->state,
      sizeof *signature + (size_t)count * sizeof (struct parameter));
  signature->state = type->state;
  signature->type = type;
  signature->result = type->target;
  signature->count = count;
  signature->is_variadic = is_variadic;
  for (int i = 0; i < count; i++)
    signature->parameters[i]
        = (struct parameter){ .type = parameters[i],
                              .expectation = expectation_for (parameters[i]),
                              .is_record
                              = parameters[i]->shape.kind == KIND_RECORD };
  return signature;
}

static const struct ctype *
passed_as (const struct ctype *parameter)
{
  const struct record *record = parameter->shape.record;
  return record && record->is_transparent ? record->fields->type : parameter;
}

void
signature_prepare (lua_State *L, struct signature *signature,
                   const struct site *site)
{
  if (signature->prepared.plan)
    return;
  state_check_open (L, signature->state);
  if (signature->type->source->is_foreign)
    raise_error (L, "'%s' has a calling convention that is not supported",
                 ctype_push_text (L, signature->type));
  struct site where
      = { .function = site->function, .anonymous = site->anonymous };
  ffi_type *result = descriptor_of (L, signature->result, &where);
  ffi_type *types[MAX_ARGUMENTS];
  size_t bytes = 0;
  for (int i = 0; i < signature->count; i++)
    {
      struct parameter *parameter = &signature->parameters[i];
      where.argument = i + 1;
      bytes += parameter->type->shape.size;
      if (bytes > MAX_ARGUMENT_BYTES)
        site_fail (L, &where, "over %d bytes of arguments",
                   MAX_ARGUMENT_BYTES);
      types[i] = descriptor_of (L, passed_as (parameter->type), &where);
    }

  size_t size = (size_t)signature->count * sizeof (ffi_type *);
  ffi_type **kept
      = memcpy (state_alloc (L, signature->state, size), types, size);
  state_defer (L, signature->state, PHASE_PLANS, signature_release,
               &signature->prepared);
  signature_plan (L, signature, &signature->prepared, result, kept,
                  signature->count);
}
