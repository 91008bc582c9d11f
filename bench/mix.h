/* What the random rows are drawn from.  */

#ifndef BENCH_MIX_H
#define BENCH_MIX_H

#define MOST_ARGS 32

/* X (letter, name, C type, ffi_type, libffcall's name, uses as an argument,
   uses as a result).  The uses are counts over 6,951 functions in real
   headers; doc/performance.md lists them.  */
#define FOR_EACH_TYPE(X)                                                      \
  X ('p', ptr, void *, ffi_type_pointer, "ptr", 10587, 1726)                  \
  X ('i', int, int, ffi_type_sint, "int", 2503, 3243)                         \
  X ('u', uint, unsigned, ffi_type_uint, "uint", 686, 104)                    \
  X ('l', long, long, ffi_type_slong, "long", 903, 269)                       \
  X ('d', double, double, ffi_type_double, "double", 226, 74)                 \
  X ('f', float, float, ffi_type_float, "float", 210, 67)                     \
  X ('L', ldouble, long double, ffi_type_longdouble, "", 93, 64)              \
  X ('s', short, short, ffi_type_sshort, "short", 111, 5)                     \
  X ('c', uchar, unsigned char, ffi_type_uchar, "uchar", 50, 19)              \
  X ('b', boolean, bool, ffi_type_uint8, "uchar", 22, 31)                     \
  X ('P', pair, struct pair, pair_type, "struct", 2, 22)                      \
  X ('V', vec2, struct vec2, vec2_type, "", 0, 0)                             \
  X ('F', vec3, struct vec3, vec3_type, "", 0, 0)                             \
  X ('M', tagged, struct tagged, tagged_type, "", 0, 0)                       \
  X ('C', rgb, struct rgb, rgb_type, "", 0, 0)                                \
  X ('Q', point, struct point, point_type, "", 0, 0)                          \
  X ('R', rect, struct rect, rect_type, "", 0, 0)                             \
  X ('T', triple, struct triple, triple_type, "", 0, 0)                       \
  X ('W', vec2f, struct vec2f, vec2f_type, "", 0, 0)                          \
  X ('X', box, struct box, box_type, "", 0, 0)                                \
  X ('S', slice, struct slice, slice_type, "", 0, 0)                          \
  X ('A', rgba, struct rgba, rgba_type, "", 0, 0)                             \
  X ('G', weight, struct weight, weight_type, "", 0, 0)                       \
  X ('E', sample, struct sample, sample_type, "", 0, 0)                       \
  X ('H', handle, struct handle, handle_type, "", 0, 0)                       \
  X ('D', date, struct date, date_type, "", 0, 0)                             \
  X ('Y', bytes24, struct bytes24, bytes24_type, "", 0, 0)                    \
  X ('Z', frame, struct frame, frame_type, "", 0, 0)                          \
  X ('B', bytes64, struct bytes64, bytes64_type, "struct", 0, 0)              \
  X ('K', bytes4k, struct bytes4k, bytes4k_type, "", 0, 0)                    \
  X ('v', void, void, ffi_type_void, "void", 0, 1327)

/* By their letters: structs of up to 16 bytes, and of 24 to 64.  */
#define SMALL_STRUCTS "PVFMCQRTWXSAGEHD"
#define MEDIUM_STRUCTS "YZB"

#endif
