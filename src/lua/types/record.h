/* Structs and unions: their fields, and finding one by name.  */

#ifndef FFIPLAN_LUA_RECORD_H
#define FFIPLAN_LUA_RECORD_H

#include "types/ctype.h"

struct field
{
  const void *key; /* the name's, or NULL */
  struct ctype *type;
  size_t offset;
  enum kind number; /* the kind of a whole number field, else KIND_VOID */
  bool is_const;
  bool is_bitfield;
  uint8_t bit; /* the first, counted from OFFSET in the order of allocation */
  uint8_t width;
  const struct name *name; /* NULL for padding and for an anonymous record */
};

struct record
{
  /* Open addressing on the key.  Holds anonymous members' fields too.  */
  struct field *slots;
  size_t mask;
  size_t named_count;
  struct field *fields; /* as declared */
  size_t count;
  bool is_flat;        /* a struct of numbers alone, none a bit-field */
  bool is_transparent; /* a union that is passed as its first member */
  bool is_assignable;  /* known to have no const member at any depth */
  int constants;       /* a table of those declared inside it, or 0 */
};

/* Makes the fields of SOURCE, which is complete.  */
INTERNAL struct record *record_new (lua_State *L, struct state *state,
                                    const ffi_cdecl_type *source);

/* The slot that holds KEY, or the empty one where it belongs.  */
HOT_INLINE struct field *
record_slot (const struct record *record, const void *key)
{
  size_t i = (size_t)(((uint64_t)(uintptr_t)key * 0x9e3779b97f4a7c15U) >> 32);
  for (;; i++)
    {
      struct field *slot = &record->slots[i & record->mask];
      if (LIKELY (slot->key == key) || !slot->key)
        return slot;
    }
}

/* The field of TYPE named by the Lua value at INDEX, or NULL.  Unlike
   record_slot, it finds long names, which Lua does not intern.  */
INTERNAL const struct field *record_find (lua_State *L,
                                          const struct ctype *type, int index);

/* Pushes the constant of TYPE named by the Lua value at INDEX, if any.  */
INTERNAL bool record_push_constant (lua_State *L, const struct ctype *type,
                                    int index);

/* The T[?] member that ends a variable record.  */
static inline const struct field *
record_tail (const struct ctype *type)
{
  return &type->shape.record->fields[type->shape.record->count - 1];
}

/* Both take the address of the record.  */
INTERNAL uint64_t bitfield_load (const struct field *field, const void *base);
INTERNAL void bitfield_store (const struct field *field, void *base,
                              uint64_t value);

#endif
