/* ffi-plan run: adds to the environment, and becomes the command.  */

#include "run/command/command.h"
#include "run/interface.h"
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

__attribute__ ((format (printf, 1, 2))) static char *
formatted (const char *format, ...)
{
  char *text;
  va_list args;
  va_start (args, format);
  int length = vasprintf (&text, format, args);
  va_end (args);
  if (length < 0)
    fail (EXIT_CANNOT_SET_UP, "out of memory");
  return text;
}

static void
set_variable (const char *name, const char *value)
{
  if (setenv (name, value, 1) != 0)
    fail (EXIT_CANNOT_SET_UP, "cannot set %s: %s", name, strerror (errno));
}

/* The user's own items keep their precedence.  */
static void
add_to_variable (const char *name, const char *item)
{
  const char *old = getenv (name);
  if (!old || !*old)
    set_variable (name, item);
  else if (!strstr (formatted (":%s:", old), formatted (":%s:", item)))
    set_variable (name, formatted ("%s:%s", old, item));
}

/* The folder that has one for each platform: in the build tree, in an
   installed tree that may have been moved, or where it was configured.  */
static char *
find_libraries (void)
{
  char *self = realpath ("/proc/self/exe", NULL);
  const char *home = self ? dirname (self) : BINDIR;
  const char *const candidates[]
      = { formatted ("%s/platforms", home),
          formatted ("%s/" RUNDIR_FROM_BINDIR, home), RUNDIR };
  for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++)
    {
      char *folder = realpath (candidates[i], NULL);
      if (folder
          && access (formatted ("%s/" PLATFORM "/" PRELOAD_FILE, folder), R_OK)
                 == 0)
        return folder;
    }
  fail (EXIT_CANNOT_SET_UP,
        "cannot read " RUNDIR "/" PLATFORM "/" PRELOAD_FILE);
}

/* Each process's loader expands $PLATFORM, so that a 32-bit one finds a
   library of its own.  musl's finds nothing, and says nothing.  */
static void
ask_for_preload (void)
{
  const char *folder = find_libraries ();
  if (strchr (folder, ':') || (strchr (folder, ' ') && strchr (folder, ';')))
    fail (EXIT_CANNOT_SET_UP,
          "the loader would split '%s' at its colon or semicolon", folder);

  /* A space divides LD_PRELOAD too, but not the search path.  */
  if (strchr (folder, ' '))
    {
      add_to_variable ("LD_LIBRARY_PATH", formatted ("%s/$PLATFORM", folder));
      add_to_variable ("LD_PRELOAD", PRELOAD_FILE);
    }
  else
    add_to_variable ("LD_PRELOAD",
                     formatted ("%s/$PLATFORM/" PRELOAD_FILE, folder));
  add_to_variable ("ASAN_OPTIONS", ASAN_OPTION);
}

/* Each process appends to the file, wherever it has moved by then.  */
static void
ask_for_report (const char *file)
{
  if (strcmp (file, REPORT_TO_STDERR) != 0)
    {
      /* Opening a FIFO would end its reader's input, and /dev/stdout may be a
         log.  */
      struct stat status;
      bool is_special = stat (file, &status) == 0 && S_ISFIFO (status.st_mode);
      int flags = strncmp (file, "/dev/", strlen ("/dev/")) ? O_TRUNC : 0;
      int fd = is_special ? 0 : open (file, O_WRONLY | O_CREAT | flags, 0666);
      char *here = *file == '/' || fd < 0 ? NULL : getcwd (NULL, 0);
      if (fd < 0 || (*file != '/' && !here))
        fail (EXIT_CANNOT_SET_UP, "cannot write the report to '%s': %s", file,
              strerror (errno));
      if (!is_special)
        close (fd);
      if (here)
        file = formatted ("%s/%s", here, file);
    }
  set_variable (REPORT_VARIABLE, file);
}

void
run (int argc, char **argv)
{
  static const struct option options[]
      = { { "report", optional_argument, NULL, 'r' },
          { "help", no_argument, NULL, 'h' },
          { 0 } };
  const char *report = NULL;
  opterr = 0;
  for (int option, at = optind;
       (option = getopt_long (argc, argv, "+h", options, NULL)) != -1;
       at = optind)
    if (option == 'r')
      report = optarg ? optarg : REPORT_TO_STDERR;
    else if (option == 'h')
      show_help ();
    else
      fail (EXIT_USAGE, "run has no option '%s'", argv[at]);
  if (optind == argc)
    fail (EXIT_USAGE, "run needs a command");

  ask_for_preload ();
  if (report)
    ask_for_report (report);
  execvp (argv[optind], argv + optind);
  if (errno == ENOENT && !strchr (argv[optind], '/'))
    fail (EXIT_NOT_FOUND, "%s: command not found", argv[optind]);
  fail (errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "%s: %s",
        argv[optind], strerror (errno));
}
