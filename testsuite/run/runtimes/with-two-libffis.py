"""Calls abs through the libffi in argv[1], by way of ctypes and its own."""

import sys
from ctypes import *

other = CDLL(sys.argv[1])
sint = addressof(c_char.in_dll(other, "ffi_type_sint32"))
cif, types = create_string_buffer(64), (c_void_p * 1)(sint)
value, result = c_int(-42), c_long()
default_abi = 2 if sys.implementation._multiarch.startswith("x86") else 1
assert other.ffi_prep_cif(cif, default_abi, 1, c_void_p(sint), types) == 0
other.ffi_call(cif, CDLL(None).abs, byref(result), (c_void_p * 1)(addressof(value)))
print(result.value)
