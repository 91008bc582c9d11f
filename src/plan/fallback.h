/* What calls and closures through libffi share.  */

#ifndef FFIPLAN_FALLBACK_H
#define FFIPLAN_FALLBACK_H

#include "plan/plan.h"
#include <string.h>

/* Sets the entry of a plan that is all zeros but for its cif.  The result
   depends on the signature alone.  */
FFIPLAN_HIDDEN void ffiplan_prepare_fallback (ffi_call_plan *plan);

/* Built by MSVC, libffi has no code for long double but double's.  With
   FFI_GNUW64 it then returns a double as it would the other, by address.  */
#if defined _WIN64 && FFI_TYPE_LONGDOUBLE == FFI_TYPE_DOUBLE                  \
    && (defined __x86_64__ || defined _M_X64)
#define FFIPLAN_MENDS_CIFS 1

static inline bool
needs_mending (const ffi_cif *cif)
{
  return cif->abi == FFI_GNUW64 && cif->rtype->type == FFI_TYPE_DOUBLE;
}

static inline ffi_cif *
mend_cif (ffi_cif *mended, const ffi_cif *cif)
{
  ffi_cif twin;
  ffi_prep_cif (&twin, FFI_WIN64, cif->nargs, cif->rtype, cif->arg_types);
  *mended = twin;
  return mended;
}

#else
#define FFIPLAN_MENDS_CIFS 0

static inline bool
needs_mending (const ffi_cif *cif)
{
  (void)cif;
  return false;
}

#endif

/* How to extend an integer to an ffi_arg: ((value & mask) ^ sign) - sign.  */
struct extension
{
  ffi_arg mask; /* 0 unless the type is an integer narrower than that */
  ffi_arg sign;
};

static inline struct extension
extension_of (const ffi_type *type)
{
  unsigned code = type->type;
  bool is_signed = code == FFI_TYPE_SINT8 || code == FFI_TYPE_SINT16
                   || code == FFI_TYPE_SINT32 || code == FFI_TYPE_INT;
  bool is_unsigned = code == FFI_TYPE_UINT8 || code == FFI_TYPE_UINT16
                     || code == FFI_TYPE_UINT32;
  struct extension extension = { 0, 0 };
  if ((is_signed || is_unsigned) && type->size < sizeof (ffi_arg))
    {
      extension.mask = ((ffi_arg)1 << 8 * type->size) - 1;
      extension.sign = is_signed ? extension.mask / 2 + 1 : 0;
    }
  return extension;
}

static inline void
extend_in_place (void *rvalue, struct extension extension)
{
  ffi_arg value;
  memcpy (&value, rvalue, sizeof value);
  value = ((value & extension.mask) ^ extension.sign) - extension.sign;
  memcpy (rvalue, &value, sizeof value);
}

#endif
