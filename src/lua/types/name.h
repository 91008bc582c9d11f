/* Identifiers, each stored once with everything declared under it.  */

#ifndef FFIPLAN_LUA_NAME_H
#define FFIPLAN_LUA_NAME_H

#include "state.h"

#include <ffi_plan_cdecl.h>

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
  struct ctype *type; /* for an enumerator, its enum */
  const char *label;  /* what dlsym is asked for; NULL if static */
  struct constant value;
  const struct library *library; /* the last to resolve it, and to what */
  void *address;
};

struct name
{
  const char *text;
  const void *key;     /* lua_topointer of the Lua string */
  int ref;             /* the Lua string */
  size_t symbols_seen; /* SYMBOL is current if the scope has this many */
  const ffi_cdecl_symbol *source;
  struct symbol symbol;
};

INTERNAL struct name *name_intern (lua_State *L, struct state *state,
                                   const char *text);

INTERNAL struct constant constant_of (const ffi_cdecl_symbol *symbol);
INTERNAL void constant_push (lua_State *L, struct constant value);

/* The name spelled by the Lua value at INDEX, with its symbol; or NULL.  */
INTERNAL struct name *name_find (lua_State *L, struct state *state, int index);

#endif
