/* Memory levels off or meets a limit, and time grows only with the text.  Work
   that grew faster would run into the harness's time limit.  */

#include "scope.h"

/* Where the scope puts what it keeps next: a new array type is kept.  */
static uintptr_t
next_address (void)
{
  static int length;
  char text[32];
  snprintf (text, sizeof text, "char[%d]", ++length);
  return (uintptr_t)type (text);
}

static void
repeats_and_failures_keep_nothing (void)
{
  static const char text[]
      = "typedef struct { int a, b, c; } t; struct s { t x[2]; enum { A } e; "
        "};"
        "int f (t first, const struct s *second);\n#define N 1\n";
  declare (text);
  CHECK (plan_of ("f"));
  /* Three in a row show how far apart two are with nothing between.  */
  uintptr_t a, b, c;
  do
    a = next_address (), b = next_address (), c = next_address ();
  while (b - a != c - b);
  for (int i = 0; i < 20000; i++)
    {
      char failing[96];
      snprintf (failing, sizeof failing, "struct n%d { char c[%d]; }; oops", i,
                i);
      refuse (failing, "oops");
      declare (text);
      CHECK (plan_of ("f") && plan_of ("int f (t, const struct s *)"));
      CHECK (!ffi_cdecl_get_ffi_type (the_scope (), type ("f")));
    }
  CHECK_EQ (next_address () - c, c - b);
}

static void
new_types_meet_the_limit (void)
{
  static char text[8192] = "struct {";
  for (int i = 0; i < 500; i++)
    sprintf (text + strlen (text), "int m%d%s", i, i < 499 ? ";" : "; }");
  int made = 0;
  while (ffi_cdecl_get_type (the_scope (), text))
    CHECK (++made < 20000);
  CHECK (errno == ENOMEM && strstr (last_error ()->cause, "over 128 MiB"));
  CHECK (made > 5000 && type ("int")->size == sizeof (int));
}

static char *
repeated (const char *start, const char *format, int count, const char *end)
{
  char *text = NULL;
  size_t size;
  FILE *stream = open_memstream (&text, &size);
  fputs (start, stream);
  for (int i = 1; i <= count; i++)
    fprintf (stream, format, i, i - 1, i - 1, i);
  fputs (end, stream);
  fclose (stream);
  return text;
}

static void
long_texts_take_linear_time (void)
{
  enum
  {
    COUNT = 100000
  };
  char *texts[] = {
    repeated ("struct a {", "static const int K%d = %d;", COUNT, "};"),
    repeated ("struct b { enum {", "E%d = %d,", COUNT, "} e; };"),
    repeated ("struct c {", "int m%d;", COUNT, "};"),
    repeated ("", "int __attribute__ ((aligned (%d - %d))) v%d;", COUNT, ""),
    repeated ("int x", " __attribute__ ((aligned (%d - %d)))", COUNT, ";"),
    repeated ("", "const __attribute__ ((aligned (%d - %d))) ", COUNT,
              "int y;"),
    repeated ("", "#pragma pack (push, p%d)\n", COUNT, ""),
  };
  for (size_t i = 0; i < COUNT_OF (texts); i++)
    {
      declare (texts[i]);
      declare (texts[i]);
      free (texts[i]);
    }
  CHECK_EQ (type ("struct a")->constants[COUNT - 1].integer, COUNT - 1);
}

static void
types_that_double_stay_cheap (void)
{
  char *texts[] = {
    repeated ("typedef struct {} s0;",
              "typedef struct /* %d */ { s%d a; s%d b; } s%d;", 90, ""),
    repeated ("typedef struct {} t0;",
              "typedef struct /* %d */ { t%d a; t%d b; } t%d;", 90, ""),
    repeated ("typedef struct {} u0;",
              "typedef struct /* %d */ { u%d; u%d; } u%d;", 90, ""),
  };
  declare (texts[0]);
  declare (texts[1]);
  declare ("typedef s90 same; typedef t90 same;");
  CHECK (plan_of ("void (struct { s90 none; long one; })"));
  refuse (texts[2], "more than 1048576 members");
  for (size_t i = 0; i < COUNT_OF (texts); i++)
    free (texts[i]);
}

static void
chains_meet_the_limit (void)
{
  char *texts[] = {
    repeated ("int v0;", "/* %d %d */ __typeof__ (&v%d) v%d;", 300, ""),
    repeated ("typedef int u0;",
              "/* %d %d */ typedef union { u%d *p; } u%d __attribute__ "
              "((transparent_union));",
              300, ""),
  };
  for (size_t i = 0; i < COUNT_OF (texts); i++)
    {
      refuse (texts[i], "nested more than 100 levels");
      free (texts[i]);
    }
}

int
main (void)
{
  RUN (chains_meet_the_limit);
  RUN (repeats_and_failures_keep_nothing);
  RUN (new_types_meet_the_limit);
  RUN (long_texts_take_linear_time);
  RUN (types_that_double_stay_cheap);
  return check_status ();
}
