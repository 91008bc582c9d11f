/* The callees that are not generated.  */

#include "row.h"

uintptr_t sink;

static int
order (const int *a, const int *b)
{
  return (*a > *b) - (*a < *b);
}

int
compare_ints (const void *a, const void *b)
{
  return order (a, b);
}

void
compare_ints_handler (ffi_cif *cif, void *rvalue, void **avalue, void *data)
{
  (void)cif, (void)data;
  *(ffi_sarg *)rvalue = order (*(int **)avalue[0], *(int **)avalue[1]);
}

#ifdef HAVE_FFCALL
void
compare_ints_ffcall (void *data, va_alist list)
{
  (void)data;
  va_start_int (list);
  const int *a = va_arg_ptr (list, const int *);
  const int *b = va_arg_ptr (list, const int *);
  va_return_int (list, order (a, b));
}
#endif
