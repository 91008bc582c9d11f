/* libffi-plan: precompiled call plans for libffi.
   SPDX-License-Identifier: MIT  */

#ifndef FFI_PLAN_H
#define FFI_PLAN_H

#include <ffi.h>
#include <stddef.h>
#include <stdint.h>

/* The version of this header.  The number is major * 10000 + minor * 100
   + patch.  */
#define FFI_PLAN_VERSION_STRING "1.1.0"
#define FFI_PLAN_VERSION_NUMBER 10100

/* libffi 3.7 and later define some of the same names.  Binding to this
   library's own prefix makes link order irrelevant.  */
#define ffi_call_plan_version ffiplan_version
#define ffi_call_plan_alloc ffiplan_alloc
#define ffi_call_plan_invoke ffiplan_invoke
#define ffi_call_plan_free ffiplan_free
#define ffi_call_plan_size ffiplan_size
#define ffi_call_plan_intern ffiplan_intern
#define ffi_call_plan_intern_var ffiplan_intern_var
#define ffi_call_plan_get_cif ffiplan_get_cif
#define ffi_call_plan_call ffiplan_call
#define ffi_call_plan_get_kind ffiplan_get_kind
#define ffi_call_plan_describe ffiplan_describe
#define ffi_call_plan_closure_alloc ffiplan_closure_alloc
#define ffi_call_plan_closure_reserve ffiplan_closure_reserve
#define ffi_call_plan_closure_bind ffiplan_closure_bind
#define ffi_call_plan_closure_bind_var ffiplan_closure_bind_var
#define ffi_call_plan_closure_get_user_data ffiplan_closure_get_user_data
#define ffi_call_plan_closure_free ffiplan_closure_free
#define ffi_call_plan_type_alloc ffiplan_type_alloc
#define ffi_call_plan_type_free ffiplan_type_free

/* Microsoft's compilers import from the DLL, unless FFI_PLAN_STATIC is
   defined.  GNU linkers find either kind of library by themselves.  */
#ifndef FFI_PLAN_API
#if defined _MSC_VER && !defined FFI_PLAN_STATIC
#define FFI_PLAN_API __declspec(dllimport)
#else
#define FFI_PLAN_API
#endif
#endif

/* clang-format off */
#ifdef __cplusplus
#define FFIPLAN_BEGIN_C extern "C" {
#define FFIPLAN_END_C }
#else
#define FFIPLAN_BEGIN_C
#define FFIPLAN_END_C
#endif
/* clang-format on */

FFIPLAN_BEGIN_C

/* C99 forbids repeating libffi's typedef.  */
#if !defined FFI_VERSION_NUMBER || FFI_VERSION_NUMBER < 30700
typedef struct ffi_call_plan ffi_call_plan;
#endif

/* FFI_PLAN_VERSION_NUMBER of the library that is running.  */
FFI_PLAN_API unsigned long ffi_call_plan_version (void);

/* Compiles a prepared CIF, which with its types must outlive the plan.
   Returns NULL and sets errno if CIF is NULL or memory runs out.  */
FFI_PLAN_API ffi_call_plan *ffi_call_plan_alloc (ffi_cif *cif);

/* Calls FN as ffi_call would.  Safe from any thread or signal handler.  */
FFI_PLAN_API void ffi_call_plan_invoke (ffi_call_plan *plan, void (*fn) (void),
                                        void *rvalue, void **avalue);

/* Both accept NULL.  The size is the bytes that the plan owns.  */
FFI_PLAN_API void ffi_call_plan_free (ffi_call_plan *plan);
FFI_PLAN_API size_t ffi_call_plan_size (ffi_call_plan *plan);

/* The one plan for a signature, with arguments as for ffi_prep_cif and
   ffi_prep_cif_var.  It owns its cif and types, and lasts for the process.
   Returns NULL and sets errno on failure.  */
FFI_PLAN_API ffi_call_plan *ffi_call_plan_intern (ffi_abi abi, unsigned nargs,
                                                  ffi_type *rtype,
                                                  ffi_type **atypes);
FFI_PLAN_API ffi_call_plan *
ffi_call_plan_intern_var (ffi_abi abi, unsigned nfixed, unsigned ntotal,
                          ffi_type *rtype, ffi_type **atypes);

FFI_PLAN_API ffi_cif *ffi_call_plan_get_cif (const ffi_call_plan *plan);

/* ffi_call's signature and meaning, with no plan to keep.  */
FFI_PLAN_API void ffi_call_plan_call (ffi_cif *cif, void (*fn) (void),
                                      void *rvalue, void **avalue);

typedef enum
{
  FFI_CALL_PLAN_THUNK,   /* one static routine makes the whole call */
  FFI_CALL_PLAN_MOVES,   /* the move list runs as a few static stages */
  FFI_CALL_PLAN_FALLBACK /* ffi_call makes the call */
} ffi_call_plan_kind;

FFI_PLAN_API ffi_call_plan_kind
ffi_call_plan_get_kind (const ffi_call_plan *plan);

/* Writes the move list as text.  Truncates and returns the full length, as
   snprintf does.  */
FFI_PLAN_API size_t ffi_call_plan_describe (const ffi_call_plan *plan,
                                            char *buf, size_t size);

typedef struct ffi_call_plan_closure ffi_call_plan_closure;

/* Stores in *CODE a function with PLAN's signature that calls FUN.  PLAN
   must outlive the closure.  Returns NULL and sets errno on failure.  */
