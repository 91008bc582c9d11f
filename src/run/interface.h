/* What the command, the preloaded library and the engine agree on.  */

#ifndef FFIPLAN_RUN_INTERFACE_H
#define FFIPLAN_RUN_INTERFACE_H

#include "run/object.h"

#define PRELOAD_FILE "ffi-plan-preload.so"
#define ENGINE_FILE "ffi-plan-engine.so"
#define LIBFFI_SONAME "libffi.so.8"

/* A file's name, REPORT_TO_STDERR for each process's own, or one stream of the
   command's: its descriptor, process, device and inode.  */
#define REPORT_VARIABLE "FFI_PLAN_REPORT"
#define REPORT_TO_STDERR "-"
#define REPORT_TO_STREAM "-%d:%d:%ju:%ju"

/* Else AddressSanitizer stops a program in which anything is preloaded, lest
   that have its own malloc.  */
#define ASAN_OPTION "verify_asan_link_order=0"

/* libffi 3.7 has under 100.  */
#define MOST_LIBFFI_SYMBOLS 512

/* Takes over the calls to LIBFFI, unless it has those of a libffi already.
   SYMBOLS is lasting room for a copy of its symbol table.  */
typedef void attach_function (const struct object *libffi,
                              Elf64_Sym symbols[MOST_LIBFFI_SYMBOLS]);
__attribute__ ((visibility ("default"))) attach_function ffiplan_attach;

#endif
