/* Identifiers, and what is declared under them.  */

#include "scope.h"

#include <errno.h>
#include <stdlib.h>

static uint32_t
hash_text (const char *text, size_t length)
{
  uint64_t hash = length, word = 0;
  if (length < sizeof word)
    for (size_t i = 0; i < length; i++)
      word = word << 8 | (unsigned char)text[i];
  else
    {
      for (size_t i = 0; i + sizeof word < length; i += sizeof word)
        {
          memcpy (&word, text + i, sizeof word);
          hash = hash_mix (hash, word);
        }
      memcpy (&word, text + length - sizeof word, sizeof word);
    }
  return hash_finish (hash_mix (hash, word));
}

static struct name *
find_hashed (const ffi_cdecl_scope *scope, const char *text, size_t length,
             uint32_t hash)
{
  for (struct link *link = table_bucket (&scope->names, hash); link;
       link = link->next)
    {
      struct name *name = (struct name *)link;
      if (link->hash == hash && name->length == length
          && memcmp (name->text, text, length) == 0)
        return name;
    }
  return NULL;
}

struct name *
name_find (const ffi_cdecl_scope *scope, const char *text, size_t length)
{
  return find_hashed (scope, text, length, hash_text (text, length));
}

struct name *
name_intern (ffi_cdecl_scope *scope, const char *text, size_t length)
{
  uint32_t hash = hash_text (text, length);
  struct name *name = find_hashed (scope, text, length, hash);
  if (name)
    return name;
  name = scope_keep (scope, offsetof (struct name, text) + length + 1);
  name->length = (uint32_t)length;
  memcpy (name->text, text, length);
  if (!table_add (&scope->names, &name->link, hash))
    scope_out_of_memory (scope);
  return name;
}

/* Going back past a new definition always goes to the transaction's start,
   which drops the names made since.  */
static void
prepare_change (ffi_cdecl_scope *scope, const struct name *name, void *field)
{
  if (name->link.serial < scope->old_names)
    scope_save (scope, field, sizeof (void *));
  scope->definitions++;
}

void
name_set_tag (ffi_cdecl_scope *scope, struct name *name, ctype *type)
{
  prepare_change (scope, name, &name->tag);
  name->tag = type;
}

struct symbol *
name_bind (ffi_cdecl_scope *scope, struct name *name,
           const struct symbol *symbol)
{
  if (scope->symbol_count == scope->symbol_room)
    {
      size_t room = larger (scope->symbol_room * 2, 128);
      const ffi_cdecl_symbol **symbols
          = realloc (scope->symbols, room * sizeof (ffi_cdecl_symbol *));
      if (!symbols)
        scope_out_of_memory (scope);
      scope->symbols = symbols;
      scope->symbol_room = room;
    }
  struct symbol *kept = scope_keep (scope, sizeof *kept);
  *kept = *symbol;
  kept->base.name = name->text;
  prepare_change (scope, name, &name->symbol);
  if (symbol->base.role != FFI_CDECL_IS_TAG)
    name->symbol = kept;
  if (!symbol->is_predefined)
    scope->symbols[scope->symbol_count++] = &kept->base;
  return kept;
}

const ffi_cdecl_symbol *const *
ffi_cdecl_list_symbols (const ffi_cdecl_scope *scope, size_t *count)
{
  *count = scope ? scope->symbol_count : 0;
  return scope ? scope->symbols : NULL;
}

void
name_reject (ffi_cdecl_scope *scope, const char *text)
{
  scope_fail (scope, ENOENT, "'%.200s' is not declared", text);
}

static void
refuse_undeclared (ffi_cdecl_scope *scope, void *data)
{
  const char *text = *(const char **)data;
  scope_need_text (scope, text, "name");
  name_reject (scope, text);
}

const ffi_cdecl_symbol *
ffi_cdecl_get_symbol (ffi_cdecl_scope *scope, const char *name)
{
  const struct name *found
      = scope && name ? name_find (scope, name, strlen (name)) : NULL;
  if (found && found->symbol)
    return &found->symbol->base;
  scope_transact (scope, refuse_undeclared, &name);
  return NULL;
}
