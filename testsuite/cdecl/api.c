/* Each promise that the manual makes of the declarations library.  */

#include "scope.h"

static void
plans_by_name_and_by_text (void)
{
  declare ("typedef struct { int quot, rem; } div_t; div_t div (int, int);");
  ffi_call_plan *plan = plan_of ("div");
  CHECK (plan && plan == plan_of ("div_t (int, int)"));
  CHECK (plan == plan_of ("div_t (*) (int a, int b)"));
  CHECK (plan == plan_of ("typedef int number; div_t other (number, int);"));
  div_t result[2];
  ffi_call_plan_invoke (plan, FFI_FN (div), result,
                        (void *[]){ &(int){ 47 }, &(int){ 5 } });
  CHECK (result->quot == 9 && result->rem == 2);
  CHECK_EQ (ffi_call_plan_get_cif (plan_of ("int (char *, ...)"))->nargs, 1);
}

#if defined __x86_64__
static __attribute__ ((ms_abi)) double
scale (int count, double unit)
{
  return count * unit;
}

static void
plans_for_each_abi (void)
{
  const ffi_cdecl_type *function = type ("double (int, double)");
  ffi_call_plan *plan
      = ffi_cdecl_get_plan (the_scope (), function, FFI_GNUW64);
  CHECK (plan && plan != plan_of ("double (int, double)"));
  double result;
  ffi_call_plan_invoke (plan, FFI_FN (scale), &result,
                        (void *[]){ &(int){ 3 }, &(double){ 1.5 } });
  CHECK (result == 4.5);
}
#endif

static void
transparent_unions_pass_as_their_first_member (void)
{
  declare (
      "typedef union { int *i; long *l; } either "
      "__attribute__ ((transparent_union));"
      "union __attribute__ ((transparent_union)) both { int i; float f; };"
      "union __attribute__ ((transparent_union)) no { char c; int i; };");
  ffi_cif *cif
      = ffi_call_plan_get_cif (plan_of ("void (const either, union both)"));
  CHECK_EQ (cif->arg_types[0]->type, FFI_TYPE_POINTER);
  CHECK_EQ (cif->arg_types[1]->type, FFI_TYPE_SINT32);
  CHECK (!type ("union no")->is_transparent);
}

static void
layouts_and_constants (void)
{
  declare ("struct s { char c; struct { short a; unsigned b : 3, d : 7; }; };"
           "enum { A = -2, B }; static const double HALF = .5;"
           "int f (void) __asm__ (\"g\"); static int hidden[] = { 1, 2 };");
  CHECK_EQ (
      ffi_cdecl_get_ffi_type (the_scope (), type ("struct { int a[3]; }"))
          ->size,
      12);
  CHECK_EQ (member ("struct s", "a").offset, 4);
  ffi_cdecl_member d = member ("struct s", "d");
  CHECK (d.is_bitfield && d.offset == 6 && d.bit == 3 && d.width == 7);
  CHECK_EQ (symbol ("B")->integer, -1);
  CHECK (symbol ("HALF")->real == 0.5);
  CHECK_STR (symbol ("f")->label, "g");
  CHECK (!symbol ("hidden")->label);

  size_t count;
  const ffi_cdecl_symbol *const *all
      = ffi_cdecl_list_symbols (the_scope (), &count);
  CHECK (count == 6 && all[0]->role == FFI_CDECL_IS_TAG);
  CHECK_STR (all[1]->name, "A");
}

static void
errors_have_a_line_a_cause_and_a_code (void)
{
  ffi_cdecl_scope *scope = the_scope ();
  const ffi_cdecl_type *none = ffi_cdecl_get_type (scope, "\nint f (off_t);");
  CHECK (!ffi_cdecl_get_plan (scope, none, FFI_DEFAULT_ABI));
  CHECK (!ffi_cdecl_get_ffi_type (scope, none));
  CHECK (errno == EINVAL && last_error ()->line == 2 && !last_error ()->file);
  CHECK (strstr (last_error ()->cause, "unknown type name 'off_t'"));

  CHECK (!ffi_cdecl_get_symbol (scope, "f") && errno == ENOENT);
  CHECK_STR (last_error ()->cause, "'f' is not declared");
  CHECK_EQ (last_error ()->line, 0);
  CHECK (ffi_cdecl_get_member (scope, type ("int"), "x", NULL)
         && errno == ENOENT);
  CHECK (!plan_of ("int *") && errno == EINVAL);
  CHECK (!ffi_cdecl_get_plan (scope, type ("void ()"), FFI_LAST_ABI)
         && errno == EINVAL);
  CHECK (!ffi_cdecl_get_type (scope, "")
         && !ffi_cdecl_get_type (scope, "struct typo"));
  ffi_cdecl_scope_free (NULL);
}

