/* A CPython extension that holds a copy of the library.  */

#include <Python.h>

#include "ffi_plan.h"

static void
scale (ffi_cif *cif, void *rvalue, void **avalue, void *user_data)
{
  (void)cif, (void)user_data;
  *(double *)rvalue = *(double *)avalue[0] * *(int *)avalue[1];
}

/* VALUE times 3, by a native call into a closure; or else -1.  */
static double
triple_natively (double value)
{
  ffi_type *types[] = { &ffi_type_double, &ffi_type_sint };
  ffi_call_plan *plan
      = ffi_call_plan_intern (FFI_DEFAULT_ABI, 2, &ffi_type_double, types);
  void *code;
  ffi_call_plan_closure *closure
      = ffi_call_plan_closure_alloc (plan, scale, NULL, &code);
  int factor = 3;
  void *avalue[] = { &value, &factor };
  double result = -1;
  if (closure && ffi_call_plan_get_kind (plan) != FFI_CALL_PLAN_FALLBACK)
    ffi_call_plan_invoke (plan, FFI_FN (code), &result, avalue);
  ffi_call_plan_closure_free (closure);
  return result;
}

static PyObject *
triple (PyObject *module, PyObject *argument)
{
  (void)module;
  double value = PyFloat_AsDouble (argument);
  return PyErr_Occurred () ? NULL
                           : PyFloat_FromDouble (triple_natively (value));
}

static PyMethodDef methods[]
    = { { "triple", triple, METH_O, NULL }, { NULL, NULL, 0, NULL } };

static PyModuleDef definition
    = { PyModuleDef_HEAD_INIT, .m_name = "vendored", .m_methods = methods };

PyMODINIT_FUNC
PyInit_vendored (void)
{
  return PyModule_Create (&definition);
}
