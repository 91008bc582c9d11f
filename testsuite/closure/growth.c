/* The pool grows, however the program is linked and run.  An argument is the
   page size to expect, or "unlink" to delete the program first.  */

#include "adders.h"
#include <fcntl.h>

/* How many descriptors an exec would keep.  */
static int
inheritable_descriptors (void)
{
  int count = 0;
  for (int fd = 0; fd < 1000; fd++)
    count += fcntl (fd, F_GETFD) == 0;
  return count;
}

int
main (int argc, char **argv)
{
  if (argc > 1 && strcmp (argv[1], "unlink") == 0)
    CHECK (unlink (argv[0]) == 0);
  else if (argc > 1)
    CHECK_EQ (getpagesize (), strtol (argv[1], NULL, 10));

  int descriptors = inheritable_descriptors ();
  ffi_call_plan *plan = PLAN (LONG, LONG);
  struct adder *first = new_adders (plan, MANY);
  CHECK (!NATIVE || inheritable_descriptors () == descriptors);

  /* As a daemon does, and then other files take the descriptors' numbers.  */
  CHECK (chdir ("/") == 0);
  for (int fd = 3; NATIVE && fd < 64; fd++)
    {
      close (fd);
      CHECK_EQ (open ("/dev/zero", O_RDONLY), fd);
    }
  new_adders (plan, MANY);
  check_adders (first, MANY);
  return 0;
}
