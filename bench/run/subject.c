/* What the workers call.  */

struct point
{
  int x, y;
};

struct size
{
  double width, height;
};

int two_ints (int a, int b);
long ten_arguments (int a, double b, const char *c, long d, float e,
                    unsigned f, const char *g, int h, double i, long j);
int two_structs (struct point point, struct size size);
long call_back (int (*callback) (int, int), int count);

int
two_ints (int a, int b)
{
  return a + b;
}

long
ten_arguments (int a, double b, const char *c, long d, float e, unsigned f,
               const char *g, int h, double i, long j)
{
  return a + (long)(b + e + i) + *c + d + f + !g + h + j;
}

int
two_structs (struct point point, struct size size)
{
  return point.x + point.y + (int)(size.width * size.height);
}

long
call_back (int (*callback) (int, int), int count)
{
  long sum = 0;
  for (int i = 0; i < count; i++)
    sum += callback (i, 1);
  return sum;
}