FFI_PLAN_API ffi_call_plan_closure *ffi_call_plan_closure_alloc (
    ffi_call_plan *plan,
    void (*fun) (ffi_cif *cif, void *rvalue, void **avalue, void *user_data),
    void *user_data, void **code);

/* The same in two steps.  Calling *CODE traps until the closure is bound.
   Binding returns 0, or -1 and errno, and may be repeated.  */
FFI_PLAN_API ffi_call_plan_closure *
ffi_call_plan_closure_reserve (void **code);
FFI_PLAN_API int ffi_call_plan_closure_bind (
    ffi_call_plan_closure *closure, ffi_call_plan *plan,
    void (*fun) (ffi_cif *, void *, void **, void *), void *user_data);

/* Binds a variadic function whose fixed arguments are PLAN's.  After those,
   one more element of avalue points at a va_list of the rest.  */
FFI_PLAN_API int ffi_call_plan_closure_bind_var (
    ffi_call_plan_closure *closure, ffi_call_plan *plan,
    void (*fun) (ffi_cif *, void *, void **, void *), void *user_data);

FFI_PLAN_API void *
ffi_call_plan_closure_get_user_data (const ffi_call_plan_closure *closure);

/* Accepts NULL.  A handler may free its own closure.  */
FFI_PLAN_API void ffi_call_plan_closure_free (ffi_call_plan_closure *closure);

/* COUNT consecutive values of TYPE at byte OFFSET: 1 for a plain member, 0
   for a flexible array.  A bit-field is the bytes that it touches, as
   ffi_type_uint8; the manual has the exceptions.  */
typedef struct
{
  ffi_type *type;
  size_t offset;
  size_t count;
} ffi_call_plan_member;

/* Makes the type of a struct or union whose members may overlap or sit at
   any offset.  The members' types must outlive it; the array need not.
   Returns NULL and sets errno to EINVAL for an impossible layout, ENOTSUP if
   this target cannot pass it by value, or ENOMEM.  */
FFI_PLAN_API ffi_type *
ffi_call_plan_type_alloc (size_t size, size_t alignment,
                          const ffi_call_plan_member *members, size_t count);

/* Accepts NULL.  */
FFI_PLAN_API void ffi_call_plan_type_free (ffi_type *type);

/* The rest is not for direct use.  */
#if defined __GNUC__ || defined FFIPLAN_INLINE

/* How every plan starts.  Programs inline this, so it is part of the ABI.  */
struct __attribute__ ((__may_alias__)) ffiplan_head
{
  union
  {
    ffi_arg (*integer) (ffi_call_plan *, void (*) (void), void *, void **);
    double (*real) (ffi_call_plan *, void (*) (void), void *, void **);
  } entry;
  ffi_arg result_mask;  /* the bits of an integer result; else 0 */
  uint32_t result_form; /* its sign bit, or the size of a float or double */
};

/* Some callers need the exported function: those built without vector
   registers, and tools that would take the plan or the result for unwritten.
 */
#ifndef FFI_PLAN_NO_INLINE
#if defined __clang_analyzer__ || (defined __x86_64__ && !defined __SSE2__)   \
    || (defined __aarch64__ && !defined __ARM_FP)
#define FFI_PLAN_NO_INLINE
#elif defined __clang__
#if __has_feature(memory_sanitizer)
#define FFI_PLAN_NO_INLINE
#endif
#endif
#endif

/* The library empties FFIPLAN_INLINE to compile the exported function.  */
#if defined FFIPLAN_INLINE || !defined FFI_PLAN_NO_INLINE
#ifndef FFIPLAN_INLINE
#define FFIPLAN_INLINE extern __inline__ __attribute__ ((__gnu_inline__))
#endif

/* Storing scalar results here lets the entry jump to FN and never regain
   control.  The plan is not read after the call, so FN may free it.  */
#ifdef __clang__
__attribute__ ((__no_sanitize__ ("cfi-icall", "unsigned-integer-overflow")))
#endif
FFIPLAN_INLINE void
ffi_call_plan_invoke (ffi_call_plan *plan, void (*fn) (void), void *rvalue,
                      void **avalue)
{
#ifdef __cplusplus
  const ffiplan_head *head = reinterpret_cast<const ffiplan_head *> (plan);
#else
  const struct ffiplan_head *head = (const struct ffiplan_head *)plan;
#endif
  ffi_arg mask = head->result_mask;
  ffi_arg form = head->result_form;

#ifdef __GNUC__
  /* Hides RVALUE's object, or the stores not taken would draw warnings.  */
  __asm__("" : "+r"(rvalue));
#endif
  if (__builtin_expect (!(form & (sizeof (float) | sizeof (double))), 1))
    {
      ffi_arg result = head->entry.integer (plan, fn, rvalue, avalue);
      result = ((result & mask) ^ form) - form;
      if (__builtin_expect (mask && rvalue, 1))
        __builtin_memcpy (rvalue, &result, sizeof result);
    }
  else
    {
      double result = head->entry.real (plan, fn, rvalue, avalue);
      if (rvalue && form == sizeof (double))
        __builtin_memcpy (rvalue, &result, sizeof (double));
      else if (rvalue)
        __builtin_memcpy (rvalue, &result, sizeof (float));
    }
}
#endif

#endif

FFIPLAN_END_C

#endif
