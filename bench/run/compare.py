"""Times real runtimes alone, with another libffi, and under ffi-plan run.

Each runtime has a worker for each of those, all alive at once.  They take short
turns, and are started afresh for each pass.  A figure is the median, over the
passes, of a worker's fastest turn, and includes the runtime's own loop."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from statistics import geometric_mean, median

HERE = os.path.dirname(os.path.abspath(__file__))
SUBJECT = os.path.abspath(".libs/libsubject.so")
WORKERS = {
    "ctypes": [sys.executable, f"{HERE}/worker.py", "ctypes", SUBJECT],
    "cffi": [sys.executable, f"{HERE}/worker.py", "cffi", SUBJECT],
    "ruby-ffi": ["ruby", f"{HERE}/worker.rb", SUBJECT],
    "php": ["php", f"{HERE}/worker.php", SUBJECT],
    "guile": ["guile", f"{HERE}/worker.scm", SUBJECT],
    "gobject": ["./gobject"],
}
# The sum of one step, less its index.  None has no index.
CASES = {"ints": 1, "ten": 161, "structs": None, "callback": 1, "sqlite": 8}
CALLS = ("ints", "ten", "structs")
TURN_SECONDS = 0.004

Prefixes = dict[str, list[str]]
Figures = dict[str, float]


def take_turn(worker: subprocess.Popen[str], case: str, count: int) -> float:
    assert worker.stdin and worker.stdout
    start = time.perf_counter()
    print(f"{case} {count}\n", end="", file=worker.stdin, flush=True)
    answer = worker.stdout.readline()
    seconds = time.perf_counter() - start
    step = CASES[case]
    right = 15 * count if step is None else count * (count - 1) // 2 + step * count
    if answer.strip() != str(right):
        sys.exit(f"{worker.args!r}: {case} gave {answer!r}, not {right}")
    return seconds / count


def time_pass(runtime: str, prefixes: Prefixes, turns: int) -> dict[str, Figures]:
    workers = {
        name: subprocess.Popen(prefix + WORKERS[runtime], text=True,
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for name, prefix in prefixes.items()}
    figures = {}
    for case in CASES:
        # A signal takes no struct by value, and is never a libffi closure.
        if runtime == "gobject" and case in ("structs", "callback"):
            continue
        for worker in workers.values():
            take_turn(worker, case, 2000)
        count = int(TURN_SECONDS / take_turn(workers["ffi-plan"], case, 2000)) + 1
        times = [[take_turn(worker, case, count) for worker in workers.values()]
                 for _ in range(turns)]
        figures[case] = {name: 1e9 * min(turn[i] for turn in times)
                         for i, name in enumerate(workers)}
    for worker in workers.values():
        worker.communicate()
    return figures


def time_starts(command: str, turns: int) -> None:
    """A child of the command pays for the libraries, but not for the exec."""
    listing = subprocess.check_output([command, "run", "env", "-0"])
    inherited = dict(item.split(b"=", 1) for item in listing.split(b"\0") if item)
    print(f"\n{'start, in us':26}{'alone':>8}{'a child':>9}{'the command':>13}")
    programs = {"true": [shutil.which("true") or "true"],
                "a program with libffi": [command, "--version"]}
    for label, program in programs.items():
        ways = [(program, os.environb), (program, inherited),
                ([command, "run", *program], os.environb)]
        times: list[list[float]] = [[] for _ in ways]
        for _ in range(turns):
            for samples, (words, environment) in zip(times, ways):
                start = time.perf_counter()
                os.waitpid(os.posix_spawn(words[0], words, environment, file_actions=[
                    (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]), 0)
                samples.append(1e6 * (time.perf_counter() - start))
        alone, child, whole = map(median, times)
        print(f"{label:26}{alone:8.0f}{child - alone:+9.0f}{whole - alone:+13.0f}")


def compare(runtimes: list[str], prefixes: Prefixes, passes: int, turns: int) -> None:
    others = [name for name in prefixes if name != "alone"]
    print(f"{'ns for each step':18}{'alone':>8}" + "".join(f"{n:>16}" for n in others))
    rows: list[tuple[str, str, Figures]] = []
    for runtime in runtimes:
        results = [time_pass(runtime, prefixes, turns) for _ in range(passes)]
        for case in results[0]:
            ns = {name: median(result[case][name] for result in results)
                  for name in prefixes}
            rows.append((runtime, case, ns))
            print(f"{runtime:9}{case:9}{ns['alone']:8.0f}" + "".join(
                f"{ns[name]:10.0f}{ns['alone'] / ns[name]:5.2f}x" for name in others),
                flush=True)

    for label, cases in ("calls", CALLS), ("callbacks", ["callback"]), ("sqlite", ["sqlite"]):
        chosen = [ns for _, case, ns in rows if case in cases]
        if chosen:
            print(f"{'geometric mean, ' + label:26}" + "".join(
                f"{geometric_mean(ns['alone'] / ns[name] for ns in chosen):15.2f}x"
                for name in others))

    with open("results.csv", "w", encoding="ascii") as file:
        print("runtime", "case", *prefixes, sep=",", file=file)
        for runtime, case, ns in rows:
            print(runtime, case, *(f"{n:.1f}" for n in ns.values()), sep=",", file=file)


def is_installed(runtime: str) -> bool:
    # The first start also lets Guile compile its script.
    return bool(shutil.which(WORKERS[runtime][0])) and subprocess.run(
        WORKERS[runtime], input="", capture_output=True, check=False).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the ffi-plan to time")
    parser.add_argument("runtimes", nargs="*", help=", ".join(WORKERS))
    parser.add_argument("--peer", help="another libffi.so.8, to time alone")
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--turns", type=int, default=7)
    options = parser.parse_args()
    if unknown := set(options.runtimes) - set(WORKERS):
        parser.error(f"no such runtime: {', '.join(unknown)}")
    os.environ["XDG_CACHE_HOME"] = os.path.abspath(".libs")
    # On one core, a turn never waits for another to wake.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    runtimes = []
    for runtime in options.runtimes or WORKERS:
        if is_installed(runtime):
            runtimes.append(runtime)
        elif options.runtimes:
            sys.exit(f"cannot start {' '.join(WORKERS[runtime])}")
        else:
            print(f"{runtime} is left out: it, or SQLite, is not installed")

    with tempfile.TemporaryDirectory() as folder:
        prefixes: Prefixes = {"alone": []}
        if options.peer:
            os.symlink(os.path.realpath(options.peer, strict=True), f"{folder}/libffi.so.8")
            prefixes["peer"] = ["env", f"LD_LIBRARY_PATH={folder}"]
        prefixes["ffi-plan"] = [options.command, "run"]
        compare(runtimes, prefixes, options.passes, options.turns)
    time_starts(options.command, 15 * options.turns)


if __name__ == "__main__":
    main()
