/* Callers, library and callees are all in shared objects, as in a binding.  */

#include "race.h"

int
main (int argc, char **argv)
{
  return run_benchmark (argc, argv);
}
