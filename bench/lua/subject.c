/* The library that every contestant calls.  It does almost nothing, so that
   the binding is all that is measured.  */

#include "subject.h"

#include <stdarg.h>

struct counter
{
  int value;
};

int
add (int a, int b)
{
  return a + b;
}

double
mix (int a, double b, long c, float d)
{
  return a + b + (double)c + d;
}

int
first_byte (const char *text)
{
  return *text;
}

const char *
greeting (void)
{
  return "hello";
}

counter *
counter_instance (void)
{
  static counter instance = { 7 };
  return &instance;
}

int
counter_get (const counter *self)
{
  return self->value;
}

vec2
vec2_add (vec2 a, vec2 b)
{
  return (vec2){ a.x + b.x, a.y + b.y };
}

double
vec2_sum (vec2 v)
{
  return v.x + v.y;
}

double
vec2_dot (vec2 a, vec2 b)
{
  return a.x * b.x + a.y * b.y;
}

double
vec2_square (const vec2 *v)
{
  return v->x * v->x + v->y * v->y;
}

int
apply (unary function, int value)
{
  return function (value);
}

double
total (int count, ...)
{
  va_list arguments;
  double sum = 0;
  va_start (arguments, count);
  while (count--)
    sum += va_arg (arguments, double);
  va_end (arguments);
  return sum;
}
