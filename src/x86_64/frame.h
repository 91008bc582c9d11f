/* A closure entry's frame, upward from its stack pointer.  */

#ifndef FFIPLAN_FRAME_H
#define FFIPLAN_FRAME_H

#define FRAME_AVALUE 0
#define FRAME_RESULT 128
#define FRAME_GP 160
#define FRAME_FP 208
#define FRAME_FP_HIGH 272
#define FRAME_BYTES 336
#define FRAME_STACK (FRAME_BYTES + 16) /* past %rbp and the return address */

#endif
