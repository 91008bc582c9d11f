/* A client for Microsoft's compilers, in C or C++, that needs no C runtime. */

#include <ffi_plan.h>

#ifdef _WIN32
FFIPLAN_BEGIN_C
__declspec(dllimport) void ExitProcess (unsigned status);
__declspec(dllimport) void *GetModuleHandleA (const char *name);
__declspec(dllimport) void *GetProcAddress (void *module, const char *name);
void start (void);
int _fltused;
FFIPLAN_END_C

static void
scale (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif, (void)user_data;
  *(double *)rvalue = *(int *)avalue[0] * *(double *)avalue[1];
}

void
start (void)
{
  ffi_type *types[] = { &ffi_type_sint, &ffi_type_double };
  ffi_call_plan *plan
      = ffi_call_plan_intern (FFI_DEFAULT_ABI, 2, &ffi_type_double, types);
  void *code;
  if (!ffi_call_plan_closure_alloc (plan, scale, NULL, &code))
    ExitProcess (1);

  int factor = 3;
  double value = 1.5;
  double result = 0;
  void *avalue[] = { &factor, &value };
  ffi_call_plan_invoke (plan, FFI_FN (code), &result, avalue);
  if (result != 4.5)
    ExitProcess (2);

  void *dll = GetModuleHandleA ("libffi-plan-1.dll");
  void *plain = GetProcAddress (dll, "ffi_call_plan_invoke");
  ExitProcess (plain && plain == GetProcAddress (dll, "ffiplan_invoke") ? 0
                                                                        : 3);
}
#endif
