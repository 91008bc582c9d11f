/* Identifiers, each stored once with everything declared under it.  */

#ifndef FFIPLAN_LUA_NAME_H
#define FFIPLAN_LUA_NAME_H

#include "state.h"

/* An integer, extended to 64 bits as its kind demands, or a real.  */
struct constant
{
  enum kind kind;
  uint64_t bits;
  double real;
};

enum symbol_kind
{
  SYMBOL_NONE,
  SYMBOL_TYPEDEF,
  SYMBOL_CONSTANT,
  SYMBOL_FUNCTION,
  SYMBOL_VARIABLE
};

struct symbol
{
  enum symbol_kind kind;
  bool is_default;    /* predefined, but a header may define its own */
  struct ctype *type; /* for an enumerator, its enum */
  const char *label;  /* what dlsym is asked for */
  struct constant value;
  const struct library *library; /* the last to resolve it, and to what */
  void *address;
};

struct name
{
  const char *text;
  const void *key; /* lua_topointer of the Lua string */
  int ref;         /* the Lua string */
  int keyword;     /* an enum keyword, or 0 */
  struct ctype *tag;
  struct symbol symbol;
};

INTERNAL struct name *name_intern (lua_State *L, struct state *state,
                                   const char *text, size_t length);

INTERNAL void constant_push (lua_State *L, struct constant value);

/* The name spelled by the Lua value at INDEX, or NULL.  */
static inline struct name *
name_find (lua_State *L, const struct state *state, int index)
{
  return state_get (L, state, TABLE_NAMES, index);
}

#endif
