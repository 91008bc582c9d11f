/* What a plug-in that holds a copy of the library offers its host.  */

#ifndef PLUGIN_H
#define PLUGIN_H

/* More than the first table of trampolines holds, twice over.  */
#define PLUGIN_CLOSURES 10000

typedef int adder (int);

struct plugin
{
  int (*is_native) (void);
  const void *(*interned_plan) (void);

  /* Fills in closures that each add their index.  Returns 0 on failure.  */
  int (*make_adders) (adder *adders[PLUGIN_CLOSURES]);
  void (*free_adders) (void);

  /* Interns some thousands of signatures, and calls through each.  */
  int (*call_many_ways) (void);
};

#endif
