/* Calls C functions.  call_any serves every call; call_short, compiled once
 * for each common pattern of parameters, serves the usual ones faster.  */

#include "call/call.h"
#include "call/signature.h"
#include "call/variadic.h"
#include "callback/callback.h"
#include "convert/initialize.h"

#include <alloca.h>

/* What a body knows of its fixed parameters when it is compiled.  */
struct pattern
{
  int count;
  enum expectation first, second;
};

static struct site
site_of (const struct cfunction *function, int argument)
{
  return (struct site){ function->name, function->signature->type, argument,
                        NULL };
}

/* Runs before the first call, and before one with the wrong count.  */
static __attribute__ ((noinline)) void
check_call (lua_State *L, const struct cfunction *function, int count)
{
  struct signature *signature = function->signature;
  struct site site = site_of (function, 0);
  int most = signature->is_variadic ? MAX_ARGUMENTS : signature->count;
  if (count < signature->count || count > most)
    raise_error (L,
                 "wrong number of arguments to '%s' (expected %s%d, got %d)",
                 site_push_function (L, &site),
                 !signature->is_variadic ? ""
                 : count > most          ? "at most "
                                         : "at least ",
                 count > most ? most : signature->count, count);
  signature_prepare (L, signature, &site);
}

/* Whether CDATA, at INDEX, has a type that PARAMETER took before.  Leaves
   the metatable on the stack: popping it would only cost time.  It must land
   at index LANDING, which may be -1.  */
HOT_INLINE bool
is_accepted (lua_State *L, int index, const struct cdata *cdata,
             const struct parameter *parameter, int landing)
{
  if (UNLIKELY (!lua_getmetatable (L, index)))
    return false;
  const void *metatable = lua_topointer (L, landing);
  /* Only a freed callback has no address.  */
  if (LIKELY (metatable)
      && (LIKELY (metatable == parameter->accepted[0])
          || metatable == parameter->accepted[1])
      && LIKELY (cdata->address))
    return true;
  lua_pop (L, 1);
  return false;
}

static void
accept_type (lua_State *L, int index, struct parameter *parameter)
{
  lua_getmetatable (L, index);
  parameter->accepted[1] = parameter->accepted[0];
  parameter->accepted[0] = lua_topointer (L, -1);
  lua_pop (L, 1);
}

/* The address of the argument, if it is an accepted cdata, or NULL.  */
HOT_INLINE void *
pass_cdata (lua_State *L, int index, const struct parameter *parameter,
            int landing)
{
  struct cdata *cdata = lua_touserdata (L, index);
  if (UNLIKELY (!cdata || !is_accepted (L, index, cdata, parameter, landing)))
    return NULL;
  return parameter->is_record ? cdata->address : &cdata->address;
}

/* The address of the argument, if it meets EXPECTATION, or NULL.  */
HOT_INLINE void *
pass_expected (lua_State *L, int index, const struct parameter *parameter,
               enum expectation expectation, union value *slot)
{
  if (LIKELY (expectation == EXPECT_INTEGER))
    return store_number (L, index, KIND_INT64, slot) ? slot : NULL;
  if (LIKELY (expectation == EXPECT_DOUBLE))
    return store_number (L, index, KIND_DOUBLE, slot) ? slot : NULL;
  if (expectation == EXPECT_OTHER_NUMBER)
    return parameter->type->shape.kind == KIND_FLOAT
                   && store_number (L, index, KIND_FLOAT, slot)
               ? slot
               : NULL;
  if (expectation == EXPECT_STRING
      && LIKELY (lua_type (L, index) == LUA_TSTRING))
    {
      slot->pointer = lua_tostring (L, index);
      return slot;
    }
  return pass_cdata (L, index, parameter, -1);
}

/* The record that a table would stand for as an argument, or NULL.  */
HOT_INLINE const struct ctype *
record_of (const struct parameter *parameter)
{
  const struct ctype *type = parameter->type;
  if (type->shape.kind == KIND_POINTER)
    type = type->target;
  return type->shape.record && !type->shape.is_variable ? type : NULL;
}

HOT_INLINE size_t
room_for (const struct ctype *record)
{
  return record->shape.size + record->shape.align;
}

/* A place for RECORD in ROOM, or else in a userdata left on the stack.  */
static void *
place_record (lua_State *L, const struct ctype *record, void *room)
{
  return align_pointer (
      LIKELY (room) ? room : lua_newuserdatauv (L, room_for (record), 0),
      record->shape.align);
}

