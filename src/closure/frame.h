/* The frame of a running closure, upward from an address aligned to 16.

       0  avalue
     128  the result, with room to align 64 bytes to 64
     240  scratch: joined pairs of words, or whole vector registers to gather
     368  general registers, saved      \
     432  vector registers, low words   |  the places
     496  frame pointer, return address |  of move.h
     512  the caller's stack arguments  /  */

#ifndef FFIPLAN_FRAME_H
#define FFIPLAN_FRAME_H

#include "plan/move.h"
#include "routines/contract.h"

#define FRAME_AVALUE 0
#define FRAME_RESULT (FRAME_AVALUE + 8 * MOST_POINTED_AT)
#define FRAME_SCRATCH (FRAME_RESULT + 112)
#define FRAME_PLACES (FRAME_SCRATCH + 16 * BANK_REGISTERS)
#define FRAME_BYTES (FRAME_PLACES + PLACE_STACK - 16)

/* A closure's WORDS name words of the frame.  The first ones give avalue.
   From the end backward, each two name the halves of a value to be joined.  */
#define JOINED_HALF(join, half) (MOST_POINTED_AT - 2 * ((join) + 1) + (half))
#define FRAME_JOINED(join) (FRAME_SCRATCH + 16 * (join))

/* Or the last two bytes have a bit for each word that holds an address.  */
#define FOLLOWED_BITS (MOST_POINTED_AT - 2)

#endif
