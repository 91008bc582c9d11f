/* The Lua values that stand for C data, C types and C functions.  */

#ifndef FFIPLAN_LUA_CDATA_H
#define FFIPLAN_LUA_CDATA_H

#include "types/metatable.h"

/* A pointer is just this header.  Other data follows it in the same
   userdata, except that a reference points into something else, which its
   user value keeps alive.  */
struct cdata
{
  struct ctype *type;
  void *address; /* the pointer itself, or where the data is */
};

/* The header of data whose type ends in T[?].  Never a reference.  */
struct variable_cdata
{
  struct cdata header;
  size_t length;
};

/* A function from a library: the first upvalue of its C closure.  */
struct cfunction
{
  struct signature *signature;
  struct state *state; /* the signature's, one load sooner */
  void *address;
  const char *name;
};

/* The key that marks a metatable as ours, with a boolean for C data and a
   string for C types; and a cfunction's second upvalue.  */
INTERNAL extern const char cdata_mark, cfunction_mark;

static inline size_t
cdata_length (const struct cdata *cdata)
{
  return ((const struct variable_cdata *)cdata)->length;
}

/* Pushes a userdata with SIZE bytes of data, neither cleared nor given its
   metatable.  */
HOT_INLINE struct cdata *
cdata_alloc (lua_State *L, struct ctype *type, size_t header, size_t size)
{
  size_t align = type->shape.align;
  size_t slack = align > USERDATA_ALIGN ? align - USERDATA_ALIGN : 0;
  header = align_up (header, USERDATA_ALIGN);
  struct cdata *cdata = lua_newuserdatauv (L, header + slack + size, 0);
  cdata->type = type;
  cdata->address = align_pointer ((char *)cdata + header, align);
  return cdata;
}

/* Gives the userdata on top of the stack its metatable.  */
HOT_INLINE void
cdata_seal (lua_State *L, struct ctype *type)
{
  push_ref (L, LIKELY (type->metatable) ? type->metatable
                                        : metatable_ref (L, type, false));
  lua_setmetatable (L, -2);
}

/* Pushes nil for NULL.  */
HOT_INLINE void
cdata_push_pointer (lua_State *L, struct ctype *type, void *address)
{
  if (!address)
    {
      lua_pushnil (L);
      return;
    }
  struct cdata *cdata = lua_newuserdatauv (L, sizeof *cdata, 0);
  *cdata = (struct cdata){ type, address };
  cdata_seal (L, type);
}

/* Pushes a reference that keeps the value at OWNER alive.  */
INTERNAL void cdata_push_reference (lua_State *L, struct ctype *type,
                                    void *address, int owner);

/* Pushes the one value that stands for TYPE.  */
INTERNAL void cdata_push_type (lua_State *L, struct ctype *type);

/* Pops a metatable, and returns the Lua type of its mark.  */
HOT_INLINE int
pop_mark (lua_State *L)
{
  int mark = lua_rawgetp (L, -1, &cdata_mark);
  lua_pop (L, 2);
  return mark;
}

/* Each returns NULL if the value at INDEX is something else.  */
INTERNAL struct cdata *cdata_test (lua_State *L, int index);
INTERNAL struct cfunction *cfunction_test (lua_State *L, int index);
/* For C data, a C type or a C function.  */
INTERNAL struct ctype *cdata_type_of (lua_State *L, int index);

/* The size of TYPE with LENGTH elements in its T[?], if it has one.  SIZE_MAX
   if that is too large.  */
INTERNAL size_t cdata_size (const struct ctype *type, size_t length);

/* How many bytes CDATA, at INDEX, owns, or SIZE_MAX for a pointer or a
   reference, which may have any number behind it.  */
INTERNAL size_t cdata_extent (lua_State *L, int index,
                              const struct cdata *cdata);

#endif
