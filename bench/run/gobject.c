/* Answers each line "CASE COUNT" with a sum.  Each step emits a signal that
   has no marshaller of its own, so that GObject calls libffi.  */

#include <glib-object.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

static long total;

static void
on_ints (GObject *object, int a, int b, void *data)
{
  (void)object, (void)data;
  total += a + b;
}

static void
on_ten (GObject *object, int a, double b, const char *c, long d, float e,
        unsigned f, const char *g, int h, double i, long j, void *data)
{
  (void)object, (void)data;
  total += a + (long)(b + e + i) + *c + d + f + !g + h + j;
}

static void
on_row (GObject *object, int a, double b, int c, void *data)
{
  (void)object, (void)data;
  total += a + (long)b + c;
}

#define CONNECT(object, name, handler, count, ...)                            \
  g_signal_new (name, G_OBJECT_TYPE (object), G_SIGNAL_RUN_LAST, 0, NULL,     \
                NULL, NULL, G_TYPE_NONE, count, __VA_ARGS__);                 \
  g_signal_connect (object, name, G_CALLBACK (handler), NULL)

static void
announce_row (GObject *object, unsigned signal, sqlite3_stmt *statement, int i)
{
  sqlite3_bind_int (statement, 1, i);
  sqlite3_bind_double (statement, 2, 1.5);
  sqlite3_bind_text (statement, 3, "text", 4, NULL);
  sqlite3_step (statement);
  g_signal_emit (object, signal, 0, sqlite3_column_int (statement, 0),
                 sqlite3_column_double (statement, 1),
                 sqlite3_column_int (statement, 2));
  sqlite3_reset (statement);
}

int
main (void)
{
  GObject *object = g_object_new (G_TYPE_OBJECT, NULL);
  unsigned ints = CONNECT (object, "ints", on_ints, 2, G_TYPE_INT, G_TYPE_INT);
  unsigned ten
      = CONNECT (object, "ten", on_ten, 10, G_TYPE_INT, G_TYPE_DOUBLE,
                 G_TYPE_POINTER, G_TYPE_LONG, G_TYPE_FLOAT, G_TYPE_UINT,
                 G_TYPE_POINTER, G_TYPE_INT, G_TYPE_DOUBLE, G_TYPE_LONG);
  unsigned row = CONNECT (object, "sqlite", on_row, 3, G_TYPE_INT,
                          G_TYPE_DOUBLE, G_TYPE_INT);
  sqlite3 *db;
  sqlite3_stmt *statement;
  sqlite3_open (":memory:", &db);
  sqlite3_prepare_v2 (db, "select ?1 + 1, ?2 * 2, length (?3)", -1, &statement,
                      NULL);

  char name[16], digits[16];
  while (scanf ("%15s %15s", name, digits) == 2)
    {
      unsigned signal = g_signal_lookup (name, G_TYPE_OBJECT);
      long count = strtol (digits, NULL, 10);
      total = 0;
      for (int i = 0; i < count; i++)
        if (signal == ints)
          g_signal_emit (object, signal, 0, i, 1);
        else if (signal == ten)
          g_signal_emit (object, signal, 0, i, 2.0, "text", 4L, 5.0, 6U, NULL,
                         8, 9.0, 10L);
        else if (signal == row)
          announce_row (object, signal, statement, i);
      printf ("%ld\n", total);
      fflush (stdout);
    }
  return 0;
}
