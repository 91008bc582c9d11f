/* Tests plans and closures of random signatures against the C compiler.

     differential emit SEED BATCH COUNT gcc|clang default|ms FILE.c
     differential run  SEED BATCH COUNT gcc|clang default|ms FILE.so  */

#include "model.h"

bool ms_abi;

int
main (int argc, char **argv)
{
  CHECK_EQ (argc, 8);
  uint64_t seed = strtoull (argv[2], NULL, 10);
  uint64_t batch = strtoull (argv[3], NULL, 10);
  size_t count = strtoul (argv[4], NULL, 10);
  bool for_clang = strcmp (argv[5], "clang") == 0;
  ms_abi = strcmp (argv[6], "ms") == 0;

  random_seed (seed << 24 ^ batch);
  make_types ();
  struct signature *signatures = calloc (count, sizeof *signatures);
  CHECK (signatures != NULL);
  for (size_t i = 0; i < count; i++)
    random_signature (&signatures[i], for_clang);

  size_t failures = 0;
  if (strcmp (argv[1], "emit") == 0)
    {
      FILE *out = fopen (argv[7], "w");
      CHECK (out != NULL);
      emit_batch (out, signatures, count);
      CHECK (fclose (out) == 0);
    }
  else
    {
      char title[80];
      snprintf (title, sizeof title, "seed %s, batch %s", argv[2], argv[3]);
      failures = run_batch (argv[7], title, signatures, count);
      printf ("%zu of %zu signatures failed\n", failures, count);
    }
  free (signatures);
  return failures != 0;
}
