# frozen_string_literal: true

# worker.rb LIBRARY: answers each line "CASE COUNT" with a sum.

require "ffi"

class Point < FFI::Struct
  layout :x, :int, :y, :int
end

class Size < FFI::Struct
  layout :width, :double, :height, :double
end

module C
  extend FFI::Library
  ffi_lib ARGV[0], "libsqlite3.so.0"
  attach_function :two_ints, %i[int int], :int
  attach_function :ten_arguments,
                  %i[int double string long float uint string int double long], :long
  attach_function :two_structs, [Point.by_value, Size.by_value], :int
  attach_function :call_back, [callback(%i[int int], :int), :int], :long
  attach_function :sqlite3_open, %i[string pointer], :int
  attach_function :sqlite3_prepare_v2, %i[pointer string int pointer pointer], :int
  attach_function :sqlite3_bind_int, %i[pointer int int], :int
  attach_function :sqlite3_bind_double, %i[pointer int double], :int
  attach_function :sqlite3_bind_text, %i[pointer int string int pointer], :int
  attach_function :sqlite3_step, %i[pointer], :int
  attach_function :sqlite3_column_int, %i[pointer int], :int
  attach_function :sqlite3_column_double, %i[pointer int], :double
  attach_function :sqlite3_reset, %i[pointer], :int
end

out = FFI::MemoryPointer.new(:pointer)
C.sqlite3_open(":memory:", out)
C.sqlite3_prepare_v2(out.read_pointer, "select ?1 + 1, ?2 * 2, length (?3)", -1, out, nil)
STATEMENT = out.read_pointer
POINT = Point.new.tap { |point| point[:x], point[:y] = 1, 2 }
SIZE = Size.new.tap { |size| size[:width], size[:height] = 3, 4 }
ADDER = proc { |a, b| a + b }

def ints(count)
  i = total = 0
  while i < count
    total += C.two_ints(i, 1)
    i += 1
  end
  total
end

def ten(count)
  i = total = 0
  while i < count
    total += C.ten_arguments(i, 2.0, "text", 4, 5.0, 6, nil, 8, 9.0, 10)
    i += 1
  end
  total
end

def structs(count)
  i = total = 0
  while i < count
    total += C.two_structs(POINT, SIZE)
    i += 1
  end
  total
end

def callback(count)
  C.call_back(ADDER, count)
end

def sqlite(count)
  i = total = 0
  while i < count
    C.sqlite3_bind_int(STATEMENT, 1, i)
    C.sqlite3_bind_double(STATEMENT, 2, 1.5)
    C.sqlite3_bind_text(STATEMENT, 3, "text", 4, nil)
    C.sqlite3_step(STATEMENT)
    total += C.sqlite3_column_int(STATEMENT, 0)
    total += C.sqlite3_column_double(STATEMENT, 1).to_i
    total += C.sqlite3_column_int(STATEMENT, 2)
    C.sqlite3_reset(STATEMENT)
    i += 1
  end
  total
end

$stdout.sync = true
$stdin.each_line do |line|
  name, count = line.split
  $stdout.write("#{send(name, Integer(count))}\n")
end
