/* The types that the benchmark's signatures use.  fold_NAME makes a number of
   a value, and make_NAME the reverse.  They do as little as they can, so that
   the call is what is timed.  */

#ifndef BENCH_TYPES_H
#define BENCH_TYPES_H

#include <ffi.h>
#include <stdbool.h>
#include <stdint.h>

extern ffi_type pair_type, vec2_type, vec3_type, tagged_type, rgb_type,
    point_type, rect_type, triple_type, vec2f_type, box_type, slice_type,
    rgba_type, weight_type, sample_type, handle_type, date_type, bytes24_type,
    frame_type, bytes64_type, bytes4k_type;

/* clang-format off */
struct pair { long a, b; };
struct vec2 { double x, y; };
struct vec3 { float x, y, z; };
struct tagged { long tag; double value; };
struct rgb { unsigned char r, g, b; };
struct point { int x, y; };
struct rect { int x, y, width, height; };
struct triple { int a, b, c; };
struct vec2f { float x, y; };
struct box { struct vec2f low, high; };
struct slice { void *start; unsigned length; };
struct rgba { unsigned char r, g, b, a; };
struct weight { double value; int unit; };
struct sample { int time; float value; };
struct handle { void *object; };
struct date { short year, month, day; };
struct bytes24 { long word[3]; };
struct frame { struct vec2 origin, size; };
struct bytes64 { long word[8]; };
struct bytes4k { long word[512]; };

#define fold_ptr(v) (uintptr_t) (v)
#define fold_int(v) (uintptr_t) (v)
#define fold_uint(v) (uintptr_t) (v)
#define fold_long(v) (uintptr_t) (v)
#define fold_short(v) (uintptr_t) (v)
#define fold_uchar(v) (uintptr_t) (v)
#define fold_boolean(v) (uintptr_t) (v)
#define fold_double(v) (uintptr_t) (long) (v)
#define fold_float(v) fold_double (v)
#define fold_ldouble(v) fold_double ((double) (v))
#define fold_pair(v) (uintptr_t) (2 * (v).a + (v).b)
#define fold_vec2(v) fold_double ((v).x - (v).y)
#define fold_vec3(v) fold_double ((v).x - (v).y + (v).z)
#define fold_tagged(v) (fold_long ((v).tag) + fold_double ((v).value))
#define fold_rgb(v) (uintptr_t) ((v).r + (v).g + (v).b)
#define fold_point(v) (uintptr_t) (2 * (v).x + (v).y)
#define fold_rect(v) (uintptr_t) (2 * (v).x + (v).height)
#define fold_triple(v) (uintptr_t) (2 * (v).a + (v).c)
#define fold_vec2f(v) fold_double ((v).x - (v).y)
#define fold_box(v) fold_double ((v).low.x - (v).high.y)
#define fold_slice(v) (fold_ptr ((v).start) + (v).length)
#define fold_rgba(v) (uintptr_t) (2 * (v).r + (v).a)
#define fold_weight(v) (fold_double ((v).value) + fold_int ((v).unit))
#define fold_sample(v) (fold_int ((v).time) + fold_double ((v).value))
#define fold_handle(v) fold_ptr ((v).object)
#define fold_date(v) (uintptr_t) (2 * (v).year + (v).day)
#define fold_bytes24(v) (uintptr_t) ((v).word[0] + (v).word[2])
#define fold_frame(v) fold_double ((v).origin.x - (v).size.y)
#define fold_bytes64(v) (uintptr_t) ((v).word[0] + (v).word[7])
#define fold_bytes4k(v) (uintptr_t) ((v).word[0] + (v).word[511])

#define make_ptr(n) (void *) (n)
#define make_int(n) (int) (n)
#define make_uint(n) (unsigned) (n)
#define make_long(n) (long) (n)
#define make_short(n) (short) (n)
#define make_uchar(n) (unsigned char) (n)
#define make_boolean(n) (bool) ((n) & 1)
#define make_double(n) (double) (long) (n)
#define make_float(n) (float) (long) (n)
#define make_ldouble(n) (long double) (long) (n)
#define make_pair(n) (struct pair) { (long) (n), 1 }
#define make_vec2(n) (struct vec2) { make_double (n), 1 }
#define make_vec3(n) (struct vec3) { make_float (n), 1, 3 }
#define make_tagged(n) (struct tagged) { (long) (n), 1 }
#define make_rgb(n) (struct rgb) { make_uchar (n), 1, 2 }
#define make_point(n) (struct point) { make_short (n), 1 }
#define make_rect(n) (struct rect) { make_short (n), 1, 2, 3 }
#define make_triple(n) (struct triple) { make_short (n), 1, 2 }
#define make_vec2f(n) (struct vec2f) { make_float (n), 1 }
#define make_box(n) (struct box) { { make_float (n), 1 }, { 2, 3 } }
#define make_slice(n) (struct slice) { make_ptr (n), 1 }
#define make_rgba(n) (struct rgba) { make_uchar (n), 1, 2, 3 }
#define make_weight(n) (struct weight) { make_double (n), 1 }
#define make_sample(n) (struct sample) { make_int (n), 1 }
#define make_handle(n) (struct handle) { make_ptr (n) }
#define make_date(n) (struct date) { make_short (n), 1, 2 }
#define make_bytes24(n) (struct bytes24) { { (long) (n), 1, 2 } }
#define make_frame(n) (struct frame) { { make_double (n), 1 }, { 2, 3 } }
#define make_bytes64(n) (struct bytes64) { { (long) (n), [7] = 1 } }
#define make_bytes4k(n) (struct bytes4k) { { (long) (n), [511] = 1 } }
/* clang-format on */

/* Where a void function leaves its number.  */
extern uintptr_t sink;

#endif
