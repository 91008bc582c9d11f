/* Bodies for the common patterns of parameters, in straight-line code.  What a
   body cannot do it hands to call_any.  */

#include "call/shortcut.h"
#include "call/invoke.h"
#include "call/result.h"
#include "call/variadic.h"
#include "callback/callback.h"
#include "convert/argument.h"
#include "convert/flat.h"

enum
{
  MAX_COPY = 64,
  /* How many values a body may leave on the Lua stack.  */
  MAX_LEFT = LUA_MINSTACK - FLAT_HEADROOM
};

/* What a body knows of its parameters when it is compiled.  */
struct pattern
{
  int count;
  enum expectation first, second;
  bool returns_string; /* if false, the body finds out */
};

/* Room for one argument.  */
struct slot
{
  union value value;
  char copy[MAX_COPY];
};

void
shortcut_learn (lua_State *L, int index, struct parameter *parameter,
                const void *argument)
{
  const struct cdata *cdata = cdata_test (L, index);
  enum kind kind = parameter->type->shape.kind;
  if (!cdata
      || (kind != KIND_POINTER
          && !(kind == KIND_RECORD && argument == cdata->address)))
    return;
  lua_getmetatable (L, index);
  parameter->accepted[1] = parameter->accepted[0];
  parameter->accepted[0] = lua_topointer (L, -1);
  lua_pop (L, 1);
}

/* The flat struct that a table stands for as a TYPE, if a slot can hold it. */
static const struct record *
flat_of (const struct ctype *type)
{
  type = argument_table_type (type);
  return type && flat_applies (type) && type->shape.size <= MAX_COPY
                 && type->shape.align <= _Alignof(union value)
             ? type->shape.record
             : NULL;
}

/* The address of the argument, if the table at INDEX is a simple one for the
   flat struct of PARAMETER, or NULL.  */
HOT_INLINE void *
pass_table (lua_State *L, int index, const struct parameter *parameter,
            struct slot *slot, int *spare)
{
  memset (slot->copy, 0, sizeof slot->copy);
  if (UNLIKELY (!flat_read (L, index, parameter->flat, slot->copy, spare)))
    return NULL;
  slot->value.pointer = slot->copy;
  return parameter->is_record ? (void *)slot->copy : &slot->value;
}

/* The address of an argument that was not expected, or NULL if it needs more
   room than SLOT has.  */
static __attribute__ ((noinline)) void *
pass_other (lua_State *L, int index, const struct cfunction *function,
            struct slot *slot)
{
  struct parameter *parameter = &function->signature->parameters[index - 1];
  const struct ctype *type = parameter->type;
  int lua_kind = lua_type (L, index);
  if (lua_kind == LUA_TNIL && type->shape.kind == KIND_POINTER)
    {
      slot->value.pointer = NULL;
      return &slot->value;
    }
  if (lua_kind == LUA_TFUNCTION && ctype_is_function_pointer (type))
    {
      slot->value.pointer
          = callback_recall (L, index, type->target->signature);
      return slot->value.pointer ? &slot->value : NULL;
    }
  if (lua_kind == LUA_TNUMBER
      && store_known_number (L, index, type->shape.kind, &slot->value))
    return &slot->value;
  if (lua_kind != LUA_TTABLE)
    parameter->flat = NULL;
  else if (!parameter->flat)
    parameter->flat = flat_of (type);
  void *argument = parameter->flat
                       ? pass_table (L, index, parameter, slot, &(int){ 0 })
                       : NULL;
  if (argument)
    return argument;

  struct site site = call_site (function, index);
  struct copy copy = argument_measure (L, index, type, &site);
  if (copy.room > sizeof slot->copy)
    return NULL;
  argument = argument_convert (L, index, type, &copy, slot->copy, &slot->value,
                               &site);
  if (lua_kind == LUA_TUSERDATA)
    shortcut_learn (L, index, parameter, argument);
  return argument;
}

HOT_INLINE int
finish (lua_State *L, const struct cfunction *function, ffi_call_plan *plan,
        void **arguments, bool returns_string)
{
  union value scalar = { 0 };
  void *result
      = returns_string ? &scalar : result_place (L, function, &scalar);
  if (UNLIKELY (!invoke (L, function->state, plan, function->address, result,
                         arguments)))
    return lua_error (L);
  return returns_string ? result_push_string (L, &scalar)
                        : result_push (L, function, &scalar);
}

