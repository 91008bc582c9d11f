require "ffi"

class Sample < FFI::Struct
  layout :count, :int, :mean, :double
end

module Lib
  extend FFI::Library
  ffi_lib ARGV[0]
  attach_function :weigh, %i[char ushort int long int int int long], :long
  attach_function :blend, %i[float int double], :double
  attach_function :grow, :extend, [Sample.by_value, :double], Sample.by_value
  attach_function :dot, %i[int varargs], :double
  attach_function :fold, [callback(%i[double int], :double), :int], :double
end

puts Lib.weigh(-1, 65_535, -3, 10**10, 5, 6, -7, 5)
puts Lib.blend(1.5, 4, 0.25)
sample = Sample.new
sample[:count], sample[:mean] = 3, 2
puts Lib.grow(sample, 4).values.join(" ")
puts Lib.dot(2, :int, 3, :double, 0.25, :int, -2, :double, 4.5)
puts Lib.fold(proc { |value, i| 2 * value + i - 0.5 }, 4)
