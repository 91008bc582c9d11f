/* ffi-plan run: adds to the environment, and becomes the command.  */

#include "run/command/command.h"
#include "run/interface.h"
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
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

static _Noreturn void
refuse_report (const char *file)
{
  fail (EXIT_CANNOT_SET_UP, "cannot write the report to '%s': %s", file,
        strerror (errno));
}

/* The descriptor that FILE stands for, or -1.  In a child such a name would
   mean another stream, whose reader does not expect a report.  */
static int
descriptor_named (const char *file)
{
  if (!strcmp (file, REPORT_TO_STDERR) || !strcmp (file, "/dev/stderr"))
    return STDERR_FILENO;
  if (!strcmp (file, "/dev/stdout"))
    return STDOUT_FILENO;
  static const char *const folders[] = { "/dev/fd/", "/proc/self/fd/" };
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
    if (!strncmp (file, folders[i], strlen (folders[i])))
      {
        const char *number = file + strlen (folders[i]);
        char *end;
        unsigned long fd = strtoul (number, &end, 10);
        if (end != number && !*end && fd <= INT_MAX)
          return (int)fd;
      }
  return -1;
}

/* "" if standard error is closed.  */
static const char *
stream_destination (const char *file, int fd)
{
  struct stat status;
  if (fstat (fd, &status) != 0)
    {
      if (fd != STDERR_FILENO)
        refuse_report (file);
      return "";
    }
  /* Else later output would overwrite what a child adds by opening it anew. */
  if (S_ISREG (status.st_mode))
    fcntl (fd, F_SETFL, fcntl (fd, F_GETFL) | O_APPEND);
  return formatted (REPORT_TO_STREAM, fd, (int)getpid (),
                    (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

/* Each process appends to the file, wherever it has moved by then.  */
static const char *
file_destination (const char *file)
{
  /* Opening a FIFO would end its reader's input.  */
  struct stat status;
  if (stat (file, &status) != 0 || !S_ISFIFO (status.st_mode))
    {
      int fd = open (file, O_WRONLY | O_CREAT | O_TRUNC | O_NOCTTY, 0666);
      if (fd < 0)
        refuse_report (file);
      close (fd);
    }
  if (*file == '/')
    return file;
  char *here = getcwd (NULL, 0);
  if (!here)
    refuse_report (file);
  return formatted ("%s/%s", here, file);
}

static void
ask_for_report (const char *file)
{
  if (!*file)
    fail (EXIT_USAGE, "--report= needs a file name");
  int fd = descriptor_named (file);
  set_variable (REPORT_VARIABLE, fd < 0 ? file_destination (file)
                                        : stream_destination (file, fd));
}

static _Noreturn void
explain_failure (const char *command, bool follows_report)
{
  int error = errno;
  bool is_unknown = error == ENOENT && !strchr (command, '/');
  const char *hint = "";
  if (error == ENOENT && strchr (command, '='))
    hint = " (to set a variable, put 'env' before it)";
  else if (follows_report)
    hint = formatted (" (for a report in that file, write --report=%s)",
                      command);
  fail (error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "%s: %s%s",
        command, is_unknown ? "command not found" : strerror (error), hint);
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
  explain_failure (argv[optind],
                   optind + 1 < argc
                       && !strcmp (argv[optind - 1], "--report"));
}
