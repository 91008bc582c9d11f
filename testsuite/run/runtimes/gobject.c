/* GObject passes nothing by value but scalars, and takes a signal's arguments
   as variadic ones.  Its handlers are its callbacks.  */

#include "subject.c" /* NOLINT(bugprone-suspicious-include) */
#include <glib-object.h>
#include <stdio.h>

static GObject *object;

static long
on_weigh (void *self, signed char a, unsigned b, int c, long d, int e, int f,
          int g, long h)
{
  return self == object ? weigh (a, (unsigned short)b, c, d, e, f, g, h) : 0;
}

static double
on_blend (void *self, float a, int b, double c)
{
  return self == object ? blend (a, b, c) : 0;
}

static void
on_extend (void *self, struct sample *sample, double value)
{
  if (self == object)
    *sample = extend (*sample, value);
}

static double
on_dot (void *self, int a, double b, int c, double d)
{
  return self == object ? dot (2, a, b, c, d) : 0;
}

static double
on_step (void *self, double value, int i)
{
  return self == object ? 2 * value + i - 0.5 : 0;
}

static double
emit_step (double value, int i)
{
  g_signal_emit_by_name (object, "step", value, i, &value);
  return value;
}

#define CONNECT(name, ...)                                                    \
  g_signal_new (#name, G_TYPE_OBJECT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, \
                __VA_ARGS__);                                                 \
  g_signal_connect (object, #name, G_CALLBACK (on_##name), NULL)

int
main (void)
{
  object = g_object_new (G_TYPE_OBJECT, NULL);
  GType i = G_TYPE_INT, l = G_TYPE_LONG, d = G_TYPE_DOUBLE;
  CONNECT (weigh, l, 8, G_TYPE_CHAR, G_TYPE_UINT, i, l, i, i, i, l);
  CONNECT (blend, d, 3, G_TYPE_FLOAT, i, d);
  CONNECT (extend, G_TYPE_NONE, 2, G_TYPE_POINTER, d);
  CONNECT (dot, d, 4, i, d, i, d);
  CONNECT (step, d, 2, d, i);

  long weight;
  double blended, product;
  struct sample sample = { 3, 2 };
  g_signal_emit_by_name (object, "weigh", -1, 65535, -3, 10000000000, 5, 6, -7,
                         5L, &weight);
  g_signal_emit_by_name (object, "blend", 1.5, 4, 0.25, &blended);
  g_signal_emit_by_name (object, "extend", &sample, 4.0);
  g_signal_emit_by_name (object, "dot", 3, 0.25, -2, 4.5, &product);
  printf ("%ld\n%g\n%d %g\n%g\n%g\n", weight, blended, sample.count,
          sample.mean, product, fold (emit_step, 4));
  return 0;
}
