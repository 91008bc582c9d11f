/* Closures from a library that is loaded late, or whose file then changes.
   The arguments are the shared library, and a path for a copy of it.  */

#include <ffi_plan.h>

/* Each case loads a copy of its own.  */
static __typeof__ (ffi_call_plan_alloc) *loaded_alloc;
static __typeof__ (ffi_call_plan_closure_alloc) *loaded_closure_alloc;
#undef ffi_call_plan_alloc
#undef ffi_call_plan_closure_alloc
#define ffi_call_plan_alloc loaded_alloc
#define ffi_call_plan_closure_alloc loaded_closure_alloc

#include "adders.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>

static const char *copy;
static const char *image;
static size_t image_size;

/* Puts a new file at the copy's path, as a package manager does.  */
static void
install (const char *bytes, size_t size)
{
  unlink (copy);
  FILE *file = fopen (copy, "wx");
  CHECK (file && fwrite (bytes, 1, size, file) == size && fclose (file) == 0);
}

static void
delete_it (void)
{
  CHECK (unlink (copy) == 0);
}

static void
reinstall (void)
{
  install (image, image_size);
}

static void
install_another_release (void)
{
  char *shifted = guarded (NULL, image_size + 8);
  memcpy (shifted + 8, image, image_size);
  install (shifted, image_size + 8);
}

static void
install_a_short_file (void)
{
  install (image, 100);
}

/* Opening this could block for ever.  */
static void
install_a_fifo (void)
{
  delete_it ();
  CHECK (mkfifo (copy, 0600) == 0);
}

static void (*change) (void);
static long made_before;

static ffi_call_plan *
load_copy (void)
{
  alarm (60);
  reinstall ();
  void *library = dlopen (copy, RTLD_NOW);
  CHECK (library != NULL);
  loaded_alloc = dlsym (library, "ffi_call_plan_alloc");
  loaded_closure_alloc = dlsym (library, "ffi_call_plan_closure_alloc");
  CHECK (loaded_alloc && loaded_closure_alloc);

  static ffi_cif cif;
  static ffi_type *types[] = { LONG };
  return checked_plan (&cif, LONG, 1, types);
}

static void
grow_after_change (void)
{
  ffi_call_plan *plan = load_copy ();
  struct adder *before = new_adders (plan, made_before);
  change ();
  new_adders (plan, MANY);
  check_adders (before, made_before);
}

/* As when a packer has unpacked the code into anonymous memory.  */
static void
code_without_a_file (void)
{
  skip_if_borrowed ();
  if (EMULATED)
    skip ("qemu does not see the table change under it");
  ffi_call_plan *plan = load_copy ();
  struct adder first = new_adder (plan, 5);

  /* The first closure is in the table's second place.  */
  static char table[65536];
  void *start = (char *)first.add - 16;
  memcpy (table, start, sizeof table);
  CHECK (mmap (start, sizeof table, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0)
         == start);
  memcpy (start, table, sizeof table);
  CHECK (mprotect (start, sizeof table, PROT_READ | PROT_EXEC) == 0);
  delete_it ();

  long made = 0;
  while (made < MANY && try_adder (plan, made).closure)
    made++;
  CHECK (made < MANY && errno == ENOMEM);
  CHECK_EQ (first.add (7), 12);
}

static ffi_call_plan *loaded_plan;

static void
use_a_closure (void)
{
  alarm (60);
  CHECK_EQ (new_adder (loaded_plan, 1).add (2), 3);
}

static void *
use_closures (void *unused)
{
  for (long i = 0; i < 10 * MANY; i++)
    try_adder (loaded_plan, i);
  return unused;
}

static void
do_nothing (void)
{
}

/* A runtime has fork handlers before it loads the library, so they run inside
   the library's own.  */
static void
earlier_fork_handlers (void)
{
  CHECK_EQ (pthread_atfork (use_a_closure, use_a_closure, use_a_closure), 0);
  loaded_plan = load_copy ();
  pthread_t thread;
  CHECK_EQ (pthread_create (&thread, NULL, use_closures, NULL), 0);
  for (int i = 0; i < 50; i++)
    CHECK_EQ (in_child (do_nothing), 0);
  CHECK_EQ (pthread_join (thread, NULL), 0);
}

#define AFTER(function)                                                       \
  (change = (function), made_before = 0,                                      \
   check_run (#function ", before any closure", grow_after_change),           \
   made_before = MANY, check_run (#function ", later", grow_after_change))

int
main (int argc, char **argv)
{
  CHECK_EQ (argc, 3);
  copy = argv[2];
  struct stat status;
  int fd = open (argv[1], O_RDONLY);
  CHECK (fd >= 0 && fstat (fd, &status) == 0);
  image_size = (size_t)status.st_size;
  image = mmap (NULL, image_size, PROT_READ, MAP_PRIVATE, fd, 0);
  CHECK (image != MAP_FAILED && close (fd) == 0);

  AFTER (delete_it);
  AFTER (reinstall);
  AFTER (install_another_release);
  AFTER (install_a_short_file);
  AFTER (install_a_fifo);
  RUN (code_without_a_file);
  RUN (earlier_fork_handlers);
  unlink (copy);
  return check_status ();
}
