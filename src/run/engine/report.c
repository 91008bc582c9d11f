/* When the report is written, and where.  */

#include "run/engine/report.h"
#include "run/engine/redirect.h"
#include "run/interface.h"
#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Above the numbers that shells give to scripts.  */
#define LEAST_SPARE_FD 256

bool is_reporting;

static char *report_path; /* NULL for a stream */

/* Programs close or redirect a descriptor, and its number may then be that of
   a file or pipe that must not get the report.  */
static struct
{
  int fd, process; /* where it was open at first */
  uintmax_t device, inode;
} stream;
static int spare_fd = -1;

/* A child of vfork shares the counts, and does not own them.  */
static pid_t counting_process;

/* True in a forked child, and once there has been a report.  */
static bool is_silent_if_empty;

static bool
is_stream (const struct stat *status)
{
  return status->st_dev == stream.device && status->st_ino == stream.inode;
}

static bool
holds_stream (int fd)
{
  struct stat status;
  return fstat (fd, &status) == 0 && is_stream (&status);
}

/* This process's descriptor for the stream, or -1.  */
static int
find_stream (void)
{
  const int usual[] = { spare_fd, stream.fd, STDERR_FILENO, STDOUT_FILENO };
  for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
    if (holds_stream (usual[i]))
      return usual[i];
  return -1;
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
append_to_file (const char *path, int flags, const struct text *text)
{
  /* A FIFO whose reader has gone would block for ever.  */
  flags |= O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY;
  int fd = open (path, flags | O_NONBLOCK, 0666);
  if (fd < 0)
    return;
  fcntl (fd, F_SETFL, flags);
  write_text (fd, text);
  close (fd);
}

/* Writes through the command's descriptor FD, if that is the stream.  */
static bool
borrow_stream (int fd, const struct text *text)
{
  char path[48];
  struct stat status;
  snprintf (path, sizeof path, "/proc/%d/fd/%d", stream.process, fd);
  if (stat (path, &status) != 0 || !is_stream (&status))
    return false;
  append_to_file (path, 0, text);
  return true;
}

static void
deliver (const struct text *text)
{
  if (report_path)
    {
      append_to_file (report_path, O_CREAT, text);
      return;
    }
  int fd = find_stream ();
  if (fd >= 0)
    write_text (fd, text);
  else if (stream.process && !borrow_stream (LEAST_SPARE_FD, text))
    borrow_stream (stream.fd, text);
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
  if (spare_fd >= 0 && holds_stream (spare_fd))
    close (spare_fd);
  spare_fd = -1;
  counting_process = getpid ();
  is_silent_if_empty = true;
  reset_counts ();
}

static bool
read_stream (const char *destination)
{
  struct stat status;
  if (strcmp (destination, REPORT_TO_STDERR) != 0)
    /* NOLINTNEXTLINE(cert-err34-c): a wrong number matches no stream.  */
    return sscanf (destination, REPORT_TO_STREAM, &stream.fd, &stream.process,
                   &stream.device, &stream.inode)
           == 4;
  if (fstat (STDERR_FILENO, &status) != 0)
    return false;
  stream.fd = STDERR_FILENO;
  stream.device = status.st_dev;
  stream.inode = status.st_ino;
  return true;
}

static bool
choose_destination (const char *destination)
{
  if (*destination != *REPORT_TO_STREAM)
    {
      report_path = strdup (destination);
      return report_path;
    }
  if (!read_stream (destination))
    return false;
  spare_fd = fcntl (find_stream (), F_DUPFD_CLOEXEC, LEAST_SPARE_FD);
  return true;
}

__attribute__ ((constructor)) static void
start_counting (void)
{
  const char *destination = secure_getenv (REPORT_VARIABLE);
  if (!destination || !*destination || !choose_destination (destination))
    return;

  is_reporting = true;
  counting_process = getpid ();
  pthread_atfork (NULL, NULL, start_afresh_in_child);
  watch_other_ends ();
}
