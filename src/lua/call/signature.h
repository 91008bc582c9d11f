/* Function types, each with its one plan.  */

#ifndef FFIPLAN_LUA_SIGNATURE_H
#define FFIPLAN_LUA_SIGNATURE_H

#include "types/ctype.h"

#include <ffi_plan.h>

struct site;

/* By-value arguments live on the C stack.  */
enum
{
  MAX_ARGUMENT_BYTES = 1 << 20
};

/* The Lua value that a parameter most likely gets.  */
enum expectation
{
  EXPECT_INTEGER,
  EXPECT_DOUBLE,
  EXPECT_STRING,
  EXPECT_CDATA,
  EXPECT_OTHER_NUMBER,
  EXPECT_ANY /* in a pattern of parameters */
};

struct parameter
{
  struct ctype *type;
  enum expectation expectation;
  bool is_record;
  /* The flat struct that it last took a table for, if it last took one.  */
  const struct record *flat;
  /* The metatables of the last two types of cdata that converted by simply
     giving their address.  */
  const void *accepted[2];
};

struct prepared
{
  ffi_call_plan *plan; /* NULL until needed, and once the state closes */
  ffi_cif cif;
};

struct signature
{
  struct prepared prepared; /* with no variadic arguments */
  struct state *state;
  struct ctype *type;
  struct ctype *result;
  int count;
  bool is_variadic;
  struct variadic_node *variadic_root;
  int variadic_nodes;
  struct callback *spare_callbacks;
  int shared_callbacks; /* a table from Lua function to struct callback */
  struct callback *last_shared; /* spares the look-up in a loop */
  struct parameter parameters[];
};

INTERNAL struct signature *signature_new (lua_State *L, struct ctype *type,
                                          struct ctype *const *parameters,
                                          int count, bool is_variadic);

/* Makes the plan if there is none yet.  An error names the function of SITE
   and the argument that cannot be passed.  */
INTERNAL void signature_prepare (lua_State *L, struct signature *signature,
                                 const struct site *site);

/* Plans a call with COUNT arguments of TYPES, which must outlive the plan.  */
INTERNAL void signature_plan (lua_State *L, const struct signature *signature,
                              struct prepared *prepared, ffi_type *result,
                              ffi_type **types, int count);

/* Frees the plan of a struct prepared.  */
INTERNAL void signature_release (void *prepared);

/* types/cdef.c: the ffi_type of a value of TYPE.  */
INTERNAL ffi_type *descriptor_of (lua_State *L, const struct ctype *type,
                                  const struct site *site);

#endif
