#!/bin/bash
# Usage: check-install.sh TARBALL REPOSITORY
# Installs from a release tarball and from a git clone, builds an outside
# program against each, and uninstalls.  Too slow for `make check'.
set -uo pipefail

tarball=$(realpath "$1")
repository=$(realpath "$2")
consumer=$(realpath "$(dirname "$0")/consumer")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
passed=0 failed=0

# Runs the function $1, which stops at its first failing command.
check() {
  (
    set -ex
    "$1"
  ) >"$scratch/log" 2>&1
  # shellcheck disable=SC2181 # inside an `if', set -e would not apply
  if (($? == 0)); then
    echo "PASS: $origin: $1"
    ((++passed))
  else
    tail -n 40 "$scratch/log"
    echo "FAIL: $origin: $1"
    ((++failed))
  fi
}

# A release must not need the maintainer's tools.
installs_from_tarball() {
  mkdir "$tree"
  tar -xf "$tarball" -C "$tree" --strip-components=1
  cd "$tree"
  ./configure --prefix="$prefix"
  make install ACLOCAL=false AUTOCONF=false AUTOMAKE=false
}

installs_from_clone() {
  git clone "file://$repository" "$tree"
  cd "$tree"
  autoreconf -i
  ./configure --prefix="$prefix"
  make
  make install
}

build_leaves_git_status_clean() {
  make -C "$tree" check RUNTESTFLAGS=package.exp
  git -C "$tree" status --porcelain >"$scratch/status"
  diff /dev/null "$scratch/status"
}

serves_pkg_config() {
  flags=$(pkg-config --cflags --libs libffi-plan)
  # shellcheck disable=SC2086 # a list of words
  cc "$consumer/consumer.c" $flags -o "$scratch/shared"
  export LD_LIBRARY_PATH=$prefix/lib
  ldd "$scratch/shared" | grep -F "$prefix/lib/libffi-plan.so"
  "$scratch/shared"
}

serves_pkg_config_statically() {
  flags=$(pkg-config --static --cflags --libs libffi-plan)
  # shellcheck disable=SC2086 # a list of words
  cc -static "$consumer/consumer.c" $flags -o "$scratch/static"
  "$scratch/static"
}

serves_declarations() {
  flags=$(pkg-config --cflags --libs libffi-plan-cdecl)
  # shellcheck disable=SC2086 # a list of words
  cc "$tree/examples/declarations.c" $flags -o "$scratch/declarations"
  LD_LIBRARY_PATH=$prefix/lib "$scratch/declarations"
}

archives_link_into_a_shared_object() {
  cc -shared -o "$scratch/binding.so" -Wl,-z,text -Wl,--whole-archive \
    "$prefix"/lib/libffi-plan{,-cdecl}.a -Wl,--no-whole-archive
}

# Builds and runs the consumer against the tree at $1.
use_cmake() {
  build=$(mktemp -d -p "$scratch")
  cmake -S "$consumer" -B "$build" -DCMAKE_PREFIX_PATH="$1"
  grep -F "libffi-plan_LIBRARY:FILEPATH=$1/" "$build/CMakeCache.txt"
  cmake --build "$build"
  grep -rF "$1/include" "$build/CMakeFiles"
  "$build/consumer"
  "$build/declarations"
}

serves_cmake() {
  use_cmake "$prefix"
}

serves_cmake_when_moved_and_static() {
  moved="$scratch/moved $origin"
  cp -a "$prefix" "$moved"
  rm "$moved"/lib/libffi-plan*.so*
  use_cmake "$moved"
}

# The Info index belongs to the system.
uninstall_is_clean() {
  test -f "$prefix/include/ffi_plan.h"
  make -C "$tree" uninstall
  find "$prefix" ! -type d ! -path '*/info/dir' >"$scratch/left"
  diff /dev/null "$scratch/left"
}

for origin in tarball clone; do
  tree=$scratch/$origin
  prefix=$scratch/$origin-prefix
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
  check "installs_from_$origin"
  [[ $origin == clone ]] && check build_leaves_git_status_clean
  check serves_pkg_config
  check serves_pkg_config_statically
  check serves_declarations
  check archives_link_into_a_shared_object
  check serves_cmake
  check serves_cmake_when_moved_and_static
  check uninstall_is_clean
done

echo "$passed passed, $failed failed"
((failed == 0))
