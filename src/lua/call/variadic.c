/* Variadic arguments, and a plan for each list of their types.  */

#include "call/variadic.h"

/* For each function type.  Lists of types grow exponentially in number.  */
enum
{
  MAX_NODES = 1024
};

enum promotion
variadic_promote (lua_State *L, int index, union value *slot,
                  const struct site *site)
{
  if (lua_isinteger (L, index))
    {
      slot->integer = lua_tointeger (L, index);
      return AS_INT64;
    }
  if (lua_type (L, index) == LUA_TNUMBER)
    {
      slot->real = lua_tonumber (L, index);
      return AS_DOUBLE;
    }
  const struct cdata *cdata = cdata_test (L, index);
  enum kind kind = cdata ? cdata->type->shape.kind : KIND_VOID;
  void *address;
  if (kind == KIND_LONG_DOUBLE)
    {
      slot->extended = LOAD (long double, cdata->address);
      return AS_LONG_DOUBLE;
    }
  if (kind_is_integer (kind) || lua_isboolean (L, index))
    {
      STORE (int, slot,
             cdata ? load_integer (kind, cdata->address)
                   : lua_toboolean (L, index));
      return AS_INT;
    }
  /* A struct goes as its address, which would not do for a number.  */
  bool is_value
      = cdata
        && (cdata->type->tag == TAG_COMPLEX || cdata->type->tag == TAG_OPAQUE);
  if (is_value || !convert_try_address (L, index, &address))
    site_fail (L, site, "cannot pass '%s' as a variadic argument",
               convert_push_type_text (L, index));
  if (cdata && !address)
    site_fail (L, site, "the callback has been freed");
  slot->pointer = address;
  return AS_POINTER;
}

/* The node for PROMOTIONS, or NULL if the trie has no room for it.  */
static struct variadic_node *
add_nodes (lua_State *L, struct signature *signature,
           const uint8_t *promotions, int count)
{
  struct variadic_node **link = &signature->variadic_root;
  for (int i = 0;; link = &(*link)->next[promotions[i++]])
    {
      if (!*link)
        {
          if (signature->variadic_nodes >= MAX_NODES)
            return NULL;
          signature->variadic_nodes++;
          *link = state_alloc (L, signature->state, sizeof **link);
        }
      if (i == count)
        return *link;
    }
}

ffi_call_plan *
variadic_make_plan (lua_State *L, struct signature *signature,
                    const uint8_t *promotions, int count,
                    struct variadic_overflow *overflow)
{
  static ffi_type *const promoted[]
      = { &ffi_type_sint, &ffi_type_sint64, &ffi_type_double,
          &ffi_type_longdouble, &ffi_type_pointer };
  int total = signature->count + count;
  struct prepared *prepared = &overflow->prepared;
  ffi_type **types = overflow->types;
  struct variadic_node *node = add_nodes (L, signature, promotions, count);
  if (node)
    {
      prepared = &node->prepared;
      types = state_alloc (L, signature->state,
                           (size_t)total * sizeof (ffi_type *));
      state_defer (L, signature->state, PHASE_PLANS, signature_release,
                   prepared);
    }
  const ffi_cif *fixed = &signature->prepared.cif;
  for (int i = 0; i < signature->count; i++)
    types[i] = fixed->arg_types[i];
  for (int i = 0; i < count; i++)
    types[signature->count + i] = promoted[promotions[i]];
  signature_plan (L, signature, prepared, fixed->rtype, types, total);
  return prepared->plan;
}
