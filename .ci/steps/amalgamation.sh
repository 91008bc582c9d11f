# shellcheck shell=bash disable=SC2154 # steps.sh sets the variables
# The library as one file, in builds that are not its own.

packages+=(python3-dev python3-setuptools lld)
jobs+=("20 amalgamation")

step_amalgamation() {
  configure_in amalgamation -q
  make -s amalgamation

  local builds="gcc -O2 -flto -fvisibility=hidden -std=c11 -Wconversion"
  builds+=",clang -O2 -flto -fuse-ld=lld -Wconversion,clang -O0"
  make -s -C testsuite check "$fewer_signatures" RUNTESTFLAGS="LINK=amalgamation \
    VENDORED_BUILDS='$builds' amalgamation.exp differential.exp"

  # A target without routines needs no flag to say so.
  i686-linux-gnu-gcc -O2 -Wall -Wextra -Werror "$top/examples/callback.c" -I. \
    ffi_plan.c -lffi -o callback
  ./callback | grep -F "48 55 70 10 95"

  mkdir python
  cp ffi_plan.[ch] "$top"/testsuite/amalgamation/python/* python
  cd python || return
  /usr/bin/python3 setup.py -q build_ext --inplace
  /usr/bin/python3 -c 'import vendored; assert vendored.triple(1.5) == 4.5'
}
