/* parse HEADER
   Times declaring a preprocessed header in a new scope, and again in the same
   one.  */

#include <ffi_plan_cdecl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum
{
  ROUNDS = 30
};

static double
milliseconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double
peak_megabytes (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return (double)usage.ru_maxrss / 1e6;
#else
  return (double)usage.ru_maxrss * 1024 / 1e6;
#endif
}

static void
time_declaring (ffi_cdecl_scope *scope, const char *text, double *best)
{
  double start = milliseconds ();
  if (!scope || ffi_cdecl_declare (scope, text))
    {
      fprintf (stderr, "%s\n",
               scope ? ffi_cdecl_get_error (scope)->cause : "no memory");
      exit (1);
    }
  double time = milliseconds () - start;
  if (time < *best)
    *best = time;
}

int
main (int argc, char **argv)
{
  char *text = NULL;
  size_t room = 0, symbols = 0;
  FILE *file = argc == 2 ? fopen (argv[1], "r") : NULL;
  ssize_t length = file ? getdelim (&text, &room, '\0', file) : -1;
  if (file)
    fclose (file);
  if (length < 0)
    {
      perror ("parse HEADER");
      free (text);
      return 2;
    }

  double first = INFINITY, again = INFINITY, before = peak_megabytes ();
  for (int round = 0; round < ROUNDS; round++)
    {
      ffi_cdecl_scope *scope = ffi_cdecl_scope_alloc ();
      time_declaring (scope, text, &first);
      time_declaring (scope, text, &again);
      ffi_cdecl_list_symbols (scope, &symbols);
      ffi_cdecl_scope_free (scope);
    }
  printf ("%s: %.1f MB of text, %zu declarations, best of %d\n"
          "  declared in %.1f ms, again in %.1f ms, with %.1f MB\n",
          argv[1], (double)length / 1e6, symbols, ROUNDS, first, again,
          peak_megabytes () - before);
  free (text);
  return 0;
}
