/* Calls a function that takes a union and a struct of bit-fields, knowing only
   its C declaration.  */

#include <ffi_plan_cdecl.h>
#include <stdio.h>

/* The compiler and the library read the same text.  */
#define DECLARE(...) __VA_ARGS__ static const char text[] = #__VA_ARGS__

/* clang-format off */
DECLARE (union number { float real; int whole; };
         struct format { unsigned is_real : 1, digits : 4; };
         void show (union number, struct format););
/* clang-format on */

void
show (union number n, struct format f)
{
  printf ("%.*f\n", f.digits, f.is_real ? n.real : (double)n.whole);
}

int
main (void)
{
  ffi_cdecl_scope *scope = ffi_cdecl_scope_alloc ();
  if (!scope)
    return 1;
  ffi_call_plan *plan = ffi_cdecl_get_plan (
      scope, ffi_cdecl_get_type (scope, text), FFI_DEFAULT_ABI);
  void *arguments[] = { &(union number){ 2.5F }, &(struct format){ 1, 3 } };
  if (plan)
    ffi_call_plan_invoke (plan, FFI_FN (show), NULL, arguments);
  else
    fprintf (stderr, "%s\n", ffi_cdecl_get_error (scope)->cause);
  ffi_cdecl_scope_free (scope);
  return !plan;
}
