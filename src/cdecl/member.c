/* Finds a member by name.  */

#include "type.h"

#include <errno.h>

bool
member_find (ctype *record, const struct name *name, ffi_cdecl_member *found)
{
  for (size_t i = 0; kind_is_record (record->kind) && i < record->count; i++)
    {
      const ffi_cdecl_member *member = &record->members[i];
      if (member->name == name->text)
        {
          *found = *member;
          return true;
        }
      if (!member->name && member_find (member->type, name, found))
        {
          found->offset += member->offset;
          return true;
        }
    }
  return false;
}

struct member_query
{
  ctype *record;
  const char *name;
  ffi_cdecl_member *found;
};

static void
answer_member_query (ffi_cdecl_scope *scope, void *data)
{
  const struct member_query *query = data;
  ctype *record = query->record;
  scope_need_text (scope, query->name, "name");
  if (!kind_is_record (record->kind) || !record->is_complete)
    scope_fail (scope, ENOENT, "'%s' has no members: it is %s", SPELL (record),
                kind_is_record (record->kind) ? "not defined"
                                              : "no struct or union");
  const struct name *name
      = name_find (scope, query->name, strlen (query->name));
  if (!name || !member_find (record, name, query->found))
    scope_fail (scope, ENOENT, "'%s' has no member named '%.200s'",
                SPELL (record), query->name);
}

int
ffi_cdecl_get_member (ffi_cdecl_scope *scope, const ffi_cdecl_type *type,
                      const char *name, ffi_cdecl_member *member)
{
  struct member_query query = { type, name, member };
  return type && scope_transact (scope, answer_member_query, &query) ? 0 : -1;
}
