# shellcheck shell=bash
# The steps of CI.  Each runs from the top of the tree, under set -e.

top=$PWD
work=$top/build-ci
libffi37=$work/libffi-3.7.0

# The differential test's count in all but the main configuration.
fewer_signatures=SIGNATURES=1000

# Each file of steps/ adds its Debian packages and its jobs.  A job is its usual
# seconds, then steps that share a build folder.
packages=(git cmake clang-format clang-tidy shellcheck lua-check libffcall-dev
  qemu-user gdb-multiarch gcc-aarch64-linux-gnu g++-aarch64-linux-gnu
  libffi-dev:arm64)
# shellcheck disable=SC2034 # run reads it
jobs=("210 distcheck package" "140 aarch64" "140 check bench" "130 libffi37"
  "130 lint" "80 types")

step_install() {
  local sudo=
  ((EUID == 0)) || sudo=sudo
  local package
  for package in "${packages[@]}"; do
    [[ $package != *:* ]] || $sudo dpkg --add-architecture "${package#*:}"
  done
  ./quickstart deps "${packages[@]}"
}

step_demo() {
  ./quickstart demo
}

# Puts what the suite in the folder $1 left out in the log.
list_unsupported() {
  sed -n '/^UNSUPPORTED: /p' "$1/testsuite/testrun.sum"
}

step_check() {
  ./quickstart check
  list_unsupported build
  grep -q "^PASS: lua" build/testsuite/testrun.sum
}

step_lint() {
  .ci/lint
}

# Configures afresh in the folder $1 of build-ci, and stays there.
configure_in() {
  [[ ${configure_is_current-} ]] || autoreconf -i "$top"
  rm -rf "${work:?}/$1"
  mkdir "$work/$1"
  cd "$work/$1" || return
  "$top/configure" "${@:2}"
}

# Builds and runs the suite, making sure that the back end is $1.
run_suite() {
  grep -x "BACKEND = $1" Makefile
  make -s
  make -s check "$fewer_signatures" "${@:2}"
  list_unsupported .
}

# As configure_in, for the processor $2.
configure_for() {
  local host=$2-linux-gnu multiarch
  multiarch=$("$host-gcc" -print-multiarch)
  configure_in "$1" --build=x86_64-linux-gnu --host="$host" \
    PKG_CONFIG_LIBDIR="/usr/lib/$multiarch/pkgconfig" "${@:3}"
}

# The source alone, by both compilers.  The three processors have the three
# back ends.
step_types() {
  local strict="-Wall -Wextra -Wconversion -Wstrict-prototypes -Werror"
  local processor compiler folder
  for processor in x86_64 aarch64 i686; do
    for compiler in "$processor-linux-gnu-gcc" \
      "clang --target=$processor-linux-gnu"; do
      configure_for types $processor -q --disable-static CC="$compiler"
      [[ $processor != x86_64 ]] || grep -qx "have_lua = yes" Makefile
      for folder in src src/cdecl src/lua src/run; do
        make -s -C $folder WARN_CFLAGS="$strict"
      done
    done
  done
}

step_libffi37() {
  [[ -f $libffi37/include/ffi.h ]] ||
    micromamba create -y -q -p "$libffi37" -c conda-forge libffi=3.7.0
  configure_in libffi37 PKG_CONFIG_PATH="$libffi37/lib/pkgconfig" \
    LDFLAGS="-Wl,-rpath,$libffi37/lib"
  run_suite x86_64
  grep -q '^PASS: libffi/both-plans.c' testsuite/testrun.sum
}

step_aarch64() {
  configure_for aarch64 aarch64
  run_suite aarch64 RUNTESTFLAGS=--target_board=qemu
}

step_distcheck() {
  configure_in distcheck
  make -s distcheck "$fewer_signatures"
}

# Clones the last commit, so it does not see uncommitted changes.
step_package() {
  configure_in package
  grep -q "VERSION_STRING \"$(sed -n 's/^VERSION = //p' Makefile)\"" \
    "$top/include/ffi_plan.h"
  make -s dist
  "$top/testsuite/package/check-install.sh" libffi-plan-*.tar.gz "$top"
}

step_bench() {
  [[ -f build/Makefile ]] || ./quickstart demo
  make -s -C build/bench bench-programs
}

step_clean() {
  git status --porcelain | diff /dev/null -
}

for subject in "$top"/.ci/steps/*.sh; do
  # shellcheck disable=SC1090 # each is checked by itself
  . "$subject"
done
