/* ffi-plan describe: a declaration's move list.  */

#include "abi/abi.h"
#include "run/command/command.h"
#include <errno.h>
#include <ffi_plan_cdecl.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *
allocate (size_t bytes)
{
  void *memory = malloc (bytes);
  if (!memory)
    fail (EXIT_FAILURE, "out of memory");
  return memory;
}

static char *
read_input (void)
{
  char *text = NULL;
  size_t size = 0;
  if (getdelim (&text, &size, '\0', stdin) < 0)
    fail (EXIT_FAILURE, "cannot read standard input: %s",
          feof (stdin) ? "it is empty" : strerror (errno));
  if (!feof (stdin))
    fail (EXIT_FAILURE, "standard input is not text");
  return text;
}

static _Noreturn void
refuse (const ffi_cdecl_scope *scope, const char *text, const char *hint)
{
  const ffi_cdecl_error *error = ffi_cdecl_get_error (scope);
  if (error->line && strchr (text, '\n'))
    fail (EXIT_FAILURE, "%s%s%d: %s%s", error->file ? error->file : "line",
          error->file ? ":" : " ", error->line, error->cause, hint);
  fail (EXIT_FAILURE, "%s%s", error->cause, hint);
}

/* NAME is null for the last declaration.  */
static ffi_cif
read_signature (const char *source, const char *name)
{
  ffi_cdecl_scope *scope = ffi_cdecl_scope_alloc ();
  if (!scope)
    fail (EXIT_FAILURE, "out of memory");
  bool is_input = !strcmp (source, "-");
  const char *text = is_input ? read_input () : source;
  if (name && ffi_cdecl_declare (scope, text) != 0)
    refuse (scope, text, "");

  text = name ? name : text;
  const ffi_cdecl_type *type = ffi_cdecl_get_type (scope, text);
  if (!type && name)
    fail (EXIT_FAILURE, "standard input declares no '%s'", name);
  /* What is pasted from a header or a manual page often needs the header.  */
  if (!type && !is_input)
    refuse (scope, text,
            "\nFor a function in a header: "
            "cc -E HEADER | ffi-plan describe - FUNCTION");
  ffi_call_plan *plan = ffi_cdecl_get_plan (scope, type, FFI_DEFAULT_ABI);
  if (!plan)
    refuse (scope, text, "");
  return *ffi_call_plan_get_cif (plan);
}

static ffi_type *
without_long_double (ffi_type *type)
{
  return type->type == FFI_TYPE_LONGDOUBLE ? &ffi_type_double : type;
}

static void
make_long_double_double (ffi_cif *cif)
{
  ffi_type **types = allocate ((cif->nargs + 1) * sizeof (void *));
  for (unsigned i = 0; i < cif->nargs; i++)
    types[i] = without_long_double (cif->arg_types[i]);
  cif->arg_types = types;
  cif->rtype = without_long_double (cif->rtype);
}

void
describe (int argc, char **argv)
{
  static const struct option options[]
      = { { "abi", required_argument, NULL, 'a' },
          { "help", no_argument, NULL, 'h' },
          { 0 } };
#ifdef __x86_64__
  const char *abi = "sysv64";
#else
  const char *abi = "aapcs64";
#endif
  opterr = 0;
  for (int option;
       (option = getopt_long (argc, argv, ":h", options, NULL)) != -1;)
    if (option == 'a')
      abi = optarg;
    else if (option == 'h')
      show_help ();
    else if (option == ':')
      fail (EXIT_USAGE, "--abi needs a name");
    else if (optopt)
      fail (EXIT_USAGE, "describe has no option '-%c'", optopt);
    else
      fail (EXIT_USAGE, "describe has no option '%s'", argv[optind - 1]);
  if (argc - optind != 1
      && (argc - optind != 2 || strcmp (argv[optind], "-") != 0))
    fail (EXIT_USAGE, "describe needs one declaration, in quotes");

  ffi_cif cif = read_signature (argv[optind], argv[optind + 1]);
  if (!strcmp (abi, "win64") || !strcmp (abi, "apple-arm64"))
    make_long_double_double (&cif);

  size_t length = ffiplan_describe_for (abi, &cif, cif.nargs, NULL, 0);
  if (length == SIZE_MAX && errno == EINVAL)
    fail (EXIT_USAGE,
          "unknown ABI '%s': expected sysv64, win64, gnuw64, aapcs64 or "
          "apple-arm64",
          abi);
  char *listing = length == SIZE_MAX ? NULL : allocate (length + 1);
  if (!listing
      || ffiplan_describe_for (abi, &cif, cif.nargs, listing, length + 1)
             == SIZE_MAX)
    fail (EXIT_FAILURE, "out of memory");
  fputs (listing, stdout);
  finish_output ();
}
