/* Random signatures, in the shapes that take different paths through the
   library.  */

#include "model.h"

static struct type *
random_type (void)
{
  return chance (50) ? &aggregates[random_below (AGGREGATES)]
                     : random_scalar ();
}

static void
add (struct signature *signature, struct type *type)
{
  if (signature->count < MAX_ARGS)
    signature->args[signature->count++] = type;
}

/* Up to 40, but mostly few.  */
static size_t
random_count (void)
{
  return random_below (chance (80) ? 9 : chance (70) ? 17 : MAX_ARGS + 1);
}

/* COUNT scalars of a few kinds, in runs.  */
static void
add_scalars (struct signature *signature, size_t count)
{
  struct type *palette[4];
  size_t kinds = 1 + random_below (COUNT_OF (palette));
  for (size_t i = 0; i < COUNT_OF (palette); i++)
    palette[i] = random_plain_scalar ();
  size_t stickiness = count > 8 ? random_below (90) : 0;
  struct type *type = palette[0];
  for (size_t i = 0; i < count; i++)
    {
      add (signature, type);
      if (!chance (stickiness))
        type = palette[random_below (kinds)];
    }
}

/* Leaves at most a few registers in one bank or both.  */
static void
fill_banks (struct signature *signature)
{
  size_t banks = 1 + random_below (3);
  size_t left[2] = { banks & 1 ? 4 + random_below (5) : 0,
                     banks & 2 ? 5 + random_below (4) : 0 };
  while (left[0] + left[1] > 0)
    {
      struct type *type = random_plain_scalar ();
      size_t *bank = &left[!is_integer (type)];
      if (*bank > 0)
        {
          --*bank;
          add (signature, type);
        }
    }
}

/* Turns the last arguments into variadic ones, with C's promotions.  */
static void
make_variadic (struct signature *signature)
{
  signature->fixed = 1 + (unsigned)random_below (signature->count - 1);
  for (unsigned i = signature->fixed - 1; i < signature->count; i++)
    {
      struct type **type = &signature->args[i];
      if (*type == &scalars[FLOAT])
        *type = &scalars[DOUBLE];
      else if (is_integer (*type) && (*type)->size < sizeof (int))
        *type = &scalars[SINT32];
    }
}

static void
try_signature (struct signature *signature)
{
  size_t shape = random_below (100);
  bool all_scalar = shape < 42;
  signature->count = 0;
  if (shape < 30)
    add_scalars (signature, random_below (chance (80) ? 7 : 9));
  else if (all_scalar)
    add_scalars (signature, 7 + random_below (chance (75) ? 12 : 34));
  else if (shape < 56)
    {
      fill_banks (signature);
      for (size_t i = 1 + random_below (4); i > 0; i--)
        add (signature, random_type ());
    }
  else
    for (size_t i = random_count (); i > 0; i--)
      add (signature, random_type ());

  if (chance (15))
    signature->result = &void_type;
  else if (all_scalar && chance (80))
    signature->result = random_plain_scalar ();
  else
    signature->result = random_type ();

  signature->fixed = signature->count;
  if (signature->count > 1 && chance (15))
    make_variadic (signature);
  else if (NATIVE && signature->count > 0 && chance (2))
    signature->args[random_below (signature->count)] = &void_type;
}

void
random_signature (struct signature *signature, bool for_clang)
{
  do
    try_signature (signature);
  while (is_excluded (signature, for_clang));
}
