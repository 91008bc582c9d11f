/* Fails each allocation in turn.  Nothing may leak, nothing may be left half
   declared, and the scope must work afterwards.  */

#include "check.h"

#include <stdbool.h>

static long countdown, live;
static bool has_failed;

static bool
is_next_to_fail (void)
{
  if (--countdown != 0)
    return false;
  errno = ENOMEM;
  return has_failed = true;
}

static void *
counted (void *block)
{
  live += block != NULL;
  return block;
}

static void *
uncounted (void *block)
{
  live -= block != NULL;
  return block;
}

static void *
scarce_realloc (void *block, size_t size)
{
  return is_next_to_fail () ? NULL
                            : counted (realloc (uncounted (block), size));
}

#define SCARCE(call) (is_next_to_fail () ? NULL : counted (call))
#define malloc(size) SCARCE (malloc (size))
#define calloc(count, size) SCARCE (calloc (count, size))
#define realloc scarce_realloc
#define free(block) free (uncounted (block))
#define ffiplan_alloc(cif) SCARCE (ffiplan_alloc (cif))
#define ffiplan_free(plan) ffiplan_free (uncounted (plan))
#define ffiplan_type_alloc(...) SCARCE (ffiplan_type_alloc (__VA_ARGS__))
#define ffiplan_type_free(type) ffiplan_type_free (uncounted (type))
#undef COUNT_OF
#define skip lexer_skip

#include "../../src/cdecl/library.c" /* NOLINT(bugprone-suspicious-include) */

static char header[200000];

/* Each step is tried again once it has failed.  */
#define INSIST(step, is_untouched)                                            \
  if (!(step))                                                                \
  CHECK (errno == ENOMEM && has_failed && (is_untouched) && (step))

static void
use_a_scope (void)
{
  ffi_cdecl_scope *scope;
  INSIST (scope = ffi_cdecl_scope_alloc (), live == 0);
  INSIST (!ffi_cdecl_declare (scope, "struct early; int f ();"), true);
  INSIST (!ffi_cdecl_declare (scope, header),
          !ffi_cdecl_get_symbol (scope, "E0")
              && !ffi_cdecl_get_type (scope, "struct early")->is_complete
              && ffi_cdecl_get_type (scope, "f")->count == 0);
  const ffi_cdecl_type *function;
  INSIST (function = ffi_cdecl_get_type (scope, "t7 (struct early, t9)"),
          true);
  INSIST (ffi_cdecl_get_plan (scope, function, FFI_DEFAULT_ABI),
          strcmp (ffi_cdecl_get_error (scope)->cause, "not enough memory")
              == 0);
  CHECK_EQ (ffi_cdecl_get_symbol (scope, "E599")->integer, 599);
  ffi_cdecl_scope_free (scope);
}

int
main (void)
{
  char *end
      = header + sprintf (header, "struct early { int a; }; int f (int);");
  for (int i = 0; i < 600; i++)
    end += sprintf (end,
                    "typedef struct s%d { struct early e; char c[%d]; } t%d;"
                    "enum { E%d = %d }; t%d *f%d (const t%d *);\n",
                    i, i + 1, i, i, i, i, i, i);
  long allocation = 0;
  do
    {
      has_failed = false;
      countdown = ++allocation;
      use_a_scope ();
      CHECK_EQ (live, 0);
    }
  while (has_failed);
  CHECK (allocation > 20);
  return 0;
}
