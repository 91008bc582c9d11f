/* Makes a ctype for each type of the library that Lua comes to use.  */

#ifndef FFIPLAN_LUA_MIRROR_H
#define FFIPLAN_LUA_MIRROR_H

#include "types/ctype.h"

enum
{
  RECENT_TYPES = 128,
  RECENT_ARGUMENTS = 2
};

/* A type's text or object, what its $ signs stood for, and the outcome.  */
struct recent_type
{
  const void *key; /* lua_topointer of a value that is kept alive */
  struct ctype *type;
  int count;
  struct
  {
    const struct ctype *type;
    lua_Integer integer;
  } arguments[RECENT_ARGUMENTS];
};

/* The declarations of a state.  */
struct scope
{
  ffi_cdecl_scope *library; /* NULL once the state has closed */
  size_t symbols_seen;      /* of the library's list */
  size_t type_count, text_count;
  struct ctype *unfilled; /* records and enums that wait for their bodies */
  int recent_keys;        /* a table that keeps those alive */
  struct recent_type recent[RECENT_TYPES];
};

INTERNAL enum kind mirror_kind (const ffi_cdecl_type *source);

/* The mirror of SOURCE, with those of all the types that it reaches.  */
INTERNAL struct ctype *mirror_of (lua_State *L, struct state *state,
                                  const ffi_cdecl_type *source);

/* For use while making a mirror: what SOURCE points to may still wait.  */
INTERNAL struct ctype *mirror_filled (lua_State *L, struct state *state,
                                      const ffi_cdecl_type *source);

/* Tells that SOURCE has been defined, in case it has a mirror.  */
INTERNAL void mirror_update (lua_State *L, struct state *state,
                             const ffi_cdecl_type *source);

#endif
