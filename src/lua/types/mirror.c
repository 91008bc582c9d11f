/* Makes a ctype for each type of the library that Lua comes to use.

   Any allocation here may raise an error, or run a finalizer that needs the
   same types.  So each is built aside and published in one step, and a record
   that waits for its fields is simply an incomplete one.  */

#include "types/mirror.h"
#include "call/signature.h"
#include "types/metatable.h"
#include "types/record.h"

enum kind
mirror_kind (const ffi_cdecl_type *source)
{
  _Static_assert((int)KIND_LONG_DOUBLE == FFI_CDECL_LONG_DOUBLE,
                 "the numbers are in the same order");
  switch (source->kind)
    {
    case FFI_CDECL_POINTER:
      return KIND_POINTER;
    case FFI_CDECL_ARRAY:
      return KIND_ARRAY;
    case FFI_CDECL_FUNCTION:
      return KIND_FUNCTION;
    default:
      return source->kind <= FFI_CDECL_LONG_DOUBLE ? (enum kind)source->kind
                                                   : KIND_RECORD;
    }
}

static enum tag
tag_of (const ffi_cdecl_type *source)
{
  if (mirror_kind (source) != KIND_RECORD)
    return source->is_enum ? TAG_ENUM : TAG_NONE;
  return source->kind == FFI_CDECL_STRUCT    ? TAG_STRUCT
         : source->kind == FFI_CDECL_UNION   ? TAG_UNION
         : source->kind == FFI_CDECL_COMPLEX ? TAG_COMPLEX
                                             : TAG_OPAQUE;
}

static struct shape
shape_of (const ffi_cdecl_type *source, struct record *record)
{
  enum kind kind = mirror_kind (source);
  if (kind == KIND_RECORD && !record)
    return (struct shape){ .kind = kind, .align = 1 };
  return (struct shape){ .kind = kind,
                         .is_complete = source->is_complete,
                         .is_variable = source->is_variable,
                         .size = source->size,
                         .align = source->alignment,
                         .record = record };
}

static struct ctype *
find (lua_State *L, const struct state *state, const ffi_cdecl_type *source)
{
  luaL_checkstack (L, 3, NULL);
  push_ref (L, state->tables[TABLE_MIRRORS]);
  lua_rawgetp (L, -1, source);
  struct ctype *type = lua_touserdata (L, -1);
  lua_pop (L, 2);
  return type;
}

static void
add_unfilled (struct ctype *plain)
{
  struct scope *scope = plain->state->scope;
  if (plain->next_unfilled)
    return;
  /* The last in the list points to itself.  */
  plain->next_unfilled = scope->unfilled ? scope->unfilled : plain;
  scope->unfilled = plain;
}

static struct ctype *
publish (lua_State *L, struct ctype *type)
{
  struct state *state = type->state;
  struct ctype *earlier = find (L, state, type->source);
  if (earlier)
    return earlier;
  push_ref (L, state->tables[TABLE_MIRRORS]);
  lua_pushlightuserdata (L, type);
  lua_rawsetp (L, -2, type->source);
  lua_pop (L, 1);
  state->scope->type_count++;

  struct ctype *plain = type->plain;
  type->shape
      = shape_of (type->source, type->shape.record ? type->shape.record
                                                   : plain->shape.record);
  if (type != plain)
    {
      type->next_variant = plain->next_variant;
      plain->next_variant = type;
    }
  else if (type->shape.kind == KIND_POINTER)
    type->target->pointer = type;
  else if (type->shape.kind == KIND_RECORD)
    add_unfilled (type);
  return type;
}

static struct ctype *start (lua_State *L, struct state *state,
                            const ffi_cdecl_type *source);

static void
add_signature (lua_State *L, struct ctype *type)
{
  const ffi_cdecl_type *source = type->source;
  struct ctype *parameters[MAX_ARGUMENTS];
  for (size_t i = 0; i < source->count; i++)
    parameters[i] = start (L, type->state, source->members[i].type);
  type->returns_string = source->returns_string;
  type->signature = signature_new (L, type, parameters, (int)source->count,
                                   source->is_variadic);
}

/* The mirror of SOURCE.  A record may have no fields yet.  */
static struct ctype *
start (lua_State *L, struct state *state, const ffi_cdecl_type *source)
{
  struct ctype *type = find (L, state, source);
  if (type)
    return type;
  enum kind kind = mirror_kind (source);
  type = state_alloc (L, state, sizeof *type);
  type->source = source;
  type->state = state;
  type->shape.kind = kind;
  type->is_const = source->is_const;
  type->tag = tag_of (source);
  type->plain
      = source->plain == source ? type : start (L, state, source->plain);
  if (source->is_transparent && !source->plain->is_transparent)
    type->shape.record = record_new (L, state, source);
  if (kind == KIND_ARRAY)
    {
      type->target = mirror_filled (L, state, source->target);
      type->length = source->is_variable   ? LENGTH_VARIABLE
                     : source->is_complete ? source->count
                                           : LENGTH_UNKNOWN;
    }
  else if (kind == KIND_POINTER || kind == KIND_FUNCTION)
    type->target = start (L, state, source->target);
  if (kind == KIND_FUNCTION)
    add_signature (L, type);
  return publish (L, type);
}

static void
fill (lua_State *L, struct ctype *plain)
{
  if (plain->shape.is_complete || !plain->source->is_complete)
    return;
  struct record *record = plain->shape.kind == KIND_RECORD
                              ? record_new (L, plain->state, plain->source)
                              : NULL;
  if (plain->shape.is_complete)
    return;
  for (struct ctype *type = plain; type; type = type->next_variant)
    if (!type->shape.record)
      type->shape = shape_of (type->source, record);
  metatable_refresh (L, plain);
}

struct ctype *
mirror_filled (lua_State *L, struct state *state, const ffi_cdecl_type *source)
{
  struct ctype *type = start (L, state, source);
  fill (L, type->plain);
  return type;
}

/* A list, since records that point to each other have no bound on depth.  */
static void
fill_waiting (lua_State *L, struct scope *scope)
{
  for (struct ctype *plain; (plain = scope->unfilled);)
    {
      fill (L, plain);
      if (scope->unfilled != plain)
        continue;
      scope->unfilled
          = plain->next_unfilled == plain ? NULL : plain->next_unfilled;
      plain->next_unfilled = NULL;
    }
}

struct ctype *
mirror_of (lua_State *L, struct state *state, const ffi_cdecl_type *source)
{
  enum
  {
    MAX_TYPES = 100000
  };
  if (state->scope->type_count >= MAX_TYPES && !find (L, state, source))
    raise_error (L,
                 "more than %d C types in use: make each once, and write T[?] "
                 "for a length that varies",
                 MAX_TYPES);
  struct ctype *type = start (L, state, source);
  fill_waiting (L, state->scope);
  return type;
}

void
mirror_update (lua_State *L, struct state *state, const ffi_cdecl_type *source)
{
  struct ctype *plain = find (L, state, source);
  if (!plain)
    return;
  add_unfilled (plain);
  fill_waiting (L, state->scope);
}