/* Converts any argument, and returns its address.  */
static __attribute__ ((noinline)) void *
pass_any (lua_State *L, int index, const struct cfunction *function,
          int position, union value *slot, void *room)
{
  struct parameter *parameter = &function->signature->parameters[position];
  const struct ctype *type = parameter->type;
  struct site site = site_of (function, position + 1);
  int lua_kind = lua_type (L, index);
  const struct ctype *record = record_of (parameter);
  if (LIKELY (lua_kind == LUA_TTABLE && record))
    {
      void *address = place_record (L, record, room);
      initialize (L, index, record, address, &site);
      slot->pointer = address;
      return parameter->is_record ? address : slot;
    }
  const struct cdata *cdata
      = lua_kind == LUA_TUSERDATA ? cdata_test (L, index) : NULL;
  if (parameter->is_record)
    {
      if (cdata && cdata->type->plain == type)
        {
          accept_type (L, index, parameter);
          return cdata->address;
        }
      void *address = place_record (L, type, room);
      initialize (L, index, type, address, &site);
      return address;
    }
  if (type->shape.kind != KIND_POINTER)
    convert_scalar (L, index, type, slot, &site);
  else
    slot->pointer = lua_kind == LUA_TNIL
                        ? NULL
                        : convert_pointer (L, index, type, &site);
  if (cdata && type->shape.kind == KIND_POINTER)
    accept_type (L, index, parameter);
  return slot;
}

/* Makes the call, with errno as Lua last saw or set it.  Returns false if a
   callback failed, and left its error on the stack.  */
HOT_INLINE bool
invoke (lua_State *L, struct state *state, ffi_call_plan *plan, void *address,
        void *result, void **arguments)
{
  if (UNLIKELY (!state_is_on_its_thread (state)))
    state_claim (state);
  struct call_context call = { L, 0, state->call };
  state->call = &call;
  *state->thread_errno = state->saved_errno;
  ffi_call_plan_invoke (plan, FFI_FN (address), result, arguments);
  state->saved_errno = *state->thread_errno;
  state->call = call.outer;
  return call.failure == 0;
}

HOT_INLINE int
push_result (lua_State *L, struct ctype *type, const union value *result)
{
  enum kind kind = type->shape.kind;
  /* An integer comes back extended to an ffi_arg.  */
  if (LIKELY (kind_is_integer (kind)))
    lua_pushinteger (
        L, sizeof (ffi_arg) == 8 || type->shape.size == 8 ? result->integer
           : kind_is_signed (kind) ? (lua_Integer)LOAD (ffi_sarg, result)
                                   : (lua_Integer)LOAD (ffi_arg, result));
  else if (LIKELY (kind == KIND_DOUBLE))
    lua_pushnumber (L, result->real);
  else if (kind == KIND_VOID)
    return 0;
  else if (kind == KIND_POINTER)
    cdata_push_pointer (L, type, (void *)result->pointer);
  else if (kind == KIND_RECORD)
    cdata_seal (L, type);
  else if (kind == KIND_BOOL)
    lua_pushboolean (L, (uint8_t)LOAD (ffi_arg, result));
  else
    push_number (L, kind, result);
  return 1;
}

/* Where the result goes.  A struct goes straight into its userdata, and libffi
   may write a whole register however small it is.  */
HOT_INLINE void *
place_result (lua_State *L, struct ctype *type, union value *scalar)
{
  if (LIKELY (type->shape.kind != KIND_RECORD))
    return scalar;
  return cdata_alloc (L, type, sizeof (struct cdata),
                      align_up (type->shape.size, sizeof (ffi_arg)))
      ->address;
}

static int call_any (lua_State *L, const struct cfunction *function, int base);

/* Makes a call whose FIXED arguments follow stack index BASE.  Unless it
   IS_GENERAL, it hands anything unexpected to call_any.  */
