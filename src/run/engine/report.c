/* When the report is written, and where.  */

#include "run/engine/report.h"
#include "run/engine/redirect.h"
#include "run/interface.h"
#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Above the numbers that shells give to scripts.  */
#define LEAST_SPARE_FD 256

bool is_reporting;

static char *report_path; /* NULL for standard error */

/* Programs close standard error on their way out, or reuse its number for a
   file that must not get the report.  */
static struct stat first_stderr;
static int spare_stderr = -1;

/* A child of vfork shares the counts, and does not own them.  */
static pid_t counting_process;

/* True in a forked child, and once there has been a report.  */
static bool is_silent_if_empty;

static bool
is_first_stderr (int fd)
{
  struct stat now;
  return fstat (fd, &now) == 0 && now.st_dev == first_stderr.st_dev
         && now.st_ino == first_stderr.st_ino;
}

/* In one piece where possible, since other processes report too.  A broken
   pipe or a limit on file size must not change how the process ends.  */
static void
write_text (int fd, const struct text *text)
{
  sigset_t fatal, old_mask;
  sigemptyset (&fatal);
  sigaddset (&fatal, SIGPIPE);
  sigaddset (&fatal, SIGXFSZ);
  pthread_sigmask (SIG_BLOCK, &fatal, &old_mask);
  for (size_t done = 0; done < text->length;)
    {
      ssize_t written = write (fd, text->start + done, text->length - done);
      if (written > 0)
        done += (size_t)written;
      else if (errno != EINTR)
        {
          sigtimedwait (&fatal, NULL, &(struct timespec){ 0 });
          break;
        }
    }
  pthread_sigmask (SIG_SETMASK, &old_mask, NULL);
}

static void
deliver (const struct text *text)
{
  if (report_path)
    {
      int fd
          = open (report_path,
                  O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
      if (fd >= 0)
        {
          write_text (fd, text);
          close (fd);
        }
    }
  else if (is_first_stderr (spare_stderr))
    write_text (spare_stderr, text);
  else if (is_first_stderr (STDERR_FILENO))
    write_text (STDERR_FILENO, text);
}

static void
report (bool even_if_empty)
{
  static char buffer[48 << 10];
  static bool is_busy;
  if (getpid () != counting_process || !(even_if_empty || has_counts ())
      || __atomic_exchange_n (&is_busy, true, __ATOMIC_ACQUIRE))
    return;
  struct text text = { buffer, sizeof buffer, 0 };
  append_report (&text);
  reset_counts ();
  deliver (&text);
  is_silent_if_empty = true;
  __atomic_store_n (&is_busy, false, __ATOMIC_RELEASE);
}

__attribute__ ((destructor)) static void
report_at_end (void)
{
  report (!is_silent_if_empty);
}

/* The other ways for a process to end without a signal.  Python's
   multiprocessing leaves by _exit.  */
static struct
{
  void (*exit) (int);
  __typeof__ (execve) *execve;
  __typeof__ (execv) *execv, *execvp;
} libc;

static void
report_and_exit (int status)
{
  report_at_end ();
  libc.exit (status);
}

static int
report_and_execve (const char *path, char *const argv[], char *const envp[])
{
  report (false);
  return libc.execve (path, argv, envp);
}

static int
report_and_execv (const char *path, char *const argv[])
{
  report (false);
  return libc.execv (path, argv);
}

static int
report_and_execvp (const char *file, char *const argv[])
{
  report (false);
  return libc.execvp (file, argv);
}

static void
watch_other_ends (void)
{
  static const struct redirection list[] = {
    { "_exit", &libc.exit, FFI_FN (report_and_exit) },
    { "_Exit", &libc.exit, FFI_FN (report_and_exit) },
    { "execve", &libc.execve, FFI_FN (report_and_execve) },
    { "execv", &libc.execv, FFI_FN (report_and_execv) },
    { "execvp", &libc.execvp, FFI_FN (report_and_execvp) },
  };
  static Elf64_Sym symbols[8192];
  struct object object;
  if (find_object (&object, (uintptr_t)gnu_get_libc_version ())
      && count_symbols (&object) <= sizeof symbols / sizeof *symbols)
    redirect (&object, symbols, list, sizeof list / sizeof *list);
}

/* A daemon must not hold its parent's pipe open.  */
static void
start_afresh_in_child (void)
{
  if (is_first_stderr (spare_stderr))
    close (spare_stderr);
  spare_stderr = -1;
  counting_process = getpid ();
  is_silent_if_empty = true;
  reset_counts ();
}

__attribute__ ((constructor)) static void
start_counting (void)
{
  const char *destination = secure_getenv (REPORT_VARIABLE);
  if (!destination || !*destination)
    return;
  if (strcmp (destination, REPORT_TO_STDERR) != 0)
    {
      report_path = strdup (destination);
      if (!report_path)
        return;
    }
  else if (fstat (STDERR_FILENO, &first_stderr) == 0)
    spare_stderr = fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, LEAST_SPARE_FD);
  else
    return;

  is_reporting = true;
  counting_process = getpid ();
  pthread_atfork (NULL, NULL, start_afresh_in_child);
  watch_other_ends ();
}
