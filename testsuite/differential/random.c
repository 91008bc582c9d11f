/* Seeded numbers that are the same with every C library.  */

#include "model.h"

static unsigned short state[3];

void
random_seed (uint64_t seed)
{
  /* Neighbouring seeds must not start neighbouring sequences.  */
  seed *= 0x9e3779b97f4a7c15U;
  seed ^= seed >> 29;
  memcpy (state, &seed, sizeof state);
}

uint64_t
random_bits (void)
{
  uint64_t high = (uint32_t)jrand48 (state);
  return high << 32 | (uint32_t)jrand48 (state);
}

size_t
random_below (size_t limit)
{
  return (size_t)((uint64_t)nrand48 (state) * limit >> 31);
}

bool
chance (size_t percent)
{
  return random_below (100) < percent;
}
