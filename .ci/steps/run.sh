# shellcheck shell=bash disable=SC2154 # steps.sh sets top and work
# The ffi-plan command, on real runtimes.

packages+=(python3 libpython3.11-testsuite python3-cffi ruby ruby-ffi php-cli
  guile-3.0 libglib2.0-dev python3-gi gir1.2-glib-2.0 libjemalloc2 musl-tools
  gcc-i686-linux-gnu libc6:i386)
jobs+=("20 runtimes")

step_runtimes() {
  local python=$work/conda-python old=$work/libffi-3.3
  [[ -x $python/bin/python ]] ||
    micromamba create -y -q -p "$python" -c conda-forge python=3.13 libffi=3.7.0
  [[ -f $old/lib/libffi.so.7 ]] ||
    micromamba create -y -q -p "$old" --no-deps -c conda-forge libffi=3.3

  configure_in runtimes --disable-static
  make -s -C src
  make -s -C src/cdecl
  make -s -C src/run
  "$top/testsuite/run/runtimes/check.sh" src/run "$python/bin/python" \
    "$old/lib/libffi.so.7"

  # Each worker's answers are checked.  The figures mean nothing here.
  make -s -C bench/run bench BENCHFLAGS='--passes=1 --turns=1' \
    RUNTIMES='ctypes cffi ruby-ffi php guile gobject'
}
