/* Writes the C code for the benchmark's rows.

     generate callees|callers SEED  */

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mix.h"

struct type
{
  char letter;
  const char *name, *c_type, *ffi_type, *ffcall;
  unsigned argument_uses, result_uses;
};

#define TYPE(letter, name, c_type, ffi_type, ffcall, arguments, results)      \
  { letter, #name, #c_type, #ffi_type, ffcall, arguments, results },
static const struct type types[] = { FOR_EACH_TYPE (TYPE) };

/* Functions by their number of arguments, in the same headers.  */
static const unsigned arities[]
    = { 643, 2054, 2011, 1089, 518, 296, 131, 103, 36, 35, 16, 11, 4, 4 };

/* The result's letter, then the arguments'; a dot stands for "...".  */
static const char *const named[] = {
  "l",
  "lp",
  "lpp",
  "lppp",
  "lpppp",
  "lppppp",
  "lpppppp",
  "vp",
  "vppp",
  "ii",
  "iii",
  "lpip",
  "ipiup",
  "ipipipu",
  "bpb",
  "spsb",
  "vpssb",
  "dd",
  "ffff",
  "vffff",
  "ddddd",
  "ddi",
  "didlf",
  "vpdddd",
  "lP",
  "PPP",
  "VVV",
  "FFf",
  "MpM",
  "CC",
  "lB",
  "Bp",
  "BB",
  "lK",
  "iiiiiiiii",
  "lpipipipipipipipi",
  "dpidpidpidpidpidp",
  "lpipupipupipupipupipupipupipupipu",
  "ip.idp",
  "LL",
  "LLL",
};

#define COUNT_OF(array) (sizeof (array) / sizeof (array)[0])

struct signature
{
  const struct type *result, *args[MOST_ARGS];
  unsigned id, nargs, fixed;
  bool ms_abi, with_ffcall;
};

static const struct type *
type_of (char letter)
{
  const struct type *type = types;
  while (type->letter != letter)
    type++;
  return type;
}

static struct signature
parse (const char *letters)
{
  struct signature s = { .result = type_of (*letters), .with_ffcall = true };
  while (*++letters)
    if (*letters == '.')
      s.fixed = s.nargs;
    else
      s.args[s.nargs++] = type_of (*letters);
  s.fixed = s.fixed ? s.fixed : s.nargs;
  return s;
}

static size_t
pick (const unsigned *weights, size_t count)
{
  long total = 0;
  for (size_t i = 0; i < count; i++)
    total += weights[i];
  size_t i = 0;
  for (long left = lrand48 () % total; left >= weights[i]; i++)
    left -= weights[i];
  return i;
}

static const struct type *
random_type (bool result)
{
  unsigned weights[COUNT_OF (types)];
  for (size_t i = 0; i < COUNT_OF (types); i++)
    weights[i] = result ? types[i].result_uses : types[i].argument_uses;
  return &types[pick (weights, COUNT_OF (types))];
}

static const struct type *
random_scalar (bool result)
{
  for (;;)
    {
      const struct type *type = random_type (result);
      if (islower (type->letter))
        return type;
    }
}

static const struct type *
random_among (const char *letters)
{
  return type_of (letters[(size_t)lrand48 () % strlen (letters)]);
}

static struct signature
random_scalars (unsigned nargs)
{
  struct signature s
      = { .result = random_scalar (true), .nargs = nargs, .fixed = nargs };
  for (unsigned i = 0; i < nargs; i++)
    s.args[i] = random_scalar (false);
  return s;
}

/* Each of these makes its set's Nth row.  */

static struct signature
named_row (unsigned n)
{
  return parse (named[n]);
}

static struct signature
headers_row (unsigned n)
{
  (void)n;
  struct signature s = { .result = random_type (true), .with_ffcall = true };
  s.nargs = s.fixed = (unsigned)pick (arities, COUNT_OF (arities));
  for (unsigned i = 0; i < s.nargs; i++)
    s.args[i] = random_type (false);
  return s;
}

static struct signature
scalars_row (unsigned n)
{
  return random_scalars (1 + n % 11);
}

/* One to four arguments.  The result or one of them is a small struct, and
   each of the others is with a chance of one in three.  */
static struct signature
structs_row (unsigned n)
{
  struct signature s = random_scalars (1 + n % 4);
  unsigned certain = (unsigned)lrand48 () % (s.nargs + 1);
  for (unsigned i = 0; i <= s.nargs; i++)
    if (i == certain || lrand48 () % 3 == 0)
      *(i < s.nargs ? &s.args[i] : &s.result) = random_among (SMALL_STRUCTS);
  return s;
}

/* Three in four have 7 to 16 scalars, more than six of them integers or
   pointers.  The fourth has a few scalars and a struct of 24 to 64 bytes.  */
static struct signature
stack_row (unsigned n)
{
  if (n % 4 == 0)
    {
      struct signature s = random_scalars (1 + n / 4 % 4);
      s.args[lrand48 () % s.nargs] = random_among (MEDIUM_STRUCTS);
      return s;
    }
  for (;;)
    {
      struct signature s = random_scalars (7 + (n - n / 4) % 10);
      unsigned integers = 0;
      for (unsigned i = 0; i < s.nargs; i++)
        integers += !strchr ("df", s.args[i]->letter);
      if (integers > 6)
        return s;
    }
}

/* Half as in the headers, and a quarter each of scalars and of structs.  */
static struct signature
ms_abi_row (unsigned n)
{
  struct signature s = n % 2   ? headers_row (n)
                       : n % 4 ? scalars_row (n / 4)
                               : structs_row (n / 4);
  s.ms_abi = true;
  s.with_ffcall = false;
  return s;
}

#define MOST_ROWS 256

static const struct
{
  const char *name;
  struct signature (*row) (unsigned n);
  unsigned count;
  const char *condition;
} sets[] = {
  { "named", named_row, COUNT_OF (named), "1" },
  { "headers", headers_row, 256, "1" },
  { "scalars", scalars_row, 66, "1" },
  { "structs", structs_row, 64, "1" },
  { "stack", stack_row, 40, "1" },
  { "ms_abi", ms_abi_row, 64, "defined HAVE_MS_ABI" },
};

/* Prints TEXT with its codes replaced: for TYPE, $T its C type, $N its name,
   $F its ffi_type and $A libffcall's name; $I is INDEX, $R the row and $C its
   convention.  */
static void
expand (const struct signature *s, const struct type *type, unsigned index,
        const char *text)
{
  for (; *text; text++)
    if (*text != '$')
      putchar (*text);
    else if (*++text == 'I' || *text == 'R')
      printf ("%u", *text == 'I' ? index : s->id);
    else if (*text == 'C')
      fputs (s->ms_abi ? "__attribute__ ((ms_abi)) " : "", stdout);
    else
      fputs (*text == 'T'   ? type->c_type
             : *text == 'N' ? type->name
             : *text == 'F' ? type->ffi_type
                            : type->ffcall,
             stdout);
}

static void
emit (const struct signature *s, const char *text)
{
  expand (s, s->result, 0, text);
}

static void
emit_args (const struct signature *s, unsigned from, unsigned to,
           const char *text, const char *separator)
{
  for (unsigned i = from; i < to; i++)
    {
      fputs (i > from ? separator : "", stdout);
      expand (s, s->args[i], i, text);
    }
}

static void
emit_parameters (const struct signature *s)
{
  emit (s, s->nargs ? "(" : "(void");
  emit_args (s, 0, s->fixed, "$T a$I", ", ");
  emit (s, s->fixed < s->nargs ? ", ...)" : ")");
}

static bool
is_void (const struct signature *s)
{
  return s->result->letter == 'v';
}

/* libffi's contract widens a narrow integer result.  */
static const char *
store_result (const struct signature *s)
{
  return is_void (s)                           ? ""
         : strchr ("iuscb", s->result->letter) ? "*(ffi_arg *)r = (ffi_arg)"
                                               : "*($T *)r = ";
}

static bool
suits_ffcall (const struct signature *s)
{
  for (unsigned i = 0; i < s->nargs; i++)
    if (!*s->args[i]->ffcall)
      return false;
  return s->with_ffcall && *s->result->ffcall;
}

/* libffcall's macros take the C type for pointers and structs.  */
static bool
needs_c_type (const struct type *type)
{
  return type->letter == 'p' || !strcmp (type->ffcall, "struct");
}

#define BEGIN_FOLD "{ uintptr_t n = $R;\n"

static void
emit_ffcall_handler (const struct signature *s)
{
  emit (s, "void ffcall$R (void *data, va_alist list)\n" BEGIN_FOLD);
  emit (s, s->result->letter == 'p'   ? "va_start_ptr (list, $T);\n"
           : needs_c_type (s->result) ? "va_start_struct (list, $T, 1);\n"
                                      : "va_start_$A (list);\n");
  for (unsigned i = 0; i < s->nargs; i++)
    expand (s, s->args[i], i,
            needs_c_type (s->args[i]) ? "$T a$I = va_arg_$A (list, $T);\n"
                                      : "$T a$I = va_arg_$A (list);\n");
  emit_args (s, 0, s->nargs, "n = 2 * n + fold_$N (a$I);\n", "");
  emit (s, is_void (s) ? "sink = n; va_return_void (list); }\n"
           : needs_c_type (s->result)
               ? "$T r = make_$N (n); va_return_$A (list, $T, r); }\n"
               : "va_return_$A (list, make_$N (n)); }\n");
}

static void
emit_callees (const struct signature *s)
{
  emit (s, "$T $Ccallee$R ");
  emit_parameters (s);
  emit (s, BEGIN_FOLD);
  if (s->fixed < s->nargs)
    {
      printf ("va_list list; va_start (list, a%u);\n", s->fixed - 1);
      emit_args (s, s->fixed, s->nargs, "$T a$I = va_arg (list, $T);\n", "");
      puts ("va_end (list);");
    }
  emit_args (s, 0, s->nargs, "n = 2 * n + fold_$N (a$I);\n", "");
  emit (s, is_void (s) ? "sink = n; }\n" : "return make_$N (n); }\n");

  emit (s, "void handler$R (ffi_cif *cif, void *r, void **a, void *data)\n");
  emit (s, BEGIN_FOLD);
  emit_args (s, 0, s->nargs, "n = 2 * n + fold_$N (*($T *)a[$I]);\n", "");
  emit (s, store_result (s));
  emit (s, is_void (s) ? "sink = n; }\n" : "make_$N (n); }\n");

  if (suits_ffcall (s))
    {
      puts ("#ifdef HAVE_FFCALL");
      emit_ffcall_handler (s);
      puts ("#endif");
    }
}

#define BEGIN_CALLER                                                          \
  "$R (function *fn, void *r, size_t calls) { while (calls--) {\n"

static void
emit_avcall (const struct signature *s)
{
  emit (s, "#ifdef HAVE_FFCALL\nvoid ffcall$R (void *, va_alist);\n");
  emit (s, "static void avcall" BEGIN_CALLER "av_alist list;\n");
  emit (s, is_void (s)                ? "av_start_void (list, fn);\n"
           : s->result->letter == 'p' ? "av_start_ptr (list, fn, $T, r);\n"
           : needs_c_type (s->result)
               ? "av_start_struct (list, fn, $T, 1, r);\n"
               : "av_start_$A (list, fn, r);\n");
  for (unsigned i = 0; i < s->nargs; i++)
    expand (s, s->args[i], i,
            needs_c_type (s->args[i]) ? "av_$A (list, $T, value$R_$I);\n"
                                      : "av_$A (list, value$R_$I);\n");
  puts ("av_call (list); } }\n#endif");
}

static void
emit_callers (const struct signature *s)
{
  emit (s, "typedef $T $Ctype$R ");
  emit_parameters (s);
  emit (s, ";\ntype$R callee$R;\n");
  emit (s, "void handler$R (ffi_cif *, void *, void **, void *);\n");
  emit_args (s, 0, s->nargs, "static $T value$R_$I = make_$N ($I + 3);\n", "");
  emit (s, "static void *avalue$R[] = { ");
  emit_args (s, 0, s->nargs, "&value$R_$I, ", "");
  emit (s, "0 };\nstatic ffi_type *args$R[] = { ");
  emit_args (s, 0, s->nargs, "&$F, ", "");

  emit (s, "0 };\nstatic void stub$R (void *plan, function *fn, void *r, "
           "void **a) {\n");
  emit (s, store_result (s));
  emit (s, "((type$R *)fn) (");
  emit_args (s, 0, s->nargs, "*($T *)a[$I]", ", ");

  emit (s, "); }\nstatic void direct" BEGIN_CALLER);
  emit (s, store_result (s));
  emit (s, "((type$R *)fn) (");
  emit_args (s, 0, s->nargs, "value$R_$I", ", ");
  puts ("); } }");
  if (suits_ffcall (s))
    emit_avcall (s);
}

static void
emit_table (const char *name, const struct signature *rows, size_t count)
{
  printf ("static const struct row %s_rows[] = {\n", name);
  for (const struct signature *s = rows; s < rows + count; s++)
    {
      emit (s, "{ \"$N (");
      emit_args (s, 0, s->nargs > 11 ? 3 : s->fixed, "$N", ", ");
      if (s->nargs > 11)
        printf (" and %u more", s->nargs - 3);
      emit (s, s->fixed < s->nargs ? ", ...)" : ")");
      emit (s, s->ms_abi ? "\", FFI_GNUW64" : "\", FFI_DEFAULT_ABI");
      emit (s, ", &$F, args$R, ");
      printf ("%u, %u, ", s->nargs, s->fixed);
      emit (s,
            "avalue$R, (function *)callee$R, stub$R, direct$R, handler$R,\n");
      if (suits_ffcall (s))
        emit (s,
              "#ifdef HAVE_FFCALL\navcall$R, (function *)ffcall$R\n#endif\n");
      puts ("},");
    }
  puts ("};");
}

int
main (int argc, char **argv)
{
  if (argc != 3)
    {
      fputs ("usage: generate callees|callers SEED\n", stderr);
      return 2;
    }
  bool callers = !strcmp (argv[1], "callers");
  long seed = strtol (argv[2], NULL, 10);
  srand48 (seed);

  puts ("#include \"row.h\"\n#include <stdarg.h>\n#ifdef HAVE_FFCALL\n"
        "#include <avcall.h>\n#include <callback.h>\n#endif");
  static struct signature rows[MOST_ROWS];
  unsigned id = 0;
  for (size_t set = 0; set < COUNT_OF (sets); set++)
    {
      printf ("#if %s\n", sets[set].condition);
      for (unsigned i = 0; i < sets[set].count; i++)
        {
          rows[i] = sets[set].row (i);
          rows[i].id = id++;
          (callers ? emit_callers : emit_callees) (&rows[i]);
        }
      if (callers)
        emit_table (sets[set].name, rows, sets[set].count);
      puts ("#endif");
    }

  if (callers)
    {
      puts ("const struct set sets[] = {");
      for (size_t set = 0; set < COUNT_OF (sets); set++)
        printf ("#if %s\n{ \"%s\", %s_rows, %u },\n#endif\n",
                sets[set].condition, sets[set].name, sets[set].name,
                sets[set].count);
      printf ("{ 0 } };\nconst unsigned random_seed = %ld;\n", seed);
    }
  return fflush (stdout) != 0;
}
