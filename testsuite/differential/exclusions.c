/* The signatures that are left out, and why.  Where clang 14 and gcc disagree,
   the library follows gcc, and only clang's batches lose the signature.  */

#include "model.h"

/* A value and its place in a signature.  */
struct use
{
  const struct type *type;
  bool is_result, is_variadic;
  size_t registers; /* no fewer than the integer registers already taken */
};

#ifdef __x86_64__
static bool
clang_differs (struct use use)
{
  const struct type *type = use.type;
  /* clang splits a 128-bit integer between r9 and the stack, and aligns one on
     the stack to 8.  */
  if (type->code == CODE_SINT128 || type->code == CODE_UINT128)
    return use.registers > 4;
  unsigned traits
      /* It passes these in memory.  */
      = HAS_FLEXIBLE
        /* It has these in registers at times.  */
        | HAS_LONE_REAL
        /* It checks the alignment of nested aggregates and of every array
           element, where gcc checks scalars and first elements.  */
        | HAS_PACKED_NESTING
        /* It may drop what overlaps the padding after the struct's float.  */
        | HAS_FLOAT_STRUCT_IN_UNION
        /* It crashes on one that follows a float.  */
        | HAS_EMPTY_ARRAY;
  return type->size <= 16 && type->traits & traits;
}

/* gcc 12's va_arg may crash: it reads a pair of saved integer registers with
   an instruction that needs 16-byte alignment.  */
static bool
gcc_fails (struct use use)
{
  return use.is_variadic && is_aggregate (use.type) && use.type->size == 16
         && use.type->align == 16 && use.type->traits & HAS_INTEGER;
}

/* libffi 3.4.4 spoils xmm0 when a split struct takes the last integer
   register, and every release misses that a struct may return in st0.  */
static bool
libffi_fails (struct use use)
{
  const struct type *type = use.type;
  if (!is_aggregate (type) || type->size > 16)
    return false;
  if (use.is_result)
    return type->traits & HAS_LONG_DOUBLE;
  return type->size > 8 && type->traits & HAS_INTEGER
         && type->traits & HAS_FLOAT && use.registers >= 5;
}

/* Where the published convention is silent or a compiler strays from it.  */
static bool
ms_abi_is_unsettled (struct use use, bool for_clang)
{
  const struct type *type = use.type;
  /* clang widens a short vector to 16 bytes, returns a long double in st0, and
     passes a flexible struct of any size by address.  */
  if (for_clang)
    return (type->code == CODE_VECTOR && type->size < 16)
           || (use.is_result && type == &scalars[LONG_DOUBLE])
           || (type->traits & HAS_FLEXIBLE && !is_ms_by_address (type));
  /* gcc passes a vector of one float or double by address, against the rule
     for its size and against its own va_arg.  */
  return type->code == CODE_VECTOR && type->traits & HAS_LONE_REAL;
}
#elif defined __aarch64__
static bool
is_tiny_vector (const struct type *type)
{
  return type->code == CODE_VECTOR && type->size < 8;
}

static bool
clang_differs (struct use use)
{
  const struct type *type = use.type;
  /* clang 14 returns these in v0 rather than w0, and passes that of one float
     in a register rather than on the stack.  */
  if (is_tiny_vector (type))
    return use.is_result || type->traits & HAS_LONE_REAL;
  /* For Apple, its callers and its va_arg align an aggregate of 16-byte
     vectors differently.  */
  if (APPLE_ARM64 && use.is_variadic && is_aggregate (type)
      && type->align >= 16 && !(type->traits & HAS_INTEGER))
    return true;
  /* On the stack it aligns an aggregate of 16-byte floats or vectors to 16
     even if they are packed.  */
  return !use.is_result && type->traits & HAS_PACKED && type->align < 16
         && type->size % 16 == 0 && type->size <= 64
         && !(type->traits & HAS_INTEGER);
}

/* gcc 12 puts a vector of one float on the stack, but its va_arg looks in the
   registers.  */
static bool
gcc_fails (struct use use)
{
  return use.is_variadic && is_tiny_vector (use.type)
         && use.type->traits & HAS_LONE_REAL;
}

/* libffi 3.4.4 overruns its frame with copies of large structs.  */
static bool
libffi_fails (struct use use)
{
  return !use.is_result && is_aggregate (use.type) && use.type->size > 16;
}
#else
#define clang_differs(use) false
#define gcc_fails(use) false
#ifdef __powerpc64__
/* libffi 3.4.4 pads aggregates of long doubles wrongly, and its closures miss
   variadic aggregates of floats.  */
static bool
libffi_fails (struct use use)
{
  return !use.is_result && is_aggregate (use.type)
         && (use.type->traits & HAS_LONG_DOUBLE
             || (use.is_variadic && !(use.type->traits & HAS_INTEGER)));
}
#else
#define libffi_fails(use) false
#endif
#endif

static bool
is_left_out (__attribute__ ((unused)) struct use use, bool for_clang)
{
#ifdef __x86_64__
  if (ms_abi)
    return ms_abi_is_unsettled (use, for_clang);
#endif
  return (for_clang && clang_differs (use)) || (!for_clang && gcc_fails (use))
         || (!NATIVE
             && (use.type->traits & HAS_UNPREPARABLE || libffi_fails (use)));
}

bool
is_excluded (const struct signature *signature, bool for_clang)
{
  struct use use = { .type = signature->result, .is_result = true };
  if (is_left_out (use, for_clang))
    return true;
  size_t registers = is_aggregate (use.type)
                     && (use.type->size > 16
                         || use.type->traits & (HAS_PACKED | HAS_LONG_DOUBLE));
  for (unsigned i = 0; i < signature->count; i++)
    {
      const struct type *type = signature->args[i];
      use = (struct use){ type, false, i >= signature->fixed, registers };
      if (is_left_out (use, for_clang))
        return true;
      /* For Apple, clang 14 widens a narrow fixed argument on the stack of a
         variadic call, though its callee does not expect that.  */
      if (APPLE_ARM64 && signature->fixed < signature->count
          && is_integer (type) && type->size < 4 && i >= 4)
        return true;
      if (type->size <= 16 && type->traits & HAS_INTEGER)
        registers += (type->size + 7) / 8;
    }
  return false;
}
