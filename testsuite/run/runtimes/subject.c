/* What each runtime's script calls.  They all print expected.txt.  */

#include <stdarg.h>

struct sample
{
  int count;
  double mean;
};

long
weigh (signed char a, unsigned short b, int c, long d, int e, int f, int g,
       long h)
{
  return a + 2L * b + 3L * c + 4 * d + 5L * e + 6L * f + 7L * g + 8 * h;
}

double
blend (float a, int b, double c)
{
  return a * b + c;
}

struct sample
extend (struct sample sample, double value)
{
  return (struct sample){
    sample.count + 1, (sample.count * sample.mean + value) / (sample.count + 1)
  };
}

/* Takes COUNT pairs of an int and a double.  */
double
dot (int count, ...)
{
  va_list rest;
  va_start (rest, count);
  double sum = 0;
  while (count--)
    {
      int factor = va_arg (rest, int);
      sum += factor * va_arg (rest, double);
    }
  va_end (rest);
  return sum;
}

double
fold (double (*step) (double, int), int count)
{
  double value = 0.5;
  for (int i = 0; i < count; i++)
    value = step (value, -i);
  return value;
}
