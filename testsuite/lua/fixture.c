/* What the Lua tests call.  */

#include <complex.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "fixture.h"

int fixture_variable = 7;
const int fixture_constant = 8;
vec2 fixture_origin = { 1, 2 };
int fixture_table[] = { 10, 20, 30 };
int last_sum;

#define ECHO(name, type)                                                      \
  type echo_##name (type value) { return value; }

ECHO (i8, int8_t)
ECHO (u8, uint8_t)
ECHO (i16, int16_t)
ECHO (u16, uint16_t)
ECHO (u32, uint32_t)
ECHO (i64, int64_t)
ECHO (u64, uint64_t)
ECHO (bool, bool)
ECHO (float, float)
ECHO (double, double)
ECHO (long_double, long double)
ECHO (pointer, void *)

int
add (int a, int b)
{
  return a + b;
}

colour
next_colour (colour value)
{
  return value == RED ? GREEN : BLUE;
}

double _Complex conjugate (double _Complex value) { return conj (value); }

double
sum12 (int a, double b, int64_t c, float d, int8_t e, double f, uint16_t g,
       int h, int i, const char *j, const vec2 *k, vec2 l)
{
  return a + b + c + d + e + f + g + h + i + strlen (j) + k->y + l.y;
}

void
store (int *out, int value)
{
  *out = value;
}

int
fail_with (int error)
{
  int old = errno;
  errno = error;
  return old;
}

long
peak_kilobytes (void)
{
  struct rusage usage;
  getrusage (RUSAGE_SELF, &usage);
#ifdef __APPLE__
  usage.ru_maxrss /= 1024;
#endif
  return usage.ru_maxrss;
}

double
sum_doubles (const double *values, int count)
{
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i];
  return sum;
}

void
visit (const void *data, void (*function) (const void *))
{
  function (data);
}

vec2
vec2_add (vec2 a, vec2 b)
{
  return (vec2){ a.x + b.x, a.y + b.y };
}

double
vec2_dot (const vec2 *a, const vec2 *b)
{
  return a->x * b->x + a->y * b->y;
}

double
segment_width (segment s)
{
  return s.to.x - s.from.x + strlen (s.label);
}

int
large_last (large value)
{
  return value.values[1999];
}

int
huge_last (const huge *value)
{
  return value->values[7999];
}

rgb
rgb_swap (rgb value)
{
  return (rgb){ value.b, value.g, value.r };
}

number
number_negate (number value)
{
  return (number){ -value.integer };
}

int
bits_sum (bits value)
{
  return value.low + value.high;
}

struct counter
{
  int value;
};

static _Atomic int alive;

counter *
counter_new (int start)
{
  counter *self = malloc (sizeof *self);
  self->value = start;
  alive++;
  return self;
}

int
counter_next (counter *self)
{
  return ++self->value;
}

void
counter_free (counter *self)
{
  alive--;
  free (self);
}

int
counters_alive (void)
{
  return alive;
}

double
sum_variadic (const char *kinds, ...)
{
  va_list arguments;
  double sum = 0;
  va_start (arguments, kinds);
  for (; *kinds; kinds++)
    sum += *kinds == 'i'   ? va_arg (arguments, int64_t)
           : *kinds == 'd' ? va_arg (arguments, double)
                           : strlen (va_arg (arguments, const char *));
  va_end (arguments);
  return sum;
}

static int
negate (int value)
{
  return -value;
}

unary
get_negate (void)
{
  return negate;
}

int
apply (unary function, int value)
{
  return function (value);
}

int
apply_each (unary function, int count, void (*done) (void))
{
  counter *sum = counter_new (0);
  for (int i = 1; i <= count; i++)
    sum->value += function (i);
  int result = last_sum = sum->value;
  counter_free (sum);
  if (done)
    done ();
  return result;
}

struct job
{
  unary function;
  int value;
};

static void *
run_job (void *data)
{
  struct job *job = data;
  job->value = job->function (job->value);
  return NULL;
}

int
apply_in_thread (unary function, int value)
{
  struct job job = { function, value };
  pthread_t thread;
  if (pthread_create (&thread, NULL, run_job, &job) != 0)
    abort ();
  pthread_join (thread, NULL);
  return job.value;
}

int
apply_with_errno (unary function, int error)
{
  errno = error;
  function (0);
  return errno;
}

vec2
apply_vec2 (vec2 (*function) (vec2, const char *), vec2 value)
{
  return function (value, "text");
}

double
apply_many (double (*function) (int8_t, uint8_t, int16_t, uint32_t, int64_t,
                                float, double, bool, long double, int, int,
                                int))
{
  return function (-1, 255, -3, UINT32_MAX, INT64_MIN, 0.5F, 0.25, true, 1.5L,
                   10, 11, 12);
}

size_t
length_of_result (const char *(*function) (void), void (*then) (void))
{
  const char *text = function ();
  then ();
  return strlen (text);
}

double
run_operations (const struct operations *operations)
{
  return operations->done ? -1
                          : operations->scale (operations->twice (4), 0.5);
}

static _Thread_local unary kept;

void
keep (unary function)
{
  kept = function;
}

int
call_kept (int value)
{
  return kept (value);
}
