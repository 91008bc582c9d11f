/* A scope: its memory, its names, and going back to an earlier state.

   Each public function is one transaction.  A failure anywhere in it jumps
   out, and the scope goes back to the checkpoint at its start.  */

#ifndef CDECL_SCOPE_H
#define CDECL_SCOPE_H

#include "arena.h"
#include "table.h"

#include <setjmp.h>

enum
{
  /* The kinds up to here are scalars, with one plain type each.  */
  LAST_SCALAR = FFI_CDECL_FLOAT128
};

struct symbol
{
  ffi_cdecl_symbol base;
  uint8_t value_kind;   /* of a constant, as expressions see it */
  uint8_t precedence;   /* of a macro's loosest operator outside parentheses */
  bool is_predefined;   /* so that declaring it is ignored */
  bool is_default;      /* predefined, but a header may have its own */
  bool is_unprototyped; /* int f () */
};

/* An identifier, stored once with everything declared under it.  */
struct name
{
  struct link link;
  struct symbol *symbol;
  ctype *tag;
  uint64_t stamp; /* of the last record that had such a member */
  uint32_t length;
  uint8_t keyword;   /* an enum keyword, or 0 */
  uint8_t attribute; /* 1 + its row in attribute.c, once it was used as one */
  char text[];
};

struct checkpoint
{
  struct arena kept, scratch;
  uint32_t names, types;
  size_t symbols;
  const struct change *changes;
  struct resource *resources;
};

struct ffi_cdecl_scope
{
  struct arena kept;
  struct arena scratch; /* lasts for a declaration */
  struct arena journal; /* lasts for a transaction */
  struct table names, types;
  const ffi_cdecl_symbol **symbols;
  size_t symbol_count, symbol_room;
  const struct change *changes;
  struct resource *resources;
  /* What is newer than these need not be saved before it changes.  */
  uint32_t old_names;
  uint64_t stamp;
  size_t definitions; /* counts what makes a declaration worth keeping */
  ctype *scalars[LAST_SCALAR + 1];
  jmp_buf failure;
  ffi_cdecl_error error;
  int error_code;
  char cause[640], file[256];
};

/* Runs BODY.  If that fails, takes back all it did and returns false.  */
INTERNAL bool scope_transact (ffi_cdecl_scope *scope,
                              void (*body) (ffi_cdecl_scope *, void *),
                              void *data);

/* All end the transaction.  CODE is for errno.  The first keeps the error.  */
INTERNAL _Noreturn void scope_abort (ffi_cdecl_scope *scope, int code);
INTERNAL _Noreturn void scope_fail (ffi_cdecl_scope *scope, int code,
                                    const char *format, ...) PRINTF (3, 4);
INTERNAL _Noreturn void scope_out_of_memory (ffi_cdecl_scope *scope);

/* Fails if TEXT is NULL.  WHAT names it in the error.  */
INTERNAL void scope_need_text (ffi_cdecl_scope *scope, const char *text,
                               const char *what);

INTERNAL struct checkpoint scope_checkpoint (ffi_cdecl_scope *scope);
INTERNAL void scope_go_back (ffi_cdecl_scope *scope,
                             const struct checkpoint *checkpoint);

/* Call this before changing what may be older than the last checkpoint.  */
INTERNAL void scope_save (ffi_cdecl_scope *scope, void *address, size_t size);

/* A place for an object, which RELEASE gets when the scope drops it.  */
INTERNAL void **scope_own (ffi_cdecl_scope *scope, void (*release) (void *));

INTERNAL void scope_grow (ffi_cdecl_scope *scope, struct arena *arena,
                          size_t size);

/* Zeroed memory from one of the scope's arenas.  */
static inline void *
scope_alloc (ffi_cdecl_scope *scope, struct arena *arena, size_t size)
{
  size = align_up (size ? size : 1, sizeof (uint64_t));
  if (size > arena->left)
    scope_grow (scope, arena, size);
  return memset (arena_take (arena, size), 0, size);
}

static inline void *
scope_keep (ffi_cdecl_scope *scope, size_t size)
{
  return scope_alloc (scope, &scope->kept, size);
}

static inline void *
scope_scratch (ffi_cdecl_scope *scope, size_t size)
{
  return scope_alloc (scope, &scope->scratch, size);
}

/* name.c */
INTERNAL struct name *name_find (const ffi_cdecl_scope *scope,
                                 const char *text, size_t length);
INTERNAL struct name *name_intern (ffi_cdecl_scope *scope, const char *text,
                                   size_t length);
INTERNAL _Noreturn void name_reject (ffi_cdecl_scope *scope, const char *text);
INTERNAL void name_set_tag (ffi_cdecl_scope *scope, struct name *name,
                            ctype *type);
/* Stores SYMBOL under NAME, and lists it.  A tag's is only listed.  */
INTERNAL struct symbol *name_bind (ffi_cdecl_scope *scope, struct name *name,
                                   const struct symbol *symbol);

/* TEXT is the text of a name.  */
static inline struct name *
name_of (const char *text)
{
  return (struct name *)((uintptr_t)text - offsetof (struct name, text));
}

/* predefined.c: adds the keywords, and the names that need no declaration.  */
INTERNAL void predefine (ffi_cdecl_scope *scope);

#endif
