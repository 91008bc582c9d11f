/* A closure entry's frame, upward from its stack pointer.  */

#ifndef FFIPLAN_FRAME_H
#define FFIPLAN_FRAME_H

#define FRAME_AVALUE 0
#define FRAME_RESULT 128 /* with room to align 64 bytes to 64 */
#define FRAME_GP 240
#define FRAME_FP 304
#define FRAME_FP_HIGH 368
#define FRAME_BYTES 432
#define FRAME_STACK (FRAME_BYTES + 16) /* past the frame record */

#endif
