"""ctypes-loop.py FFI-PLAN: times ctypes loops alone and under `ffi-plan run`."""

import subprocess
import sys
import time
import timeit

SETUP = """
import ctypes
libc = ctypes.CDLL(None)
libc.ldexp.restype = ctypes.c_double
libc.ldexp.argtypes = [ctypes.c_double, ctypes.c_int]
abs, ldexp, strncmp = libc.abs, libc.ldexp, libc.strncmp
"""
CALLS = ["abs(-7)", "strncmp(b'plan', b'plum', 4)", "ldexp(0.75, 4)"]
COUNT = 4000


def time_calls() -> None:
    for call in CALLS:
        seconds = timeit.repeat(call, SETUP, time.thread_time, repeat=25, number=COUNT)
        print(min(seconds) / COUNT * 1e9)


def time_in_child(prefix: list[str]) -> list[float]:
    output = subprocess.check_output([*prefix, sys.executable, __file__])
    return [float(word) for word in output.split()]


def compare(command: str) -> None:
    turns = [(time_in_child([]), time_in_child([command, "run"])) for _ in range(5)]
    print("\nAn unmodified Python, calling through ctypes:")
    print(f"  {'':30}{'python3':>10}{'ffi-plan run python3':>23}")
    for i, call in enumerate(CALLS):
        alone, planned = (min(turn[way][i] for turn in turns) for way in (0, 1))
        print(f"  {call:30}{alone:7.0f} ns{planned:10.0f} ns, {alone / planned:.2f}x as fast")


if len(sys.argv) > 1:
    compare(sys.argv[1])
else:
    time_calls()
