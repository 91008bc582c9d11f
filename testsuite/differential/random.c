/* Seeded numbers that are the same with every C library.  */

#include "model.h"

static uint64_t state;

/* The generator of POSIX's jrand48, which Windows lacks.  */
static uint32_t
next_word (void)
{
  state = state * 0x5deece66dU + 0xb;
  return (uint32_t)(state >> 16);
}

void
random_seed (uint64_t seed)
{
  /* Neighbouring seeds must not start neighbouring sequences.  */
  seed *= 0x9e3779b97f4a7c15U;
  state = seed ^ seed >> 29;
}

uint64_t
random_bits (void)
{
  uint64_t high = next_word ();
  return high << 32 | next_word ();
}

size_t
random_below (size_t limit)
{
  return (size_t)((uint64_t)(next_word () >> 1) * limit >> 31);
}

bool
chance (size_t percent)
{
  return random_below (100) < percent;
}
