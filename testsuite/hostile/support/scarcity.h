/* Stands between the program and the C library's allocators, to count what is
   held and to refuse requests.  */

#ifndef SCARCITY_H
#define SCARCITY_H

#include <stdbool.h>
#include <stddef.h>

/* Grants GRANTED requests for memory, mappings or descriptors, then refuses
   the next REFUSED with ENOMEM.  */
void refuse_requests (long granted, long refused);

/* Grants everything again.  Returns whether anything was refused.  */
bool stop_refusing (void);

struct holdings
{
  long blocks;
  long descriptors;
  size_t mapped_bytes;
};

struct holdings current_holdings (void);

#endif
