/* What the program that facts.c writes is made of.  It comes after any header,
   so it includes none.  */

struct fact
{
  const char *fact_text;
  unsigned long long compiler, library;
  /* For a bit-field: a record with all its bits set, and no others.  Then the
     two numbers are the record's size and the first bit.  */
  const void *image;
  unsigned image_width;
};

extern const struct fact facts[];

#define FACT(expression, value) { #expression, expression, value },
#define BITS(type, path, first, width)                                        \
  { #type ", " #path, sizeof (type), first, &(type){ .path = -1 }, width },
#define ALIGNMENT(type)                                                       \
  __builtin_offsetof(                                                         \
      struct {                                                                \
        char first;                                                           \
        type second;                                                          \
      },                                                                      \
      second)

void fact_note_arguments (const void *value, unsigned long size, int integer,
                          double real);
void fact_add_call (const char *declaration, void (*function) (void));

#define CALL(type, ...)                                                       \
  static type echo_##type (__VA_ARGS__)                                       \
  {                                                                           \
    fact_note_arguments (&value, sizeof value, integer, real);                \
    return value;                                                             \
  }                                                                           \
  __attribute__ ((constructor)) static void add_##type (void)                 \
  {                                                                           \
    fact_add_call (#type " (" #__VA_ARGS__ ")",                               \
                   (void (*) (void))echo_##type);                             \
  }
