import sys
import cffi

ffi = cffi.FFI()
ffi.cdef(open(sys.path[0] + "/declarations.txt").read())
lib = ffi.dlopen(sys.argv[1])

print(lib.weigh(-1, 65535, -3, 10**10, 5, 6, -7, 5))
print(lib.blend(1.5, 4, 0.25))
sample = lib.extend([3, 2], 4)
print(sample.count, sample.mean)
print(lib.dot(2, *map(ffi.cast, ["int", "double"] * 2, [3, 0.25, -2, 4.5])))
print(lib.fold(ffi.callback("double (double, int)", lambda value, i: 2 * value + i - 0.5), 4))