HOT_INLINE int
call_with (lua_State *L, const struct cfunction *function, int base, int fixed,
           bool is_general)
{
  const struct signature *signature = function->signature;
  int count = lua_gettop (L) - base;
  int extra = count - fixed;
  if (UNLIKELY (!signature->prepared.plan || extra < 0 || count > MAX_ARGUMENTS
                || (extra && !signature->is_variadic)))
    check_call (L, function, count);
  if (fixed > MAX_UNCHECKED_ARGUMENTS)
    luaL_checkstack (L, fixed + LUA_MINSTACK, NULL);

  union value slots[MAX_ARGUMENTS];
  void *arguments[MAX_ARGUMENTS];
  size_t scratch = STACK_SCRATCH;
  for (int i = 0; i < fixed; i++)
    {
      const struct parameter *parameter = &signature->parameters[i];
      arguments[i] = pass_expected (L, base + 1 + i, parameter,
                                    parameter->expectation, &slots[i]);
      if (LIKELY (arguments[i]))
        continue;
      if (!is_general)
        {
          lua_settop (L, base + count);
          return call_any (L, function, base);
        }
      const struct ctype *record = record_of (parameter);
      void *room = NULL;
      if (record && room_for (record) <= scratch)
        {
          scratch -= room_for (record);
          room = alloca (room_for (record));
        }
      arguments[i] = pass_any (L, base + 1 + i, function, i, &slots[i], room);
    }

  union value scalar = { 0 };
  void *result = place_result (L, signature->result, &scalar);
  ffi_call_plan *plan = signature->prepared.plan;
  struct variadic_overflow overflow;
  overflow.prepared.plan = NULL;
  if (LIKELY (extra))
    plan = variadic_pass (L, function, base + fixed + 1, extra, slots + fixed,
                          arguments + fixed, &overflow);
  bool succeeded = invoke (L, function->state, plan, function->address, result,
                           arguments);
  if (UNLIKELY (overflow.prepared.plan))
    signature_release (&overflow.prepared);
  return LIKELY (succeeded) ? push_result (L, signature->result, &scalar)
                            : lua_error (L);
}

static __attribute__ ((noinline)) int
call_any (lua_State *L, const struct cfunction *function, int base)
{
  return call_with (L, function, base, function->signature->count, true);
}

static int
call_function (lua_State *L)
{
  return call_any (L, first_upvalue (L), 0);
}

/* For the likes of printf.  */
static int
call_one_and_more (lua_State *L)
{
  return call_with (L, first_upvalue (L), 0, 1, false);
}

int
call_pointer (lua_State *L)
{
  const struct cdata *self = lua_touserdata (L, 1);
  if (!self->address)
    raise_error (L, "attempt to call a callback that has been freed");
  return call_any (L,
                   &(struct cfunction){ self->type->target->signature,
                                        self->type->state, self->address,
                                        NULL },
                   1);
}

/* A short call's room for one argument.  */
struct roomy_slot
{
  union value value;
  char record[MAX_FLAT_SIZE];
};

/* The address of a table's copy, or NULL if that is not simple.  Up to SPARE
   values may be left on the stack.  */
HOT_INLINE void *
pass_table (lua_State *L, int index, int top,
            const struct parameter *parameter, struct roomy_slot *slot,
            int spare)
{
  const struct ctype *record = record_of (parameter);
  if (UNLIKELY (
          !record || record->shape.align > _Alignof(union value)
          || !initialize_flat (L, index, top, record, slot->record, spare)))
    return NULL;
  slot->value.pointer = slot->record;
  return parameter->is_record ? (void *)slot->record : &slot->value;
}

/* The address of an argument that is unexpected but simple, or NULL.  */
static __attribute__ ((noinline)) void *
pass_simple (lua_State *L, int index, struct parameter *parameter,
             struct roomy_slot *slot)
{
  const struct ctype *type = parameter->type;
  int lua_kind = lua_type (L, index);
  parameter->took_table = lua_kind == LUA_TTABLE;
  if (LIKELY (lua_kind == LUA_TTABLE))
    return pass_table (L, index, lua_gettop (L), parameter, slot, 0);
  if (lua_kind == LUA_TFUNCTION && ctype_is_function_pointer (type))
    {
      slot->value.pointer
          = callback_recall (L, index, type->target->signature);
      return slot->value.pointer ? &slot->value : NULL;
    }
  slot->value.pointer = NULL;
  bool is_done = type->shape.kind == KIND_POINTER
                     ? lua_kind == LUA_TNIL
                     : store_number (L, index, type->shape.kind, &slot->value);
  return is_done ? &slot->value : NULL;
}

