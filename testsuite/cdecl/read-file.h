/* Reads a text file, or exits.  */

#include <stdio.h>
#include <stdlib.h>

static inline char *
read_file (const char *path)
{
  char *text = NULL;
  size_t size = 0;
  FILE *file = fopen (path, "r");
  if (!file || getdelim (&text, &size, '\0', file) < 0)
    {
      perror (path);
      exit (2);
    }
  fclose (file);
  return text;
}
