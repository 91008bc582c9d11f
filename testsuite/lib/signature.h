/* Short ways to write types, plans, calls and closures in C test programs.
   What they allocate lasts as long as the case's process.  */

#ifndef SIGNATURE_H
#define SIGNATURE_H

#include "check.h"

#define VOID (&ffi_type_void)
#define S8 (&ffi_type_sint8)
#define U8 (&ffi_type_uint8)
#define S16 (&ffi_type_sint16)
#define U16 (&ffi_type_uint16)
#define INT (&ffi_type_sint32)
#define U32 (&ffi_type_uint32)
#define S64 (&ffi_type_sint64)
#define U64 (&ffi_type_uint64)
#define LONG (&ffi_type_slong)
#define PTR (&ffi_type_pointer)
#define FLOAT (&ffi_type_float)
#define DOUBLE (&ffi_type_double)
#define LONG_DOUBLE (&ffi_type_longdouble)

/* Defines NAME, a struct of the given members.  */
#define RECORD(name, members)                                                 \
  typedef struct                                                              \
  {                                                                           \
    members                                                                   \
  } name

#define TYPES(...) ((ffi_type *[]){ __VA_ARGS__, NULL })
#define ARGS(...) ((void *[]){ __VA_ARGS__ })

/* A struct that libffi lays out, and one with the size and alignment of a C
   type already set.  */
#define STRUCT(...) (&(ffi_type){ 0, 0, FFI_TYPE_STRUCT, TYPES (__VA_ARGS__) })
#define PRESET(c_type, ...)                                                   \
  (&(ffi_type){ sizeof (c_type), _Alignof(c_type), FFI_TYPE_STRUCT,           \
                TYPES (__VA_ARGS__) })

/* A type of 4 or 8 bytes that makes a plan fall back, and that libffi passes
   as an integer.  Overlapping elements leave a layout unknown, but Microsoft
   x64 needs none: there it takes a code that no libffi has.  */
#ifdef _WIN64
#define UNKNOWN_WORD(c_type)                                                  \
  (&(ffi_type){ sizeof (c_type), _Alignof(c_type), 99, NULL })
#else
#define UNKNOWN_WORD(c_type)                                                  \
  PRESET (c_type, sizeof (c_type) == 8 ? S64 : INT, S8)
#endif

/* A copy of a scalar type with another alignment.  */
#define ALIGNED(scalar, to)                                                   \
  (&(ffi_type){ (scalar)->size, to, (scalar)->type, (scalar)->elements })

/* The types of libffi 3.6 and 3.8, which an older libffi cannot prepare.  */
#define U128 (&(ffi_type){ 16, 16, 16, NULL })
#define S128 (&(ffi_type){ 16, 16, 17, NULL })
#define VECTOR(size, ...) (&(ffi_type){ size, size, 18, TYPES (__VA_ARGS__) })

/* Each takes the result's type and then the arguments'.  UNPREPARED_PLAN fills
   in the cif's public fields without libffi.  */
#define PLAN(...) plan_for (FFI_DEFAULT_ABI, TYPES (__VA_ARGS__))
#define UNPREPARED_PLAN(...) unprepared_plan (TYPES (__VA_ARGS__))

/* A type from ffi_call_plan_type_alloc with the layout of a C type.  */
#define MEMBERS(...) ((ffi_call_plan_member[]){ __VA_ARGS__ })
#define LAYOUT(c_type, ...)                                                   \
  checked_type (sizeof (c_type), _Alignof(c_type), MEMBERS (__VA_ARGS__),     \
                COUNT_OF (MEMBERS (__VA_ARGS__)))

/* Runs a case with the inline ffi_call_plan_invoke and with the library's.  */
#define RUN_BOTH(function)                                                    \
  (use_exported = 0, check_run (#function ", inline", function),              \
   use_exported = 1, check_run (#function ", exported", function))
#define CALL(plan, fn, rvalue, avalue)                                        \
  call_plan (plan, FFI_FN (fn), rvalue, avalue)

/* A closure, as a pointer to a function of the given type.  */
#define CLOSURE(function_type, plan, handler, user_data)                      \
  ((__typeof__ (function_type) *)checked_closure (plan, handler, user_data))

static int use_exported;

static inline void
call_plan (ffi_call_plan *plan, void (*fn) (void), void *rvalue, void **avalue)
{
  if (use_exported)
    exported_invoke (plan, fn, rvalue, avalue);
  else
    ffi_call_plan_invoke (plan, fn, rvalue, avalue);
}

/* Ends a case that libffi gets wrong, if libffi would make the call.  */
static inline void
skip_if_fallback (void)
{
  if (!NATIVE)
    skip ("no back end, and libffi gets this wrong");
}

static inline ffi_cif *
new_cif (ffi_type **types)
{
  unsigned count = 0;
  while (types[count + 1])
    count++;
  ffi_cif *cif = calloc (1, sizeof *cif + count * sizeof (ffi_type *));
  CHECK (cif != NULL);
  cif->abi = FFI_DEFAULT_ABI;
  cif->nargs = count;
  cif->rtype = types[0];
  cif->arg_types = memcpy (cif + 1, types + 1, count * sizeof (ffi_type *));
  return cif;
}

static inline ffi_call_plan *
plan_for (ffi_abi abi, ffi_type **types)
{
  ffi_cif *cif = new_cif (types);
#ifdef _WIN32
  /* A libffi that MSVC built aborts on complex types.  */
  cif->abi = abi;
  for (ffi_type **type = types; *type; type++)
    if ((*type)->type == FFI_TYPE_COMPLEX)
      return verified (ffi_call_plan_alloc (cif));
#endif
  CHECK_EQ (ffi_prep_cif (cif, abi, cif->nargs, cif->rtype, cif->arg_types),
            FFI_OK);
  return verified (ffi_call_plan_alloc (cif));
}

static inline ffi_call_plan *
unprepared_plan (ffi_type **types)
{
  ffi_call_plan *plan = verified (ffi_call_plan_alloc (new_cif (types)));
  CHECK (ffi_call_plan_get_kind (plan) != FFI_CALL_PLAN_FALLBACK);
  return plan;
}

static inline int
falls_back (const ffi_call_plan *plan)
{
  return ffi_call_plan_get_kind (plan) == FFI_CALL_PLAN_FALLBACK;
}

static inline ffi_type *
checked_type (size_t size, size_t alignment,
              const ffi_call_plan_member *members, size_t count)
{
  ffi_type *type = ffi_call_plan_type_alloc (size, alignment, members, count);
  if (!NATIVE && !type && errno == ENOTSUP)
    skip ("no back end, and libffi cannot pass this layout");
  CHECK (type != NULL);
  return type;
}

static inline void *
checked_closure (ffi_call_plan *plan,
                 void (*handler) (ffi_cif *, void *, void **, void *),
                 void *user_data)
{
  void *code = NULL;
  CHECK (ffi_call_plan_closure_alloc (plan, handler, user_data, &code));
  return code;
}

/* Whether ADDRESS is a multiple of ALIGNMENT, whatever the compiler thinks. */
static inline int
is_aligned (const void *address, size_t alignment)
{
  volatile uintptr_t bits = (uintptr_t)address;
  return bits % alignment == 0;
}

/* Runs FUNCTION with the stack at each multiple of 16 modulo 256.  */
static inline void
at_every_depth (void (*function) (void))
{
  void (*volatile opaque) (void) = function;
  for (size_t depth = 16; depth <= 256; depth += 16)
    {
      char padding[depth];
      __asm__ volatile("" : : "r"(padding) : "memory");
      opaque ();
    }
}

#endif
