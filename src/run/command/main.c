/* The ffi-plan command.  */

#include "run/command/command.h"
#include <errno.h>
#include <ffi_plan.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void
fail (int status, const char *format, ...)
{
  va_list args;
  va_start (args, format);
  fputs ("ffi-plan: ", stderr);
  vfprintf (stderr, format, args);
  va_end (args);
  fputs (status == EXIT_USAGE ? "\nTry 'ffi-plan --help'.\n" : "\n", stderr);
  exit (status);
}

void
finish_output (void)
{
  if (fflush (stdout) != 0 || ferror (stdout))
    fail (EXIT_FAILURE, "cannot write: %s", strerror (errno));
  exit (EXIT_SUCCESS);
}

void
show_help (void)
{
  fputs ("Usage: ffi-plan run [--report[=FILE]] COMMAND [ARGUMENT...]\n"
         "       ffi-plan describe [--abi NAME] 'C DECLARATION'\n"
         "       ffi-plan describe [--abi NAME] - [FUNCTION] <DECLARATIONS\n"
         "       ffi-plan --help | --version\n"
         "\n"
         "run       runs COMMAND, with faster libffi calls in it and its "
         "children\n"
         "  --report[=FILE]  lists each process's calls and callbacks as it "
         "ends,\n"
         "                   on standard error or in FILE\n"
         "\n"
         "describe  prints where a function's arguments and result go\n"
         "  --abi NAME       sysv64, win64, gnuw64, aapcs64 or apple-arm64\n",
         stdout);
  finish_output ();
}

int
main (int argc, char **argv)
{
  if (argc < 2)
    fail (EXIT_USAGE, "expected 'run' or 'describe'");
  if (!strcmp (argv[1], "run"))
    run (argc - 1, argv + 1);
  if (!strcmp (argv[1], "describe"))
    describe (argc - 1, argv + 1);
  if (!strcmp (argv[1], "--help") || !strcmp (argv[1], "-h"))
    show_help ();
  if (!strcmp (argv[1], "--version"))
    {
      puts ("ffi-plan " FFI_PLAN_VERSION_STRING);
      finish_output ();
    }
  fail (EXIT_USAGE, "expected 'run' or 'describe', not '%s'", argv[1]);
}
