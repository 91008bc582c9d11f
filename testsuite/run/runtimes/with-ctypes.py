import sys
from ctypes import *


class Sample(Structure):
    _fields_ = [("count", c_int), ("mean", c_double)]


lib = CDLL(sys.argv[1])
Step = CFUNCTYPE(c_double, c_double, c_int)
lib.weigh.restype = c_long
lib.weigh.argtypes = [c_byte, c_ushort, c_int, c_long, c_int, c_int, c_int, c_long]
lib.blend.argtypes = [c_float, c_int, c_double]
lib.extend.restype = Sample
lib.dot.argtypes = [c_int]
lib.blend.restype = lib.dot.restype = lib.fold.restype = c_double

print(lib.weigh(-1, 65535, -3, 10**10, 5, 6, -7, 5))
print(lib.blend(1.5, 4, 0.25))
sample = lib.extend(Sample(3, 2), c_double(4))
print(sample.count, sample.mean)
print(lib.dot(2, 3, c_double(0.25), -2, c_double(4.5)))
print(lib.fold(Step(lambda value, i: 2 * value + i - 0.5), 4))