HOT_INLINE int
call_pattern (lua_State *L, struct pattern pattern)
{
  const struct cfunction *function = first_upvalue (L);
  struct signature *signature = function->signature;
  if (UNLIKELY (!signature->prepared.plan))
    return call_any (L, function, 0);

  /* Where a first cdata's metatable lands tells the count for nothing.  */
  void *object = NULL;
  if (pattern.first == EXPECT_CDATA && LIKELY (!signature->parameters->flat))
    object = shortcut_cdata (L, 1, signature->parameters, pattern.count + 1);
  if (!(pattern.first == EXPECT_CDATA && LIKELY (object))
      && UNLIKELY (lua_gettop (L) != pattern.count))
    return call_any (L, function, 0);

  struct slot slots[MAX_UNCHECKED_ARGUMENTS];
  void *arguments[MAX_UNCHECKED_ARGUMENTS];
  int spare = MAX_LEFT - pattern.count;
#pragma GCC unroll 6
  for (int i = 0; i < pattern.count; i++)
    {
      struct parameter *parameter = &signature->parameters[i];
      enum expectation known = i == 0   ? pattern.first
                               : i == 1 ? pattern.second
                                        : EXPECT_ANY;
      if (i == 0 && known == EXPECT_CDATA && LIKELY (object))
        arguments[i] = object;
      else if (known == EXPECT_CDATA && parameter->flat)
        arguments[i]
            = LIKELY (lua_istable (L, i + 1))
                  ? pass_table (L, i + 1, parameter, &slots[i], &spare)
                  : NULL;
      else
        arguments[i] = shortcut_expected (
            L, i + 1, parameter,
            known == EXPECT_ANY ? parameter->expectation : known,
            &slots[i].value);
      if (UNLIKELY (!arguments[i])
          && !(arguments[i] = pass_other (L, i + 1, function, &slots[i])))
        {
          lua_settop (L, pattern.count);
          return call_any (L, function, 0);
        }
    }
  return finish (L, function, signature->prepared.plan,
                 pattern.count ? arguments : NULL, pattern.returns_string);
}

/* For the likes of printf: one fixed argument, and a few more whose types
   already have a plan.  */
static int
call_one_and_more (lua_State *L)
{
  const struct cfunction *function = first_upvalue (L);
  const struct signature *signature = function->signature;
  const struct variadic_node *node = signature->variadic_root;
  const struct parameter *first = signature->parameters;
  union value slots[MAX_LEFT];
  void *arguments[MAX_LEFT];
  int count = lua_gettop (L);
  if (UNLIKELY (count < 2 || count > MAX_LEFT || !node
                || !(arguments[0] = shortcut_expected (
                         L, 1, first, first->expectation, slots))))
    return call_any (L, function, 0);
  for (int i = 1; i < count && LIKELY (node); i++)
    {
      node = node->next[promote (L, i + 1, &slots[i], node, function, i - 1)];
      arguments[i] = &slots[i];
    }
  if (UNLIKELY (!node || !node->prepared.plan))
    {
      lua_settop (L, count);
      return call_any (L, function, 0);
    }
  return finish (L, function, node->prepared.plan, arguments, false);
}

/* X (COUNT, FIRST, SECOND, RETURNS_STRING) for each pattern that gets a body
   of its own.  The first that matches is taken.  */
/* clang-format off */
#define EACH_SECOND(X, first)                                                 \
  X (1, first, ANY, 1) X (1, first, ANY, 0) X (2, first, INTEGER, 0)          \
  X (2, first, DOUBLE, 0) X (2, first, STRING, 0) X (2, first, CDATA, 0)
#define EACH_PATTERN(X)                                                       \
  X (0, ANY, ANY, 1) X (2, CDATA, INTEGER, 1)                                 \
  EACH_SECOND (X, INTEGER) EACH_SECOND (X, DOUBLE)                            \
  EACH_SECOND (X, STRING) EACH_SECOND (X, CDATA)                              \
  X (0, ANY, ANY, 0) X (1, ANY, ANY, 0) X (2, ANY, ANY, 0) X (3, ANY, ANY, 0) \
  X (4, ANY, ANY, 0) X (5, ANY, ANY, 0) X (6, ANY, ANY, 0)
/* clang-format on */

#define BODY(count, first, second, string)                                    \
  call_##count##_##first##_##second##_##string
#define PATTERN(count, first, second, string)                                 \
  {                                                                           \
    count, EXPECT_##first, EXPECT_##second, string                            \
  }
#define DEFINE_BODY(...)                                                      \
  static int BODY (__VA_ARGS__) (lua_State * L)                               \
  {                                                                           \
    return call_pattern (L, (struct pattern)PATTERN (__VA_ARGS__));           \
  }
#define LIST_BODY(...) { PATTERN (__VA_ARGS__), BODY (__VA_ARGS__) },

EACH_PATTERN (DEFINE_BODY)

static bool
matches (const struct cfunction *function, const struct pattern *pattern)
{
  const struct signature *signature = function->signature;
  const struct parameter *parameters = signature->parameters;
  return signature->count == pattern->count
         && (!pattern->returns_string || function->returns_string)
         && (pattern->first == EXPECT_ANY
             || pattern->first == parameters[0].expectation)
         && (pattern->second == EXPECT_ANY
             || pattern->second == parameters[1].expectation);
}

lua_CFunction
shortcut_select (const struct cfunction *function)
{
  const struct signature *signature = function->signature;
  static const struct
  {
    struct pattern pattern;
    lua_CFunction body;
  } bodies[] = { EACH_PATTERN (LIST_BODY) };
  if (!FAST_PATHS)
    return NULL;
  if (signature->is_variadic)
    return signature->count == 1 ? call_one_and_more : NULL;
  for (size_t i = 0; i < COUNT_OF (bodies); i++)
    if (matches (function, &bodies[i].pattern))
      return bodies[i].body;
  return NULL;
}
