/* Attaching to the program's libffi, without keeping it loaded.  */

#include "run/engine/libffi.h"
#include "run/engine/redirect.h"
#include "run/engine/report.h"
#include "run/interface.h"

struct libffi libffi;

static int
uses_symbols (struct dl_phdr_info *info, size_t size, void *symbols)
{
  (void)size;
  struct object object = object_from (info);
  return dynamic_table (&object, DT_SYMTAB) == symbols;
}

void
ffiplan_attach (const struct object *object,
                Elf64_Sym symbols[MOST_LIBFFI_SYMBOLS])
{
  /* A second libffi, loaded beside the first by its path, is left alone.  */
  if (dl_iterate_phdr (uses_symbols, symbols) || !is_relocated (object)
      || count_symbols (object) > MOST_LIBFFI_SYMBOLS)
    return;

  libffi.generation++;
  libffi.object = *object;
#define REDIRECT(name, replacement)                                           \
  {                                                                           \
    "ffi_" #name, &libffi.name, FFI_FN (replacement)                          \
  }
  const struct redirection list[] = {
    REDIRECT (call, (is_reporting ? call_and_count : ffi_call)),
    REDIRECT (prep_cif, ffi_prep_cif),
    REDIRECT (prep_cif_var, ffi_prep_cif_var),
    REDIRECT (get_struct_offsets, 0),
    REDIRECT (closure_alloc, ffi_closure_alloc),
    REDIRECT (closure_free, ffi_closure_free),
    REDIRECT (prep_closure_loc, ffi_prep_closure_loc),
    REDIRECT (prep_closure, prep_closure_in_place),
  };
  redirect (object, symbols, list, sizeof list / sizeof *list);
}

/* The library's objects also refer to these, in functions that the engine has
   no use for.  Importing them would load libffi, or keep it loaded.  */

#define SCALAR(name, c_type, code)                                            \
  ffi_type ffi_type_##name = { sizeof (c_type), _Alignof(c_type), code, NULL }

SCALAR (void, char, FFI_TYPE_VOID);
SCALAR (uint8, uint8_t, FFI_TYPE_UINT8);
SCALAR (sint8, int8_t, FFI_TYPE_SINT8);
SCALAR (uint16, uint16_t, FFI_TYPE_UINT16);
SCALAR (sint16, int16_t, FFI_TYPE_SINT16);
SCALAR (uint32, uint32_t, FFI_TYPE_UINT32);
SCALAR (sint32, int32_t, FFI_TYPE_SINT32);
SCALAR (uint64, uint64_t, FFI_TYPE_UINT64);
SCALAR (sint64, int64_t, FFI_TYPE_SINT64);
SCALAR (pointer, void *, FFI_TYPE_POINTER);
SCALAR (float, float, FFI_TYPE_FLOAT);
SCALAR (double, double, FFI_TYPE_DOUBLE);
SCALAR (longdouble, long double, FFI_TYPE_LONGDOUBLE);

ffi_status
ffi_get_struct_offsets (ffi_abi abi, ffi_type *struct_type, size_t *offsets)
{
  return libffi.get_struct_offsets (abi, struct_type, offsets);
}

ffi_status
ffi_prep_go_closure (ffi_go_closure *closure, ffi_cif *cif,
                     closure_handler *fun)
{
  (void)closure, (void)cif, (void)fun;
  return FFI_BAD_ABI;
}
