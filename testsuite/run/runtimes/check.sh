#!/bin/bash
# Usage: check.sh BUILD/src/run CONDA-PYTHON LIBFFI.SO.7
# Real runtimes under the command.  .ci/steps/run.sh installs them.
# shellcheck disable=SC2317 # run_cases calls them
set -Eu
here=$(dirname "$(realpath "$0")")
built=$(realpath "$1") conda_python=$2 old_libffi=$3
PATH=$built:$PATH
python=/usr/bin/python3
export GUILE_AUTO_COMPILE=0 PYTHONDONTWRITEBYTECODE=1
# shellcheck source=testsuite/run/cases.sh
. "$here/../cases.sh"

subject=$PWD/subject.so
expected=$(<"$here/expected.txt")
cc -O2 -shared -fPIC "$here/subject.c" -o "$subject" || exit

# The command after $1 prints that alone, under ffi-plan, and with a report.
always_prints() {
  prints "$1" "${@:2}"
  prints "$1" ffi-plan run "${@:2}"
  prints "$1" ffi-plan run --report=report "${@:2}"
}

reported() {
  grep -Eq "$1" report || { cat report && false; }
}

# $1 matches the count of callbacks.  Some runtimes make closures by themselves.
runs_the_script() {
  always_prints "$expected" "${@:2}" "$subject"
  reported " calls and $1 callbacks, 100.0% through plans"
  reported '(thunk|moves) +extend +\{u?int32, double\} \(\{u?int32, double\}, double\)'
  reported '(thunk|moves) +dot '
}

test_ctypes() { runs_the_script 4 "$python" "$here/with-ctypes.py"; }
test_cffi() { runs_the_script 0 "$python" "$here/with-cffi.py"; }
test_ruby() { runs_the_script 0 ruby "$here/with-ffi.rb"; }
test_php() { runs_the_script 4 php "$here/with-ffi.php"; }
test_guile() { runs_the_script 4 guile "$here/with-foreign.scm"; }

test_gobject() {
  # shellcheck disable=SC2046 # a list of words
  cc "$here/gobject.c" -o gobject $(pkg-config --cflags --libs gobject-2.0)
  always_prints "$expected" ./gobject
  reported ' 8 calls and 0 callbacks, 100.0% through plans'
}

test_pygobject() {
  always_prints '[-1, 2, 3]' "$python" "$here/with-gi.py"
  reported ' calls and [1-9][0-9]* callbacks, 100.0% through plans'
}

test_cpythons_own_ctypes_tests() {
  "$python" -m test -v test_ctypes | grep -E '^(Ran [0-9]{3}|OK)' | cut -d' ' -f1-2 >alone
  [[ $(wc -l <alone) == 2 ]]
  ffi-plan run "$python" -m test test_ctypes >/dev/null
  ffi-plan run --report=report "$python" -m test -v test_ctypes |
    grep -E '^(Ran|OK)' | cut -d' ' -f1-2 | diff alone -
  reported ' [0-9]{5,} calls and [0-9]{5,} callbacks, (99.9|100.0)% through plans'
}

test_condas_python_keeps_its_newer_libffi() {
  runs_the_script 4 "$conda_python" "$here/with-ctypes.py"
  prints "$(realpath "${conda_python%/bin/*}/lib/libffi.so.8")" \
    ffi-plan run "$conda_python" -c 'import ctypes
print(*{line.split()[-1] for line in open("/proc/self/maps") if "/libffi.so" in line})'
}

test_libffi_7_is_left_alone() {
  always_prints 42 "$python" "$here/with-two-libffis.py" "$old_libffi"
  reported ' ffi_call '
  prints 'status 1' grep -w abs report
}

test_a_forked_pool_reports() {
  always_prints '[1, 2]' "$python" -c 'import ctypes, multiprocessing
def magnitude(n): return ctypes.CDLL(None).abs(n)
pool = multiprocessing.Pool(1)
print(pool.map(magnitude, [-1, -2]))
pool.close()
pool.join()'
  reported ' 2 +100.0% +call +thunk +abs '
}

test_python_under_mdwe() {
  runs_the_script 4 "$python" -c 'import ctypes, os, sys
assert ctypes.CDLL(None).prctl(65, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])' "$here/with-ctypes.py"
}

test_ruby_with_jemalloc() {
  LD_PRELOAD=libjemalloc.so.2 runs_the_script 0 ruby "$here/with-ffi.rb"
}

test_other_kinds_of_child_are_silent() {
  echo 'int main (void) { return 0; }' >main.c
  i686-linux-gnu-gcc main.c -o i686
  musl-gcc main.c -o musl
  always_prints '' sh -c './i686 && ./musl'
}

test_an_installed_tree_works_when_moved() {
  make -s -C "$built" install DESTDIR="$PWD/stage" >/dev/null 2>&1
  local prefix
  for prefix in plain 'with a space'; do
    cp -a stage "$prefix"
    PATH=$(dirname "$(find "$PWD/$prefix" -type f -name ffi-plan)"):$PATH
    ffi-plan run env | grep -qF "$PWD/$prefix/"
    test_php
    test_other_kinds_of_child_are_silent
  done
  make -s -C "$built" uninstall DESTDIR="$PWD/stage" >/dev/null
  prints '' find stage ! -type d
}

run_cases | tee results
awk '/^PASS/ { p++ } /^(FAIL|UNSUPPORTED)/ { f++ }
  END { printf "%d passed, %d failed\n", p, f; exit f || !p }' results
