/* verify HEADER
   The main of the program that facts.c writes.  */

#include "facts.h"
#include "read-file.h"

#include <errno.h>
#include <ffi_plan_cdecl.h>
#include <float.h>
#include <string.h>

enum
{
  LARGEST = 256,
  MOST_CALLS = 100000,
  IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
};

static struct call
{
  const char *declaration;
  void (*function) (void);
} calls[MOST_CALLS];
static int call_count, failures;

static unsigned char arrived[LARGEST];
static bool others_arrived;

void
fact_add_call (const char *declaration, void (*function) (void))
{
  calls[call_count++ % MOST_CALLS] = (struct call){ declaration, function };
}

void
fact_note_arguments (const void *value, unsigned long size, int integer,
                     double real)
{
  memcpy (arrived, value, size);
  others_arrived = integer == -1 && real == -2;
}

static unsigned char
bit_mask (size_t bit)
{
  return IS_BIG_ENDIAN ? 0x80 >> bit % 8 : 1 << bit % 8;
}

static bool
holds (const struct fact *fact)
{
  const unsigned char *image = fact->image;
  if (!image)
    return fact->compiler == fact->library;
  for (size_t bit = 0; bit < fact->compiler * 8; bit++)
    if (!(image[bit / 8] & bit_mask (bit))
        != (bit < fact->library || bit >= fact->library + fact->image_width))
      return false;
  return true;
}

/* Sets the bits of MASK that are no padding in TYPE.  */
static void
mark_values (unsigned char *mask, const ffi_cdecl_type *type)
{
  if (type->members)
    for (size_t i = 0; i < type->count; i++)
      {
        const ffi_cdecl_member *m = &type->members[i];
        if (!m->is_bitfield)
          mark_values (mask + m->offset, m->type);
        for (size_t bit = m->bit; m->name && bit < m->bit + m->width; bit++)
          mask[m->offset + bit / 8] |= bit_mask (bit);
      }
  else if (type->target && type->kind != FFI_CDECL_POINTER)
    for (size_t i = 0; i < type->count; i++)
      mark_values (mask + i * type->target->size, type->target);
  else
    memset (mask, 0xff,
            type->kind == FFI_CDECL_LONG_DOUBLE && LDBL_MANT_DIG == 64
                ? 10
                : type->size);
}

/* On x86-64, libffi 3.4.4 mishandles a small struct that takes the last
   integer register.  */
static bool
meets_libffi_fault (ffi_call_plan *plan, const struct call *call)
{
#ifdef __x86_64__
  return ffi_call_plan_get_kind (plan) == FFI_CALL_PLAN_FALLBACK
         && strstr (call->declaration, "l4")
         && !strstr (call->declaration, "l5");
#else
  (void)plan, (void)call;
  return false;
#endif
}

/* False if the library refuses the call.  */
static bool
check_call (ffi_cdecl_scope *scope, const struct call *call)
{
  const ffi_cdecl_type *type = ffi_cdecl_get_type (scope, call->declaration);
  ffi_call_plan *plan = ffi_cdecl_get_plan (scope, type, FFI_DEFAULT_ABI);
  if (!plan)
    failures += errno != ENOTSUP;
  if (!plan || meets_libffi_fault (plan, call))
    return false;

  _Alignas(64) unsigned char value[LARGEST], result[LARGEST] = { 0 };
  unsigned char mask[LARGEST] = { 0 };
  /* No float that these make is a NaN, which a copy may change.  */
  for (size_t i = 0; i < LARGEST; i++)
    value[i] = 0x81 + i % 119;
  mark_values (mask, type->target);
  void *arguments[32];
  long long zero = 0;
  for (size_t i = 0; i < type->count; i++)
    arguments[i] = &zero;
  arguments[type->count - 3] = value;
  arguments[type->count - 2] = &(int){ -1 };
  arguments[type->count - 1] = &(double){ -2 };
  ffi_call_plan_invoke (plan, call->function, result, arguments);

  bool is_right = others_arrived;
  for (size_t i = 0; i < LARGEST; i++)
    is_right
        &= !(((value[i] ^ arrived[i]) | (value[i] ^ result[i])) & mask[i]);
  if (!is_right && failures++ < 20)
    printf ("wrong call: %s\n", call->declaration);
  return true;
}

int
main (int argc, char **argv)
{
  int fact_count = 0, made = 0;
  setvbuf (stdout, NULL, _IOLBF, 0);
  for (const struct fact *f = facts; f->fact_text; f++, fact_count++)
    if (!holds (f) && failures++ < 20)
      printf (f->image ? "%s: in %llu bytes, not at bit %llu\n"
                       : "%s is %llu, not %llu\n",
              f->fact_text, f->compiler, f->library);

  char *text = read_file (argv[argc - 1]);
  ffi_cdecl_scope *scope = ffi_cdecl_scope_alloc ();
  failures += call_count && ffi_cdecl_declare (scope, text);
  for (int i = 0; i < call_count; i++)
    made += check_call (scope, &calls[i]);
  ffi_cdecl_scope_free (scope);
  free (text);
  printf ("%d facts, %d of %d calls, %d wrong\n", fact_count, made, call_count,
          failures);
  return failures != 0;
}
