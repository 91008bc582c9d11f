/* Makes the calls that counted.txt reports, and ends in each way.  */

#include "witness.h"
#include <pthread.h>

int
add (int a, int b)
{
  return a + b;
}

void
handle (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  handle_binary (cif, rvalue, avalue, user_data);
}

static void
call_times (int count, void (*fn) (void), ffi_type *result, ffi_type *first)
{
  ffi_cif cif;
  ffi_arg room;
  const char *text[16] = { "" };
  ffi_prep_cif (&cif, FFI_DEFAULT_ABI, 1, result, &first);
  while (count--)
    ffi_call (&cif, fn, &room, (void *[]){ text });
}

static void *
add_often (void *unused)
{
  for (int i = 0; i < 45000; i++)
    call_binary (FFI_FN (add), 1, 2);
  return unused;
}

static void
end_quietly (void)
{
}

static void
end_by_underscore_exit (void)
{
  call_binary (FFI_FN (add), 1, 2);
  _exit (0);
}

static void
fail_to_exec (void)
{
  call_times (2, FFI_FN (strlen), &ffi_type_uint64, &ffi_type_pointer);
  execv ("/", (char *[]){ "/", NULL });
  raise (SIGKILL);
}

int
main (void)
{
  pthread_t thread;
  pthread_create (&thread, NULL, add_often, NULL);
  add_often (NULL);
  pthread_join (thread, NULL);
  for (int i = 0; i < 4000; i++)
    call_binary (FFI_FN (subtract), 1, 2);

  binary *code;
  binary_closure (&code, 0)->fun = handle;
  for (int i = 0; i < 5000; i++)
    code (1, 2);

  ffi_type large
      = { 100, 1, FFI_TYPE_STRUCT, (ffi_type *[]){ &ffi_type_uint8, NULL } };
  call_times (600, FFI_FN (add), &ffi_type_void, &large);
  call_times (400, FFI_FN (add), &ffi_type_void, &unknown_layout);

  ffi_cif cif;
  static ffi_closure own;
  ffi_prep_closure_loc (&own, binary_cif (&cif), handle, NULL, &own);

  in_child (end_quietly);
  in_child (end_by_underscore_exit);
  in_child (fail_to_exec);
  return chdir ("/");
}
