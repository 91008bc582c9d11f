"""worker.py ctypes|cffi LIBRARY: answers each line "CASE COUNT" with a sum."""

import sys
from typing import Any, Callable

QUERY = b"select ?1 + 1, ?2 * 2, length (?3)"


def bind_ctypes(path: str) -> tuple[Any, ...]:
    from ctypes import (CDLL, CFUNCTYPE, Structure, byref, c_char_p, c_double,
                        c_float, c_int, c_long, c_uint, c_void_p)

    class Point(Structure):
        _fields_ = [("x", c_int), ("y", c_int)]

    class Size(Structure):
        _fields_ = [("width", c_double), ("height", c_double)]

    lib, sql = CDLL(path), CDLL("libsqlite3.so.0")
    callback = CFUNCTYPE(c_int, c_int, c_int)
    for function, result, arguments in [
        (lib.two_ints, c_int, [c_int, c_int]),
        (lib.ten_arguments, c_long, [c_int, c_double, c_char_p, c_long, c_float,
                                     c_uint, c_char_p, c_int, c_double, c_long]),
        (lib.two_structs, c_int, [Point, Size]),
        (lib.call_back, c_long, [callback, c_int]),
        (sql.sqlite3_bind_int, c_int, [c_void_p, c_int, c_int]),
        (sql.sqlite3_bind_double, c_int, [c_void_p, c_int, c_double]),
        (sql.sqlite3_bind_text, c_int, [c_void_p, c_int, c_char_p, c_int, c_void_p]),
        (sql.sqlite3_step, c_int, [c_void_p]),
        (sql.sqlite3_column_int, c_int, [c_void_p, c_int]),
        (sql.sqlite3_column_double, c_double, [c_void_p, c_int]),
        (sql.sqlite3_reset, c_int, [c_void_p]),
    ]:
        function.restype, function.argtypes = result, arguments
    db, statement = c_void_p(), c_void_p()
    sql.sqlite3_open(b":memory:", byref(db))
    sql.sqlite3_prepare_v2(db, QUERY, -1, byref(statement), None)
    return lib, sql, statement, None, Point(1, 2), Size(3, 4), callback(add)


def bind_cffi(path: str) -> tuple[Any, ...]:
    import cffi

    ffi = cffi.FFI()
    with open(sys.path[0] + "/declarations.txt", encoding="ascii") as file:
        ffi.cdef(file.read())
    lib, sql = ffi.dlopen(path), ffi.dlopen("libsqlite3.so.0")
    db, statement = ffi.new("void **"), ffi.new("void **")
    sql.sqlite3_open(b":memory:", db)
    sql.sqlite3_prepare_v2(db[0], QUERY, -1, statement, ffi.NULL)
    return (lib, sql, statement[0], ffi.NULL, ffi.new("struct point *", [1, 2])[0],
            ffi.new("struct size *", [3, 4])[0], ffi.callback("int (int, int)", add))


def add(a: int, b: int) -> int:
    return a + b


lib, sql, statement, NULL, point, size, adder = {
    "ctypes": bind_ctypes, "cffi": bind_cffi}[sys.argv[1]](sys.argv[2])


def ints(count: int) -> int:
    function, total = lib.two_ints, 0
    for i in range(count):
        total += function(i, 1)
    return total


def ten(count: int) -> int:
    function, total = lib.ten_arguments, 0
    for i in range(count):
        total += function(i, 2.0, b"text", 4, 5.0, 6, NULL, 8, 9.0, 10)
    return total


def structs(count: int) -> int:
    function, total = lib.two_structs, 0
    for _ in range(count):
        total += function(point, size)
    return total


def callback(count: int) -> int:
    return lib.call_back(adder, count)


def sqlite(count: int) -> int:
    total = 0
    for i in range(count):
        sql.sqlite3_bind_int(statement, 1, i)
        sql.sqlite3_bind_double(statement, 2, 1.5)
        sql.sqlite3_bind_text(statement, 3, b"text", 4, NULL)
        sql.sqlite3_step(statement)
        total += sql.sqlite3_column_int(statement, 0)
        total += int(sql.sqlite3_column_double(statement, 1))
        total += sql.sqlite3_column_int(statement, 2)
        sql.sqlite3_reset(statement)
    return total


CASES: dict[str, Callable[[int], int]] = {
    case.__name__: case for case in (ints, ten, structs, callback, sqlite)}
for line in sys.stdin:
    name, count = line.split()
    print(CASES[name](int(count)), flush=True)
