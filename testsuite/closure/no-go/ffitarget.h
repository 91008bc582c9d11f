/* A libffi without Go closures, as on Android.  */

#include_next <ffitarget.h>
#undef FFI_GO_CLOSURES
