/* What each ABI remembers of a layout, so that none walks its members again.
   It is plain bytes, with no padding.  */

#ifndef FFIPLAN_SUMMARY_H
#define FFIPLAN_SUMMARY_H

#include <stdint.h>

/* System V passes nothing larger in registers.  */
#define SYSV_LARGEST 16

/* The class of each of a value's two eightbytes.  */
struct classes
{
  uint8_t low;
  uint8_t high;
};

/* Microsoft x64 needs only the size.  */
struct summary
{
  /* System V: the classes at each offset within an outer value.  */
  struct classes at[SYSV_LARGEST];

  /* AAPCS64: an enum base, and the largest alignment among the members.  */
  uint16_t base;
  uint16_t alignment;
};

#endif