static void
what_cannot_be_passed_fails_only_then (void)
{
  static const char *const texts[]
      = { "__int128 (void)",
          "void (struct { _Float16 h; })",
          "void (struct opaque)",
          "void (struct { int : 3; })",
          "_Complex long (void)",
          "void (float v __attribute__ ((vector_size (16))))",
          "void f (void) __attribute__ ((aarch64_vector_pcs))" };
  for (size_t i = 0; i < COUNT_OF (texts); i++)
    CHECK (!plan_of (texts[i]) && errno == ENOTSUP);
  declare ("struct opaque { int a; };");
  CHECK (plan_of ("void (struct opaque)") && plan_of ("void (__int128 *)"));
}

static void
a_failure_changes_nothing (void)
{
  declare ("struct kept; int f (); typedef const struct kept constant;");
  refuse ("struct kept { char a; }; typedef constant pair[2]; int f (int);"
          "enum { GONE }; struct fresh; typedef char bool[3]; oops",
          "oops");
  CHECK (!type ("constant")->is_complete && type ("f")->count == 0);
  CHECK (!ffi_cdecl_get_symbol (the_scope (), "GONE"));
  declare ("struct kept { int a; }; typedef constant pair[2]; union fresh;");
  CHECK (type ("pair")->size == 8 && type ("bool")->size == 1);
}

static void
dollars_take_arguments (void)
{
  const ffi_cdecl_argument arguments[]
      = { { .type = type ("short") }, { .name = "cells" }, { .integer = 5 } };
  const ffi_cdecl_type *made = ffi_cdecl_get_type_with (
      the_scope (), "struct { $ $[$]; }", arguments, 3);
  CHECK (made && made->size == 10);
  CHECK_STR (made->members->name, "cells");
  CHECK (!ffi_cdecl_declare_with (the_scope (), "typedef $ $;", arguments, 2));
  CHECK (type ("cells") == type ("short"));
  CHECK (!ffi_cdecl_get_type_with (the_scope (), "$", arguments, 2));
  CHECK (!ffi_cdecl_get_type_with (the_scope (), "int named", NULL, 0));
}

static void
spelling_is_cut_short (void)
{
  char text[12];
  const ffi_cdecl_type *function = type ("int (*) (int)");
  CHECK_STR (ffi_cdecl_spell (function, text, sizeof text), "int (*)(...");
  CHECK_STR (ffi_cdecl_spell (function, text, 1), "");
  CHECK (!ffi_cdecl_spell (function, NULL, 0));
}

static void
errors_name_the_mistake (void)
{
  ffi_cdecl_scope *scope = the_scope ();
  declare ("struct s { int a; }; struct opaque;");
  CHECK (!ffi_cdecl_get_type (scope, " typo ") && errno == ENOENT);
  CHECK_STR (last_error ()->cause, "'typo' is not declared");
  CHECK (ffi_cdecl_get_member (scope, type ("struct s *"), "a", NULL));
  CHECK (strstr (last_error ()->cause, "it is no struct or union"));
  CHECK (ffi_cdecl_get_member (scope, type ("struct opaque"), "a", NULL));
  CHECK (strstr (last_error ()->cause, "it is not defined"));
  CHECK (!ffi_cdecl_get_ffi_type (scope, type ("int (int)")));
  CHECK (strstr (last_error ()->cause, "a pointer to a function"));
}

static void
null_from_an_earlier_failure_is_no_crash (void)
{
  ffi_cdecl_scope *const scopes[] = { the_scope (), NULL };
  const ffi_cdecl_type *record = type ("struct { int a; }");
  for (size_t i = 0; i < COUNT_OF (scopes); i++)
    {
      ffi_cdecl_scope *scope = scopes[i];
      const char *text = scope ? NULL : "a";
      CHECK (ffi_cdecl_declare (scope, text) && errno == EINVAL);
      CHECK (!ffi_cdecl_get_type (scope, text) && errno == EINVAL);
      CHECK (!ffi_cdecl_get_symbol (scope, text) && errno == EINVAL);
      CHECK (ffi_cdecl_get_member (scope, record, text, NULL)
             && errno == EINVAL);
      CHECK (strstr (ffi_cdecl_get_error (scope)->cause, "is NULL"));
    }
  size_t count = 1;
  CHECK (!ffi_cdecl_list_symbols (NULL, &count) && count == 0);
  CHECK (!ffi_cdecl_get_plan (NULL, type ("int (int)"), FFI_DEFAULT_ABI));
  CHECK_STR (ffi_cdecl_spell (NULL, (char[16]){ 0 }, 16), "<no type>");
}

int
main (void)
{
  RUN (plans_by_name_and_by_text);
#if defined __x86_64__
  RUN (plans_for_each_abi);
#endif
  RUN (transparent_unions_pass_as_their_first_member);
  RUN (layouts_and_constants);
  RUN (errors_have_a_line_a_cause_and_a_code);
  RUN (what_cannot_be_passed_fails_only_then);
  RUN (a_failure_changes_nothing);
  RUN (dollars_take_arguments);
  RUN (spelling_is_cut_short);
  RUN (errors_name_the_mistake);
  RUN (null_from_an_earlier_failure_is_no_crash);
  return check_status ();
}
