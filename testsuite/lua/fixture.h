/* What the Lua tests call.  ffi.cdef reads this file too, so it has no
   preprocessor lines.  */

typedef struct
{
  double x, y;
} vec2;
typedef struct
{
  vec2 from, to;
  char label[8];
} segment;
typedef struct
{
  int values[2000];
} large;
typedef struct
{
  int values[8000];
} huge;
typedef struct
{
  char r, g, b;
} rgb;
typedef union
{
  int64_t integer;
  double real;
} number;
typedef struct
{
  unsigned low : 3;
  int high : 13;
} bits;
typedef enum
{
  RED,
  GREEN = 5,
  BLUE
} colour;
typedef struct counter counter;
typedef int (*unary) (int);
struct operations
{
  unary twice;
  double (*scale) (double, double);
  void (*done) (void);
};

extern int fixture_variable;
extern const int fixture_constant;
extern vec2 fixture_origin;
extern int fixture_table[];

int add (int a, int b);
int8_t echo_i8 (int8_t value);
uint8_t echo_u8 (uint8_t value);
int16_t echo_i16 (int16_t value);
uint16_t echo_u16 (uint16_t value);
uint32_t echo_u32 (uint32_t value);
int64_t echo_i64 (int64_t value);
uint64_t echo_u64 (uint64_t value);
bool echo_bool (bool value);
float echo_float (float value);
double echo_double (double value);
long double echo_long_double (long double value);
void *echo_pointer (void *value);
colour next_colour (colour value);
double _Complex conjugate (double _Complex value);
double sum12 (int a, double b, int64_t c, float d, int8_t e, double f,
              uint16_t g, int h, int i, const char *j, const vec2 *k, vec2 l);
void store (int *out, int value);
int fail_with (int error);
long peak_kilobytes (void);
double sum_doubles (const double *values, int count);
/* Calls FUNCTION (DATA).  */
void visit (const void *data, void (*function) (const void *));

vec2 vec2_add (vec2 a, vec2 b);
double vec2_dot (const vec2 *a, const vec2 *b);
double segment_width (segment s);
int large_last (large value);
int huge_last (const huge *value);
rgb rgb_swap (rgb value);
number number_negate (number value);
int bits_sum (bits value);

counter *counter_new (int start);
int counter_next (counter *self);
void counter_free (counter *self);
int counters_alive (void);

/* KINDS has an i, d or s for each int64_t, double or string.  */
double sum_variadic (const char *kinds, ...);

unary get_negate (void);
int apply (unary function, int value);
/* Sums FUNCTION (1 .. COUNT) while holding a counter, then calls DONE.  */
int apply_each (unary function, int count, void (*done) (void));
extern int last_sum;
int apply_in_thread (unary function, int value);
int apply_with_errno (unary function, int error);
vec2 apply_vec2 (vec2 (*function) (vec2, const char *), vec2 value);
double apply_many (double (*function) (int8_t, uint8_t, int16_t, uint32_t,
                                       int64_t, float, double, bool,
                                       long double, int, int, int));
size_t length_of_result (const char *(*function) (void), void (*then) (void));
double run_operations (const struct operations *operations);
void keep (unary function);
int call_kept (int value);
