/* The library that every contestant calls.  ffi.cdef reads this file too, so
   it has no preprocessor lines.  */

typedef struct
{
  double x, y;
} vec2;
typedef struct counter counter;
typedef int (*unary) (int);

int add (int a, int b);
double mix (int a, double b, long c, float d);
int first_byte (const char *text);
const char *greeting (void);
counter *counter_instance (void);
int counter_get (const counter *self);
vec2 vec2_add (vec2 a, vec2 b);
double vec2_sum (vec2 v);
double vec2_dot (vec2 a, vec2 b);
double vec2_square (const vec2 *v);
int apply (unary function, int value);
double total (int count, ...);
