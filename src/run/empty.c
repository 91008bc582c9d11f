/* What a 32-bit child preloads, since its loader would complain of a missing
   or 64-bit library.  */

typedef int nothing;