/* Makes a call of PATTERN in straight-line code, or hands it to call_any.  */
HOT_INLINE int
call_short (lua_State *L, struct pattern pattern)
{
  const struct cfunction *function = first_upvalue (L);
  struct signature *signature = function->signature;
  if (UNLIKELY (!signature->prepared.plan))
    return call_any (L, function, 0);

  struct roomy_slot slots[MAX_UNCHECKED_ARGUMENTS];
  void *arguments[MAX_UNCHECKED_ARGUMENTS];
  /* Where a first cdata's metatable lands tells the count for nothing.  */
  struct parameter *first = signature->parameters;
  bool is_object = pattern.first == EXPECT_CDATA;
  void *object = is_object && LIKELY (!first->took_table)
                     ? pass_cdata (L, 1, first, pattern.count + 1)
                     : NULL;
  if (!(is_object && LIKELY (object)))
    {
      if (UNLIKELY (lua_gettop (L) != pattern.count))
        return call_any (L, function, 0);
      if (is_object && first->took_table)
        {
          first->took_table = lua_istable (L, 1);
          if (LIKELY (first->took_table))
            object = pass_table (L, 1, pattern.count, first, slots,
                                 MAX_FLAT_FIELDS + 2 - pattern.count);
        }
    }

#pragma GCC unroll 6
  for (int i = 0; i < pattern.count; i++)
    {
      struct parameter *parameter = &signature->parameters[i];
      if (i == 0 && is_object && LIKELY (object))
        {
          arguments[0] = object;
          continue;
        }
      enum expectation known = i == 0   ? pattern.first
                               : i == 1 ? pattern.second
                                        : EXPECT_ANY;
      arguments[i] = pass_expected (
          L, i + 1, parameter,
          known == EXPECT_ANY ? parameter->expectation : known,
          &slots[i].value);
      if (UNLIKELY (!arguments[i])
          && !(arguments[i] = pass_simple (L, i + 1, parameter, &slots[i])))
        {
          lua_settop (L, pattern.count);
          return call_any (L, function, 0);
        }
    }

  union value scalar = { 0 };
  void *result = place_result (L, signature->result, &scalar);
  if (UNLIKELY (!invoke (L, function->state, signature->prepared.plan,
                         function->address, result,
                         pattern.count ? arguments : NULL)))
    return lua_error (L);
  return push_result (L, signature->result, &scalar);
}

/* X (COUNT, FIRST, SECOND) for each pattern that gets a body of its own.  */
/* clang-format off */
#define EACH_SECOND(X, first)                                                 \
  X (1, first, ANY) X (2, first, INTEGER) X (2, first, DOUBLE)                \
  X (2, first, STRING) X (2, first, CDATA)
#define EACH_PATTERN(X)                                                       \
  EACH_SECOND (X, INTEGER) EACH_SECOND (X, DOUBLE)                            \
  EACH_SECOND (X, STRING) EACH_SECOND (X, CDATA)                              \
  X (0, ANY, ANY) X (1, ANY, ANY) X (2, ANY, ANY) X (3, ANY, ANY)             \
  X (4, ANY, ANY) X (5, ANY, ANY) X (6, ANY, ANY)
/* clang-format on */

#define PATTERN(count, first, second)                                         \
  {                                                                           \
    count, EXPECT_##first, EXPECT_##second                                    \
  }
#define DEFINE_BODY(count, first, second)                                     \
  static int call_##count##_##first##_##second (lua_State *L)                 \
  {                                                                           \
    return call_short (L, (struct pattern)PATTERN (count, first, second));    \
  }
#define LIST_BODY(count, first, second)                                       \
  { PATTERN (count, first, second), call_##count##_##first##_##second },

EACH_PATTERN (DEFINE_BODY)

static bool
matches (const struct signature *signature, const struct pattern *pattern)
{
  const struct parameter *parameters = signature->parameters;
  return !signature->is_variadic && signature->count == pattern->count
         && (pattern->first == EXPECT_ANY
             || pattern->first == parameters[0].expectation)
         && (pattern->second == EXPECT_ANY
             || pattern->second == parameters[1].expectation);
}

static lua_CFunction
select_body (const struct signature *signature)
{
  static const struct
  {
    struct pattern pattern;
    lua_CFunction body;
  } bodies[] = { EACH_PATTERN (LIST_BODY) };
  for (size_t i = 0; i < COUNT_OF (bodies); i++)
    if (matches (signature, &bodies[i].pattern))
      return bodies[i].body;
  return signature->count == 1 ? call_one_and_more : call_function;
}

void
call_push_function (lua_State *L, struct cfunction function)
{
  struct cfunction *kept = state_alloc (L, function.state, sizeof *kept);
  *kept = function;
  lua_pushlightuserdata (L, kept);
  lua_pushlightuserdata (L, (void *)&cfunction_mark);
  lua_pushcclosure (L, select_body (function.signature), 2);
}
