/* The Lua values that stand for C data, C types and C functions.  */

#ifndef FFIPLAN_LUA_CDATA_H
#define FFIPLAN_LUA_CDATA_H

#include "types/metatable.h"

/* A pointer is just this header.  */
struct cdata
{
  struct ctype *type;
  void *address; /* the pointer itself, or where the data is */
};

/* All other C data.  It follows in the same userdata, except that a reference
   points into something else, which its user value keeps alive.  */
struct bounded_cdata
{
  struct cdata header;
  size_t extent; /* the bytes that may be reached from its address */
};

/* The extent of memory that C owns.  */
#define UNBOUNDED SIZE_MAX

/* A function from a library: the first upvalue of its C closure.  */
struct cfunction
{
  struct signature *signature;
  struct state *state; /* this and the result are the signature's, sooner */
  struct ctype *result;
  void *address;
  const char *name;
  bool returns_string; /* a Lua string, in place of its pointer */
};

/* Their addresses mark what is ours: the first two as element 1 of a
   metatable, which Lua reads much sooner than any other key, and the last as
   the second upvalue of a function.  */
INTERNAL extern const char cdata_mark, ctype_mark, cfunction_mark;

/* For data whose type ends in T[?], which is never a reference, this is also
   its size.  */
HOT_INLINE size_t
cdata_extent (const struct cdata *cdata)
{
  return cdata->type->shape.kind == KIND_POINTER
             ? UNBOUNDED
             : ((const struct bounded_cdata *)cdata)->extent;
}

/* Pushes a userdata with SIZE bytes of data, neither cleared nor given its
   metatable, and returns their address.  They fill whole words, since libffi
   may write a whole register for a result however small it is.  */
HOT_INLINE void *
cdata_alloc (lua_State *L, struct ctype *type, size_t size)
{
  size_t align = type->shape.align;
  size_t slack = align > USERDATA_ALIGN ? align - USERDATA_ALIGN : 0;
  size_t header = align_up (sizeof (struct bounded_cdata), USERDATA_ALIGN);
  struct bounded_cdata *cdata = lua_newuserdatauv (
      L, header + slack + align_up (size, sizeof (uint64_t)), 0);
  void *address = align_pointer ((char *)cdata + header, align);
  *cdata = (struct bounded_cdata){ { type, address }, size };
  return address;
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
                                    void *address, size_t extent, int owner);

/* Pushes the one value that stands for TYPE.  */
INTERNAL void cdata_push_type (lua_State *L, struct ctype *type);

/* Marks the metatable on top of the stack.  */
static inline void
set_mark (lua_State *L, const char *mark)
{
  lua_pushlightuserdata (L, (void *)mark);
  lua_rawseti (L, -2, 1);
}

/* Pushes and returns the mark of the metatable on top of the stack.  */
HOT_INLINE const void *
push_mark (lua_State *L)
{
  lua_rawgeti (L, -1, 1);
  return lua_touserdata (L, -1);
}

/* Pops a metatable, and returns its mark.  */
HOT_INLINE const void *
pop_mark (lua_State *L)
{
  const void *mark = push_mark (L);
  lua_pop (L, 2);
  return mark;
}

/* As cdata_test, but faster for leaving two values on the stack if it
   succeeds.  */
HOT_INLINE struct cdata *
cdata_peek (lua_State *L, int index)
{
  struct cdata *cdata = lua_touserdata (L, index);
  if (UNLIKELY (!cdata || !lua_getmetatable (L, index)))
    return NULL;
  if (LIKELY (push_mark (L) == &cdata_mark))
    return cdata;
  lua_pop (L, 2);
  return NULL;
}

/* Each returns NULL if the value at INDEX is something else.  */
INTERNAL struct cdata *cdata_test (lua_State *L, int index);
INTERNAL struct cfunction *cfunction_test (lua_State *L, int index);
/* For C data, a C type or a C function.  */
INTERNAL struct ctype *cdata_type_of (lua_State *L, int index);

/* The size of TYPE with LENGTH elements in its T[?], if it has one.  SIZE_MAX
   if that is too large.  */
INTERNAL size_t cdata_size (const struct ctype *type, size_t length);

#endif
